package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/ramtrail/ramtrail/internal/ops/audit"
	"github.com/ramtrail/ramtrail/internal/store/node"
)

// maxToken bounds a file that holds a key or a checkpoint.
const maxToken = 64 << 10

type auditCommand struct {
	Verify     auditVerify     `cmd:"" help:"Check every signature, chain and gap, or a bundle."`
	Replay     auditReplay     `cmd:"" help:"Tell what happened in a run, a browser session or an account."`
	Prompt     auditPrompt     `cmd:"" help:"Show what a run's model was sent."`
	Export     auditExport     `cmd:"" help:"Write a run's bundle and its HTML report."`
	Key        auditKey        `cmd:"" help:"Print the installation's public key."`
	Credential auditCredential `cmd:"" help:"Print a URL of the embedded NATS that can only read."`
}

func (auditCommand) Help() string {
	return `These commands read the streams alone, whether or not a server runs, and change nothing.

    ramtrail audit verify --write-checkpoint monday.json
    ramtrail audit verify --checkpoint monday.json
    ramtrail audit replay RUN --at 12
    ramtrail audit replay --account owner --since 24h
    ramtrail audit prompt RUN --at 12
    ramtrail audit export RUN
    ramtrail audit verify --bundle RUN.zip --public-key KEY`
}

// auditing is the flags of every audit command that checks signatures.
type auditing struct {
	PublicKey string `env:"RAM_PUBLIC_KEY" placeholder:"KEY" help:"The public key to trust, or a file with it. Default: the master key's, else the one that the streams name."`
	local
}

func (a auditing) key(env Env) (audit.PublicKey, error) {
	if a.PublicKey == "" {
		return nil, nil
	}
	key, err := audit.ParseKey(a.PublicKey)
	if _, noFile := os.Stat(a.PublicKey); err == nil || noFile != nil {
		return key, err
	}
	return readFile(a.PublicKey, env, func(r io.Reader) (audit.PublicKey, error) {
		text, err := io.ReadAll(io.LimitReader(r, maxToken))
		key, unreadable := audit.ParseKey(string(text))
		return key, errors.Join(err, unreadable)
	})
}

// audit opens an auditor that trusts --public-key, or else the fallback if there is one.
func (a auditing) audit(ctx context.Context, env Env, fallback audit.PublicKey, use func(*audit.Auditor) error) error {
	key, err := a.key(env)
	if err != nil {
		return err
	}
	return a.open(ctx, env, func(store *node.Store) error {
		if key == nil && store.Vault == nil {
			key = fallback
		}
		auditor, err := audit.New(ctx, store, key)
		if err != nil {
			return err
		}
		return use(auditor)
	})
}

type auditKey struct{ auditing }

func (c auditKey) Run(ctx context.Context, env Env) error {
	return c.audit(ctx, env, nil, func(a *audit.Auditor) error {
		return show(c.format, env, map[string]audit.PublicKey{"public_key": a.Key()}, func(map[string]audit.PublicKey) [][]string {
			return [][]string{{a.Key().String()}}
		})
	})
}

type auditCredential struct{ local }

func (c auditCredential) Run(ctx context.Context, env Env) error {
	if c.NATSURL != "" {
		return errors.New("the users of an external NATS are in its own configuration; deploy/nats.conf shows one that only reads")
	}
	return c.open(ctx, env, func(store *node.Store) error {
		return show(c.format, env, map[string]string{"nats_url": store.AuditorURL()}, func(map[string]string) [][]string {
			return [][]string{{store.AuditorURL()}}
		})
	})
}

type auditExport struct {
	ID  string `arg:"" name:"run" help:"The run. Those that it continues come with it."`
	Out string `short:"o" default:"." placeholder:"DIR" predictor:"file" help:"The folder for RUN.zip and RUN.html."`
	auditing
}

func (c auditExport) Run(ctx context.Context, env Env) error {
	return c.audit(ctx, env, nil, func(a *audit.Auditor) error {
		export, err := a.Export(ctx, c.ID)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(c.Out, 0o750); err != nil {
			return err
		}
		base := filepath.Join(c.Out, export.Run().ID)
		written := struct {
			Bundle    string          `json:"bundle"`
			Report    string          `json:"report"`
			Sealed    bool            `json:"sealed"`
			PublicKey audit.PublicKey `json:"public_key"`
		}{Bundle: base + ".zip", Report: base + ".html", PublicKey: a.Key()}
		err = writeWhole(written.Bundle, func(w io.Writer) (err error) {
			written.Sealed, err = export.WriteBundle(ctx, w)
			return err
		})
		if err != nil {
			return err
		}
		if err := writeWhole(written.Report, func(w io.Writer) error { return export.WriteReport(ctx, w) }); err != nil {
			return err
		}
		if c.JSON {
			return printJSON(env.Stdout, written)
		}
		if !written.Sealed {
			sayf(env.Stderr, "The bundle has no seal, since there is no master key here. It verifies only if its run has ended.")
		}
		return printTable(env.Stdout, [][]string{{"Bundle", written.Bundle}, {"Report", written.Report},
			{"Check", fmt.Sprintf("ramtrail audit verify --bundle %s --public-key %s", shellWord(written.Bundle), written.PublicKey)}})
	})
}
