package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

const (
	demoRows = `[["Address", "Tea", "Tins"], ["1 Quay Lane", "Assam", 2], ["2 Mill Road", "Sencha", 1], ["3 Fort Street", "Rooibos", 4],
		["4 Kiln Yard", "Assam", 1], ["5 Rope Walk", "Sencha", 3], ["6 Salt Row", "Rooibos", 2]]`
	// fatalOrder is the order that the shop has taken, and not yet answered, when the server is killed.
	fatalOrder = 3
)

// victim is a server in a process and a folder of its own, so that the demo can kill it.
type victim struct {
	folder  string
	env     []string
	process *exec.Cmd
}

func (d *demo) newVictim(shop string) (*victim, error) {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	_ = probe.Close() // it only found a free port
	v := &victim{env: slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "RAM_") })}
	if v.folder, err = os.MkdirTemp("", "ramtrail-demo-"); err != nil {
		return nil, err
	}
	v.env = append(v.env, "RAM_DATA="+v.folder, "RAM_LISTEN="+probe.Addr().String(), "RAM_EGRESS_ALLOW="+shop)
	if d.Browser.Chromium != "" {
		v.env = append(v.env, "RAM_CHROMIUM="+d.Browser.Chromium)
	}
	return v, nil
}

// start returns once the server answers.
func (v *victim) start(ctx context.Context) (*client.Client, api.ClientConfig, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, api.ClientConfig{}, err
	}
	v.process = exec.CommandContext(ctx, self, "serve") //nolint:gosec // it is this program
	if v.process.Env = v.env; v.process.Start() != nil {
		return nil, api.ClientConfig{}, fmt.Errorf("%s cannot be started", self)
	}
	for giveUp := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		config, err := readClientFile(v.folder)
		var gateway *client.Client
		if err == nil {
			gateway, err = client.New(config.URL, config.Keys.Runner)
		}
		if err == nil {
			_, err = gateway.Computers(ctx)
		}
		if err == nil || ctx.Err() != nil || time.Now().After(giveUp) {
			return gateway, config, err
		}
	}
}

func (v *victim) kill() {
	if v.process != nil && v.process.Process != nil {
		_ = v.process.Process.Kill() // it may have ended
		_ = v.process.Wait()
	}
}

// batch orders for six rows, and kills the server at the worst moment.
func (d *demo) batch(ctx context.Context) error {
	shop, taken, killed := demoshop.NewShop(), make(chan struct{}), make(chan struct{})
	var orders atomic.Int32
	site, err := demoshop.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The answer is not sent before the handler returns.
		if shop.ServeHTTP(w, r); r.Method == http.MethodPost && orders.Add(1) == fatalOrder {
			close(taken)
			select {
			case <-killed:
			case <-r.Context().Done():
			}
		}
	}))
	if err != nil {
		return err
	}
	defer site.Close()
	v, err := d.newVictim(site.Address)
	if err != nil {
		return err
	}
	defer func() { v.kill(); _ = os.RemoveAll(v.folder) }()
	gateway, config, err := v.start(ctx)
	if err != nil {
		return err
	}
	run := demoshop.ScriptedOrder(site.URL, "")
	run.ComputerID = config.ComputerID
	answer, err := gateway.StartBatch(ctx, api.BatchRequest{IdempotencyKey: "demo", Run: run, BatchSpec: api.BatchSpec{Rows: []byte(demoRows), Key: "Address"}})
	if err != nil {
		return err
	}
	d.sayf("\nBatch     %d orders from a table, on a second server that is about to be killed", answer.Batch.Counts.Total)
	stopped := make(chan error, 1)
	go func() { _, err := gateway.WaitBatch(ctx, answer.Batch.ID); stopped <- err }()
	select {
	case err := <-stopped:
		return errors.Join(errors.New("the batch stopped before its third order"), err)
	case <-taken:
	}
	v.kill()
	close(killed)
	d.sayf("kill -9   the shop has taken order %d, and has not answered. Starting the server again.", fatalOrder)
	if gateway, _, err = v.start(ctx); err != nil {
		return err
	}
	return d.reportBatch(ctx, gateway, answer.Batch.ID, shop)
}

// reportBatch takes the shop's word for the rows, and not the batch's.
func (d *demo) reportBatch(ctx context.Context, gateway *client.Client, id string, shop *demoshop.Shop) error {
	if _, err := gateway.WaitBatch(ctx, id); err != nil {
		return err
	}
	list, err := gateway.BatchRows(ctx, id, api.RowQuery{})
	if err != nil {
		return err
	}
	for _, row := range list.Rows {
		outcome := string(row.State)
		if row.Reason == api.ReasonUncertainEffect {
			outcome = "waits for a person: it was sent and got no answer, so it is not sent again"
		}
		d.sayf("  %d  %-14s %s", row.Number, row.Key, outcome)
		if times := len(slices.DeleteFunc(shop.Orders(), func(o demoshop.Order) bool { return o.Address != row.Key })); times != 1 {
			err = fmt.Errorf("the shop took %d orders for row %d", times, row.Number)
		}
	}
	if err == nil {
		d.sayf("The shop took each of the %d rows once.", len(list.Rows))
	}
	return err
}
