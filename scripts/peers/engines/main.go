// Command engines times runs of empty durable steps on one peer, whose server
// is running. The engine benchmark starts both.
package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
)

var silent = slog.New(slog.DiscardHandler)

func emptyStep(context.Context) (string, error) { return payload, nil }

func main() {
	slog.SetDefault(silent)
	peers := map[string]func(addresses []string) (func(int) error, error){"dbos": onDBOS, "restate": onRestate, "temporal": onTemporal}
	if len(os.Args) < 3 || peers[os.Args[1]] == nil {
		check(errors.New("usage: engines dbos DATABASE_URL | restate ADMIN INGRESS | temporal ADDRESS"))
	}
	run, err := peers[os.Args[1]](os.Args[2:])
	check(err)
	report(run)
}
