package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/scriptfile"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type runCommand struct {
	Goal           []string `arg:"" optional:"" help:"What the agent is to do. With --script, it finishes what the script cannot."`
	Script         string   `placeholder:"FILE" predictor:"file" help:"Steps to do with no model, as JSON or YAML. - is standard input."`
	Recipe         string   `placeholder:"NAME" help:"A saved recipe to run, or NAME@VERSION. With a goal, the model repairs a step that fails."`
	Record         bool     `help:"Record a recipe from what you do in the live view."`
	Var            []string `sep:"none" placeholder:"NAME=VALUE" help:"The value of a script's {{NAME}}. Repeatable."`
	StartURL       string   `name:"start-url" placeholder:"URL" help:"The page to open first."`
	Computer       string   `env:"RAM_COMPUTER" placeholder:"ID" help:"The computer's id or label. Default: the owner's first, or the account's only one."`
	IdempotencyKey string   `aliases:"key" placeholder:"KEY" help:"The same key gives the same run, however often it is sent. Default: a new one."`

	AllowMutations *bool    `group:"Policy" negatable:"" help:"Let writes leave the browser. Default: only signing in does."`
	Authorize      []string `group:"Policy" placeholder:"EFFECT" help:"Sensitive effects that need no approval: purchase, transfer, delete, send."`
	ApproveWrites  bool     `group:"Policy" help:"Every write needs a person's yes."`
	AllowedOrigin  []string `group:"Policy" placeholder:"ORIGIN" help:"The only origins that the browser may reach."`
	ReadRequest    []string `group:"Policy" sep:"none" placeholder:"PATTERN" help:"A URL pattern of POSTs that only read. Repeatable."`

	Model        string        `placeholder:"NAME" help:"One of the server's models. Default: its first."`
	MaxCalls     int           `placeholder:"N" help:"Model calls before the run pauses. Default: 50."`
	ResultSchema string        `placeholder:"FILE" predictor:"file" help:"A JSON Schema that the result's data must meet."`
	StartWithin  time.Duration `placeholder:"DURATION" help:"Fail if the run is still queued after this long."`
	WebhookURL   string        `name:"webhook-url" placeholder:"URL" help:"Where to post signed notices of pauses and the end."`
	Metadata     string        `placeholder:"JSON" help:"Your own JSON, kept with the run."`
	following
}

func (runCommand) Help() string {
	return `Exits with 0 on success, 3 when the run waits for a person, and 1 otherwise. Ctrl-C detaches: the run goes on.

    ramtrail run "Find the price of jasmine tea" --start-url https://shop.example
    ramtrail run "Order two tins" --allow-mutations --authorize purchase
    ramtrail run --script order.yaml --var quantity=2 --json`
}

func (c runCommand) Run(ctx context.Context, env Env) error {
	request, err := c.request(env)
	if err != nil {
		return err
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

// request is the script's file, if there is one, under the flags.
func (c runCommand) request(env Env) (r api.RunRequest, err error) {
	r.Runtime = api.Agent
	if c.Script != "" {
		if r, err = c.readScript(env); err != nil {
			return r, err
		}
	} else if c.Recipe != "" || c.Record {
		r.Runtime = api.Script
	} else if len(c.Goal) == 0 {
		return r, errors.New("give a goal in words, or --script FILE\nSee \"ramtrail run --help\"")
	}
	r.Recipe, r.Record = c.Recipe, c.Record
	r.Prompt = cmp.Or(strings.Join(c.Goal, " "), r.Prompt)
	r.StartURL, r.WebhookURL = cmp.Or(c.StartURL, r.StartURL), cmp.Or(c.WebhookURL, r.WebhookURL)
	r.Model, r.MaxCalls = cmp.Or(c.Model, r.Model), cmp.Or(c.MaxCalls, r.MaxCalls)
	r.IdempotencyKey = cmp.Or(c.IdempotencyKey, r.IdempotencyKey, node.RandomID("cli"))
	if c.StartWithin != 0 {
		r.StartBy = new(time.Now().Add(c.StartWithin))
	}
	c.setPolicy(&r)
	if r.Variables, err = c.variables(r.Variables); err != nil {
		return r, err
	}
	if c.Metadata != "" {
		if err := json.Unmarshal([]byte(c.Metadata), &r.Metadata); err != nil {
			return r, fmt.Errorf("--metadata is not JSON: %w", err)
		}
	}
	if c.ResultSchema != "" {
		r.ResultSchema, err = readFile(c.ResultSchema, env, scriptfile.ReadJSON)
	}
	return r, err
}

func (c runCommand) readScript(env Env) (api.RunRequest, error) {
	script, err := readFile(c.Script, env, scriptfile.Read)
	for _, gap := range script.Gaps {
		if !gap.Accepted {
			sayf(env.Stderr, "Warning: this recipe leaves something out (see its \"gaps\"): %s", plain(gap.Description))
		}
	}
	script.Runtime = cmp.Or(script.Runtime, api.Script)
	return script.RunRequest, err
}

func (c runCommand) setPolicy(r *api.RunRequest) {
	if c.AllowMutations != nil {
		r.AllowMutations = *c.AllowMutations
	}
	for _, effect := range c.Authorize {
		r.Policy.Authorize = append(r.Policy.Authorize, browser.Effect(strings.ToLower(strings.TrimSpace(effect))))
	}
	r.Policy.ApproveWrites = r.Policy.ApproveWrites || c.ApproveWrites
	r.Policy.ReadRequests = append(r.Policy.ReadRequests, c.ReadRequest...)
	// Adding to the file's origins would widen what the flag is meant to narrow.
	if len(c.AllowedOrigin) > 0 {
		r.Policy.AllowedOrigins = c.AllowedOrigin
	}
}

func (c runCommand) variables(defaults api.Variables) (api.Variables, error) {
	all := api.Variables{}
	maps.Copy(all, defaults)
	for i, pair := range c.Var {
		name, value, found := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); !found || name == "" {
			// The text is not repeated, since it may be a password.
			return nil, fmt.Errorf("--var number %d is not NAME=VALUE", i+1)
		}
		all[name] = value
	}
	return all, nil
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
