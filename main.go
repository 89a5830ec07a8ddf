// Command ramtrail runs AI agents in a real browser, on a log that survives crashes.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/ramtrail/ramtrail/internal/cli"
	"github.com/ramtrail/ramtrail/services"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets work in flight finish. A second ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Serve: services.Serve, ProbeBrain: services.ProbeBrain, MCPTools: services.MCPTools,
	}))
}
