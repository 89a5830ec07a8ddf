package driver

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// scriptPatience bounds one wait for a document's timers, animations and parsing.
	scriptPatience = 2500 * time.Millisecond
	// A page that keeps starting new things is answered for after restlessPatience,
	// counted from the input or from its newest document.
	restlessPatience = 6 * time.Second
	// answerPatience bounds it all, well inside an operation's deadline.
	answerPatience = 30 * time.Second
	// arrivalPatience is for a navigation that the action did not start.
	arrivalPatience = 5 * time.Second
	// startPatience is for an application that has loaded and has yet to draw anything.
	startPatience = 10 * time.Second
)

// conclude waits for what the action started, and puts the page into the answer.
func (j *job) conclude(ctx context.Context) error {
	want := j.wanted()
	seen, err := j.settle(ctx, &want)
	for until := time.Now().Add(startPatience); err == nil && j.awaitsStart(seen) && time.Now().Before(until); {
		if err = j.s.waitFor(ctx, slowestRetry, func() bool { return false }); err == nil {
			seen, err = j.settle(ctx, &want)
		}
	}
	if seen == nil {
		return err
	}
	j.s.update(func() { j.tab.title = seen.Title })
	j.s.readTitles(ctx, j.tab)
	j.present(seen)
	if failure := read(j.s, func() *fault.Error { return j.s.activity.failure }); err == nil && failure != nil {
		return failure
	}
	return err
}

// awaitsStart reports whether a view would show a model only that a new page is loading, which costs it a turn.
func (j *job) awaitsStart(seen *observation) bool {
	return j.a.View && seen != nil && seen.Total == 0 && seen.Length <= placeholderLength && seen.status() == browser.Loading &&
		read(j.s, j.s.activity.loading)
}

// settle looks at the page until a look passes with nothing pending and
// nothing happening meanwhile. Most actions need one look. The page may come
// with an error, which is then the page's verdict on the action.
func (j *job) settle(ctx context.Context, want *wanted) (*observation, error) {
	s, start := j.s, time.Now()
	var verdict error
	for {
		if err := j.awaitActivity(ctx, start); err != nil {
			return nil, err
		}
		if read(s, func() bool { return j.tab.stay.Err() != nil && j.tab.life.Err() == nil }) {
			return j.unreadable(), verdict
		}
		before := read(s, func() int { return s.activity.events })
		seen, err := j.look(ctx, want)
		switch _, judged := errors.AsType[*fault.Error](err); {
		case judged:
			verdict = cmp.Or(verdict, err)
		case errors.Is(err, errTabClosed):
			j.tab.gone(err)
		case unlessLeft(err) != nil:
			return nil, err
		}
		var quiet, late bool
		s.update(func() {
			a := &s.activity
			a.early = false
			quiet = seen != nil && a.events == before && !a.until().After(time.Now()) && (!seen.Signs.Parsing || !a.loading())
			late = time.Since(start) > answerPatience || (time.Since(start) > restlessPatience && time.Since(a.committed) > restlessPatience)
			if seen != nil {
				seen.unanswered = a.unanswered()
			}
		})
		switch {
		case seen != nil && (quiet || late):
			return seen, verdict
		case seen == nil && time.Since(start) > answerPatience:
			return j.unreadable(), verdict
		case fault.Is(verdict, fault.ValueRefused):
			verdict = nil // The page may yet come round.
		}
		j.frames = 1
	}
}

// awaitActivity waits for the requests, navigations, tabs and downloads that
// are pending, and follows the session to another tab if ours has closed.
func (j *job) awaitActivity(ctx context.Context, start time.Time) (err error) {
	s := j.s
	if j.tab.life.Err() != nil {
		if j.tab, err = s.activeTab(ctx); err != nil {
			return err
		}
	}
	return s.wait(ctx, func() time.Time {
		until := s.activity.until()
		if arrival := start.Add(arrivalPatience); j.tab.stay.Err() != nil && j.tab.life.Err() == nil && arrival.After(until) {
			until = arrival
		}
		if last := start.Add(answerPatience); until.After(last) {
			return last
		}
		return until
	})
}

// unanswered reports whether a request that input started is still out.
func (a *activity) unanswered() bool {
	for key := range a.pending {
		if id, ok := key.(request); ok && !a.loading() && a.answered[id] == "" {
			return true
		}
	}
	return false
}

// unreadable stands for a page that Chromium keeps from us until its navigation ends.
func (j *job) unreadable() *observation {
	return read(j.s, func() *observation {
		return &observation{URL: j.tab.url, Title: j.tab.title, Signs: signs{Parsing: true}}
	})
}

// look lets the frames that took input settle, innermost first, and then
// settles and reads the whole page.
func (j *job) look(ctx context.Context, want *wanted) (*observation, error) {
	top, err := j.top(ctx)
	if err != nil {
		return nil, err
	}
	var verdict error
	for _, w := range slices.Backward(j.armed) {
		if w.frame == w.tab.mainFrame {
			continue
		}
		// The frame may have sent its parent a message.
		j.frames = max(j.frames, 1)
		var inner observation
		if err := unlessLeft(w.call(ctx, "look", j.lookParams(nil), &inner)); err != nil {
			return nil, err
		}
		verdict = cmp.Or(verdict, j.judge(w, &inner))
	}
	if j.a.Verb == browser.Snapshot && j.a.Frame != "" && want != nil {
		framed, err := j.enterFrame(ctx, j.a.Frame)
		if verdict = err; err == nil {
			top = framed
		}
	}
	seen, err := j.observe(ctx, top, want)
	if err != nil {
		return nil, err
	}
	return seen, cmp.Or(verdict, j.judge(top.world(), seen))
}

func (j *job) lookParams(want *wanted) params {
	return params{"action": j.number, "patience": scriptPatience.Milliseconds(), "frames": j.frames, "wanted": want}
}

// judge takes in what a document says of the action.
func (j *job) judge(w *world, seen *observation) error {
	if seen.Downloads > 0 {
		j.s.update(func() { j.s.activity.expectDownloads(seen.Downloads, requestPatience) })
	}
	if seen.Missed != "" {
		return fault.New(withheld, "%s %s", j.subject, seen.Missed)
	}
	return j.checkComplaints(w, seen.Complaints)
}
