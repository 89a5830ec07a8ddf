package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/scriptfile"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func runsPage(v *visit) (err error) {
	var page struct {
		api.RunList
		Waiting []api.Run
	}
	q := api.RunQuery{Before: v.r.FormValue("before"), Status: api.Status(v.r.FormValue("status"))}
	if page.RunList, err = v.core.Runs(v.ctx, v.who, q); err != nil {
		return err
	}
	if q == (api.RunQuery{}) {
		for _, status := range []api.Status{api.Waiting, api.Preparing} {
			list, err := v.core.Runs(v.ctx, v.who, api.RunQuery{Status: status, Limit: api.MaxRunsLimit})
			if err != nil {
				return err
			}
			page.Waiting = append(page.Waiting, slices.DeleteFunc(list.Runs, func(r api.Run) bool { return !r.Stopped() })...)
		}
		page.Runs = slices.DeleteFunc(page.Runs, func(r api.Run) bool {
			return slices.ContainsFunc(page.Waiting, func(w api.Run) bool { return w.ID == r.ID })
		})
	}
	return v.show("runs", page)
}

func newRunPage(v *visit) (err error) {
	var page struct {
		api.ComputerList
		api.ComputerStatus
	}
	if page.ComputerList, err = v.core.Computers(v.ctx, v.who); err != nil {
		return err
	}
	if page.ComputerStatus, err = v.core.Status(v.ctx, v.who, ""); err != nil {
		return err
	}
	return v.show("new", page)
}

// startRun takes a script's own fields, and puts what the form fills in over them.
func startRun(v *visit) error {
	r := api.RunRequest{Runtime: api.Agent}
	if v.ticked("script") {
		script, err := scriptfile.Read(strings.NewReader(v.r.PostFormValue("script")))
		if err != nil {
			return fault.New(fault.InvalidRequest, "the script cannot be read: %v", err)
		}
		r, r.Runtime = script.RunRequest, api.Script
	}
	calls, err := v.number("max_calls", "the number of model calls")
	if err != nil {
		return err
	}
	r.ComputerID, r.IdempotencyKey, r.MaxCalls = v.text("computer_id"), v.text("idempotency_key"), cmp.Or(calls, r.MaxCalls)
	r.Prompt, r.StartURL = cmp.Or(v.text("prompt"), r.Prompt), cmp.Or(v.text("start_url"), r.StartURL)
	r.AllowMutations = r.AllowMutations || v.ticked("allow_mutations")
	r.Policy.ApproveWrites = r.Policy.ApproveWrites || v.ticked("approve_writes")
	for _, effect := range v.r.PostForm["authorize"] {
		if !slices.Contains(r.Policy.Authorize, browser.Effect(effect)) {
			r.Policy.Authorize = append(r.Policy.Authorize, browser.Effect(effect))
		}
	}
	answer, err := v.core.CreateRun(v.ctx, v.who, r)
	return v.then("/runs/"+answer.Run.ID, err)
}

func cancelRun(v *visit) error {
	_, err := v.core.Cancel(v.ctx, v.who, v.id())
	return v.then("/runs/"+v.id(), err)
}
