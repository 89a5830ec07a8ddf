package cli

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/ops/audit"
)

type auditVerify struct {
	Checkpoint      string `placeholder:"FILE" predictor:"file" xor:"against" help:"An earlier checkpoint, whose commits must all still be there."`
	WriteCheckpoint string `placeholder:"FILE" predictor:"file" xor:"write" help:"Write a signed checkpoint, to keep elsewhere, if all is well."`
	Bundle          string `placeholder:"FILE" predictor:"file" xor:"against,write" help:"Check an exported bundle instead, offline. Needs --public-key."`
	auditing
}

func (c auditVerify) Run(ctx context.Context, env Env) (err error) {
	if c.Bundle != "" {
		return c.bundle(ctx, env)
	}
	var against *audit.Checkpoint
	var key audit.PublicKey
	if c.Checkpoint != "" {
		against, err = readFile(c.Checkpoint, env, func(r io.Reader) (*audit.Checkpoint, error) {
			text, err := io.ReadAll(io.LimitReader(r, maxToken))
			if err != nil {
				return nil, err
			}
			return audit.ParseCheckpoint(text)
		})
		if err != nil {
			return err
		}
		key = against.PublicKey
	}
	return c.audit(ctx, env, key, func(a *audit.Auditor) error {
		progress, end := meter(env.Stderr, "verifying")
		report, err := a.Verify(ctx, against, progress)
		if end(); err != nil {
			return err
		}
		if err := c.conclude(env, report, report); err != nil {
			return err
		}
		return c.keep(env, report)
	})
}

func (c auditVerify) keep(env Env, report audit.Report) error {
	switch {
	case c.WriteCheckpoint != "" && report.Checkpoint == nil:
		return fmt.Errorf("no checkpoint was written: %w", audit.ErrNoMasterKey)
	case c.WriteCheckpoint != "":
		if err := writeWhole(c.WriteCheckpoint, func(w io.Writer) error { return printJSON(w, report.Checkpoint) }); err != nil {
			return err
		}
		sayf(env.Stderr, "Wrote %s. Keep it where this installation cannot reach.", c.WriteCheckpoint)
	case c.Checkpoint == "" && !c.JSON:
		sayf(env.Stderr, "A cut tail shows only against a checkpoint: see --write-checkpoint and --checkpoint.")
	}
	return nil
}

func (c auditVerify) bundle(ctx context.Context, env Env) error {
	key, err := c.key(env)
	if err != nil {
		return err
	} else if key == nil {
		return errors.New(`a bundle cannot vouch for itself: give --public-key, which its installation prints with "ramtrail audit key"`)
	}
	files, err := zip.OpenReader(c.Bundle)
	if err != nil {
		return fmt.Errorf("read the bundle %s: %w", c.Bundle, err)
	}
	defer files.Close()
	report, err := audit.VerifyBundle(ctx, &files.Reader, key)
	if err != nil {
		return err
	}
	if report.OK && !report.Sealed {
		sayf(env.Stderr, "The bundle has no seal. The commits of %s are proven; its report, and that its ledger is whole, are not.", plain(report.Run))
	}
	return c.conclude(env, report, report.Report)
}

// conclude prints the verdict, and fails unless it is good.
func (c auditVerify) conclude(env Env, whole any, r audit.Report) error {
	switch {
	case c.JSON:
		if err := printJSON(env.Stdout, whole); err != nil {
			return err
		}
	case r.OK:
		sayf(env.Stdout, "ok: %s in %s and %s, in %.2f s",
			narrate.Count(r.Commits, "commit"), narrate.Count(r.Subjects, "subject"), narrate.Count(r.Blobs, "file"), r.Seconds)
		if r.Purged > 0 {
			sayf(env.Stdout, "gone: %s, all by erasure or retention", narrate.Count(r.Purged, "commit"))
		}
		sayf(env.Stdout, "key: %s", r.PublicKey)
	default:
		for _, p := range r.Problems {
			sayf(env.Stdout, "%s", plain(p.String()))
		}
	}
	if !r.Pinned {
		sayf(env.Stderr, "The key was taken from the streams themselves. Give --public-key to be sure whose they are.")
	}
	if !r.OK {
		return fmt.Errorf("verification failed with %s; the first is %s", narrate.Count(r.ProblemCount, "problem"), plain(r.Problems[0].String()))
	}
	return nil
}
