package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

const demoAddress = "10 Market Street"

type demoCommand struct {
	Stay              bool `help:"Keep the services and the shop up afterwards, until Ctrl-C."`
	settings.Settings `embed:""`
}

func (demoCommand) Help() string {
	return `Installs what is missing of Chromium, Node and the driver, starts the services, and orders tea in a bundled shop.
With a model it gives the agent the goal in words. Without one it runs a script. Then a batch of six orders survives a kill -9.

    ramtrail demo
    ramtrail demo --stay --brain-url http://127.0.0.1:11434/v1 --brain-model qwen3`
}

func (c demoCommand) Run(ctx context.Context, env Env) error {
	d := &demo{demoCommand: c, env: env, shop: demoshop.NewShop()}
	if err := d.prepareBrowser(ctx); err != nil {
		return err
	}
	site, err := demoshop.Serve(d.shop)
	if err != nil {
		return err
	}
	defer site.Close()
	d.shopURL = site.URL
	if err := d.settle(site.Address); err != nil {
		return err
	}
	serving, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ready, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		err := env.Serve(serving, d.Settings, d.Logger(env.Stderr), func(*node.Node) { close(ready) })
		stop(err)
		ended <- err
	}()
	select {
	case <-ready:
		err = d.order(serving)
	case <-serving.Done():
		err = ctx.Err()
	}
	stop(nil)
	return cmp.Or(<-ended, err)
}

// demo is one showing.
type demo struct {
	demoCommand
	env     Env
	shop    *demoshop.Shop
	shopURL string
	// apart says that the demo has a data folder of its own, beside the user's installation.
	apart bool
}

func (d *demo) sayf(format string, args ...any) { sayf(d.env.Stdout, format, args...) }

func (d *demo) prepareBrowser(ctx context.Context) error {
	if _, err := chromium.Install(ctx, d.Browser.Chromium, func(line string) { d.sayf("%s", line) }); err != nil {
		return err
	}
	parts := chromium.Check(ctx, d.Browser.Chromium)
	for _, part := range parts {
		if part.Err != nil {
			return part.Err
		}
	}
	d.sayf("Browser   %s, %s", parts[0].Version, sandbox())
	return nil
}

// settle changes the settings so that the demo disturbs nothing: it starts an
// installation where there is none, and keeps clear of one that exists.
func (d *demo) settle(shop string) error {
	folder, err := d.Folder()
	if err != nil {
		return err
	}
	_, err = os.Stat(filepath.Join(folder, api.ClientFile))
	if d.apart = !errors.Is(err, fs.ErrNotExist) || d.NATSURL != "" || d.DatabaseURL != ""; d.apart {
		d.Storage = settings.Storage{Data: filepath.Join(folder, "demo"), MinFreeMB: d.MinFreeMB}
	} else {
		d.Data = folder
	}
	d.Gateway.PublicURL, d.Gateway.TLSCert, d.Gateway.TLSKey = "", "", ""
	if !freeOnLoopback(d.Gateway.Listen) {
		d.Gateway.Listen = "127.0.0.1:0"
	}
	d.Services = []string{"gateway", "scheduler", "browser-executor", "projector"}
	d.Browser.Pool, d.Browser.EgressAllow = api.DefaultPool, append(d.Browser.EgressAllow, shop)
	if d.LogLevel == "info" {
		d.LogLevel = "warn"
	}
	return nil
}

func freeOnLoopback(address string) bool {
	wanted, err := net.ResolveTCPAddr("tcp", address)
	if err != nil || !wanted.IP.IsLoopback() {
		return false
	}
	probe, err := net.ListenTCP("tcp", wanted)
	return err == nil && probe.Close() == nil
}

func (d *demo) order(ctx context.Context) error {
	config, err := readClientFile(d.Data)
	if err != nil {
		return err
	}
	gateway, err := client.New(config.URL, config.Keys.Runner)
	if err != nil {
		return err
	}
	d.sayf("Services  %s, with their data in %s\nShop      %s", config.URL, d.Data, d.shopURL)
	request := demoshop.ScriptedOrder(d.shopURL, demoAddress)
	if d.Brain.Configured() {
		request = demoshop.AgentOrder(d.shopURL, demoAddress)
		d.sayf("Brain     %s gets the goal in words", d.Brain.Model)
	} else {
		d.sayf("Brain     none is configured (RAM_BRAIN_MODEL), so a script places the order")
	}
	request.ComputerID, request.IdempotencyKey = config.ComputerID, node.RandomID("demo")
	if err := clearComputer(ctx, gateway, config.ComputerID); err != nil {
		return err
	}
	answer, err := gateway.StartRun(ctx, request)
	if err != nil {
		return err
	}
	d.sayf("\nRun %s", answer.Run.ID)
	view := newProgress(d.env.Stdout, answer.Run.CreatedAt, narrator(ctx, gateway, answer.Run.ID))
	run, err := gateway.Follow(ctx, answer.Run.ID, 0, view.show)
	if view.close(); err != nil {
		return err
	}
	if err = d.report(ctx, gateway, run); err == nil {
		err = d.batch(ctx)
	}
	if err == nil || d.Stay {
		d.suggest(ctx, config, run.ID)
	}
	if d.Stay {
		<-ctx.Done()
	}
	return err
}

// clearComputer cancels what an interrupted demo left behind. Its shop is gone.
func clearComputer(ctx context.Context, gateway *client.Client, computer string) error {
	list, err := gateway.Runs(ctx, api.RunQuery{ComputerID: computer})
	for _, run := range list.Runs {
		if err == nil && !run.Status.Ended() {
			_, err = gateway.Cancel(ctx, run.ID)
		}
	}
	return err
}

// report takes the shop's word for the order, and not the run's.
func (d *demo) report(ctx context.Context, gateway *client.Client, run api.Run) error {
	if err := verdict(run); err != nil {
		conclude(ctx, d.env.Stdout, gateway, run)
		if !d.Stay && !run.Status.Ended() {
			d.sayf("The demo's services stop now. With --stay they wait for you.")
		}
		return err
	}
	var data struct{ Receipt string }
	if err := json.Unmarshal(run.Result.Data, &data); err != nil {
		return fmt.Errorf("the run ended without a receipt: %w", err)
	}
	effects, err := gateway.Effects(ctx, run.ID)
	if err != nil {
		return err
	}
	orders := len(d.shop.Orders())
	d.sayf("\nReceipt   %s\nThe shop took %s, and the log holds %s.", plain(data.Receipt), narrate.Count(orders, "order"), narrate.Count(len(effects.Effects), "write"))
	if orders != 1 {
		return errors.New("the run reported success, but the goal was one order")
	}
	return nil
}

func (d *demo) suggest(ctx context.Context, config api.ClientConfig, run string) {
	self, data := program(), ""
	// The folder needs no naming if a command would find it by itself.
	if usual, _ := (settings.Storage{Data: os.Getenv("RAM_DATA")}).Folder(); usual != d.Data {
		data = " --data " + shellWord(d.Data)
	}
	if !d.Stay {
		d.sayf("\nNext, start the services with\n  %s serve%s\nand in another terminal sign in to the console, or ask the API what the run wrote:\n  %[1]s admin account link%[2]s", self, data)
	} else if admin, err := client.New(config.URL, config.Keys.Admin); err == nil {
		link, _ := admin.Admin().SignInLink(ctx, config.AccountID) // the curl line is of use without it
		d.sayf("\nThe services and the shop stay up until Ctrl-C. Sign in to the console:\n  %s\nor in another terminal ask the API what the run wrote:", link.URL)
	}
	d.sayf("  eval \"$(%s env%s)\"\n  curl -H \"Authorization: Bearer $RAM_API_KEY\" \"$RAM_URL/api/runs/%s/effects\"", self, data, run)
}
