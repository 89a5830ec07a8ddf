package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/request"
)

// A page's analytics can write on every step, so both lists are bounded.
const (
	mostNews      = 8
	mostEndpoints = 24
)

// writes is what the model knows, and has yet to be told, of the requests that change something.
type writes struct {
	// untold are the newest since the last result. Skipped counts the older ones.
	untold  []action.Write
	skipped int
	// endpoints are where writes have left for, most recent last.
	endpoints []endpoint
	// counted is the id of the newest write of this run that endpoints count.
	counted int
	own     ownWrites
}

type endpoint struct {
	name, last string
	times      int
}

func (w *writes) record(write action.Write) {
	if w.own.record(write) {
		return
	}
	w.untold = append(slices.DeleteFunc(w.untold, func(u action.Write) bool { return u.ID == write.ID }), write)
	if len(w.untold) > mostNews {
		w.untold, w.skipped = w.untold[1:], w.skipped+1
	}
	if !write.Left() {
		return
	}
	e := endpoint{name: nameOf(write)}
	if i := slices.IndexFunc(w.endpoints, func(known endpoint) bool { return known.name == e.name }); i >= 0 {
		e = w.endpoints[i]
		w.endpoints = slices.Delete(w.endpoints, i, i+1)
	}
	if e.last = fate(write); write.ID > w.counted || e.times == 0 {
		e.times, w.counted = e.times+1, max(w.counted, write.ID)
	}
	w.endpoints = append(w.endpoints[max(len(w.endpoints)+1-mostEndpoints, 0):], e)
}

// news is a line for each write that the model has not been told of.
func (w *writes) news() string {
	var out strings.Builder
	for _, write := range w.untold {
		fmt.Fprintf(&out, "\nWrite %s: %s.", nameOf(write), fate(write))
		if fields := request.Summary(write.Content); fields != "" && !write.SignIn {
			out.WriteString(" Its fields: " + fields + ".")
		}
		if write.State == action.Blocked && write.Method == "POST" && write.Effect == "" && write.Content != nil {
			out.WriteString(" If it only reads, as a search or paging does, call request_read.")
		}
	}
	if w.skipped > 0 {
		fmt.Fprintf(&out, "\n%d earlier writes are not listed.", w.skipped)
	}
	w.untold, w.skipped = nil, 0
	return out.String() + w.own.news()
}

// settle replaces what is known of the last write to an endpoint.
func (w *writes) settle(name, fate string) {
	if i := slices.IndexFunc(w.endpoints, func(e endpoint) bool { return e.name == name }); i >= 0 {
		w.endpoints[i].last = fate
	}
}

// sent sums up the writes that have left the browser.
func (w *writes) sent() string {
	if len(w.endpoints) == 0 {
		return "No write has left the browser so far."
	}
	out := "Writes that have left the browser so far:"
	for _, e := range w.endpoints {
		out += "\n- " + e.name + ": " + e.last
		if e.times > 1 {
			out += fmt.Sprintf(" (the last of %d)", e.times)
		}
	}
	return out
}

func nameOf(w action.Write) string {
	address, _, _ := strings.Cut(w.URL, "?")
	return clip(oneLine(w.Method+" "+address), longestStep)
}

func fate(w action.Write) string {
	switch {
	case !w.Left():
		return "not sent, " + string(w.State) + ": " + strings.TrimSuffix(clip(oneLine(w.Reason), longestError), ".")
	case w.State == action.Answered:
		return fmt.Sprintf("sent, and answered %d", w.Status)
	case w.Status > 0:
		return fmt.Sprintf("sent, and answered %d, so it may or may not have taken effect", w.Status)
	}
	return "sent, with no answer yet, so it may or may not have taken effect"
}
