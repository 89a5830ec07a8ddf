package installation

import (
	"crypto/ed25519"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
)

// SignerAdded makes a public key good for signing commits. The first is signed
// by itself, and each later one by a key added before it.
type SignerAdded struct {
	KeyID     string            `json:"key_id"`
	PublicKey ed25519.PublicKey `json:"public_key"`
}

// SignerRetired ends a master key: the installation no longer needs it, and believes nothing new that it signs.
type SignerRetired struct {
	KeyID string `json:"key_id"`
	// Through is the last sequence of each stream that it may have signed.
	Through map[string]uint64 `json:"through"`
	// Opener opens what it sealed. It is itself sealed with a newer key.
	Opener string `json:"opener"`
}

func (SignerAdded) Type() string   { return "signer.added" }
func (SignerRetired) Type() string { return "signer.retired" }

// Signers is the installation's keys. Each list is oldest first.
type Signers struct {
	Active  []SignerAdded
	Retired []SignerRetired
}

// Apply implements eventlog.State.
func (s *Signers) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case SignerAdded:
		s.Active = append(s.Active, f)
	case SignerRetired:
		s.Active = slices.DeleteFunc(s.Active, func(a SignerAdded) bool { return a.KeyID == f.KeyID })
		s.Retired = append(s.Retired, f)
	}
}

// Knows reports whether a key was ever added.
func (s *Signers) Knows(keyID string) bool {
	return slices.ContainsFunc(s.Active, func(a SignerAdded) bool { return a.KeyID == keyID }) ||
		slices.ContainsFunc(s.Retired, func(r SignerRetired) bool { return r.KeyID == keyID })
}

// Newest is the id of the key that was added last. It is empty for a new installation.
func (s *Signers) Newest() string {
	if len(s.Active) == 0 {
		return ""
	}
	return s.Active[len(s.Active)-1].KeyID
}
