// Package batches keeps batches in the log, and moves them on. The gateway makes
// and reads them; the scheduler drives them, and makes those of schedules. It
// authorises nobody.
package batches

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// partSize is about how many bytes of cells share a blob. A reader holds one at a time.
const partSize = 256 << 10

// Store is the batches of every account.
type Store struct {
	node      *node.Node
	admission *admission.Admission
}

// New makes the store of a process.
func New(n *node.Node, admits *admission.Admission) *Store { return &Store{node: n, admission: admits} }

// Subject is a batch with the states of all its rows.
type Subject = eventlog.Subject[*batch.Batch]

// At is a batch that is not yet read. CatchUp reads it.
func (s *Store) At(account, id string) *Subject {
	return eventlog.At(s.node.Log, streams.Batch(account, id), batch.New(account, id))
}

// Origin is a batch's first fact, which never changes.
type Origin struct {
	batch.Created
	ID string
	At time.Time
}

// Origin reads a batch's first fact, with its seal open, or returns fault.NotFound.
func (s *Store) Origin(ctx context.Context, account, id string) (Origin, error) {
	missing := fault.New(fault.NotFound, "there is no batch %.140q", id)
	if !streams.Token(id) {
		return Origin{}, missing
	}
	// Asking for the last commit is quick for a subject that has none, however long the stream.
	subject := streams.Batch(account, id)
	if _, found, err := s.node.Log.Last(ctx, subject); err != nil {
		return Origin{}, err
	} else if !found {
		return Origin{}, missing
	}
	first, err := s.node.Log.Next(ctx, subject, eventlog.Head{})
	if err != nil {
		return Origin{}, err
	}
	created, ok := first.Entries[0].Fact.(batch.Created)
	if !ok {
		return Origin{}, missing
	}
	return Origin{Created: created, ID: id, At: first.At}, nil
}

// Progress reads a batch's status and counts from its newest commit alone. Its status is empty if there is no such batch.
func (s *Store) Progress(ctx context.Context, account, id string) (*eventlog.Subject[*batch.Tally], error) {
	return eventlog.LoadLast(ctx, s.node.Log.Public(), streams.Batch(account, id), &batch.Tally{})
}

// View is a batch as clients see it.
func (o Origin) View(t batch.Tally) api.Batch {
	v := api.Batch{
		ID: o.ID, Name: o.Name, IdempotencyKey: o.IdempotencyKey, BatchProgress: t.BatchProgress, ComputerID: o.Run.ComputerID,
		Recipe: o.Run.Recipe, Schedule: o.Schedule, Columns: o.Binding.Columns, CreatedAt: o.At, UpdatedAt: t.At,
	}
	if o.Binding.Key >= 0 {
		v.Key = o.Binding.Columns[o.Binding.Key]
	}
	return v
}

// putRows seals a table's cells into blobs.
func (s *Store) putRows(ctx context.Context, account, id string, rows [][]string) (parts []batch.Part, err error) {
	for first := 0; first < len(rows); {
		end, size := first, 0
		for ; end < len(rows) && size < partSize; end++ {
			for _, cell := range rows[end] {
				size += len(cell) + len(`"",`)
			}
		}
		plain, _ := json.Marshal(rows[first:end]) // it is only strings
		sealed := s.node.Vault.Seal(streams.Batch(account, id), plain)
		blob, err := s.node.Blobs.Put(ctx, account, id, "rows.sealed", "application/octet-stream", []byte(sealed))
		if err != nil {
			return parts, err
		}
		parts, first = append(parts, batch.Part{ID: blob.ID, First: first + 1}), end
	}
	return parts, nil
}

// Cells reads the cells of a batch's rows. It keeps the part that it read last.
type Cells struct {
	node        *node.Node
	account, id string
	parts       []batch.Part
	first       int
	rows        [][]string
}

// Cells opens the rows of a batch.
func (s *Store) Cells(account, id string, parts []batch.Part) *Cells {
	return &Cells{node: s.node, account: account, id: id, parts: parts}
}

// Row is the cells of the row with a number, from 1.
func (c *Cells) Row(ctx context.Context, number int) ([]string, error) {
	if number >= c.first && number < c.first+len(c.rows) {
		return c.rows[number-c.first], nil
	}
	after, _ := slices.BinarySearchFunc(c.parts, number+1, func(p batch.Part, n int) int { return p.First - n })
	part := c.parts[after-1]
	_, sealed, err := c.node.Blobs.Get(ctx, c.account, part.ID)
	if fault.Is(err, fault.NotFound) {
		return nil, fault.New(fault.HistoryBroken, "the rows of the batch %s are gone", c.id)
	} else if err != nil {
		return nil, err
	}
	plain, err := c.node.Vault.Open(streams.Batch(c.account, c.id), string(sealed))
	if c.first, c.rows = part.First, nil; err == nil {
		err = json.Unmarshal(plain, &c.rows)
	}
	if err != nil {
		return nil, err
	}
	return c.rows[number-c.first], nil
}
