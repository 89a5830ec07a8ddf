package console

import (
	"cmp"
	"fmt"

	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Computers", Path: "/computers", Order: 120,
	Done: map[string]string{
		"added":            "The computer was added.",
		"computer-changed": "The computer was changed.",
		"no-executor!":     "The computer was saved, but no executor is running in its pool, so its runs will wait. Check the pool's spelling.",
		"retired":          "The computer was retired.",
	},
	Routes: []route{
		get("/computers", core.Read, computersPage),
		post("/computers", core.Manage, addComputer, computersPage).creating(),
		get("/computers/{id}", core.Manage, computerPage),
		post("/computers/{id}", core.Manage, changeComputer, computerPage),
		post("/computers/{id}/retire", core.Manage, retireComputer, computerPage),
	},
})

func computersPage(v *visit) (err error) {
	page := struct {
		api.ComputerList
		Sessions []live.Session
		NameOf   func(string) string
	}{NameOf: v.nameOf}
	if page.ComputerList, err = v.core.Computers(v.ctx, v.who); err != nil {
		return err
	}
	if page.Sessions, err = v.browsers.Sessions(v.ctx, v.who.Account); err != nil {
		return err
	}
	return v.show("computers", page)
}

func computerPage(v *visit) error {
	status, err := v.core.Status(v.ctx, v.who, v.id())
	if err != nil {
		return err
	}
	return v.show("computer", status.Computer)
}

func (v *visit) afterComputer(done string, answer api.ComputerAnswer, err error) error {
	if answer.Computer.Availability == api.Unavailable {
		done = "no-executor"
	}
	return v.then("/computers?done="+done, err)
}

func addComputer(v *visit) error {
	answer, err := v.core.AddComputer(v.ctx, v.who, v.who.Account, api.ComputerRequest{Label: v.text("label"), Pool: v.text("pool")})
	return v.afterComputer("added", answer, err)
}

func changeComputer(v *visit) error {
	width, badWidth := v.number("width", "width")
	height, badHeight := v.number("height", "height")
	if err := cmp.Or(badWidth, badHeight); err != nil {
		return err
	}
	answer, err := v.core.ChangeComputer(v.ctx, v.who, v.id(), api.ComputerChange{
		Label: new(v.text("label")), Pool: v.given("pool"), Locale: new(v.text("locale")), TimeZone: new(v.text("time_zone")), Width: &width, Height: &height,
	})
	return v.afterComputer("computer-changed", answer, err)
}

func retireComputer(v *visit) error {
	status, err := v.core.Status(v.ctx, v.who, v.id())
	if err == nil && !v.answered("retire") {
		return ask(fmt.Sprintf("Retiring “%s” cancels its queued runs, and forgets the sites that it is signed in to. Its past runs stay.", status.Computer.Label),
			choice{"retire", "Retire it"})
	}
	return v.then("/computers?done=retired", cmp.Or(err, v.core.RetireComputer(v.ctx, v.who, v.id())))
}
