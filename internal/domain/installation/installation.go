// Package installation holds the facts about an installation as a whole.
package installation

import (
	"crypto/ed25519"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
)

// SignerAdded makes a public key good for signing commits. The first is signed
// by itself, and each later one by a key added before it.
type SignerAdded struct {
	KeyID     string            `json:"key_id"`
	PublicKey ed25519.PublicKey `json:"public_key"`
}

// Type implements fact.Fact.
func (SignerAdded) Type() string { return "signer.added" }

// Facts lists every fact of the installation's subjects.
func Facts() []fact.Fact {
	return fact.List(SignerAdded{}, ErasureBegun{}, Purged{}, ErasureEnded{}, Restored{})
}

// Signers is the installation's public keys, oldest first.
type Signers []SignerAdded

// Apply implements eventlog.State.
func (s *Signers) Apply(e fact.Entry) {
	if added, ok := e.Fact.(SignerAdded); ok {
		*s = append(*s, added)
	}
}
