package browserapi_test

import (
	"net/http"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestASessionBelongsToItsKey(t *testing.T) {
	c := newCaller(t, server)
	s := c.create("/hours.html")
	for _, other := range []caller{c.sibling(), newCaller(t, server)} {
		wantFields(t, other.do(rig.M{"action": "sessions"}), rig.M{"sessions": []any{}})
		other.wantGone(s, http.StatusNotFound, "session_unavailable")
		wantRefusal(t, other.send(s.action("close")), http.StatusNotFound, "session_unavailable")
	}
	for _, id := range []session{"never-was", "a.b.*.>", s + "x", s + " .>"} {
		c.wantGone(id, http.StatusNotFound, "session_unavailable")
	}
	c.do(s.action("snapshot"))
}

func TestAnActionThatNamesNoSession(t *testing.T) {
	c := newCaller(t, server)
	wantRefusal(t, c.send(rig.M{"action": "snapshot"}), http.StatusNotFound, "session_unavailable")
	first := c.create("/hours.html")
	for _, request := range []rig.M{{"action": "snapshot"}, {"action": "tabs"}, {"action": "navigate", "url": site.URL + "/files.html"}} {
		wantFields(t, c.do(request), rig.M{"session_id": first})
	}
	second := c.create("/hours.html")
	wantText(t, wantRefusal(t, c.send(rig.M{"action": "snapshot"}), http.StatusBadRequest, "invalid_request"), "error", "session_id")
	for _, s := range []session{first, second, first} {
		c.do(s.action("snapshot"))
		wantFields(t, c.open("/hours.html"), rig.M{"page.session_id": s})
	}
}

func TestSessionsAndTabsAreLimited(t *testing.T) {
	c := newCaller(t, server)
	var racing []func() rig.Response
	for range 5 {
		racing = append(racing, c.begin(rig.M{"action": "create"}))
	}
	var open []session
	for _, wait := range racing {
		if answer := wait(); answer.Status == http.StatusOK {
			open = append(open, session(answer.Str("session_id")))
		} else {
			wantRefusal(t, answer, http.StatusTooManyRequests, "session_limit")
		}
	}
	if len(open) != 2 {
		t.Fatalf("%d sessions opened, want 2", len(open))
	}
	c.do(open[1].action("close"))
	c.create("/hours.html")

	for range 3 {
		c.do(open[0].action("new_tab"))
	}
	wantRefusal(t, c.send(open[0].action("new_tab")), http.StatusTooManyRequests, "tab_limit")
}

func TestABusySessionRefusesActionsAndIsStillListed(t *testing.T) {
	c, desk := newCaller(t, server), site.slowDesk(t)
	s, other := c.create(desk.path), c.create("/hours.html")
	click := c.begin(s.action("click", rig.M{"selector": "button:enabled"}))
	desk.awaitLoan(t)

	next := s.action("navigate", rig.M{"url": site.URL + "/hours.html", "request_id": "after-the-loan"})
	wantRefusal(t, c.send(next), http.StatusConflict, "session_busy")
	busy := map[session]bool{}
	listed := c.do(rig.M{"action": "sessions"})
	for _, entry := range listed.List("sessions") {
		busy[session(entry.Str("session_id"))] = entry.Bool("busy")
	}
	if len(busy) != 2 || !busy[s] || busy[other] {
		t.Errorf("want %s busy and %s not, got %s", s, other, listed)
	}
	c.do(other.action("snapshot"))

	desk.release()
	wantText(t, click().OK(t), "text", "Lent")
	wantFields(t, c.do(next), rig.M{"duplicate": nil, "title": "Opening hours"})
}

func TestTakeoverGivesALinkWithNoCredential(t *testing.T) {
	c := newCaller(t, server)
	s := c.create("/members.html")
	wantFields(t, c.do(s.action("takeover")), rig.M{"takeover_url": server.URL + "/console/sessions/" + string(s) + "/viewer"})
	c.do(s.action("snapshot"))
}
