package audit

import (
	"context"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// Problem is one place where history is not as it was written.
type Problem struct {
	Stream   string `json:"stream,omitempty"`
	Sequence uint64 `json:"sequence,omitempty"`
	Subject  string `json:"subject,omitempty"`
	What     string `json:"problem"`
}

func (p Problem) String() string {
	place := p.Stream
	if p.Sequence > 0 {
		place += fmt.Sprintf(" sequence %d", p.Sequence)
	}
	if p.Subject != "" {
		place += " (" + p.Subject + ")"
	}
	return strings.TrimPrefix(place+": "+p.What, ": ")
}

func (p Problem) fault() error {
	return fault.New(fault.HistoryBroken, "%s", p).Advise(`Run "ramtrail audit verify" for the whole damage.`)
}

// checker judges one record by itself. Several goroutines may share it.
type checker struct {
	ring
	blob func(ctx context.Context, account, id string) ([]byte, error)
}

// commit is a record that was looked at. Its facts stay as they are stored, so
// that those of another release are checked and shown like any other.
type commit struct {
	eventlog.Record
	eventlog.Envelope
	hash string
	// flaw is why it cannot be believed, and hollow says that the blob with its facts is gone.
	flaw   error
	hollow bool
}

func (k *checker) examine(ctx context.Context, r eventlog.Record) (commit, error) {
	if flaw := k.check(r); flaw != nil {
		return commit{Record: r, hash: r.Hash(), flaw: flaw}, nil
	}
	return k.read(ctx, r)
}

func (k *checker) examineAll(ctx context.Context, records []eventlog.Record) (commits []commit, err error) {
	commits = make([]commit, len(records))
	for i, r := range records {
		if commits[i], err = k.examine(ctx, r); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// read opens a record whose signature is good.
func (k *checker) read(ctx context.Context, r eventlog.Record) (commit, error) {
	c := commit{Record: r, hash: r.Hash()}
	if c.flaw = quickjson.Unmarshal(r.Body, &c.Envelope); c.flaw == nil && c.Version != eventlog.Version {
		return c, fmt.Errorf("commit %d of %s has format %d, and this release reads format %d", r.Seq, r.Subject, c.Version, eventlog.Version)
	}
	if c.flaw != nil || c.Blob == "" {
		return c, nil
	}
	payload, err := k.blob(ctx, c.account(), c.Blob)
	switch {
	case fault.Is(err, fault.NotFound) || fault.Is(err, fault.HistoryBroken):
		c.flaw, c.hollow = fmt.Errorf("the blob with its facts, %s, is missing or changed", c.Blob), true
	case err != nil:
		return c, err
	default:
		c.flaw = quickjson.Unmarshal(payload, &c.Facts)
	}
	return c, nil
}

func (c commit) account() string { return streams.Parse(c.Subject).Account }

func (c commit) problem(format string, args ...any) Problem {
	return Problem{Stream: streams.Parse(c.Subject).Stream(), Sequence: c.Seq, Subject: c.Subject, What: fmt.Sprintf(format, args...)}
}

func (c commit) tombstone() bool { return len(c.Facts) == 1 && c.Facts[0].Type == run.Erased{}.Type() }

// link is how far a subject's chain has been followed.
type link struct {
	eventlog.Head
	// doubtful is set after a flawed commit, so that its successor is not blamed too.
	doubtful bool
}

// chains follows the subjects of one stream or bundle.
type chains map[string]link

// extend takes a subject's next commit, and reports whether it follows the one before.
func (ch chains) extend(c commit) (before uint64, follows bool) {
	last := ch[c.Subject]
	ch[c.Subject] = link{eventlog.Head{Seq: c.Seq, Hash: c.hash, Facts: c.First + len(c.Facts) - 1}, c.flaw != nil}
	return last.Seq, c.flaw != nil || last.doubtful || (c.Prev == last.Hash && c.First == last.Facts+1)
}

func (c commit) unchained(before uint64) Problem {
	if before == 0 {
		return c.problem("the commits before it on its subject are missing")
	}
	return c.problem("it does not follow sequence %d, the commit before it on its subject", before)
}
