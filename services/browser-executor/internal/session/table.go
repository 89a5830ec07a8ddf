package session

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

// Owner is whose a session is. A run's has no key.
type Owner struct {
	Account, Key string
	// Direct marks the browser API.
	Direct bool
}

// may reports whether a request of this owner may use a session of that one.
// The console, which has no key, acts for the whole account.
func (o Owner) may(session Owner) bool {
	return o.Account == session.Account && o.Direct == session.Direct && (o.Key == "" || o.Key == session.Key)
}

type closure struct {
	owner Owner
	cause *fault.Error
}

// table has the sessions that this executor holds. They end with the process.
type table struct {
	mu   sync.Mutex
	open map[string]*Session
	// places counts each key's sessions, those that are still opening too.
	places map[Owner]int
	closed *lru.Cache[string, closure]
	// cooled is when each account whose page was stopped may open sessions again.
	cooled map[string]time.Time
	// ending counts the sessions that have left the table and are not yet gone.
	ending sync.WaitGroup

	// logins keep a computer's stored logins from being replaced while another session reads or merges them.
	logins [64]sync.RWMutex
}

func newTable() *table {
	closed, _ := lru.New[string, closure](rememberedClosures) // It fails only for a size below 1.
	return &table{open: map[string]*Session{}, places: map[Owner]int{}, closed: closed, cooled: map[string]time.Time{}}
}

// reserve takes one of a key's places. Runs have no limit but capacity.
func (t *table) reserve(o Owner, limit int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.cooling(o.Account); err != nil {
		return err
	}
	if o.Direct && t.places[o] >= limit {
		return fault.New(fault.SessionLimit, "this key has %d sessions open, which is the limit", limit)
	}
	t.places[o]++
	return nil
}

func (t *table) vacate(o Owner) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.places[o]--; t.places[o] == 0 {
		delete(t.places, o)
	}
}

func (t *table) add(s *Session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open[s.ID] = s
}

func (t *table) remove(s *Session, cause *fault.Error) {
	t.vacate(s.Owner)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ending.Add(1)
	delete(t.open, s.ID)
	if cause != nil {
		t.closed.Add(s.ID, closure{s.Owner, cause})
	}
}

// has reports whether an account has a session, or is opening one.
func (t *table) has(account string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for owner := range t.places {
		if owner.Account == account {
			return true
		}
	}
	return false
}

// find returns a session, or why it is not there. Another's session is as good as unknown.
func (t *table) find(o Owner, id string) (*Session, *fault.Error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.open[id]; s != nil && o.may(s.Owner) {
		return s, nil
	}
	if c, ok := t.closed.Peek(id); ok && o.may(c.owner) {
		return nil, fault.New(c.cause.Code, "the session is closed: %s", c.cause.Message).Advise("%s", fault.SessionExpired.Advice())
	}
	return nil, fault.New(fault.SessionUnavailable, "there is no such session")
}

func (t *table) all() []*Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.open))
}

// byUse returns the sessions of the browser API, most recently used first.
func (t *table) byUse() []*Session {
	direct := slices.DeleteFunc(t.all(), func(s *Session) bool { return !s.Owner.Direct })
	used := map[*Session]time.Time{}
	for _, s := range direct {
		used[s] = s.now().used
	}
	slices.SortFunc(direct, func(a, b *Session) int { return used[b].Compare(used[a]) })
	return direct
}

// List answers a gateway that asks for an account's sessions.
func (h *Host) List(msg *nats.Msg) {
	account := msg.Subject[strings.LastIndexByte(msg.Subject, '.')+1:]
	list := live.SessionList{Sessions: []live.Session{}, Full: h.Full()}
	for _, s := range h.sessions.byUse() {
		if s.Owner.Account == account {
			now := s.now()
			list.Sessions = append(list.Sessions, live.Session{Key: s.Owner.Key, Person: now.person, Session: browser.Session{
				ID: s.ID, Tabs: len(s.Page.Tabs()), Busy: now.stop != nil, IdleSeconds: int(now.idle().Seconds()),
			}})
		}
	}
	if body, err := json.Marshal(list); err == nil {
		_ = msg.Respond(body) // The gateway gives up by itself.
	}
}
