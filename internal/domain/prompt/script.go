package prompt

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	// A hand-over lists so many steps before the one that failed, and so many from it on.
	stepsBefore, stepsAfter = 12, 40
	longestScriptStep       = 400
	longestExtracted        = 16000
)

// script is what the agent needs to know of a script in order to finish it.
type script struct {
	steps     []browser.Action
	extracted map[string]json.RawMessage
}

func newScript(request api.RunRequest) script {
	steps, _ := withPlaceholders(request)
	return script{steps: steps, extracted: map[string]json.RawMessage{}}
}

// withPlaceholders is a script as a model may see it, and the values that it
// hides. Any text that a step would type may be a password, so the model gets
// a placeholder, which it can type without reading.
func withPlaceholders(request api.RunRequest) ([]browser.Action, api.Variables) {
	steps, values := slices.Clone(request.Steps), api.Variables{}
	maps.Copy(values, request.Variables)
	for i, written := range request.Steps {
		whole := run.Expand(written, request.Variables)
		steps[i], _ = whole.Masked()
		steps[i].URL, steps[i].Body = written.URL, written.Body
		var text string
		switch {
		case written.Verb == browser.Select:
			steps[i].Value = whole.Value
		case json.Unmarshal(whole.Value, &text) == nil && text != "":
			name := fmt.Sprintf("step_%d", i+1)
			values[name], steps[i].Value = text, json.RawMessage(`"{{`+name+`}}"`)
		}
	}
	return steps, values
}

func (s script) record(f run.ActionFinished) {
	if f.Step <= len(s.steps) && s.steps[f.Step-1].As != "" && s.steps[f.Step-1].Steps == nil && f.Answer.Result != nil {
		s.extracted[s.steps[f.Step-1].As] = f.Answer.Result
	}
}

func (s script) handOver(f run.HandedOver) string {
	var out strings.Builder
	fmt.Fprintf(&out, "A script was working on this goal, and its step %d of %d failed: %s\n", f.Step, len(s.steps), clip(oneLine(f.Reason), longestError))
	out.WriteString("Go on from there. Do not repeat the steps that are done. " +
		"To type a step's value, give its {{placeholder}} to fill_form as it is: it stands for the text, which you are not shown.")
	for i := max(f.Step-1-stepsBefore, 0); i < min(f.Step-1+stepsAfter, len(s.steps)); i++ {
		state := "to do"
		if i+1 < f.Step {
			state = "done"
		} else if i+1 == f.Step {
			state = "failed"
		}
		step, _ := json.Marshal(s.steps[i]) // it was read from JSON
		fmt.Fprintf(&out, "\n%d. (%s) %s", i+1, state, clip(string(step), longestScriptStep))
	}
	if len(s.extracted) > 0 {
		data, _ := json.Marshal(s.extracted)
		out.WriteString("\nIt has extracted this, which belongs in the data that you finish with:\n" + untrusted(clip(string(data), longestExtracted)))
	}
	return out.String()
}
