package prompt

import (
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
)

// mostOwn is how many kinds of the page's own writes the model ever hears of.
const mostOwn = 12

// ownWrites are a page's heartbeats, beacons and autosaves. The model hears of each kind once, since
// one that is blocked may be why a page stays empty.
type ownWrites struct {
	kinds []string
	told  int
}

// record reports whether a write is the page's own, and needs no line of its own.
func (o *ownWrites) record(w action.Write) bool {
	if !w.Own || w.Holds() || w.ApprovedBy != "" {
		return false
	}
	kind := nameOf(w) + " (" + map[bool]string{true: "sent", false: "not sent"}[w.Left()] + ")"
	if len(o.kinds) < mostOwn && !slices.Contains(o.kinds, kind) {
		o.kinds = append(slices.Clip(o.kinds), kind)
	}
	return true
}

func (o *ownWrites) news() string {
	fresh := o.kinds[o.told:]
	if o.told = len(o.kinds); len(fresh) == 0 {
		return ""
	}
	return "\nThe page's own writes, which no action of yours caused, and which are not listed again: " + strings.Join(fresh, ", ") + "."
}
