package run

import (
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// pageMark stands for a page: its id, its tab and address, and its controls.
type pageMark struct {
	id              string
	address, layout uint64
}

func markOf(p *browser.Page) pageMark {
	var controls []string
	for _, c := range p.Controls {
		controls = append(controls, c.ID, c.Label, c.Context)
	}
	return pageMark{id: p.PageID, address: digest(p.URL, p.TabID), layout: digest(p.URL, p.TabID, controls)}
}

// controlIDs lists the controls that an action names.
func controlIDs(a browser.Action) []string {
	ids := []string{a.ControlID(), a.NextID}
	for _, f := range a.Fields {
		ids = append(ids, f.ID)
	}
	for _, end := range []*browser.Spot{a.From, a.To} {
		if end != nil {
			ids = append(ids, end.TargetID)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// nextCallStands reports whether the reply's next call still means what it did on the page that the model saw.
// The browser checks each target itself, so this judges what it cannot: input with no target, and verdicts.
func (r *Run) nextCallStands(now *browser.Page) bool {
	at := slices.IndexFunc(r.calls, func(c Call) bool { return c.Action != nil || c.Finish != nil || c.Need != nil })
	if at < 0 || now == nil || r.page.layout == r.pageOfReply.layout {
		return true
	}
	a := r.calls[at].Action
	if a == nil {
		return false
	}
	ids, moved := controlIDs(*a), r.page.address != r.pageOfReply.address
	if len(ids) == 0 {
		return !moved || !a.Verb.Spec().Operates
	}
	// Without a view, ids are counted anew on every page.
	return now.View != "" && (!moved || !slices.ContainsFunc(ids, func(id string) bool { return !strings.Contains(now.View, "["+id+"]") }))
}

// stepOf is what makes a call and its result the same as another. Ids do not: a page that is loaded again has new ones.
func stepOf(a *browser.Action, f ActionFinished) []any {
	answer := f.Answer
	step := []any{answer.Code, answer.Result, a}
	if a != nil && len(f.Targets) > 0 {
		bare, targets := *a, slices.Clone(f.Targets)
		bare.TargetID, bare.FieldID, bare.Fields = "", "", slices.Clone(a.Fields)
		for i := range bare.Fields {
			bare.Fields[i].ID = ""
		}
		for i := range targets {
			targets[i].ControlID = ""
		}
		step = []any{answer.Code, answer.Result, bare, targets}
	}
	switch p := answer.Page; {
	case p == nil:
		return step
	case p.View == "":
		return append(step, p.URL, p.Text, p.Controls)
	default:
		return append(step, p.URL, withoutIDs(p.View))
	}
}

func withoutIDs(view string) string {
	parts := strings.Split(view, `] "`)
	for i := range len(parts) - 1 {
		parts[i] = strings.TrimRight(parts[i], "0123456789")
	}
	return strings.Join(parts, "")
}
