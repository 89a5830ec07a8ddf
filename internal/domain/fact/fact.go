// Package fact is what the pure packages share with the log: a fact, who
// stated it, and where it stands in its subject.
package fact

import "time"

// Fact is something that happened. Facts are struct values.
//
// A field named Sealed, tagged `json:"-"`, is encrypted when the fact is
// stored. It is filled again only for readers that hold the master key and ask
// for it; the rest of the fact is public to the account and its auditors.
type Fact interface {
	// Type is the fact's lasting name, such as "run.created".
	Type() string
}

// Entry is a fact as the log holds it.
type Entry struct {
	// ID is the fact's position in its subject, from 1. In a run it is the event id.
	ID    int
	At    time.Time
	Actor Actor
	Fact  Fact
}

// Actor is who made a commit.
type Actor struct {
	// Kind is "key", "person" or "service".
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Name is a person's name at the time. A commit made with an account's shared sign-in has none.
	Name string `json:"name,omitempty"`
}

// Key is the actor of a request that was made with an API key.
func Key(id string) Actor { return Actor{Kind: "key", ID: id} }

// Person is the actor of something done in the console.
func Person(id string) Actor { return Actor{Kind: "person", ID: id} }

// Named is the actor with the name that people know it by.
func (a Actor) Named(name string) Actor {
	a.Name = name
	return a
}

// Service is the actor of a service's own decision.
func Service(name, boot string) Actor { return Actor{Kind: "service", ID: name + "/" + boot} }

func (a Actor) String() string { return a.Kind + ":" + a.ID }

// Tombstone is a fact that stands for the erased commits before it.
type Tombstone interface {
	Fact
	// ErasedSequences are the stream sequences that the subject lost.
	ErasedSequences() []uint64
}

// Copy commits an earlier fact again. Readers get that fact, with the time and the actor that it first had.
type Copy struct{ Entry Entry }

// Type implements Fact.
func (c Copy) Type() string { return c.Entry.Fact.Type() }

// Unknown is a fact of a later release. It keeps its position, and this release adds nothing after it.
type Unknown struct{ Name string }

// Type implements Fact.
func (u Unknown) Type() string { return u.Name }

// List is shorthand for a decision's result.
func List(facts ...Fact) []Fact { return facts }
