package batches

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/rowfile"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Request is a batch request. With an Upload, that file holds its rows, and is stored nowhere.
type Request struct {
	api.BatchRequest
	Upload *Upload
}

// Upload is a file of rows.
type Upload struct {
	Name string
	Data []byte
}

// Plan is a request that has been checked, with its rows read.
type Plan struct {
	// Run has its recipe resolved, so that every row runs one version.
	Run     api.RunRequest
	Table   batch.Table
	Binding batch.Binding
	request Request
}

// Plan reads a request's rows, and checks all that can be known before one runs.
func (s *Store) Plan(ctx context.Context, accountID string, a *account.Account, r Request) (p Plan, err error) {
	r.WebhookURL = strings.TrimSpace(cmp.Or(r.WebhookURL, r.Run.WebhookURL))
	if err := check.First(checkSpec(r), batch.CheckPace(r.Pace)); err != nil {
		return p, err
	}
	p.request = r
	if p.Run, err = s.admission.Resolve(ctx, accountID, admission.Inferred(r.Run)); err != nil {
		return p, err
	}
	if p.Table, err = s.readRows(ctx, accountID, r, batch.Needs(p.Run)); err != nil {
		return p, err
	}
	if p.Binding, err = batch.Bind(p.Table, p.Run, strings.TrimSpace(r.Key)); err != nil {
		return p, err
	}
	first := p.Binding.Request(p.Run, p.Table.Rows[0])
	first.IdempotencyKey, first.WebhookURL, p.Run.WebhookURL = "first", r.WebhookURL, ""
	if first, err = admission.Check(first); err == nil {
		p.Run.Policy = first.Policy
		_, err = s.admission.Admit(ctx, a, first)
	}
	return p, err
}

func checkSpec(r Request) error {
	switch {
	case r.Upload == nil && (len(r.Rows) == 0) == (r.FileID == ""):
		return check.Invalid("give either rows or file_id")
	case r.Run.IdempotencyKey != "":
		return check.Invalid("run takes no idempotency_key: each row is given its own")
	case r.Run.Record:
		return check.Invalid("a batch cannot record: record one run, and save it as a recipe")
	case r.Name != "":
		return check.Line("name", r.Name, 2*check.MaxName)
	}
	return nil
}

func (s *Store) readRows(ctx context.Context, accountID string, r Request, wanted []string) (t batch.Table, err error) {
	if r.FileID != "" {
		file, data, err := s.node.Blobs.Get(ctx, accountID, r.FileID)
		if fault.Is(err, fault.NotFound) {
			return t, fault.New(fault.NotFound, "file_id names no file of this account").Advise("Upload it with POST /api/files first.")
		} else if err != nil {
			return t, err
		}
		r.Upload = &Upload{Name: file.Name, Data: data}
	}
	source := "rows"
	if r.Upload == nil {
		t, err = rowfile.ReadJSON(r.Rows)
	} else {
		source = r.Upload.Name
		t, err = rowfile.Read(r.Upload.Data, rowfile.For(r.BatchSpec, wanted))
	}
	if errors.Is(err, rowfile.ErrTooLarge) {
		return t, fault.New(fault.TooLarge, "%v", err)
	} else if err != nil {
		return t, check.Invalid("%s: %v", source, err)
	}
	return t, nil
}

// digest stands for what a request would have done. How fast, and under which name, do not count.
func digest(r Request, t batch.Table) string {
	sum := sha256.New()
	lines := json.NewEncoder(sum)
	// Decoding the request again puts the keys of its own JSON in order.
	var asked any
	text, _ := json.Marshal(admission.Inferred(r.Run)) // it came from JSON
	_ = json.Unmarshal(text, &asked)
	_ = lines.Encode([]any{asked, batch.Fold(r.Key), r.WebhookURL}) // a hash takes all that it is given
	for row := range t.Canonical() {
		_ = lines.Encode(row)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Repeats returns fault.IdempotencyConflict unless a request asks for what made a batch.
// It reads the rows as that batch did, whatever has become of its recipe or its computer.
func (s *Store) Repeats(ctx context.Context, accountID string, o Origin, r Request) error {
	r.WebhookURL = strings.TrimSpace(cmp.Or(r.WebhookURL, r.Run.WebhookURL))
	if err := checkSpec(r); err != nil {
		return err
	}
	t, err := s.readRows(ctx, accountID, r, batch.Needs(o.Sealed.Run))
	if err != nil {
		return err
	}
	if _, err := batch.Bind(t, o.Sealed.Run, strings.TrimSpace(r.Key)); err != nil || digest(r, t) != o.Sealed.Digest {
		return fault.New(fault.IdempotencyConflict, "this idempotency_key made the batch %s, with other rows or another run", o.ID)
	}
	return nil
}

// Create stores a plan as the batch with an id. It returns eventlog.ErrConflict if that exists.
// The schedule is the name of the one that fires it, if any.
func (s *Store) Create(ctx context.Context, actor fact.Actor, accountID, id string, p Plan, schedule string) error {
	ctx, r := context.WithoutCancel(ctx), p.request
	parts, err := s.putRows(ctx, accountID, id, p.Table.Rows)
	if err != nil {
		return err
	}
	subject := s.At(accountID, id)
	_, err = s.node.Log.Append(ctx, actor, subject.Change(subject.State.Create(batch.Created{
		IdempotencyKey: r.IdempotencyKey, Name: cmp.Or(r.Name, p.Run.Recipe), Schedule: schedule, Run: run.Create(p.Run, "").Request,
		Binding: p.Binding, Rows: len(p.Table.Rows), Parts: parts, Pace: r.Pace, TryFirst: r.TryFirst, WebhookURL: r.WebhookURL,
		Sealed: &batch.Secrets{Run: p.Run, Digest: digest(r, p.Table)},
	}, r.Paused)...))
	if errors.Is(err, eventlog.ErrConflict) {
		// Each sealing differs, so these blobs are no other request's.
		for _, part := range parts {
			_ = s.node.Blobs.Delete(ctx, accountID, part.ID) // one that stays is sealed, and named by nothing
		}
	}
	return err
}
