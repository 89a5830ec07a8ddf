package browserapi_test

import (
	"net/http"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func (c caller) open(path string) rig.Response {
	c.t.Helper()
	return c.do(agent("open", rig.M{"url": site.URL + path}))
}

func TestAgentFillsAndSubmitsAForm(t *testing.T) {
	c, desk := newCaller(t, server), site.desk(t)
	page := c.open(desk.path)
	id := page.Str("page.session_id")
	wantFields(t, page, rig.M{
		"session_id": id, "page.status": "ready", "page.title": "Borrow a book", "page.truncated": false, "page.total_controls": 8,
		"page.tabs.0.tab_id": page.Str("page.tab_id"), "page.tabs.0.active": true, "page.tabs.0.url": site.URL + desk.path,
		"page.controls.0.tag": "input", "page.controls.0.type": "text", "page.controls.3.checked": false,
		"page.controls.2.options.1.id": "option-2", "page.controls.2.options.1.label": "Hill Road",
	})

	filled := c.do(agent("fill_form", rig.M{"page_id": page.Str("page.page_id"), "fields": rig.M{
		"field-1": "Tide tables", "field-2": "A reader", "field-3": "option-2", "field-4": true,
	}}))
	wantFields(t, filled, rig.M{"applied": []string{"field-1", "field-2", "field-3", "field-4"}})
	desk.wantLoans(t, 0)

	click := aim(t, filled, "click", "target_id", "Borrow")
	lent := c.do(click)
	wantFields(t, lent, rig.M{"request_id": click["request_id"], "duplicate": nil})
	wantText(t, lent, "page.text", "Lent / Tide tables / hill / reminded")
	desk.wantLoans(t, 1)

	hours := c.do(agent("navigate", rig.M{"session_id": id, "url": site.URL + "/hours.html"}))
	wantText(t, hours, "page.text", "nine to five")
	c.do(agent("close", rig.M{"session_id": id}))
	wantFields(t, c.do(rig.M{"mode": "agent", "action": "sessions"}), rig.M{"sessions": []any{}})
	c.wantGone(session(id), http.StatusNotFound, "session_unavailable")
}

func TestAgentOperatesSingleControlsAndTabs(t *testing.T) {
	c, desk := newCaller(t, server), site.desk(t)
	page := c.open(desk.path)
	first := page.Str("page.tab_id")
	on := func(verb string, fields rig.M) rig.M {
		return agent(verb, merge(rig.M{"page_id": page.Str("page.page_id")}, fields))
	}

	page = c.do(aim(t, page, "click", "target_id", "Hours in a new tab"))
	tabs := c.do(rig.M{"mode": "agent", "action": "tabs", "page_id": page.Str("page.page_id")})
	wantFields(t, tabs, rig.M{"tabs.0.tab_id": first, "tabs.1.url": site.URL + "/hours.html", "tabs.2": nil})
	page = c.do(on("switch_tab", rig.M{"tab_id": first}))
	page = c.do(on("close_tab", rig.M{"tab_id": tabs.Str("tabs.1.tab_id")}))
	wantFields(t, page, rig.M{"page.tab_id": first, "page.tabs.1": nil})

	page = c.do(aim(t, page, "fill", "field_id", "Book title", rig.M{"value": "Star atlas"}))
	page = c.do(aim(t, page, "fill", "field_id", "Branch", rig.M{"value": "option-2"}))
	page = c.do(aim(t, page, "fill", "field_id", "Remind me", rig.M{"checked": true}))
	page = c.do(aim(t, page, "press", "field_id", "Book title", rig.M{"key": "Enter"}))
	wantText(t, page, "page.text", "Lent / Star atlas / hill / reminded")

	page = c.do(on("navigate", rig.M{"url": site.URL + desk.path}))
	page = c.do(aim(t, page, "follow", "link_id", "Opening hours"))
	wantFields(t, page, rig.M{"page.url": site.URL + "/hours.html"})
	c.do(on("close", nil))
}

func TestAgentReadsALongPageInParts(t *testing.T) {
	c := newCaller(t, server)
	page := c.open("/shelves.html")
	wantFields(t, page, rig.M{"page.truncated": true, "page.total_controls": 200, "page.controls.39.tag": "button", "page.controls.40": nil})

	page = c.do(rig.M{"mode": "agent", "action": "snapshot", "focus": "Shelf 177", "max_chars": 300})
	control(t, page, "Shelf 177 of the annex")
	if text := page.Str("page.text"); text == "" || len([]rune(text)) > 300 {
		t.Errorf("max_chars 300 gave %d characters", len([]rune(text)))
	}
	page = c.do(agent("scroll", rig.M{"page_id": page.Str("page.page_id"), "y": 100_000}))
	control(t, page, "Shelf 200 of the annex")
	wantFields(t, c.do(rig.M{"action": "snapshot"}), rig.M{"elements.149.tag": "button", "elements.150": nil})
}

func TestAgentGetsAFreshPageWithARejection(t *testing.T) {
	c, desk := newCaller(t, server), site.desk(t)
	old := c.open(desk.path)
	c.do(rig.M{"mode": "agent", "action": "snapshot", "page_id": old.Str("page.page_id")})

	stale := c.send(aim(t, old, "click", "target_id", "Borrow")).Want(t, http.StatusOK)
	wantFields(t, stale, rig.M{"ok": true, "action_ok": false, "rejected": true, "code": "stale_reference", "recovery": "inspect_page"})
	disabled := c.send(aim(t, stale, "click", "target_id", "Renew")).Want(t, http.StatusOK)
	wantFields(t, disabled, rig.M{"action_ok": false, "rejected": true, "code": "target_blocked"})
	desk.wantLoans(t, 0)
	c.do(aim(t, disabled, "click", "target_id", "Borrow"))
	desk.wantLoans(t, 1)
}

func TestAgentIsToldWhatStandsInTheWay(t *testing.T) {
	c := newCaller(t, server)
	for path, status := range map[string]string{
		"/hours.html": "ready", "/spinner.html": "loading", "/members.html": "login_required", "/challenge.html": "verification_required",
	} {
		wantFields(t, c.open(path), rig.M{"page.status": status})
	}
}

func TestAgentAnswersADialog(t *testing.T) {
	c := newCaller(t, server)
	id := c.open("/search.html").Str("session_id")
	page := c.do(agent("dialog_policy", rig.M{"session_id": id, "dialog_mode": "accept", "prompt_text": "Winter"}))
	page = c.do(aim(t, page, "click", "target_id", "New list"))
	wantFields(t, page, rig.M{"page.last_dialog.type": "prompt", "page.last_dialog.message": "Name the list"})
	wantText(t, page, "page.text", "Named Winter")
}
