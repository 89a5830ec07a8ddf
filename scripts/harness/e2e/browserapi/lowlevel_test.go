package browserapi_test

import (
	"bytes"
	"encoding/base64"
	"image/png"
	"net/http"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestLowLevelActionsReachTheirTargets(t *testing.T) {
	c := newCaller(t, server)
	created := c.do(rig.M{"action": "create", "url": site.URL + "/search.html"})
	for _, field := range []string{"tab_id", "url", "title", "text", "elements.0.selector", "frames.0.selector", "expires_in_seconds"} {
		if !created.Has(field) {
			t.Errorf("no %s in %s", field, created)
		}
	}
	wantText(t, created, "accessibility", "Look up")
	s := session(created.Str("session_id"))

	for _, step := range []struct {
		verb   string
		fields rig.M
		shows  string
	}{
		{"click", rig.M{"role": "button", "name": "Look up", "exact": true}, "Looked up\n"},
		{"click", rig.M{"text": "Onward", "exact": false}, "Went onward"},
		{"click", rig.M{"role": "button", "name": "Ask a librarian", "frame": "#help"}, "Asked in the frame"},
		{"click", rig.M{"x": 650, "y": 350}, "Pointer 650 to 650"},
		{"drag", rig.M{"from_x": 620, "from_y": 350, "to_x": 850, "to_y": 350}, "Pointer 620 to 850"},
		{"select", rig.M{"label": "Genres", "exact": true, "value": []string{"poetry", "drama"}}, "poetry+drama"},
		{"check", rig.M{"label": "Large print", "checked": true}, "Large print true"},
		{"hover", rig.M{"selector": "#tip"}, "Hovered"},
		{"fill", rig.M{"label": "Keywords", "value": "sea birds"}, "Hovered"},
		{"press", rig.M{"label": "Keywords", "key": "Enter"}, "One book about sea birds"},
		{"wait", rig.M{"selector": "#found", "state": "visible", "timeout_ms": 25000}, "One book"},
		{"snapshot", rig.M{"frame": "#help"}, "Ask a librarian"},
	} {
		wantText(t, c.do(s.action(step.verb, step.fields)), "text", step.shows)
	}

	c.do(s.action("dialog_policy", rig.M{"mode": "accept", "prompt_text": "Summer"}))
	named := c.do(s.action("click", rig.M{"text": "New list"}))
	wantFields(t, named, rig.M{"last_dialog.type": "prompt"})
	wantText(t, named, "text", "Named Summer")

	c.do(s.action("scroll", rig.M{"y": 400}))
	wantFields(t, c.do(s.action("evaluate", rig.M{"expression": "({down: scrollY})"})), rig.M{"result.down": 400})
	c.do(s.action("close"))
}

func TestLowLevelTabsHistoryAndScreenshot(t *testing.T) {
	c := newCaller(t, server)
	blank := c.do(rig.M{"action": "create", "width": 640, "height": 480})
	s, first := session(blank.Str("session_id")), blank.Str("tab_id")
	c.do(s.action("navigate", rig.M{"url": site.URL + "/hours.html"}))
	c.do(s.action("navigate", rig.M{"url": site.URL + "/files.html"}))
	wantFields(t, c.do(s.action("back")), rig.M{"title": "Opening hours"})
	wantFields(t, c.do(s.action("forward")), rig.M{"title": "Files"})
	c.do(s.action("evaluate", rig.M{"expression": "document.title = 'Changed'"}))
	wantFields(t, c.do(s.action("reload")), rig.M{"title": "Files"})

	second := c.do(s.action("new_tab", rig.M{"url": site.URL + "/hours.html"})).Str("tab_id")
	wantFields(t, c.do(s.action("tabs")), rig.M{"tabs.0.active": false, "tabs.1.active": true, "tabs.1.title": "Opening hours"})
	wantFields(t, c.do(rig.M{"action": "sessions"}), rig.M{"sessions.0.session_id": s, "sessions.0.tabs": 2, "sessions.0.busy": false})
	wantFields(t, c.do(s.action("switch_tab", rig.M{"tab_id": first})), rig.M{"title": "Files"})
	c.do(s.action("close_tab", rig.M{"tab_id": second}))
	wantRefusal(t, c.send(s.action("snapshot", rig.M{"tab_id": second})), http.StatusNotFound, "not_found")

	picture, _ := base64.StdEncoding.DecodeString(c.do(s.action("screenshot")).Str("screenshot"))
	if size, err := png.DecodeConfig(bytes.NewReader(picture)); err != nil || size.Width != 640 || size.Height != 480 {
		t.Errorf("the screenshot is %d by %d (%v), want a PNG of 640 by 480", size.Width, size.Height, err)
	}
}

func TestAProfileCarriesALoginWithinItsAccount(t *testing.T) {
	c := newCaller(t, server)
	s := c.create("/card.html")
	c.do(s.action("evaluate", rig.M{"expression": "join('seven')"}))
	c.do(s.action("save_profile", rig.M{"profile": "member"}))
	c.do(s.action("close"))

	kept := func(c caller, s session) rig.Response {
		return c.do(s.action("evaluate", rig.M{"expression": "kept()"}))
	}
	reopen := rig.M{"action": "create", "profile": "member", "url": site.URL + "/card.html"}
	remove := rig.M{"action": "delete_profile", "profile": "member"}
	sibling, stranger := c.sibling(), newCaller(t, server)
	wantFields(t, kept(sibling, session(sibling.do(reopen).Str("session_id"))), rig.M{"result": []string{"card=seven", "seven", "seven", ""}})
	wantFields(t, kept(c, c.create("/card.html")), rig.M{"result": []string{"", "", "", ""}})
	wantRefusal(t, stranger.send(reopen), http.StatusNotFound, "not_found")
	wantRefusal(t, stranger.send(remove), http.StatusNotFound, "not_found")
	wantFields(t, stranger.do(rig.M{"action": "sessions"}), rig.M{"sessions": []any{}})

	once := merge(rig.M{"request_id": "remove-member"}, remove)
	c.do(once)
	wantFields(t, c.do(once), rig.M{"duplicate": true})
	wantRefusal(t, c.send(remove), http.StatusNotFound, "not_found")
	wantRefusal(t, c.send(reopen), http.StatusNotFound, "not_found")
}
