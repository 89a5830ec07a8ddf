package batch

import (
	"cmp"
	"slices"
)

// Turns shares a number of running rows among the open batches. The next goes to
// the account that has the fewest, and within it to the batch that has the
// fewest; among equals, to the one that has waited longest.
type Turns struct {
	Slots  int
	claims []claim
	// grants counts the times that rows were given.
	grants int
}

type claim struct {
	account, batch  string
	running, wanted int
	// served is the number of its last grant.
	served int
}

// Take notes what a batch runs and wants, and returns how many more rows it may start.
func (t *Turns) Take(account, batch string, running, wanted int) int {
	mine := slices.IndexFunc(t.claims, func(c claim) bool { return c.batch == batch })
	if mine < 0 {
		mine, t.claims = len(t.claims), append(t.claims, claim{})
	}
	t.claims[mine] = claim{account, batch, running, wanted, t.claims[mine].served}
	granted := t.share()[mine].running - running
	if granted > 0 {
		t.grants++
		t.claims[mine] = claim{account, batch, running + granted, wanted - granted, t.grants}
	}
	return granted
}

// share is the claims once every free slot is given away.
func (t *Turns) share() []claim {
	claims, free, held, served := slices.Clone(t.claims), t.Slots, map[string]int{}, map[string]int{}
	for _, c := range claims {
		free, held[c.account], served[c.account] = free-c.running, held[c.account]+c.running, max(served[c.account], c.served)
	}
	ahead := func(a, b *claim) bool {
		return cmp.Or(held[a.account]-held[b.account], served[a.account]-served[b.account], a.running-b.running, a.served-b.served) < 0
	}
	for ; free > 0; free-- {
		var next *claim
		for i := range claims {
			c := &claims[i]
			if c.wanted > 0 && (next == nil || ahead(c, next)) {
				next = c
			}
		}
		if next == nil {
			break
		}
		next.running, next.wanted, held[next.account] = next.running+1, next.wanted-1, held[next.account]+1
	}
	return claims
}

// Leave forgets a batch.
func (t *Turns) Leave(batch string) {
	t.claims = slices.DeleteFunc(t.claims, func(c claim) bool { return c.batch == batch })
}

// Due lists the batches that would be given a row if they asked now.
func (t *Turns) Due() (batches []string) {
	for i, c := range t.share() {
		if c.running > t.claims[i].running {
			batches = append(batches, c.batch)
		}
	}
	return batches
}
