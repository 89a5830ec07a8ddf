package console

import (
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Done: map[string]string{"supplied": "The credential was stored. Continue to try it."},
	Routes: []route{
		get("/runs/{id}/intervention", core.Read, interventionPage),
		post("/runs/{id}/decision", core.Approve, decide, interventionPage),
		post("/runs/{id}/continue", core.Operate, continueRun, interventionPage),
		post("/runs/{id}/proceed", core.Approve, continueRun, interventionPage),
		post("/runs/{id}/reconcile", core.Operate, reconcileRun, interventionPage),
		post("/runs/{id}/credential", core.Operate, supplyCredential, interventionPage),
	},
})

// continueKey is the same for every press of Continue, so that a second press leads to the run that the first made.
const continueKey = "console"

// interventionPage only explains. Whatever it offers is a form of its own.
func interventionPage(v *visit) error {
	var page struct {
		Run api.Run
		api.Intervention
		HasGoogle bool
		// NotYours is why the visitor may not say yes.
		NotYours error
	}
	answer, err := v.core.Run(v.ctx, v.who, v.id(), 0)
	if err != nil {
		return err
	}
	page.Run, page.NotYours = answer.Run, v.core.MayApprove(v.ctx, v.who, v.id())
	if page.Intervention, err = v.core.Intervention(v.ctx, v.who, v.id()); err != nil {
		return err
	}
	page.HasGoogle = v.hasGoogle
	return v.show("intervention", page)
}

func (v *visit) intervention() string { return "/runs/" + v.id() + "/intervention" }

func continueRun(v *visit) error {
	answer, err := v.core.Continue(v.ctx, v.who, v.id(), api.ContinueRequest{IdempotencyKey: continueKey, Message: v.text("message")})
	return v.then("/runs/"+answer.Run.ID, err)
}

func reconcileRun(v *visit) error {
	_, err := v.core.Reconcile(v.ctx, v.who, v.id())
	return v.then("/runs/"+v.id(), err)
}

// decide passes on the fingerprint that the page showed, so that a yes cannot cover anything else.
func decide(v *visit) error {
	return v.then(v.intervention(), v.core.Decide(v.ctx, v.who, v.id(), v.text("fingerprint"), v.text("answer") == "yes"))
}

// blankFields names the fields of a request that have no value to show.
func blankFields(c api.Content) string {
	var names []string
	for _, f := range c.Fields {
		if (f.Value == "" || f.Token) && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, ", ")
}
