// Package cli is the command line. Each command has a file of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/ramtrail/ramtrail/internal/platform/mcpbridge"
	"github.com/ramtrail/ramtrail/internal/platform/release"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/client"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Env is what a command is given by the process.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Serve runs the services until ctx ends, and calls ready once they serve.
	Serve func(ctx context.Context, s settings.Settings, logger *slog.Logger, ready func(*node.Node)) error
	// ProbeBrain says what keeps a model from driving a run.
	ProbeBrain func(ctx context.Context, brain settings.Brain) error
	// MCPTools is what "ramtrail mcp" offers while there is no gateway.
	MCPTools func() (mcpbridge.Catalog, error)
}

// commands is the command tree. A command is a struct of flags with a method
// Run, which may ask for a context.Context and an Env, and a method Help for its examples.
type commands struct {
	Demo       demoCommand       `cmd:"" group:"Use" help:"Order tea in a bundled shop, with the real services."`
	Run        runCommand        `cmd:"" group:"Use" help:"Start a run and follow it."`
	Runs       runsCommand       `cmd:"" group:"Use" help:"List, inspect, cancel and continue runs."`
	Recipes    recipesCommand    `cmd:"" group:"Use" help:"Save, compare and run recipes, which repeat a job with no model."`
	Batch      batchCommand      `cmd:"" group:"Use" help:"Do a run for each row of a spreadsheet."`
	Schedule   scheduleCommand   `cmd:"" group:"Use" help:"Start runs and batches at set times."`
	Credential credentialCommand `cmd:"" group:"Use" aliases:"credentials" help:"Store, change, list and delete logins."`
	Site       siteCommand       `cmd:"" group:"Use" aliases:"sites" help:"Store what is known of a site: its reads, headers and client certificate."`
	MCP        mcpCommand        `cmd:"" group:"Use" name:"mcp" help:"Serve MCP on standard input and output."`
	Env        envCommand        `cmd:"" group:"Use" help:"Print the owner's URL and key for a shell."`

	Serve  serveCommand  `cmd:"" group:"Operate" help:"Run the services."`
	Admin  adminCommand  `cmd:"" group:"Operate" help:"Manage accounts, people, keys, computers and credits."`
	Doctor doctorCommand `cmd:"" group:"Operate" help:"Check the set-up, and say how to mend each fault."`

	Operations operations `embed:""`

	Version     versionCommand    `cmd:"" group:"About" help:"Print the version."`
	Completion  completionCommand `cmd:"" group:"About" help:"Print a shell's completion script."`
	VersionFlag kong.VersionFlag  `name:"version" hidden:""`
}

const description = `ramtrail runs AI agents in a real browser, on a log that survives crashes.

Start with "ramtrail demo".`

// exitCode ends a command that has already said what there is to say.
type exitCode int

const (
	exitFailure exitCode = 1
	// exitWaiting means that a run waits for a person.
	exitWaiting exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs a command line, and returns its exit code.
func Main(ctx context.Context, args []string, env Env) int {
	err := dispatch(ctx, args, env)
	if err == nil {
		return 0
	}
	if code, said := errors.AsType[exitCode](err); said {
		return int(code)
	}
	if ctx.Err() != nil && err == ctx.Err() { //nolint:errorlint // a wrapped one has more to say
		err = errors.New("interrupted")
	}
	complain(env.Stderr, err)
	return int(exitFailure)
}

func dispatch(ctx context.Context, args []string, env Env) error {
	// Help, --version and completion finish inside the parser, which would end the process.
	finished := false
	parser, err := kong.New(&commands{}, kong.Name("ramtrail"), kong.Description(description),
		kong.Writers(env.Stdout, env.Stderr), kong.Exit(func(int) { finished = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true, WrapUpperBound: 120}),
		kong.Vars{"version": "ramtrail " + release.Version()},
		kong.Bind(env), kong.BindTo(ctx, (*context.Context)(nil)))
	if err != nil {
		return err
	}
	if kongplete.Complete(parser, kongplete.WithPredictor("file", complete.PredictFiles("*"))); finished {
		return nil
	}
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(args[1:len(args):len(args)], "--help")
	}
	command, err := parser.Parse(args)
	if finished {
		return nil
	}
	if misuse, ok := errors.AsType[*kong.ParseError](err); ok {
		path := parser.Model.Name
		if selected := misuse.Context.Selected(); selected != nil {
			path = selected.FullPath()
		}
		return fmt.Errorf("%w\nSee \"%s --help\"", err, path)
	} else if err != nil {
		return err
	}
	return command.Run()
}

// complain prints an error, with its code and its remedy if it has them.
func complain(w io.Writer, err error) {
	f, ok := errors.AsType[*fault.Error](err)
	if !ok {
		sayf(w, "ramtrail: %s", err)
		if lost, ok := errors.AsType[*client.NoAnswerError](err); ok && (lost.Unsent || lost.Status != 0) {
			sayf(w, `Start "ramtrail serve", or set RAM_URL to where it runs.`)
		}
		return
	}
	sayf(w, "ramtrail: %s (%s)", plain(err.Error()), plain(string(f.Code)))
	if f.RetryNote != "" {
		sayf(w, "%s", plain(f.RetryNote))
	}
}
