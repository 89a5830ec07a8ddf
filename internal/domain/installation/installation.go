// Package installation holds the facts about an installation as a whole.
package installation

import "github.com/ramtrail/ramtrail/internal/domain/fact"

// Facts lists every fact of the installation's subjects.
func Facts() []fact.Fact {
	return fact.List(SignerAdded{}, SignerRetired{}, ErasureBegun{}, Purged{}, ErasureEnded{}, Restored{})
}
