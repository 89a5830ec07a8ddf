package run

import (
	"encoding/json"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Redo is the last point from which a script's steps can be done again with nothing sent twice:
// the end of the last step that wrote or opened a URL.
type Redo struct {
	// Set is false until the script has a page.
	Set    bool                       `json:"set,omitempty"`
	Done   script.Position            `json:"done,omitempty"`
	URL    string                     `json:"url,omitempty"`
	Data   map[string]json.RawMessage `json:"data,omitempty"`
	Latest map[string]json.RawMessage `json:"latest,omitempty"`
	// Partial says that the page may have held input at that point, which opening its URL does not bring back.
	Partial bool `json:"partial,omitempty"`
	// Wrote says that a write has left since that point.
	Wrote bool `json:"wrote,omitempty"`
	// Channel says that the page had a WebSocket or a tunnel, over which any step may have sent something.
	Channel bool `json:"channel,omitempty"`
	// Fresh says that the run has opened a new browser, which has seen none of the steps.
	Fresh bool `json:"fresh,omitempty"`
	// Sessions counts the browsers that the script has had.
	Sessions int `json:"sessions,omitempty"`
}

func (r *Run) applyRedo(f fact.Fact) {
	redo := &r.Progress.Redo
	switch f := f.(type) {
	case Opened:
		_, preparing := r.op.(Preparing)
		redo.Fresh, redo.Sessions = preparing && redo.Set, redo.Sessions+1
	case ActionRequested:
		redo.Fresh = false
	case Started:
		if !redo.Set || redo.Wrote {
			r.markRedo(f.Answer.Location(), redo.Set || r.StepsDone > 0)
		}
	case WriteRecorded:
		redo.Channel = redo.Channel || (f.Left() && f.Channel != "")
		redo.Wrote = redo.Wrote || (f.Left() && f.Channel == "" && (!f.Own || r.declares(f.Write)))
	case ActionFinished:
		op, _ := r.op.(ActionRequested)
		switch opened := op.Action.Verb == browser.Navigate && f.Answer.ActionOK && !f.Answer.Skipped; {
		case opened:
			r.markRedo(f.Answer.Location(), false)
		case redo.Wrote:
			r.markRedo(f.Answer.Location(), f.Again || (r.attempt() != nil && (r.attempt().Edit || !r.attempt().Wrote())))
		}
	case Rewound:
		r.goBack()
	}
}

func (r *Run) declares(w action.Write) bool {
	return r.attempt() != nil && action.Declared(script.Required(r.attempt().Sends), w.Method, w.URL)
}

func (r *Run) markRedo(url string, partial bool) {
	redo := &r.Progress.Redo
	if url == "" {
		url = r.URL
	}
	redo.Set, redo.Wrote, redo.Partial = true, false, partial
	redo.Done, redo.URL, redo.Data, redo.Latest = r.done(), url, r.Data, r.Progress.Latest
}

func (r *Run) goBack() {
	p := &r.Progress
	r.moveTo(p.Redo.Done)
	r.Data, p.Latest, p.Redo.Fresh, p.Asides, p.SignedIn, p.Downloading = p.Redo.Data, p.Redo.Latest, false, nil, false, false
	var kept []script.Attempt
	for _, a := range p.Attempts {
		if a.At.Compare(p.Redo.Done) <= 0 {
			kept = append(kept, a)
		}
	}
	if p.Attempts = kept; strings.HasPrefix(p.Redo.URL, "http") {
		p.Asides = append(p.Asides, browser.Action{Verb: browser.Navigate, URL: p.Redo.URL})
	}
	if p.Dialogs != nil && p.Dialogs.Compare(p.Redo.Done) <= 0 {
		// Its prompt_text may be a secret, which progress does not hold.
		p.Asides = append(p.Asides, browser.Action{Verb: browser.DialogPolicy, Mode: r.written(p.Dialogs).Dialogs()})
	}
}

// redoSteps takes a script back to its last write, if steps that the page has lost were done since.
func (r *Run) redoSteps() []fact.Fact {
	redo := r.Progress.Redo
	if r.Agentic() || !redo.Set || redo.Wrote || redo.Channel || (r.done().Compare(redo.Done) == 0 && r.Progress.Dialogs == nil && len(r.Progress.Asides) == 0) {
		return nil
	}
	return r.rewind()
}

func (r *Run) redoInNewSession() []fact.Fact {
	if !r.Progress.Redo.Fresh {
		return nil
	}
	return r.redoSteps()
}

// canResume reports whether a new browser can be brought to where the last one was.
func (r *Run) canResume() bool {
	const maxRestarts = 100
	redo := r.Progress.Redo
	return redo.Set && !redo.Wrote && !redo.Partial && !redo.Channel && redo.Sessions <= maxRestarts
}

func (r *Run) rewind() []fact.Fact {
	return fact.List(Rewound{To: r.Progress.Redo.Done, URL: r.Progress.Redo.URL})
}
