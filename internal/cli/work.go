package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/scriptfile"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// work is the flags that say what a run does. A batch and a schedule have them too.
type work struct {
	Goal     []string `arg:"" optional:"" help:"What the agent is to do. With --script, it finishes what the script cannot."`
	Script   string   `placeholder:"FILE" predictor:"file" help:"Steps to do with no model, as JSON or YAML. - is standard input."`
	Recipe   string   `placeholder:"NAME" help:"A saved recipe to run, or NAME@VERSION. With a goal, the model repairs a step that fails."`
	Var      []string `sep:"none" placeholder:"NAME=VALUE" help:"The value of a script's {{NAME}}. Repeatable."`
	StartURL string   `name:"start-url" placeholder:"URL" help:"The page to open first."`
	Computer string   `env:"RAM_COMPUTER" placeholder:"ID" help:"The computer's id or label. Default: the owner's first, or the account's only one."`

	AllowMutations *bool    `group:"Policy" negatable:"" help:"Let writes leave the browser. Default: only signing in does."`
	Authorize      []string `group:"Policy" placeholder:"EFFECT" help:"Sensitive effects that need no approval: purchase, transfer, delete, send."`
	ApproveWrites  bool     `group:"Policy" help:"Every write needs a person's yes."`
	AllowedOrigin  []string `group:"Policy" placeholder:"ORIGIN" help:"The only origins that the browser may reach."`
	ReadRequest    []string `group:"Policy" sep:"none" placeholder:"PATTERN" help:"A URL pattern of POSTs that only read. Repeatable."`

	Model        string `placeholder:"NAME" help:"One of the server's models. Default: its first."`
	MaxCalls     int    `placeholder:"N" help:"Model calls before the run pauses. Default: 50."`
	ResultSchema string `placeholder:"FILE" predictor:"file" help:"A JSON Schema that the result's data must meet."`
	WebhookURL   string `name:"webhook-url" placeholder:"URL" help:"Where to post signed notices of pauses and the end."`
	Metadata     string `placeholder:"JSON" help:"Your own JSON, kept with the run."`
}

// request is the script's file, if there is one, under the flags.
func (c work) request(env Env, record bool) (r api.RunRequest, err error) {
	r.Runtime = api.Agent
	switch {
	case c.Script != "":
		if r, err = c.readScript(env); err != nil {
			return r, err
		}
	case c.Recipe != "" || record:
		r.Runtime = api.Script
	case len(c.Goal) == 0:
		return r, errors.New("give a goal in words, or --script FILE, or --recipe NAME\nSee \"ramtrail run --help\"")
	}
	r.Recipe, r.Record = c.Recipe, record
	r.Prompt = cmp.Or(strings.Join(c.Goal, " "), r.Prompt)
	r.StartURL, r.WebhookURL = cmp.Or(c.StartURL, r.StartURL), cmp.Or(c.WebhookURL, r.WebhookURL)
	r.Model, r.MaxCalls = cmp.Or(c.Model, r.Model), cmp.Or(c.MaxCalls, r.MaxCalls)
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

func (c work) readScript(env Env) (api.RunRequest, error) {
	script, err := readFile(c.Script, env, scriptfile.Read)
	for _, gap := range script.Gaps {
		if !gap.Accepted {
			sayf(env.Stderr, "Warning: this recipe leaves something out (see its \"gaps\"): %s", plain(gap.Description))
		}
	}
	script.Runtime = cmp.Or(script.Runtime, api.Script)
	return script.RunRequest, err
}

func (c work) setPolicy(r *api.RunRequest) {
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

func (c work) variables(defaults api.Variables) (api.Variables, error) {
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
