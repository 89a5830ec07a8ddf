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
}

type claim struct {
	account, batch  string
	running, wanted int
}

// Take notes what a batch runs and wants, and returns how many more rows it may start.
func (t *Turns) Take(account, batch string, running, wanted int) int {
	mine := slices.IndexFunc(t.claims, func(c claim) bool { return c.batch == batch })
	if mine < 0 {
		mine, t.claims = len(t.claims), append(t.claims, claim{})
	}
	t.claims[mine] = claim{account, batch, running, wanted}
	granted := t.share()[mine].running - running
	if granted > 0 {
		t.claims[mine] = claim{account, batch, running + granted, wanted - granted}
		t.sendBack(mine)
	}
	return granted
}

// share is the claims once every free slot is given away.
func (t *Turns) share() []claim {
	claims, free, held := slices.Clone(t.claims), t.Slots, map[string]int{}
	for _, c := range claims {
		free, held[c.account] = free-c.running, held[c.account]+c.running
	}
	for ; free > 0; free-- {
		var next *claim
		for i := range claims {
			c := &claims[i]
			if c.wanted > 0 && (next == nil || cmp.Or(held[c.account]-held[next.account], c.running-next.running) < 0) {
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

// sendBack moves an account behind the others, and the batch that was served behind the account's others.
func (t *Turns) sendBack(served int) {
	mine := t.claims[served]
	rank := func(c claim) int {
		switch {
		case c.batch == mine.batch:
			return 2
		case c.account == mine.account:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(t.claims, func(a, b claim) int { return rank(a) - rank(b) })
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
