package scheduler

import (
	"container/list"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/run"
)

// queues orders the active runs of every computer. It decides only whose turn
// it is; the guard on the computer's subject is what keeps two runs off it.
type queues struct {
	lines  map[string]*line
	places map[string]place
	// deadlines holds the start_by of each waiting run that has one.
	deadlines map[string]time.Time
}

// line is one computer's runs.
type line struct {
	// engaged are those that hold or want the computer.
	engaged, continuations, others list.List
}

type place struct {
	computer string
	list     *list.List
	element  *list.Element
}

func newQueues() *queues {
	return &queues{lines: map[string]*line{}, places: map[string]place{}, deadlines: map[string]time.Time{}}
}

// lineOf names the line that a run stands in: its computer's, or for a row of a batch one of its own.
func lineOf(r *run.Run) string {
	if r.Row != nil {
		return r.ID
	}
	return r.Request.ComputerID
}

// put files a run where it belongs now. Worked says that a worker is on it.
func (q *queues) put(r *run.Run, worked bool) {
	if !r.Active() && !worked {
		q.remove(r.ID)
		return
	}
	computer := lineOf(r)
	l := q.lines[computer]
	if l == nil {
		l = &line{}
		q.lines[computer] = l
	}
	to := &l.others
	if worked || r.Computer != run.None {
		to = &l.engaged
	} else if r.Previous != "" {
		to = &l.continuations
	}
	if q.places[r.ID].list == to {
		return
	}
	q.remove(r.ID)
	q.places[r.ID] = place{computer, to, to.PushBack(r.ID)}
	if to == &l.others && r.Request.StartBy != nil && r.Ops == 0 {
		q.deadlines[r.ID] = *r.Request.StartBy
	}
}

func (q *queues) remove(id string) {
	if p, ok := q.places[id]; ok {
		p.list.Remove(p.element)
		delete(q.places, id)
		delete(q.deadlines, id)
	}
}

// due lists the runs of a computer that need a scheduler: the engaged ones, or else the next in line.
func (q *queues) due(computer string) []string {
	l := q.lines[computer]
	if l == nil {
		return nil
	}
	var ids []string
	for e := l.engaged.Front(); e != nil; e = e.Next() {
		id, _ := e.Value.(string)
		ids = append(ids, id)
	}
	for _, waiting := range []*list.List{&l.continuations, &l.others} {
		if len(ids) == 0 && waiting.Len() > 0 {
			id, _ := waiting.Front().Value.(string)
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		delete(q.lines, computer)
	}
	return ids
}

// allDue lists what is due on every computer, and the waiting runs whose start_by has come.
func (q *queues) allDue(now time.Time) []string {
	var ids []string
	for computer := range q.lines {
		ids = append(ids, q.due(computer)...)
	}
	for id, deadline := range q.deadlines {
		if !now.Before(deadline) {
			ids = append(ids, id)
		}
	}
	return ids
}

// waiting counts the runs that wait for their turn.
func (q *queues) waiting() (n int) {
	for _, l := range q.lines {
		n += l.continuations.Len() + l.others.Len()
	}
	return n
}
