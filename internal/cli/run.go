package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type runCommand struct {
	work
	Record         bool          `help:"Record a recipe from what you do in the live view."`
	IdempotencyKey string        `aliases:"key" placeholder:"KEY" help:"The same key gives the same run, however often it is sent. Default: a new one."`
	StartWithin    time.Duration `placeholder:"DURATION" help:"Fail if the run is still queued after this long."`
	following
}

func (runCommand) Help() string {
	return `Exits with 0 on success, 3 when the run waits for a person, and 1 otherwise. Ctrl-C detaches: the run goes on.

    ramtrail run "Find the price of jasmine tea" --start-url https://shop.example
    ramtrail run "Order two tins" --allow-mutations --authorize purchase
    ramtrail run --script order.yaml --var quantity=2 --json`
}

func (c runCommand) Run(ctx context.Context, env Env) error {
	request, err := c.request(env, c.Record)
	if err != nil {
		return err
	}
	request.IdempotencyKey = cmp.Or(c.IdempotencyKey, request.IdempotencyKey, node.RandomID("cli"))
	if c.StartWithin != 0 {
		request.StartBy = new(time.Now().Add(c.StartWithin))
	}
	gateway, err := c.runner()
	if err != nil {
		return err
	}
	if request.ComputerID, err = c.computer(ctx, gateway, cmp.Or(c.Computer, request.ComputerID)); err != nil {
		return err
	}
	answer, err := gateway.StartRun(ctx, request)
	if err != nil {
		return inDoubt(err, request.IdempotencyKey)
	}
	return c.follow(ctx, env, gateway, answer)
}

// inDoubt tells how to ask again for a run that may or may not have been made.
func inDoubt(err error, key string) error {
	if lost, ok := errors.AsType[*client.NoAnswerError](err); (ok && !lost.Unsent) || errors.Is(err, context.Canceled) {
		return fmt.Errorf("%w\nThe run may have started. To be sure of only one, repeat the command with --idempotency-key %s", err, shellWord(key))
	}
	return err
}

// readFile parses a file, or standard input for "-".
func readFile[T any](path string, env Env, parse func(io.Reader) (T, error)) (value T, err error) {
	source, name := env.Stdin, "standard input"
	if path != "-" {
		file, err := os.Open(path) //nolint:gosec // the user names the file
		if err != nil {
			return value, err
		}
		defer file.Close()
		source, name = file, path
	}
	if value, err = parse(source); err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}
