package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
)

const (
	// Past mostTurns, the older half is folded. A fold keeps a line for each of the last mostFolded steps.
	mostTurns   = 24
	mostFolded  = 24
	fewPages    = 3
	longestStep = 120
	// longestProse is what stays of a rambling reply once it is old.
	longestProse = 600
	// leastRoom holds the beginning of a page and a few of its controls.
	leastRoom = 1200
)

// entry is a message, and what becomes of it as it ages.
type entry struct {
	chat.Message
	// view follows the first head bytes of the text, until it shrinks to a line.
	view view
	head int
	// step is the line that stands for the entry once it is folded. Keep is never dropped.
	step, keep string
}

// bulk is the bytes that shrinking an entry would free.
func (e entry) bulk() int {
	switch {
	case e.Image != "":
		return len(e.Text) - e.head + chat.ImageTokens*chat.BytesPerToken
	case !e.view.empty():
		return len(e.Text) - e.head
	}
	return 0
}

// history is the messages that were sent. Between two compactions it only
// grows, so each request begins with the one before and providers' caches hit.
// A compaction frees half of what it guards, so that the next is far off.
type history struct {
	entries []entry
	// memory is the text that stands for all folded entries: kept, the last steps, and how many came before those.
	memory  string
	kept    []string
	steps   []string
	earlier int
	// room is the bytes that the entries may fill: two thirds for pages, and one for the rest.
	room, fullRoom int
	squeeze        int
}

// allow sets the tokens that a request may grow to.
func (h *history) allow(tokens int) {
	fixed, _ := chat.Request{System: system, Tools: tools().list}.Size()
	if room := max(tokens*chat.BytesPerToken-fixed, leastRoom); room != h.fullRoom {
		h.room, h.fullRoom = room, room
	}
}

func (h *history) pageRoom() int      { return h.room * 2 / 3 }
func (h *history) manyPagesRoom() int { return h.room / 2 }
func (h *history) stepRoom() int      { return h.room / 3 }

// extend adds what the model has not seen yet, and compacts if that is due.
func (h *history) extend(fresh []entry, squeeze int, standing func() []string) {
	overflowed := squeeze > h.squeeze
	if overflowed {
		// Half of what was sent, not of what was allowed: the provider's window may be far below the setting.
		pages, steps, _ := measure(h.entries)
		h.room = max(min(h.room, pages+steps)/2, leastRoom)
	} else if squeeze < h.squeeze {
		h.room = h.fullRoom
	}
	h.squeeze = squeeze
	if len(fresh) == 0 && !overflowed {
		return
	}
	for _, e := range fresh {
		e.head = len(e.Text)
		h.entries = append(h.entries, e)
	}
	unseen := len(h.entries) - len(fresh)
	if overflowed {
		unseen = h.lastTurn()
	}
	h.show(unseen, len(h.entries))
	unseenCount := len(h.entries) - unseen
	pages, steps, _ := measure(h.entries)
	// A few pages may have the room that the steps leave free. More get less, so that requests stay about one size.
	shrinks := pages > max(h.pageRoom(), h.room-steps) || (pages > h.manyPagesRoom() && h.wholePages() > fewPages) || overflowed
	if shrinks {
		h.shrink(unseen, pages)
		h.rebase(unseen)
	}
	// A fold that is nearly due goes with a shrink, so that the two cost one miss of the cache.
	if _, steps, turns := measure(h.entries); turns > mostTurns || (shrinks && turns > mostTurns*5/6) || steps > h.stepRoom() {
		h.fold(standing)
		h.rebase(max(len(h.entries)-unseenCount, 0))
	}
}

func measure(entries []entry) (pages, steps, turns int) {
	for _, e := range entries {
		pages += e.bulk()
		if steps += e.Size(); !e.view.empty() {
			steps -= len(e.Text) - e.head
		}
		if e.Role == chat.Assistant {
			turns++
		}
	}
	return pages, steps, turns
}

// lastTurn is the index of the newest reply, or 0 if there is none.
func (h *history) lastTurn() int {
	for i, e := range slices.Backward(h.entries) {
		if e.Role == chat.Assistant {
			return i
		}
	}
	return 0
}

func (e *entry) shrink() {
	if e.Role == chat.Assistant {
		e.Text = clip(e.Text, longestProse)
	} else if !e.view.empty() {
		e.Text = e.Text[:e.head] + "\n" + e.view.line()
	}
	e.view, e.Image = view{}, ""
}

// shrink cuts the oldest views down to a line each. The newest page stays, since its ids are in use.
func (h *history) shrink(unseen, pages int) {
	newest, current := h.newestPage(), h.current()
	for i := range h.entries[:unseen] {
		e := &h.entries[i]
		if pages <= h.manyPagesRoom()/2 {
			break
		}
		if (newest != nil && e.view.page == newest) || (i == current && h.squeeze == 0) {
			h.show(i, i+1)
		} else {
			pages -= e.bulk()
			e.shrink()
		}
		h.rewritten(i)
	}
	if h.squeeze > 0 && len(h.entries) > 0 {
		if last := &h.entries[h.lastTurn()]; last.Role == chat.Assistant {
			last.shrink()
		}
		h.rewritten(0)
	}
}

// fold replaces the oldest turns by a line for each step. The last turn stays whole.
func (h *history) fold(standing func() []string) {
	cut := 0
	for i, e := range h.entries {
		if e.Role != chat.Assistant {
			continue
		}
		cut = i
		if _, steps, turns := measure(h.entries[i:]); turns <= mostTurns/2 && steps <= h.stepRoom()/2 {
			break
		}
	}
	if _, _, turns := measure(h.entries[:cut]); turns == 0 {
		return
	}
	h.kept, h.steps = slices.Clip(h.kept), slices.Clip(h.steps)
	for _, e := range h.entries[:cut] {
		if e.keep != "" {
			h.kept = append(h.kept, e.keep)
		}
		if e.step != "" {
			h.steps = append(h.steps, e.step)
		}
	}
	extra := max(len(h.steps)-min(mostFolded, h.stepRoom()/(2*longestStep)), 0)
	h.earlier, h.steps = h.earlier+extra, h.steps[extra:]
	h.entries = slices.Clone(h.entries[cut:])
	h.remember(standing())
	h.rewritten(0)
}

func (h *history) remember(standing []string) {
	steps := fmt.Sprintf("Your first %d steps are folded away. The last of them:", h.earlier+len(h.steps))
	for i, step := range h.steps {
		steps += fmt.Sprintf("\n%d. %s", h.earlier+i+1, step)
	}
	h.memory = strings.Join(slices.Concat(h.kept, standing, []string{steps}), "\n\n")
}

func (h *history) rewritten(from int) {
	for i := from; i < len(h.entries); i++ {
		h.entries[i].Rewritten = h.entries[i].Role == chat.Assistant
	}
}

// forgetReasoning drops what only the model that wrote it can take back.
func (h *history) forgetReasoning() {
	for i := range h.entries {
		h.entries[i].Echo = nil
	}
}

func (h *history) messages(task string) []chat.Message {
	messages := append(make([]chat.Message, 0, len(h.entries)+2), chat.Message{Role: chat.User, Text: task})
	if h.memory != "" {
		messages = append(messages, chat.Message{Role: chat.User, Text: h.memory})
	}
	settled := false
	for _, e := range h.entries {
		if !settled && e.bulk() > 0 {
			settled, messages[len(messages)-1].Settled = true, true
		}
		messages = append(messages, e.Message)
	}
	return messages
}
