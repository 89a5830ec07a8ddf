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
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// What a bundle may unpack to: in all, and in one file that is read into memory.
const (
	maxBundle     = 16 << 30
	maxBundleFile = 1 << 30
)

// BundleReport is what the verification of a bundle found.
type BundleReport struct {
	Report
	Run string `json:"run_id"`
	// Sealed says that the installation vouches for the bundle as a whole. Without
	// it, the run's commits are proven, and the report and the ledger's tail are not.
	Sealed bool `json:"sealed"`
}

// inspection is one pass over a bundle.
type inspection struct {
	BundleReport
	files *zip.Reader
	// sums has the SHA-256 of each file as it is.
	sums map[string]string
}

// VerifyBundle checks a bundle with nothing but the installation's public key.
func VerifyBundle(ctx context.Context, files *zip.Reader, key PublicKey) (BundleReport, error) {
	began := time.Now()
	in := &inspection{files: files, sums: map[string]string{}}
	in.Report = Report{PublicKey: key, Pinned: true, Problems: []Problem{}}
	if err := in.sum(); err != nil {
		return BundleReport{}, err
	}
	m, records, err := in.parse()
	if err != nil {
		return BundleReport{}, err
	}
	if m.PublicKey.String() != key.String() {
		return BundleReport{}, fmt.Errorf("the bundle is of the installation with the key %s, and not of %s", m.PublicKey, key)
	}
	signers := slices.DeleteFunc(slices.Clone(records), func(r eventlog.Record) bool { return r.Subject != streams.Installation })
	k := checker{ring: newRing(signers, key), blob: in.blob}
	if err := in.commits(ctx, k, m, records); err != nil {
		return BundleReport{}, err
	}
	in.compare(k, m)
	in.Run, in.OK, in.Seconds = m.Run, in.ProblemCount == 0, time.Since(began).Seconds()
	return in.BundleReport, nil
}

// sum hashes every file. The zip reader holds each to the size that it declares.
func (in *inspection) sum() error {
	var total uint64
	for _, f := range in.files.File {
		if total += min(f.UncompressedSize64, maxBundle+1); total > maxBundle {
			return fmt.Errorf("the bundle unpacks to over %d GB", maxBundle>>30)
		}
		if f.FileInfo().IsDir() {
			continue
		}
		if in.sums[f.Name] != "" {
			return fmt.Errorf("the bundle holds %q twice", f.Name)
		}
		r, err := f.Open()
		sum := sha256.New()
		if err == nil {
			_, err = io.Copy(sum, io.LimitReader(r, maxBundle))
		}
		if err != nil {
			return fmt.Errorf("the bundle's file %q is damaged: %w", f.Name, err)
		}
		in.sums[f.Name] = hex.EncodeToString(sum.Sum(nil))
	}
	return nil
}

func (in *inspection) read(name string) ([]byte, error) {
	if info, err := fs.Stat(in.files, name); err != nil {
		return nil, fmt.Errorf("it is not a bundle: %w", err)
	} else if info.Size() > maxBundleFile {
		return nil, fmt.Errorf("the bundle's file %s is over %d MB", name, maxBundleFile>>20)
	}
	return fs.ReadFile(in.files, name)
}

func (in *inspection) parse() (m manifest, records []eventlog.Record, err error) {
	text, err := in.read(manifestFile)
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		return m, nil, fmt.Errorf("%s: %w", manifestFile, err)
	}
	if m.Version != format {
		return m, nil, fmt.Errorf("the bundle's format is version %d, and this release reads version %d", m.Version, format)
	}
	if text, err = in.read(commitsFile); err != nil {
		return m, nil, err
	}
	for text := range bytes.Lines(text) {
		var l line
		if err := json.Unmarshal(text, &l); err != nil {
			return m, nil, fmt.Errorf("%s, line %d: %w", commitsFile, len(records)+1, err)
		}
		records = append(records, eventlog.Record{Subject: l.Subject, Seq: l.Sequence, Body: l.Body, KeyID: l.KeyID, Signature: l.Signature})
	}
	return m, records, nil
}

func (in *inspection) has(id string) bool {
	sum, held := in.sums[blobFolder+id]
	return held && sum == blob.SHA256(id)
}

func (in *inspection) blob(_ context.Context, _, id string) ([]byte, error) {
	if !in.has(id) {
		return nil, fault.New(fault.NotFound, "no such blob")
	}
	return in.read(blobFolder + id)
}

func (in *inspection) commits(ctx context.Context, k checker, m manifest, records []eventlog.Record) error {
	ch, own, ended := chains{}, streams.Run(m.Account, m.Run), false
	for _, r := range records {
		c, err := k.examine(ctx, r)
		if err != nil {
			return err
		}
		if before, follows := ch.extend(c); c.flaw != nil {
			in.add(c.problem("%v", c.flaw))
		} else if !follows {
			in.add(c.unchained(before))
		}
		for _, id := range c.Artifacts() {
			if !in.has(id) {
				in.add(c.problem("its file %s is missing or changed", id))
			}
		}
		ended = ended || (c.Subject == own && slices.ContainsFunc(c.Facts, func(f eventlog.StoredFact) bool { return run.Ends(f.Type) }))
	}
	in.Commits, in.Subjects = len(records), len(ch)
	if m.Seal == nil && !ended {
		in.add(Problem{Stream: streams.Runs, Subject: own, What: "the run has no last event and the bundle has no seal, so its tail may be cut"})
	}
	return nil
}

// compare holds the files against the manifest, and the manifest against its seal.
func (in *inspection) compare(k checker, m manifest) {
	delete(in.sums, manifestFile)
	all := maps.Clone(in.sums)
	maps.Copy(all, m.Files)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if in.sums[name] != m.Files[name] {
			in.add(Problem{What: fmt.Sprintf("the file %q was added, removed or changed", name)})
		} else if strings.HasPrefix(name, blobFolder) {
			in.Blobs++
		}
	}
	if seal := m.Seal; seal != nil {
		m.Seal = nil
		if err := k.checkSeal(seal, bundleKind, m); err != nil {
			in.add(Problem{What: manifestFile + ": " + err.Error()})
		} else {
			in.Sealed = true
		}
	}
}
