package prompt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	mostCalls      = 32
	mostChars      = 16000
	longestProblem = 2000
	longestName    = 64
)

// arguments has the parameters of the tools that are no browser actions. A call fills only those that its tool declares.
type arguments struct {
	Name, Text, Reason, Origin, Provider, Summary string

	Scopes  []string
	Outcome api.Outcome
	Data    json.RawMessage
}

// ParseFor is Parse for a run's next reply. Where extracted values will join
// the data of a finish, it is the run that checks the whole against the schema.
func ParseFor(reply chat.Reply, r *run.Run) []run.Call {
	request := r.Request
	extracts := func(c chat.ToolCall) bool {
		return slices.ContainsFunc(browser.Verb(c.Name).Spec().Fields(browser.InTools), func(p browser.Param) bool { return p.Name == "as" })
	}
	if len(r.Extracted) == 0 && !slices.ContainsFunc(reply.Calls, extracts) {
		return Parse(reply, request)
	}
	request.ResultSchema = nil
	calls := Parse(reply, request)
	for _, c := range calls {
		if c.Finish != nil && bytes.HasPrefix(unwrap(c.Finish.Data), []byte("{")) {
			c.Finish.Data = unwrap(c.Finish.Data)
		}
	}
	return calls
}

// Parse understands a reply's calls. One that cannot be run gets a Problem,
// which is public and so never quotes what the call would type.
func Parse(reply chat.Reply, request api.RunRequest) []run.Call {
	var calls []run.Call
	for i, written := range reply.Calls {
		var call run.Call
		var err error
		switch {
		case reply.Stop == chat.Refused:
			err = errors.New("the provider stopped this reply")
		case reply.Stop == chat.Cut && i == len(reply.Calls)-1:
			err = errors.New("the reply reached its length limit inside this call; write less before it")
		case i >= mostCalls:
			err = fmt.Errorf("a reply may hold %d calls at most", mostCalls)
		default:
			call, err = understand(written, request)
		}
		if err != nil {
			call = run.Call{Problem: clip(err.Error(), longestProblem)}
		}
		call.ID, call.Tool = written.ID, clip(written.Name, longestName)
		calls = append(calls, call)
	}
	return calls
}

func understand(written chat.ToolCall, request api.RunRequest) (run.Call, error) {
	given, err := read(written)
	if err != nil {
		return run.Call{}, err
	}
	if spec := browser.Verb(written.Name).Spec(); spec.Offered&browser.InTools != 0 {
		action, err := actionOf(spec, given, request)
		return run.Call{Action: action}, err
	}
	var a arguments
	if err := decodeArguments(given, &a); err != nil {
		return run.Call{}, err
	}
	switch written.Name {
	case "note":
		return run.Call{Note: a.Text}, nil
	case "finish":
		return finish(a, request.ResultSchema)
	case "request_takeover":
		return pause(api.NeedTakeover, api.ReasonAgentRequest, api.Details{Message: a.Reason}), nil
	case "request_read":
		return pause(api.NeedApproval, api.ReasonReadRequest, api.Details{Message: a.Reason}), nil
	case "request_connection":
		return pause(api.NeedConnection, api.ReasonConnectionMissing, api.Details{Provider: a.Provider, Scopes: a.Scopes}), nil
	case "request_credential":
		origin, err := originOf(a.Origin)
		return pause(api.NeedCredential, api.ReasonCredentialMissing, api.Details{Name: a.Name, Origin: origin}), err
	}
	return run.Call{}, fmt.Errorf("the tool %s cannot be run", written.Name)
}

// read checks a call against its tool's schema.
func read(written chat.ToolCall) (given map[string]json.RawMessage, err error) {
	tool, known := tools().byName[written.Name]
	if !known {
		return nil, fmt.Errorf("there is no tool %q; the tools are %s", clip(written.Name, longestName), strings.Join(tools().names, ", "))
	}
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(written.Arguments), "{}")), &given); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("the arguments are not valid JSON: they break at byte %d", syntax.Offset)
		}
		return nil, errors.New("the arguments must be a JSON object")
	}
	given = tool.declared(given)
	declared, _ := json.Marshal(given) // it was read from JSON
	if err := tool.schema.Check(declared); err != nil {
		return nil, fmt.Errorf("the arguments do not fit %s: %w", written.Name, err)
	}
	return given, nil
}

func decodeArguments(given map[string]json.RawMessage, into any) error {
	text, _ := json.Marshal(given) // it was read from JSON
	if json.Unmarshal(text, into) != nil {
		return errors.New("a number in the arguments is out of range")
	}
	return nil
}

// declared leaves out arguments that the tool does not have, and the nulls and
// blanks with which some models fill optional ones. It unwraps a number or an
// object that came as a string. None changes what was meant.
func (t tool) declared(given map[string]json.RawMessage) map[string]json.RawMessage {
	kept := map[string]json.RawMessage{}
	for name, property := range t.Properties {
		value, ok := given[name]
		if property.Type != "string" && property.Type != "" {
			value = unwrap(value)
		}
		if property.Type == "integer" {
			value = whole(value)
		}
		blank := (string(value) == `""` && property.Type != "") || (string(value) == "0" && property.Type == "integer")
		if ok && string(value) != "null" && (!blank || slices.Contains(t.Required, name)) {
			kept[name] = value
		}
	}
	return kept
}

// whole writes a whole number such as 8000.0 as Go reads one.
func whole(value json.RawMessage) json.RawMessage {
	const largest = 1 << 30
	if n, err := strconv.ParseFloat(string(value), 64); err == nil && n == math.Trunc(n) {
		return strconv.AppendInt(nil, int64(max(-largest, min(n, largest))), 10)
	}
	return value
}

// unwrap is the JSON that a string holds, or else the value as it is.
func unwrap(value json.RawMessage) json.RawMessage {
	var text string
	if json.Unmarshal(value, &text) == nil && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return value
}

func finish(a arguments, schema json.RawMessage) (run.Call, error) {
	err := schemacheck.Check(schema, a.Data)
	switch {
	case err == nil:
	case a.Data != nil && schemacheck.Check(schema, unwrap(a.Data)) == nil:
		a.Data = unwrap(a.Data)
	case a.Outcome == api.OutcomeFailure:
		// A caller may rely on data that is there to meet the schema.
		a.Data = nil
	default:
		return run.Call{}, fmt.Errorf("data does not meet the result schema: %w", err)
	}
	return run.Call{Finish: &api.Result{Outcome: a.Outcome, Summary: a.Summary, Data: a.Data}}, nil
}

func pause(kind api.NeedType, reason string, details api.Details) run.Call {
	return run.Call{Need: &api.Need{Type: kind, Reason: reason, Details: details}}
}

func originOf(address string) (string, error) {
	u, err := url.Parse(strings.ToLower(strings.TrimSpace(address)))
	if err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return "", errors.New("origin must be a scheme and a host, such as https://login.example.com")
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme]), nil
}
