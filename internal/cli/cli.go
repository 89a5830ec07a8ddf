// Package cli is the command line. Each command has a file of its own.
package cli

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"github.com/alecthomas/kong"

	"github.com/ramtrail/ramtrail/internal/node"
	"github.com/ramtrail/ramtrail/internal/settings"
)

// Env is what a command is given by the process.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Serve runs the services until ctx ends, and calls ready once they serve.
	Serve func(ctx context.Context, s settings.Settings, logger *slog.Logger, ready func(*node.Node)) error
}

type commands struct {
	Serve serveCommand `cmd:"" help:"Run the services."`
}

// Main runs a command line, and returns its exit code.
func Main(ctx context.Context, args []string, env Env) int {
	parser, err := kong.New(&commands{}, kong.Name("ramtrail"), kong.Writers(env.Stdout, env.Stderr),
		kong.Bind(env), kong.BindTo(ctx, (*context.Context)(nil)))
	if err == nil {
		var command *kong.Context
		if command, err = parser.Parse(args); err == nil {
			err = command.Run()
		}
	}
	if err != nil {
		_, _ = fmt.Fprintln(env.Stderr, "ramtrail:", err)
		return 1
	}
	return 0
}
