package recipe

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// sent is a write, as it was last recorded.
type sent struct{ action.Write }

// ledger follows a run's writes to the steps that they belong to.
type ledger struct {
	// known are the current run's writes by id, and open is the action that has no result yet.
	known map[int]*sent
	open  int
	// pending came during that action.
	pending []*sent
	// shown are the steps that a person did in the current run.
	shown []*step
	// unasked has, by method and pattern, the steps around which the page sent a write by itself.
	unasked map[string][]*step
}

func (d *draft) record(w action.Write) {
	if known := d.writes.known[w.ID]; known != nil {
		known.Write = w
		return
	}
	s := &sent{w}
	d.writes.known[w.ID] = s
	switch n := len(d.steps); {
	case w.Person != "" && !d.request.Record:
		if address, _, _ := strings.Cut(w.URL, "?"); w.Left() && !w.Own {
			d.gap(fmt.Sprintf("A person sent %s %s.", w.Method, address))
		}
	case w.N == d.writes.open && w.Person == "":
		d.writes.pending = append(d.writes.pending, s)
	case w.Person != "":
		if after, _ := slices.BinarySearchFunc(d.writes.shown, w.ID, func(s *step, id int) int { return s.shownAt - id }); after > 0 {
			by := d.writes.shown[after-1]
			by.during, s.SignIn = append(by.during, s), by.signsIn
		}
	case n > 0:
		d.steps[n-1].late = append(d.steps[n-1].late, s)
	}
}

// settleWrites gives the writes of an action to its step, or if it made none to the step before.
func (d *draft) settleWrites(stepped, worked bool) {
	writes := d.writes.pending
	d.writes.pending, d.writes.open = nil, 0
	if !stepped && !worked && d.agentic && slices.ContainsFunc(writes, (*sent).matters) {
		d.gap(fmt.Sprintf("An action at %s sent a write and then failed. No step repeats it.", d.page.url))
	}
	// The writes of a script's loop are not told apart by its steps.
	if n := len(d.steps); n > 0 && stepped {
		d.steps[n-1].during = writes
	} else if n > 0 && len(d.asked.Inner) == 0 {
		d.steps[n-1].late = append(d.steps[n-1].late, writes...)
	}
}

// purposeful reports whether a write can be what a step was for.
func (s *sent) purposeful() bool {
	address, _, _ := strings.Cut(s.URL, "?")
	return !s.Own && !s.SignIn && s.Channel == "" && (s.Navigation || s.ApprovedBy != "" || !script.Telemetry.MatchString(address))
}

func (s *sent) refused() bool { return s.Status >= 400 && s.Status < 500 }

// matters reports whether a write is purposeful, and may have taken effect.
func (s *sent) matters() bool { return s.purposeful() && s.MayHaveHappened() && !s.refused() }

// didNothing reports whether a step's dialog was dismissed, or its writes were all kept from leaving.
func (s *step) didNothing() bool {
	all := slices.Concat(s.during, s.late)
	return !slices.ContainsFunc(all, (*sent).matters) && (s.void || slices.ContainsFunc(all, func(w *sent) bool { return w.purposeful() && !w.Left() }))
}

// required is the writes that a step must send again. Last says that no later step has any.
func (s *step) required(last bool, background func(*sent) bool) []*sent {
	only := func(writes []*sent, keep func(*sent) bool) []*sent {
		return slices.DeleteFunc(slices.Clone(writes), func(w *sent) bool { return !keep(w) || background(w) })
	}
	during, late := only(s.during, (*sent).matters), only(s.late, (*sent).matters)
	approved := only(slices.Concat(during, late), func(w *sent) bool { return w.ApprovedBy != "" })
	page := slices.IndexFunc(during, func(w *sent) bool { return w.Navigation })
	switch {
	case s.signsIn || !script.MayWrite(s.Action):
		return nil
	case page >= 0:
		// Those after a form's are its next page's.
		return during[:page+1]
	case script.Edits(s.Action) && !last:
		// Typing sets off suggestions and drafts, which depend on its pace.
		return approved
	case s.Count == 2 && !last:
		// A double click opens something, and what that sends may be only for the first time.
		return approved
	case len(during) > 0 && s.after.url != s.before.url:
		return during[:1]
	case len(during) > 0:
		return during
	case len(approved) > 0 || !last:
		return approved
	}
	return late[:min(1, len(late))]
}

// isBackground reports whether a step's write is one that the page also sends when no step asks it to, such as a saving of its layout.
func (d *draft) isBackground(w *sent, by *step) bool {
	// A yes also covers what the page sends beside the write that was asked about.
	first := slices.IndexFunc(by.during, (*sent).matters)
	if w.Navigation || (w.ApprovedBy != "" && (first < 0 || by.during[first] == w)) {
		return false
	}
	if d.writes.unasked == nil {
		d.writes.unasked = map[string][]*step{}
		for _, s := range d.steps {
			for _, other := range slices.Concat(s.during, s.late) {
				if key := other.Method + d.pattern(other.URL); other.Own || !script.MayWrite(s.Action) || slices.Contains(s.late, other) {
					d.writes.unasked[key] = append(d.writes.unasked[key], s)
				}
			}
		}
	}
	return slices.ContainsFunc(d.writes.unasked[w.Method+d.pattern(w.URL)], func(s *step) bool { return s != by })
}

// declareWrites gives each step its sends, and one that wrote its expect. It finds the steps that only put a notice away.
func (d *draft) declareWrites() {
	last := true
	for i, s := range slices.Backward(d.steps) {
		if s.dropped || s.Sends != nil || s.Verb == browser.ForEach {
			last = last && s.Verb != browser.ForEach && len(script.Required(s.Sends)) == 0
			continue
		}
		required := s.required(last, func(w *sent) bool { return d.isBackground(w, s) })
		if len(required) == 0 && last && s.Verb == browser.Click {
			required = s.required(last, func(*sent) bool { return false })
		}
		if d.closesNotice(i, len(required) > 0 && last) {
			required, s.Optional, s.TimeoutMS = nil, true, new(script.DismissTimeout)
		}
		if len(required) > 0 && !s.written && !d.firstRelease {
			s.expect = d.expectation(s)
		}
		last = last && len(required) == 0
		d.declare(i, required)
	}
}

func (d *draft) declare(index int, required []*sent) {
	s := d.steps[index]
	writes := slices.DeleteFunc(slices.Concat(required, s.during, s.late), func(w *sent) bool {
		return w.SignIn || (s.signsIn && w.Navigation) || (!w.Left() && w.purposeful())
	})
	if !s.signsIn && script.MayWrite(s.Action) && (d.request.AllowMutations || d.request.Record || len(writes) > 0) {
		s.Sends = []browser.Write{}
	}
	for _, w := range writes {
		if w.purposeful() && w.refused() && len(required) == 0 && s.Verb.Spec().Operates && slices.Contains(s.during, w) && !s.written && !s.signsIn {
			d.gaps = append(d.gaps, gapAt(index, "The site refused %s %s with %d, and the run tried again. With other values both tries may work, so remove the first.",
				w.Method, d.pattern(w.URL), w.Status))
		}
		send := browser.Write{Method: w.Method, URL: d.pattern(w.URL), Optional: !slices.Contains(required, w)}
		listed := slices.ContainsFunc(s.Sends, func(other browser.Write) bool { return other.Method == send.Method && other.URL == send.URL })
		switch {
		case listed || len(s.Sends) >= browser.MaxSends:
		case s.Sends != nil:
			s.Sends = append(s.Sends, send)
		default:
			d.tolerate(send)
		}
	}
}

// tolerate lists a write that came with a step that declares none. An optional one holds for the whole script, so any step can list it.
func (d *draft) tolerate(send browser.Write) {
	if slices.ContainsFunc(d.steps, func(s *step) bool { return slices.Contains(s.Sends, send) }) {
		return
	}
	if i := slices.IndexFunc(d.steps, func(s *step) bool { return s.Sends != nil && !s.dropped && len(s.Sends) < browser.MaxSends }); i >= 0 {
		d.steps[i].Sends = append(slices.Clip(d.steps[i].Sends), send)
	}
}

var (
	plainClose  = regexp.MustCompile(`(?i)cookie|^\W*(close|dismiss|got it|skip|not now|no,? thanks|(maybe )?later)\b`)
	acknowledge = regexp.MustCompile(`(?i)^(ok|okay|continue)\W*$`)
)

// closesNotice reports whether a step puts away something that shows only now and then. Job says that its write is the run's last.
func (d *draft) closesNotice(index int, job bool) bool {
	s := d.steps[index]
	label := s.target.Label
	// What an earlier step asked for is a question, and comes every time.
	unasked := index > 0 && (d.steps[index-1].Verb.Spec().Opens || d.steps[index-1].before.url != d.steps[index-1].after.url || script.Dismisses(d.steps[index-1].target.Label))
	switch {
	case s.Verb != browser.Click || s.written || s.signsIn || s.Row != nil:
		return false
	case strings.Contains(strings.ToLower(label), "cookie") && script.Dismisses(label):
		return true
	case !s.target.Dialog:
		return false
	case plainClose.MatchString(label):
		return !job || unasked
	}
	return unasked && !job && (script.Dismisses(label) || (acknowledge.MatchString(label) && len(s.during) == 0))
}

var (
	// operationKeys are the parameters by which an application that has one address tells its operations apart.
	operationKeys = regexp.MustCompile(`(?i)^_*(action|act|op|operation|operationName|do|cmd|command|task|method|mode|route|rest_route|r|controller|module|fn|function)$`)
	version       = regexp.MustCompile(`^(v\d+(\.\d+)*|[a-zA-Z_-]{4,}\d(\.[a-z]+)?)$`)
)

// pattern is a write's URL with * for its ids and tokens, and of its query only what names the operation.
func (d *draft) pattern(address string) string {
	place, query, _ := strings.Cut(address, "?")
	if parts := strings.SplitAfterN(place, "/", 4); len(parts) == 4 {
		place = strings.Join(parts[:3], "") + d.pathPattern(parts[3])
	}
	var kept []string
	for parameter := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(parameter, "=")
		if plain, err := url.QueryUnescape(value); err == nil && operationKeys.MatchString(key) && !strings.ContainsAny(plain, "&%+{") {
			kept = append(kept, key+"="+d.pathPattern(plain))
		}
	}
	return strings.TrimSuffix(d.values.literal(place)+"?"+strings.Join(kept, "&"), "?")
}

func (d *draft) pathPattern(path string) string {
	const longestWord = 32
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		plain, _ := url.PathUnescape(segment) // What is not escaped properly holds no value.
		words := "_" + script.Name(plain) + "_"
		holdsValue := len(d.values.public(func(value string) bool {
			return plain == value || (isDistinctive(value) && script.Name(value) != "" && strings.Contains(words, "_"+script.Name(value)+"_")) || (i > 0 && words == "_"+script.Name(value)+"_" && words != "__")
		})) > 0
		if holdsValue || len(segment) > longestWord || strings.Contains(plain, browser.Mask) || (strings.ContainsAny(plain, "0123456789") && !version.MatchString(plain)) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}
