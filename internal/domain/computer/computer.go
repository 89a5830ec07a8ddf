// Package computer decides who holds a computer. Each commit of its subject
// states the holder, so the newest is all that a reader needs.
package computer

import "github.com/ramtrail/ramtrail/internal/domain/fact"

// Acquired says that a run holds the computer, for itself or for the person
// who took control of it.
type Acquired struct {
	Account string `json:"account_id"`
	Run     string `json:"run_id"`
	// Epoch is that of the run's scheduler, so that an ousted one cannot undo this.
	Epoch  int    `json:"epoch"`
	Person string `json:"person,omitempty"`
}

// Released says that nobody holds the computer.
type Released struct {
	Run string `json:"run_id"`
}

func (Acquired) Type() string { return "computer.acquired" }
func (Released) Type() string { return "computer.released" }

// Facts lists every fact of a computer's subject.
func Facts() []fact.Fact { return fact.List(Acquired{}, Released{}) }

// Computer is a computer's holder. The zero value is free.
type Computer struct{ Holder Acquired }

// Apply implements eventlog.State.
func (c *Computer) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Acquired:
		c.Holder = f
	case Released:
		c.Holder = Acquired{}
	}
}

// Free reports whether nobody holds the computer.
func (c *Computer) Free() bool { return c.Holder.Run == "" }

// heldBy reports whether the holder is this run, or the run that it inherited the computer from.
func (c *Computer) heldBy(by Acquired, from string) bool {
	return !c.Free() && (c.Holder.Run == from || (c.Holder.Run == by.Run && c.Holder.Epoch <= by.Epoch))
}

// Acquire gives the computer to a run if it is free, the run's own or inherited.
// It commits even then, so that whoever judged the hold abandoned loses its guard.
func (c *Computer) Acquire(by Acquired, inheritedFrom string) []fact.Fact {
	if !c.Free() && !c.heldBy(by, inheritedFrom) {
		return nil
	}
	return fact.List(by)
}

// Release frees the computer if it is the run's own or inherited.
func (c *Computer) Release(by Acquired, inheritedFrom string) []fact.Fact {
	if !c.heldBy(by, inheritedFrom) {
		return nil
	}
	return fact.List(Released{Run: by.Run})
}
