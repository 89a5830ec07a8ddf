package run

import (
	"encoding/json"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// maxTraced bounds the data that is looked for on a run's last page.
const maxTraced = 256 << 10

// reported is the data with which an agent succeeds. Before its browser closes, the
// executor finds where each value stands on the page, so that a recipe can extract it afresh.
func (r *Run) reported() json.RawMessage {
	if r.ending == nil || r.Cancelling || r.ending.Outcome != api.OutcomeSuccess || !r.Agentic() || len(r.ending.Data) > maxTraced {
		return nil
	}
	return r.ending.Data
}

func traced(closed browser.Answer) (steps []browser.Action) {
	_ = json.Unmarshal(closed.Result, &steps) // With no data there is no result.
	return steps
}
