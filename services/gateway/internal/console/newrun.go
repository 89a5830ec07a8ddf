package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/scriptfile"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{Routes: []route{
	get("/new", core.Operate, newRunPage),
	post("/new", core.Operate, startRun, newRunPage).creating(),
}})

// variablePrefix begins the name of each variable's field.
const variablePrefix = "variable."

// newRunForm is one of three forms, for a goal, a script or a run to repeat. None has a field that it does not show.
type newRunForm struct {
	api.ComputerList
	Brain, Script bool
	// Repeats is the run whose request Was is.
	Repeats string
	Was     api.RunRequest
}

// Authorizes reports whether the request that is repeated allowed an effect in advance.
func (f newRunForm) Authorizes(effect string) bool {
	return slices.Contains(f.Was.Policy.Authorize, browser.Effect(effect))
}

// Secret reports whether a variable's value is to stay off the page.
func (f newRunForm) Secret(name string) bool { return core.SecretVariable(f.Was, name) }

func newRunPage(v *visit) error {
	computers, err := v.core.Computers(v.ctx, v.who)
	if err != nil {
		return err
	}
	status, err := v.core.Status(v.ctx, v.who, "")
	if err != nil {
		return err
	}
	page := newRunForm{ComputerList: computers, Brain: status.Brain.Configured, Repeats: v.r.FormValue("repeat")}
	if page.Repeats != "" {
		if page.Was, err = v.core.Request(v.ctx, v.who, page.Repeats); err != nil {
			return err
		}
	}
	page.Script = page.Repeats == "" && (v.r.Form.Has("script") || !page.Brain)
	return v.show("new", page)
}

// startRun starts what the form shows. Only its boxes say what the run may do, whatever a pasted script asks for.
func startRun(v *visit) (err error) {
	r := api.RunRequest{Runtime: api.Agent}
	switch {
	case v.ticked("repeat"):
		r, err = v.repeatedRequest()
	case v.r.PostForm.Has("script") && (v.ticked("script") || !v.ticked("prompt")):
		r, err = v.pastedScript()
	}
	calls, badCalls := v.number("max_calls", "max_calls")
	if err := cmp.Or(err, badCalls); err != nil {
		return err
	}
	asked := r
	r.Pictures = r.Runtime == api.Script
	r.ComputerID, r.IdempotencyKey, r.MaxCalls = v.text("computer_id"), v.once(), cmp.Or(calls, r.MaxCalls)
	r.Prompt, r.StartURL = cmp.Or(v.text("prompt"), r.Prompt), cmp.Or(v.text("start_url"), r.StartURL)
	if err := v.permit(&r); err != nil {
		return err
	}
	if more := beyond(asked, r); len(more) > 0 && !v.ticked("repeat") && !v.answered("as-ticked") {
		return ask(fmt.Sprintf("The script asks to %s. The form's boxes decide, and they do not allow that.", strings.Join(more, ", and to ")),
			choice{"as-ticked", "Start without that"})
	}
	answer, err := v.core.CreateRun(v.ctx, v.who, r)
	return v.then("/runs/"+answer.Run.ID, err)
}

func (v *visit) pastedScript() (api.RunRequest, error) {
	if !v.ticked("script") {
		return api.RunRequest{}, fault.New(fault.InvalidRequest, "script is required")
	}
	script, err := scriptfile.Read(strings.NewReader(v.r.PostFormValue("script")))
	if err != nil {
		return api.RunRequest{}, fault.New(fault.InvalidRequest, "script cannot be read: %v", err)
	}
	script.Runtime = api.Script
	return script.RunRequest, nil
}

// repeatedRequest is an earlier run's request, with the form's values for its variables. A secret one that is left empty stays.
func (v *visit) repeatedRequest() (api.RunRequest, error) {
	r, err := v.core.Request(v.ctx, v.who, v.text("repeat"))
	was := r
	if r.Recipe != "" {
		// It names its version, which has the steps.
		r.Steps, r.Gaps = nil, nil
	}
	r.StartBy, r.Prompt, r.StartURL, r.MaxCalls, r.Policy.ApproveWrites, r.Variables = nil, "", "", 0, false, maps.Clone(r.Variables)
	for name := range r.Variables {
		if value := v.r.PostForm.Get(variablePrefix + name); value != "" || !core.SecretVariable(was, name) {
			r.Variables[name] = strings.ReplaceAll(value, "\r\n", "\n")
		}
	}
	if r.Recipe != "" {
		r.Steps = nil
	}
	return r, err
}

// permit sets what a run may do from the boxes of the template "permissions". What only restricts it stays.
func (v *visit) permit(r *api.RunRequest) error {
	r.AllowMutations = v.ticked("allow_mutations") || v.ticked("approve_writes")
	r.Policy.ApproveWrites = r.AllowMutations && (r.Policy.ApproveWrites || v.ticked("approve_writes"))
	r.Policy.Authorize = nil
	for _, effect := range v.r.PostForm["authorize"] {
		r.Policy.Authorize = append(r.Policy.Authorize, browser.Effect(effect))
	}
	if !v.ticked("read_requests") {
		r.Policy.ReadRequests = nil
	}
	if len(r.Policy.Authorize) > 0 && !r.AllowMutations {
		return fault.New(fault.InvalidRequest, "a run that may only read cannot %s: tick “Let it send forms and other writes” too", r.Policy.Authorize[0])
	}
	return nil
}

// beyond is what one request asks for that another does not give.
func beyond(asked, given api.RunRequest) (more []string) {
	if asked.AllowMutations && !given.AllowMutations {
		more = append(more, "send forms and other writes")
	}
	for _, effect := range asked.Policy.Authorize {
		if !slices.Contains(given.Policy.Authorize, effect) {
			more = append(more, string(effect)+" without asking")
		}
	}
	if len(asked.Policy.ReadRequests) > len(given.Policy.ReadRequests) {
		more = append(more, "count "+strings.Join(asked.Policy.ReadRequests, ", ")+" as only reading")
	}
	return more
}
