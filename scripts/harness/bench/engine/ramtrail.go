package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/client"
	"github.com/ramtrail/ramtrail/services/gateway"
	"github.com/ramtrail/ramtrail/services/projector"
)

type service func(ctx context.Context, n *node.Node, ready func()) error

// installation is the real log, gateway and projector with default settings, and a client of them.
type installation struct {
	client    *client.Client
	computers []string
}

func openNode(folder string) *node.Node {
	var s settings.Settings
	_, err := kong.Must(&s).Parse([]string{"--data", folder, "--listen", "127.0.0.1:0", "--log-level", "warn"})
	check(err)
	n, err := node.Open(context.Background(), s, s.Logger(os.Stderr))
	check(err)
	return n
}

// install starts the projector, these services and the gateway. They last as long as the program.
func install(folder string, between ...service) installation {
	ctx, n := context.Background(), openNode(folder)
	for _, run := range slices.Concat([]service{projector.Run}, between, []service{gateway.Run}) {
		ready := make(chan struct{})
		go func() { check(run(ctx, n, func() { close(ready) })) }()
		<-ready
	}
	var config api.ClientConfig
	text, err := os.ReadFile(filepath.Join(folder, api.ClientFile))
	check(err)
	check(json.Unmarshal(text, &config))
	connect := func(key string) *client.Client {
		c, err := client.New(config.URL, key, client.WithHTTPClient(&http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: crowd}}))
		check(err)
		return c
	}
	i, admin := installation{client: connect(config.Keys.Runner)}, connect(config.Keys.Admin).Admin()
	for range crowd {
		added, err := admin.CreateComputer(ctx, config.AccountID, api.ComputerRequest{Label: "Benchmark"})
		check(err)
		i.computers = append(i.computers, added.Computer.ID)
	}
	return i
}

// run posts a script over HTTP, and waits until the projection says that it has completed.
func (i installation) run(computer, length int) error {
	ctx := context.Background()
	created, err := i.client.StartRun(ctx, api.RunRequest{
		Runtime: api.Script, ComputerID: i.computers[computer], IdempotencyKey: rand.Text(),
		Steps: slices.Repeat([]browser.Action{{Verb: browser.Snapshot}}, length),
	})
	if err != nil {
		return err
	}
	ended, err := i.client.Wait(ctx, created.Run.ID)
	if err == nil && (ended.Status != api.Completed || ended.LastEventID < 2*length) {
		err = fmt.Errorf("a run is %s after %d events: %+v", ended.Status, ended.LastEventID, ended.Result)
	}
	return err
}

func (i installation) usualRun(computer int) error { return i.run(computer, steps) }
