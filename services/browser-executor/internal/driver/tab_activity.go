package driver

import (
	"maps"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// How long an answer waits for each thing that its action started.
const (
	// requestPatience is for a request that input started, loadPatience for one
	// that a loading page did, which is more often a channel that stays open.
	requestPatience = 8 * time.Second
	loadPatience    = 3 * time.Second
	// A page may never read a small body, and a large one may be a stream.
	smallBodyPatience = 300 * time.Millisecond
	bodyPatience      = 3 * time.Second
	// promisePatience is for something that a page announced and may not go through with.
	promisePatience    = time.Second
	framePatience      = 2 * time.Second
	navigationPatience = 25 * time.Second
	downloadPatience   = 25 * time.Second
	// A request that keeps being repeated is polling.
	mostRepeats    = 3
	mostRemembered = 1000
)

// The keys of what is pending, beside downloads.
type (
	request      string
	requested    string
	navigating   string
	tabsOwed     struct{}
	downloadOwed struct{}
)

// untracked stands for requests that began between two actions.
const untracked request = "untracked"

// activity is what the current action has started outside the page's own
// scripts. The session's lock guards it.
type activity struct {
	// open says that an action is in progress; early, that its page has not been looked at since its input.
	open, early bool
	// pending holds when to stop waiting for each thing.
	pending map[any]time.Time
	// unfinished holds the requests that the last action was still waiting for, with the patience that each had left.
	unfinished map[request]time.Duration
	// events counts the changes, so that a quiet spell can be recognised.
	events int
	// committed is when the active tab last got another document.
	committed time.Time
	// idle holds the requests made between actions, and routine those before this one.
	idle, routine map[string]bool
	repeats       map[string]int
	// answered holds the requests whose headers have come, each with its frame.
	answered                      map[request]string
	tabs, downloads, downloadsDue int
	failure                       *fault.Error
	transient                     bool
}

func (a *activity) begin() {
	*a = activity{
		open: true, early: true, routine: a.idle, unfinished: a.unfinished,
		pending: map[any]time.Time{}, repeats: map[string]int{}, answered: map[request]string{},
	}
}

func (a *activity) finish() {
	unfinished := map[request]time.Duration{}
	for key, deadline := range a.pending {
		if id, ok := key.(request); ok && id != untracked && time.Now().Before(deadline) {
			unfinished[id] = time.Until(deadline)
		}
	}
	*a = activity{unfinished: unfinished}
}

// resume waits again for what the last action did, and reports whether there is any such request.
func (a *activity) resume() bool {
	for id, patience := range a.unfinished {
		a.await(id, patience)
	}
	return len(a.unfinished) > 0
}

func (a *activity) await(key any, patience time.Duration) {
	if a.open {
		a.pending[key] = time.Now().Add(patience)
		a.events++
	}
}

func (a *activity) done(key any) {
	if id, ok := key.(request); ok {
		delete(a.unfinished, id)
	}
	if _, ok := a.pending[key]; ok {
		delete(a.pending, key)
		a.events++
	}
}

func (a *activity) fail(err *fault.Error) {
	if a.open && a.failure == nil {
		a.failure = err
	}
}

// until says how long anything is still worth waiting for.
func (a *activity) until() time.Time {
	var latest time.Time
	for _, deadline := range a.pending {
		if deadline.After(latest) {
			latest = deadline
		}
	}
	return latest
}

func (a *activity) loading() bool { return !a.committed.IsZero() }

// request notes a request, unless the page makes it with or without us.
func (a *activity) request(key request, likeness string) {
	if !a.open {
		if a.idle == nil || len(a.idle) >= mostRemembered {
			a.idle = map[string]bool{}
		}
		a.idle[likeness] = true
		return
	}
	a.repeats[likeness]++
	switch {
	case a.repeats[likeness] > mostRepeats, a.routine[likeness] && !a.early:
	case a.loading() || a.routine[likeness]:
		a.await(key, loadPatience)
	default:
		a.await(key, requestPatience)
	}
}

func (a *activity) navigationRequested(frame string) { a.await(requested(frame), promisePatience) }

func (a *activity) navigationBegan(frame string, main bool) {
	a.done(requested(frame))
	switch {
	case main:
		a.await(navigating(frame), navigationPatience)
	case a.loading():
		a.await(navigating(frame), framePatience)
	default:
		a.await(navigating(frame), requestPatience)
	}
}

// documentLeft forgets the requests and frames of a document that has gone.
func (a *activity) documentLeft() {
	if !a.open {
		return
	}
	maps.DeleteFunc(a.pending, func(key any, _ time.Time) bool {
		switch key.(type) {
		case tabsOwed, downloadOwed, *download:
			return false
		}
		return true
	})
	clear(a.answered)
	clear(a.repeats)
	a.committed, a.routine = time.Now(), nil
	a.events++
}

func (a *activity) tabRequested() {
	if a.tabs++; a.tabs > 0 {
		a.await(tabsOwed{}, requestPatience)
	}
}

func (a *activity) tabArrived() {
	if a.tabs--; a.tabs <= 0 {
		a.done(tabsOwed{})
	}
}

// expectDownloads waits until so many downloads have begun in all.
func (a *activity) expectDownloads(due int, patience time.Duration) {
	if due > a.downloadsDue && due > a.downloads {
		a.await(downloadOwed{}, patience)
	}
	a.downloadsDue = max(a.downloadsDue, due)
}

func (a *activity) downloadBegan(d *download) {
	a.await(d, downloadPatience)
	if a.downloads++; a.downloads >= a.downloadsDue {
		a.done(downloadOwed{})
	}
}
