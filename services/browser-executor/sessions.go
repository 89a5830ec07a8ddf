package executor

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// rememberedClosures is how many closed sessions can still say why they closed.
const rememberedClosures = 4096

// owner is whose a session is. A run's has no key.
type owner struct {
	account, key string
	direct       bool
}

// may reports whether a request of this owner may use a session of that one.
// The console, which has no key, acts for the whole account.
func (o owner) may(session owner) bool {
	return o.account == session.account && o.direct == session.direct && (o.key == "" || o.key == session.key)
}

type closure struct {
	owner owner
	cause *fault.Error
}

// sessions are those that this executor holds. They end with the process.
type sessions struct {
	mu   sync.Mutex
	open map[string]*session
	// places counts each key's sessions, those that are still opening too.
	places map[owner]int
	closed *lru.Cache[string, closure]
	// ending counts the sessions that have left the table and are not yet gone.
	ending sync.WaitGroup
}

func newSessions() *sessions {
	closed, _ := lru.New[string, closure](rememberedClosures) // It fails only for a size below 1.
	return &sessions{open: map[string]*session{}, places: map[owner]int{}, closed: closed}
}

// reserve takes one of a key's places. Runs have no limit but capacity.
func (t *sessions) reserve(o owner, limit int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if o.direct && t.places[o] >= limit {
		return fault.New(fault.SessionLimit, "this key has %d sessions open, which is the limit", limit)
	}
	t.places[o]++
	return nil
}

func (t *sessions) vacate(o owner) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.places[o]--; t.places[o] == 0 {
		delete(t.places, o)
	}
}

func (t *sessions) add(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open[s.id] = s
}

func (t *sessions) remove(s *session, cause *fault.Error) {
	t.vacate(s.owner)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ending.Add(1)
	delete(t.open, s.id)
	if cause != nil {
		t.closed.Add(s.id, closure{s.owner, cause})
	}
}

// find returns a session, or why it is not there. Another's session is as good as unknown.
func (t *sessions) find(o owner, id string) (*session, *fault.Error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.open[id]; s != nil && o.may(s.owner) {
		return s, nil
	}
	if c, ok := t.closed.Peek(id); ok && o.may(c.owner) {
		return nil, fault.New(c.cause.Code, "the session is closed: %s", c.cause.Message).Advise("%s", fault.SessionExpired.Advice())
	}
	return nil, fault.New(fault.SessionUnavailable, "there is no such session")
}

func (t *sessions) all() []*session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.open))
}

// byUse returns the sessions of the browser API, most recently used first.
func (t *sessions) byUse() []*session {
	direct := slices.DeleteFunc(t.all(), func(s *session) bool { return !s.owner.direct })
	used := map[*session]time.Time{}
	for _, s := range direct {
		used[s] = s.look().used
	}
	slices.SortFunc(direct, func(a, b *session) int { return used[b].Compare(used[a]) })
	return direct
}

// list answers a gateway that asks for an account's sessions.
func (e *executor) list(msg *nats.Msg) {
	account := msg.Subject[strings.LastIndexByte(msg.Subject, '.')+1:]
	list := live.SessionList{Sessions: []live.Session{}, Full: e.full()}
	for _, s := range e.sessions.byUse() {
		if s.owner.account == account {
			now := s.look()
			list.Sessions = append(list.Sessions, live.Session{Key: s.owner.key, Person: now.standing.Person, Session: browser.Session{
				ID: s.id, Tabs: len(s.page.Tabs()), Busy: now.job != nil, IdleSeconds: int(now.idle().Seconds()),
			}})
		}
	}
	if body, err := json.Marshal(list); err == nil {
		_ = msg.Respond(body) // The gateway gives up by itself.
	}
}
