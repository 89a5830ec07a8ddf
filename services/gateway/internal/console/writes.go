package console

import (
	"cmp"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Done:   map[string]string{"write-settled": "Your word is on record, and the agent will be told."},
	Routes: []route{post("/runs/{id}/settle", core.Approve, settleWrite, runPage)},
})

// writeList is a run's writes as the template "writes" shows them.
type writeList struct {
	RunID  string
	Listed []api.Effect
	// Own sums up the page's own writes, which are not listed.
	Own string
}

// Writes is the list of the run's page.
func (s runStory) Writes() writeList {
	list := writeList{RunID: s.Run.ID}
	list.Listed, list.Own = narrate.FoldOwn(s.Effects)
	return list
}

// Summary is a write's first fields on one line.
func (writeList) Summary(c *api.Content) string { return cmp.Or(request.Summary(c), "Its fields") }

// Settlement says what a person found.
func (writeList) Settlement(s *api.Settlement) string { return narrate.Settlement(*s) }

func settleWrite(v *visit) error {
	_, err := v.core.Settle(v.ctx, v.who, v.id(), v.text("effect"), api.SettleRequest{Happened: new(v.text("happened") == "yes"), Note: v.text("note")})
	return v.then("/runs/"+v.id()+"?done=write-settled", err)
}
