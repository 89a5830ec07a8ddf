package browserapi_test

import (
	"net/http"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestARepeatDispatchesNothing(t *testing.T) {
	c, desk := newCaller(t, server), site.desk(t)
	open := agent("open", rig.M{"url": site.URL + desk.path})
	page := c.do(open)
	wantFields(t, c.do(open), rig.M{"duplicate": true, "page.page_id": page.Str("page.page_id")})

	click := aim(t, page, "click", "target_id", "Borrow")
	var racing []func() rig.Response
	for range 8 {
		racing = append(racing, c.begin(click))
	}
	firsts := 0
	for _, wait := range racing {
		if !wait().Want(t, http.StatusOK).Bool("duplicate") {
			firsts++
		}
	}
	if firsts != 1 {
		t.Errorf("%d of the racing requests were not duplicates, want 1", firsts)
	}

	closing := agent("close", rig.M{"session_id": page.Str("session_id")})
	c.do(closing)
	wantFields(t, c.do(closing), rig.M{"duplicate": true})
	wantText(t, c.do(click), "page.text", "Lent")
	reused := c.send(merge(agent("open", rig.M{"url": site.URL}), rig.M{"request_id": click["request_id"]}))
	wantFields(t, reused, rig.M{"duplicate": true, "action": "click"})
	wantFields(t, c.do(rig.M{"action": "sessions"}), rig.M{"sessions": []any{}})
	desk.wantLoans(t, 1)

	wantFields(t, c.sibling().do(open), rig.M{"duplicate": nil})
}

func TestARepeatWhileTheFirstIsRunning(t *testing.T) {
	t.Parallel()
	c, desk := newCaller(t, server), site.slowDesk(t)
	click := c.create(desk.path).action("click", rig.M{"selector": "button:enabled", "request_id": "slow-loan-1", "timeout_ms": 25000})
	first := c.begin(click)
	desk.awaitLoan(t)
	wantFields(t, c.send(click).Want(t, http.StatusOK), rig.M{
		"duplicate": true, "action_ok": false, "uncertain": true, "code": "request_in_progress", "recovery": "retry_later",
	})
	desk.release()
	wantFields(t, first().OK(t), rig.M{"duplicate": nil, "action_ok": true})
	wantText(t, c.do(click), "text", "Lent")
	desk.wantLoans(t, 1)
}

func TestRequestIDsAndProfilesOutliveAKill(t *testing.T) {
	own := rig.Start(t, rig.Allow(site.URL))
	c, quick, slow := newCaller(t, own), site.desk(t), site.slowDesk(t)
	done := aim(t, c.open(quick.path), "click", "target_id", "Borrow")
	s := session(c.do(done).Str("session_id"))
	c.do(s.action("evaluate", rig.M{"expression": "document.cookie = 'card=nine; path=/; max-age=3600'"}))
	c.do(s.action("save_profile", rig.M{"profile": "member"}))
	cut := aim(t, c.open(slow.path), "click", "target_id", "Borrow")
	lost := c.begin(cut)
	slow.awaitLoan(t)

	own.Restart(t)
	lost().Want(t, 0)
	slow.release()

	again := c.do(done)
	wantFields(t, again, rig.M{"duplicate": true})
	wantText(t, again, "page.text", "Lent")
	for range 2 {
		wantFields(t, c.send(cut).WantError(t, http.StatusBadGateway, "browser_disconnected"), rig.M{
			"duplicate": true, "uncertain": true, "rejected": false, "session_closed": true, "recovery": "open_new_session",
		})
	}
	c.wantGone(s, http.StatusNotFound, "session_unavailable")
	s = session(c.do(rig.M{"action": "create", "profile": "member", "url": site.URL + "/hours.html"}).Str("session_id"))
	wantFields(t, c.do(s.action("evaluate", rig.M{"expression": "document.cookie"})), rig.M{"result": "card=nine"})
	quick.wantLoans(t, 1)
	slow.wantLoans(t, 1)
}
