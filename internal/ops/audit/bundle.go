package audit

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// The parts of a bundle, which is a zip file.
const (
	bundleKind   = "ramtrail/bundle"
	manifestFile = "manifest.json"
	commitsFile  = "commits.jsonl"
	reportFile   = "report.html"
	blobFolder   = "blobs/"
)

// manifest lists a bundle's other files with their SHA-256. Its seal says that nothing was left out.
type manifest struct {
	Version   int               `json:"v"`
	Run       string            `json:"run_id"`
	Account   string            `json:"account_id"`
	At        time.Time         `json:"exported_at"`
	PublicKey PublicKey         `json:"public_key"`
	Files     map[string]string `json:"files"`
	Seal      *Seal             `json:"seal,omitempty"`
}

// line is a commit in a bundle. Body is the signed bytes as they are.
type line struct {
	Subject   string          `json:"subject"`
	Sequence  uint64          `json:"sequence"`
	KeyID     string          `json:"key_id"`
	Signature string          `json:"signature"`
	Body      json.RawMessage `json:"body"`
}

// Export is a run and the runs that it continues, read and checked.
type Export struct {
	auditor *Auditor
	At      time.Time
	// Chapters are oldest first.
	Chapters []Chapter
	// Erased names the predecessor at which the story begins too late, if one was erased.
	Erased  string
	commits []commit
}

// Chapter is one run of an export.
type Chapter struct {
	State
	Events []Moment
	Story  []api.StoryStep
}

// Export reads a run for a bundle and a report.
func (a *Auditor) Export(ctx context.Context, id string) (*Export, error) {
	e := &Export{auditor: a, At: time.Now().UTC().Truncate(time.Second)}
	for id != "" {
		chapter, commits, err := a.chapter(ctx, id)
		if fault.Is(err, fault.RunErased) && len(e.Chapters) > 0 {
			e.Erased = id
			break
		} else if err != nil {
			return nil, err
		}
		e.Chapters, e.commits, id = append([]Chapter{chapter}, e.Chapters...), append(commits, e.commits...), chapter.Previous
	}
	return e, nil
}

func (a *Auditor) chapter(ctx context.Context, id string) (Chapter, []commit, error) {
	story, err := a.story(ctx, id)
	if err != nil {
		return Chapter{}, nil, err
	}
	entries, err := a.entries(ctx, story)
	if err != nil {
		return Chapter{}, nil, err
	}
	chapter := Chapter{State: stateAfter(story[0].Subject, entries)}
	chapter.Events, chapter.Story = a.tellRun(ctx, id, story)
	actions, err := a.subject(ctx, streams.Action("*", chapter.Account, id))
	if err != nil {
		return Chapter{}, nil, err
	}
	if entries, err = a.entries(ctx, actions); err != nil {
		return Chapter{}, nil, err
	}
	// The ledger, while it is kept, has the writes that the run has not copied yet.
	var ledger action.Ledger
	for _, e := range entries {
		ledger.Apply(e)
	}
	if len(ledger.Writes) >= len(chapter.Writes) {
		chapter.Writes = ledger.Writes
	}
	notices, err := a.subject(ctx, streams.Notice(chapter.Account, id))
	return chapter, append(append(story, actions...), notices...), err
}

// Run is the run that was asked for.
func (e *Export) Run() Chapter { return e.Chapters[len(e.Chapters)-1] }

// WriteBundle writes the commits, the files that they name and the report. It
// reports whether it could seal the bundle, which takes the master key.
func (e *Export) WriteBundle(ctx context.Context, w io.Writer) (sealed bool, err error) {
	b := &bundleWriter{Writer: zip.NewWriter(w), manifest: manifest{
		Version: format, Run: e.Run().ID, Account: e.Run().Account, At: e.At, PublicKey: e.auditor.root, Files: map[string]string{},
	}}
	if err := b.add(commitsFile, e.writeCommits); err != nil {
		return false, err
	}
	for _, c := range e.commits {
		for _, id := range c.blobs() {
			if err := b.add(blobFolder+id, func(w io.Writer) error { return e.writeBlob(ctx, w, c, id) }); err != nil {
				return false, err
			}
		}
	}
	if err := b.add(reportFile, func(w io.Writer) error { return e.WriteReport(ctx, w) }); err != nil {
		return false, err
	}
	b.manifest.Seal, _ = e.auditor.seal(bundleKind, b.manifest) // the commits' own signatures stand without it
	text, err := json.MarshalIndent(b.manifest, "", "  ")
	if err != nil {
		return false, err
	}
	if err := b.add(manifestFile, func(w io.Writer) error { _, err := w.Write(text); return err }); err != nil {
		return false, err
	}
	return b.manifest.Seal != nil, b.Close()
}

func (c commit) blobs() []string {
	if c.Blob == "" {
		return c.Artifacts()
	}
	return append(c.Artifacts(), c.Blob)
}

func (e *Export) writeCommits(w io.Writer) error {
	records := append([]eventlog.Record{}, e.auditor.signers...)
	for _, c := range e.commits {
		records = append(records, c.Record)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, r := range records {
		if err := encoder.Encode(line{r.Subject, r.Seq, r.KeyID, r.Signature, r.Body}); err != nil {
			return err
		}
	}
	return nil
}

func (e *Export) writeBlob(ctx context.Context, w io.Writer, c commit, id string) error {
	data, err := e.auditor.blob(ctx, c.account(), id)
	if fault.Is(err, fault.NotFound) {
		return c.problem("its file %s is missing", id).fault()
	} else if err != nil {
		return err
	}
	_, err = io.Copy(w, bytes.NewReader(data))
	return err
}

type bundleWriter struct {
	*zip.Writer
	manifest manifest
}

// add writes a file, unless the bundle has it.
func (b *bundleWriter) add(name string, write func(io.Writer) error) error {
	if b.manifest.Files[name] != "" {
		return nil
	}
	file, err := b.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: b.manifest.At})
	if err != nil {
		return err
	}
	sum := sha256.New()
	if err := write(io.MultiWriter(file, sum)); err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	b.manifest.Files[name] = hex.EncodeToString(sum.Sum(nil))
	return nil
}
