package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// mostWaiting is how many writes may wait at once, and so how many one question shows.
const mostWaiting = 8

// approvals is what waits for a yes, and what has had one.
type approvals struct {
	// page is what a person would be shown beside the next write.
	page    api.PageSummary
	waiting []waiting
	tickets int
	// spent has each part of a grant that has been used.
	spent map[string]bool
	// guarded has the shapes, and for a GET the URLs, of the writes that were put to a person or blocked under a label.
	guarded map[string]*guard
	// approved are the requests that a yes has let out during this action, and by whose yes.
	approved   []*api.Content
	approvedBy string
	// approver is who said yes to all that the action under way sends.
	approver string
}

// waiting is a write that needs a yes.
type waiting struct {
	Write
	verdict Verdict
	page    api.PageSummary
	intent  browser.Intent
	// parked says that its bytes wait in the gate; asked, that a question has shown it.
	parked, asked bool
}

// guard is why a request like an earlier one needs a yes of its own.
type guard struct {
	need   string
	effect browser.Effect
}

func (s *Session) guard(w Write) *guard { return s.guarded[w.guardKey()] }

func (w Write) guardKey() string {
	if w.Method == "GET" && w.Channel == "" {
		return w.URL
	}
	return w.shape()
}

// key stands for one request as it is sent from one page. A grant lists the keys that it lets out.
func key(content *api.Content, page *api.PageSummary) string { return hash(content.Digest, page) }

func hash(parts ...any) string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(parts) // They are texts, and a hash takes any write.
	return hex.EncodeToString(sum.Sum(nil))
}

func (s *Session) spend(part string) {
	if s.spent == nil {
		s.spent = map[string]bool{}
	}
	s.spent[part] = true
}

// granted lets a write out if the grant names it and has not done so before.
func (s *Session) granted(w Write, page api.PageSummary, v Verdict) (Verdict, bool) {
	g, k := s.rules.Grant, key(w.Record.Content, &page)
	if g == nil || !slices.Contains(g.Requests, k) || s.spent[g.ID+k] {
		return v, false
	}
	v.Outcome, v.Reason, v.spends, v.Sent.ApprovedBy, v.Sent.Grant = Send, "", g.ID+k, g.Person, g.ID
	return v, true
}

func (s *Session) pageOf(w Write) api.PageSummary {
	if w.Call {
		return api.PageSummary{}
	}
	return s.page
}

// seekYes finds the yes that covers a write, or else has it wait for one.
func (s *Session) seekYes(w Write, v Verdict) Verdict {
	held := v.as(Hold, "it needs a person's approval: %s", needs[v.need])
	if v.Sent.Own {
		held.need = ""
		return held
	}
	if v, ok := s.granted(w, s.pageOf(w), v); ok {
		return v
	}
	repeats := slices.ContainsFunc(s.approved, func(c *api.Content) bool { return c.Digest == w.Record.Content.Digest })
	switch {
	case s.approver != "" && !repeats:
		v.Sent.ApprovedBy = s.approver
		return v
	case s.approved != nil && s.guard(w) == nil && len(request.Unshown(w.Record.Content, s.approved...)) == 0:
		v.Sent.ApprovedBy, v.Sent.Covered = s.approvedBy, true
		return v
	case len(s.waiting) >= mostWaiting || (s.guard(w) != nil && s.unprompted() && s.habits.sighted[w.shape()] != nil):
		// A page that keeps trying again gets no more questions.
		held.need = ""
	case w.Channel == "" && !w.Call && s.doing != Evaluates && (s.doing != Opens || !w.Navigation):
		held.Outcome = Wait
	}
	// The others are refused at once, since their action waits for them. After a yes it is done again.
	return held
}

// recordYes notes what a verdict means for approvals.
func (s *Session) recordYes(w Write, v Verdict) (ticket int) {
	s.waiting = slices.DeleteFunc(s.waiting, func(x waiting) bool { return x.verdict.ticket == v.ticket })
	if v.need != "" && !v.Sent.SignIn && !v.Sent.Covered {
		g := &guard{v.need, v.effect}
		if v.need == api.ReasonHeldWrite || v.need == api.ReasonApproveWrites {
			g.need = "" // Those rules ask again by themselves, for as long as they stand.
		}
		s.guarded = remember(s.guarded, w.guardKey(), g)
	} else if v.Outcome == Block && v.effect != "" && w.Method == "GET" {
		s.guarded = remember(s.guarded, w.guardKey(), &guard{})
	}
	switch {
	case v.Outcome == Send && v.Sent.ApprovedBy != "":
		s.approved, s.approvedBy = append(s.approved, w.Record.Content), v.Sent.ApprovedBy
		if v.spends != "" {
			s.spend(v.spends)
		}
		if s.doing == Evaluates {
			// A script cannot be stopped between two of its writes, so the yes is to all of it.
			s.approver = v.Sent.ApprovedBy
		}
	case v.ticket == 0 && (v.Outcome == Wait || (v.Outcome == Hold && v.need != "" && s.acting)):
		s.tickets++
		v.ticket = s.tickets
		intent := s.input.control.Intent
		if v.effect != "" && s.label != nil && intent.Effect == "" {
			intent = s.label.intent
		}
		if w.Call {
			intent = browser.Intent{}
		}
		s.waiting = append(s.waiting, waiting{Write: w, verdict: v, page: s.pageOf(w), intent: intent, parked: v.Outcome == Wait})
		return v.ticket
	}
	return 0
}

// Question is the pause for the writes that no question has shown yet, or nil.
func (s *Session) Question() *api.Need {
	at := slices.IndexFunc(s.waiting, func(w waiting) bool { return !w.asked })
	if at < 0 {
		return nil
	}
	first := s.waiting[at]
	d := api.Details{
		Origin: cmp.Or(first.intent.Origin, first.Origin), Effect: first.verdict.effect, Control: first.intent.Control, Form: first.intent.Form,
		Method: first.Method, URL: first.Record.URL, Page: &first.page, Waiting: true,
	}
	var keys []string
	for i := range s.waiting {
		w := &s.waiting[i]
		w.page, w.asked, d.Waiting = first.page, true, d.Waiting && w.parked
		if k := key(w.Record.Content, d.Page); !slices.Contains(keys, k) {
			keys, d.Requests = append(keys, k), append(d.Requests, *w.Record.Content)
		}
	}
	slices.Sort(keys)
	d.Fingerprint = hash(keys)
	return &api.Need{Type: api.NeedApproval, Reason: first.verdict.need, Details: d}
}

// Waiting lists the tickets of the writes that wait in the gate, oldest first, and says whether a question has shown them all.
func (s *Session) Waiting() (tickets []int, asked bool) {
	asked = true
	for _, w := range s.waiting {
		if w.parked {
			// A page may have sent again what was approved, before the yes reached it.
			_, granted := s.granted(w.Write, w.page, w.verdict)
			tickets, asked = append(tickets, w.verdict.ticket), asked && (w.asked || granted)
		}
	}
	return tickets, asked
}

// Granted reports whether the policy in force has a yes to a write that waits.
func (s *Session) Granted() bool {
	return slices.ContainsFunc(s.waiting, func(w waiting) bool {
		_, ok := s.granted(w.Write, w.page, w.verdict)
		return ok
	})
}

// Changed says that the page no longer shows what it did, so that the writes that wait need a new question.
func (s *Session) Changed(page api.PageSummary) {
	s.page = page
	for i := range s.waiting {
		s.waiting[i].page, s.waiting[i].asked = page, false
	}
}

// Resume says that the action carries on the one whose writes wait.
func (s *Session) Resume() { s.doing = Inputs }

// Answer is Judge for a write that has waited: it leaves if the grant names it, and is refused if not.
func (s *Session) Answer(ticket int) Verdict {
	at := slices.IndexFunc(s.waiting, func(w waiting) bool { return w.verdict.ticket == ticket })
	if at < 0 {
		return Verdict{}.as(Hold, "it was withdrawn")
	}
	w := s.waiting[at]
	if v, ok := s.granted(w.Write, w.page, w.verdict); ok {
		return v
	}
	return w.verdict.as(Hold, "it waited for a person's approval, and got none")
}

// Withdraw forgets a write that can wait no longer. Its label stays, since nobody has answered.
func (s *Session) Withdraw(ticket int) {
	s.waiting = slices.DeleteFunc(s.waiting, func(w waiting) bool { return w.verdict.ticket == ticket })
}

// YesUsed reports whether a yes has let anything out, or a control be operated, during this action.
func (s *Session) YesUsed() bool { return s.approver != "" || s.approved != nil }
