package audit

import (
	"context"
	"encoding/json"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/streams"
)

// purges is what the upkeep journal says was removed. The journal is written
// before each removal, so whatever is found missing is in it by then: each
// question that fails reads on in the journal and asks again.
type purges struct {
	auditor *Auditor
	after   uint64
	commits map[place]remnant
	// reach is the newest sequence that each subject has lost.
	reach map[string]uint64
	blobs map[blob.Name]bool
}

type place struct {
	stream string
	seq    uint64
}

// remnant is what the journal keeps of a commit.
type remnant struct{ subject, print string }

func (a *Auditor) purges() *purges {
	return &purges{auditor: a, commits: map[place]remnant{}, reach: map[string]uint64{}, blobs: map[blob.Name]bool{}}
}

func (p *purges) ask(ctx context.Context, question func() bool) (bool, error) {
	if question() {
		return true, nil
	}
	through, err := p.auditor.log.Scan(ctx, eventlog.Span{Stream: streams.Accounts, Subject: streams.Upkeep, After: p.after},
		func(r eventlog.Record, _ time.Time) error {
			c, err := p.auditor.examine(ctx, r)
			if err == nil && c.flaw == nil {
				p.take(c)
			}
			return err
		})
	p.after = max(p.after, through)
	return question(), err
}

func (p *purges) take(c commit) {
	for _, f := range c.Facts {
		var purged installation.Purged
		if f.Type != purged.Type() || json.Unmarshal(f.Data, &purged) != nil {
			continue
		}
		for _, r := range purged.Subjects {
			name := streams.Parse(r.Subject)
			for i, seq := range r.Sequences[:min(len(r.Sequences), len(r.Prints))] {
				p.commits[place{name.Stream(), seq}] = remnant{r.Subject, r.Prints[i]}
				p.reach[r.Subject] = max(p.reach[r.Subject], seq)
			}
			for _, id := range r.Blobs {
				p.blobs[blob.Name{Account: name.Account, ID: id}] = true
			}
		}
	}
}

// commit returns what is left of the commit that was removed from a place, if one was.
func (p *purges) commit(ctx context.Context, at place) (left remnant, found bool, err error) {
	found, err = p.ask(ctx, func() (found bool) { left, found = p.commits[at]; return found })
	return left, found, err
}

// blob reports whether a blob was removed.
func (p *purges) blob(ctx context.Context, name blob.Name) (bool, error) {
	return p.ask(ctx, func() bool { return p.blobs[name] })
}

// between reports whether a commit's subject was purged since the commit before it that was seen.
func (p *purges) between(ctx context.Context, before uint64, c commit) (bool, error) {
	return p.ask(ctx, func() bool {
		if before == 0 {
			return p.reach[c.Subject] > 0
		}
		return p.commits[place{streams.Parse(c.Subject).Stream(), before}].subject == c.Subject
	})
}

// judge extends a chain, and returns the commit's problem if it has one that no removal explains.
func (p *purges) judge(ctx context.Context, ch chains, c commit) (*Problem, error) {
	var problem Problem
	var excused bool
	var err error
	switch before, follows := ch.extend(c); {
	case c.hollow:
		problem = c.problem("%v", c.flaw)
		excused, err = p.blob(ctx, blob.Name{Account: c.account(), ID: c.Blob})
	case c.flaw != nil:
		problem = c.problem("%v", c.flaw)
	case !follows:
		problem = c.unchained(before)
		excused, err = p.between(ctx, before, c)
	default:
		excused = true
	}
	if excused || err != nil {
		return nil, err
	}
	return &problem, nil
}
