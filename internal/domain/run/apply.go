package run

import (
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Apply implements eventlog.State.
func (r *Run) Apply(e fact.Entry) {
	r.LastEvent, r.UpdatedAt = e.ID, e.At
	r.applyConversation(e)
	r.applyScript(e)
	r.applyApproval(e)
	r.applyStop(e)
	r.applyBrowser(e)
	r.applyPause(e)
	r.applyLife(e)
}

func (r *Run) applyLife(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Created:
		r.create(f)
		r.CreatedAt = e.At
	case Claimed:
		r.Scheduler, r.Epoch = f.Scheduler, f.Epoch
		if r.Computer == None {
			r.Computer = Wanted
		}
	case Moved:
		r.Pool = f.Pool
	case Acquired:
		r.Computer, r.Holder = Held, ""
	case Preparing:
		r.Preparation = api.PreparationActive
	case Started:
		r.Preparation = api.PreparationReady
	case PreparationUnknown:
		r.Preparation, r.Computer = api.PreparationUnknown, Leaving
	case Reconciled:
		r.Preparation = api.PreparationPending
	case CancelRequested:
		r.Cancelling = true
	case Ending:
		r.ending = &f.Result
	case Freed:
		r.Computer, r.Holder = None, ""
		if r.Controller != "" {
			r.Computer = Wanted
		}
	case Continued:
		r.ContinuedBy, r.Computer = f.By, None
	case Cancelled:
		r.end(f.Result)
	case Completed:
		r.end(f.Result)
	case Failed:
		r.end(f.Result)
	case Erased:
		*r = Run{ID: r.ID, Account: r.Account, LastEvent: e.ID, UpdatedAt: e.At, Erased: true}
	}
}

func (r *Run) create(f Created) {
	r.Request, r.Pool, r.Previous, r.Message = f.Whole(), f.Pool, f.Previous, f.Message
	r.Row = f.Row
	if f.Inherited != nil {
		r.Root, r.Inherited = f.Root, *f.Inherited
	}
	if r.Holder != "" {
		r.Computer = Wanted
	}
}

func (r *Run) end(result api.Result) {
	r.result, r.Need, r.Computer = &result, nil, None
	if r.Preparation == api.PreparationActive || r.Preparation == api.PreparationUnknown {
		r.Preparation = api.PreparationFailed
	}
}

func (r *Run) applyPause(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Pausing:
		r.pausing = &f.Need
	case Paused:
		r.Need, r.pausing, r.idleSince = &f.Need, nil, e.At
	case ControlTaken:
		r.Controller = f.Person
		if r.Need == nil && r.pausing == nil {
			r.pausing = &api.Need{Type: api.NeedTakeover, Reason: api.ReasonControlTaken}
		}
		if r.Computer == None {
			r.Computer = Wanted
		}
	case Attended:
		r.attended = true
	case ControlReleased:
		r.Controller, r.attended, r.idleSince = "", false, e.At
	case ApprovalDecided:
		r.Decision = &f
	case Releasing:
		r.Computer = Leaving
	}
}

func (r *Run) applyBrowser(e fact.Entry) {
	switch f := e.Fact.(type) {
	case pending:
		r.op, r.Ops, r.unfenced = f, f.op().N, true
	case Opened:
		r.Session, r.Executor = f.Session, f.Executor
	case Deferred:
		r.op, r.notBefore = nil, f.Until
	case Started:
		r.op = nil
		r.see(f.Answer)
	case ActionFinished:
		r.finishAction(f)
	case Attended, PreparationUnknown, Ending:
		r.op = nil
	case WriteRecorded:
		r.record(r.settled(f.Write))
		r.noteRefusal(f.Write)
	case WriteSettled:
		r.applySettlement(f)
	case Fenced:
		r.op, r.unfenced, r.attended = nil, false, false
	case SessionLost:
		if !f.Orderly {
			r.Held = union(r.Held, r.Written...)
		}
		if f.Everywhere {
			r.Held = union(r.Held, action.Everywhere)
		}
		r.dropSession()
	case Closed:
		r.dropSession()
	case HandedOver:
		r.HandedOver = true
	}
}

func (r *Run) see(a browser.Answer) {
	if url := a.Location(); url != "" {
		r.URL = url
	}
	if a.Page != nil {
		r.pageID = a.Page.PageID
	}
}

func (r *Run) finishAction(f ActionFinished) {
	r.op = nil
	r.see(f.Answer)
}

func (r *Run) record(w action.Write) {
	r.Copied = max(r.Copied, w.Revision)
	r.unanswered = slices.DeleteFunc(slices.Clone(r.unanswered), func(u action.Write) bool { return u.ID == w.ID })
	if w.Left() && !w.SignIn && (!w.Own || w.AfterWrite) {
		r.Written = union(r.Written, w.Origin)
	}
	if w.Pending && (!w.Own || w.Channel != "") {
		r.unanswered = append(r.unanswered, w)
	} else if w.Holds() {
		r.Held = union(r.Held, w.Origin)
	}
}

func (r *Run) dropSession() {
	r.Held = r.heldWithUnanswered()
	r.Session, r.Executor, r.pageID, r.op, r.unanswered, r.unfenced, r.attended = "", "", "", nil, nil, false, false
}

// heldWithUnanswered is the holds once the answers that are still awaited can no longer be recorded.
func (r *Run) heldWithUnanswered() []string {
	held := r.Held
	for _, w := range r.unanswered {
		if w.State == action.Uncertain && w.Channel == "" {
			held = union(held, w.Origin)
		}
	}
	return held
}

// union adds to a set, and leaves the slice that it was given as it was.
func union(set []string, more ...string) []string {
	for _, s := range more {
		if !slices.Contains(set, s) {
			set = append(slices.Clip(set), s)
		}
	}
	return set
}
