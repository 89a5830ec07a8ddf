package account

import (
	"cmp"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
)

// Restated is a tombstone. Copies of all the account's earlier facts follow it in its commit, so that the originals can be erased.
type Restated struct {
	Sequences []uint64 `json:"sequences"`
}

// Type implements fact.Fact.
func (Restated) Type() string { return "account.restated" }

// ErasedSequences implements fact.Tombstone.
func (r Restated) ErasedSequences() []uint64 { return r.Sequences }

// destroyed is the id of a secret that is no more.
const destroyed = "destroyed"

// Restate is the commit that stands for a history, which had these stream sequences. No credential's
// secret is in it: moved has the id of each that is still in use, by the position of the fact that stored it.
func Restate(history []fact.Entry, sequences []uint64, moved map[int]string) []fact.Fact {
	facts := fact.List(Restated{Sequences: sequences})
	for _, e := range history {
		switch f := e.Fact.(type) {
		case Restated:
			facts = facts[:1]
			continue
		case CredentialStored:
			f.Sealed, f.SecretID = Login{}, cmp.Or(moved[e.ID], destroyed)
			e.Fact = f
		}
		facts = append(facts, fact.Copy{Entry: e})
	}
	return facts
}

// HasSecret reports whether one of the account's credentials has its secret under this id.
func (a *Account) HasSecret(id string) bool {
	return slices.ContainsFunc(a.Credentials, func(c Credential) bool { return c.SecretID == id })
}
