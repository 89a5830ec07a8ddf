package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// checkTimeout allows for a local model that has yet to be loaded.
const checkTimeout = 2 * time.Minute

type doctorCommand struct {
	Install bool `help:"Install what is missing of Chromium, Node and the driver, and start none of them."`
	format
	settings.Settings `embed:""`
}

func (doctorCommand) Help() string {
	return `Takes the settings of "ramtrail serve", and checks what the chosen services need. It stores nothing.
If a model is set, it is asked one short question. Exits with 1 if there is a fault.

    ramtrail doctor
    ramtrail doctor --install`
}

// finding is the outcome of one check.
type finding struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Detail is what was found, or what is wrong and how to mend it.
	Detail string `json:"detail"`
}

// check is a question that the doctor asks if one of these services is to run, or always if none is named.
type check struct {
	name     string
	services []string
	ask      func(context.Context) (string, error)
}

func (c doctorCommand) Run(ctx context.Context, env Env) error {
	if c.Install {
		if _, err := chromium.Install(ctx, c.Browser.Chromium, func(line string) { sayf(env.Stderr, "%s", line) }); err != nil {
			return err
		}
	}
	report := struct {
		OK     bool      `json:"ok"`
		Checks []finding `json:"checks"`
	}{OK: true}
	for _, check := range c.checks(ctx, env) {
		if !c.Install && check.services != nil && !slices.ContainsFunc(check.services, c.runs) {
			continue
		}
		f := check.run(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		report.OK, report.Checks = report.OK && f.OK, append(report.Checks, f)
		if !c.JSON {
			sayf(env.Stdout, "%-5s %-9s %s", map[bool]string{true: "ok", false: "FAULT"}[f.OK], f.Name, plain(f.Detail))
		}
	}
	if c.JSON {
		if err := printJSON(env.Stdout, report); err != nil {
			return err
		}
	}
	if !report.OK {
		return exitFailure
	}
	return nil
}

func (c check) run(ctx context.Context) finding {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	detail, err := c.ask(ctx)
	if err != nil {
		detail = err.Error()
	}
	return finding{Name: c.name, OK: err == nil, Detail: detail}
}

func (c doctorCommand) checks(ctx context.Context, env Env) (all []check) {
	executor, whole := []string{"browser-executor"}, true
	for _, part := range chromium.Check(ctx, c.Browser.Chromium) {
		whole = whole && part.Err == nil
		all = append(all, check{part.Name, executor, func(context.Context) (string, error) {
			return fmt.Sprintf("%s (%s)%s", part.Version, part.Path, part.Note), part.Err
		}})
	}
	// An image is built where no sandbox can start, and run where one can.
	if c.Install {
		return all
	}
	if whole {
		all = append(all, check{"browser", executor, c.checkLaunch})
	}
	all = append(all,
		check{"egress", []string{"browser-executor", "gateway"}, c.checkEgress},
		check{"proxy", []string{"browser-executor", "gateway"}, c.checkProxy},
		check{"data", nil, c.checkFolder},
		check{"nats", nil, c.checkNATS},
		check{"database", []string{"gateway", "scheduler", "projector"}, c.checkDatabase},
		check{"gateway", []string{"gateway"}, c.checkGateway},
	)
	return append(all, c.brainChecks(env)...)
}

// brainChecks has one check for each model.
func (c doctorCommand) brainChecks(env Env) (all []check) {
	scheduler := []string{"scheduler"}
	models, _ := c.Brain.Models() // the command line's parser has validated them
	for _, m := range models {
		all = append(all, check{"brain", scheduler, func(ctx context.Context) (string, error) {
			err := env.ProbeBrain(ctx, m.Brain)
			if err != nil && len(models) > 1 {
				err = fmt.Errorf("%s: %w", m.Name, err)
			}
			return m.Name + " answers, and calls tools", err
		}})
	}
	if len(all) == 0 {
		all = append(all, check{"brain", scheduler, func(context.Context) (string, error) {
			return "none: scripts and the browser API work. For agent runs set RAM_BRAIN_MODEL, with RAM_BRAIN_URL or RAM_BRAIN_API_KEY", nil
		}})
	}
	return all
}

func (c doctorCommand) checkLaunch(ctx context.Context) (string, error) {
	browser, err := chromium.Launch(ctx, chromium.Options{Executable: c.Browser.Chromium})
	if err != nil {
		return "", err
	}
	browser.Close()
	return "starts, " + sandbox(), nil
}

func sandbox() string {
	if os.Geteuid() == 0 {
		return "with no sandbox, since Chromium has none for root"
	}
	return "with its sandbox on"
}
