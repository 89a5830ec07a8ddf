package driver

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// sharedBrowser is one Chromium for all tests, started by the first that needs it.
var sharedBrowser = sync.OnceValue(func() *Browser {
	b, err := Launch(context.Background(), Options{Executable: os.Getenv("RAM_CHROMIUM")})
	if err != nil {
		log.Fatal(err)
	}
	return b
})

func TestMain(m *testing.M) {
	defer sharedBrowser().Close()
	m.Run()
}

// visit is a session on a site of its own. "/" is the page under test. The site
// is 127.0.0.1. In a page, HOME stands for its host and port, and OTHER for the
// origin of the same server as another site.
type visit struct {
	*testing.T
	site    *http.ServeMux
	origin  string
	other   string
	session *Session
	hooks   Hooks
	// page is the newest observation in agent mode.
	page *browser.Page
}

func newVisit(t *testing.T) *visit {
	t.Helper()
	v := &visit{T: t, site: http.NewServeMux()}
	server := httptest.NewServer(v.site)
	v.origin, v.other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	v.site.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	v.site.HandleFunc("/after/{ms}", func(w http.ResponseWriter, r *http.Request) {
		ms, _ := strconv.Atoi(r.PathValue("ms"))
		time.Sleep(time.Duration(ms) * time.Millisecond)
		_, _ = io.WriteString(w, "late news")
	})
	v.site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<title>Echo</title>got "+html.EscapeString(r.Method+" "+r.URL.RawQuery+string(body)))
	})
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	v.session = v.newSession(SessionOptions{ID: "s1"})
	return v
}

func (v *visit) newSession(o SessionOptions) *Session {
	v.Helper()
	s, err := sharedBrowser().NewSession(v.Context(), o)
	if err != nil {
		v.Fatal(err)
	}
	v.Cleanup(s.Close)
	return s
}

func (v *visit) serve(path, page string) {
	v.site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+strings.NewReplacer("OTHER", v.other, "HOME", strings.TrimPrefix(v.origin, "http://")).Replace(page))
	})
}

// open serves a page and opens it in agent mode. More pages come as pairs of path and markup.
func open(t *testing.T, page string, more ...string) *visit {
	t.Helper()
	v := newVisit(t)
	v.serve("/{$}", page)
	for i := 0; i < len(more); i += 2 {
		v.serve(more[i], more[i+1])
	}
	v.goTo("/").succeeds()
	return v
}

type outcome struct {
	Result
	t *testing.T
}

func (v *visit) do(a browser.Action) outcome {
	v.Helper()
	ctx, cancel := context.WithTimeout(v.Context(), 45*time.Second)
	defer cancel()
	r := v.session.Do(ctx, a, v.hooks)
	if r.Answer.Page != nil {
		v.page = r.Answer.Page
	}
	return outcome{r, v.T}
}

// low carries out a low-level action that is written as a client would send it.
func (v *visit) low(request string) outcome {
	v.Helper()
	var a browser.Action
	if err := json.Unmarshal([]byte(request), &a); err != nil {
		v.Fatal(err)
	}
	return v.do(a)
}

func (v *visit) agent(a browser.Action) outcome {
	v.Helper()
	if a.Mode = browser.ModeAgent; v.page != nil && a.PageID == "" {
		a.PageID = v.page.PageID
	}
	return v.do(a)
}

func (v *visit) goTo(path string) outcome {
	v.Helper()
	return v.agent(browser.Action{Verb: browser.Navigate, URL: v.origin + path})
}

func (v *visit) control(label string) browser.Control {
	v.Helper()
	for _, c := range v.page.Controls {
		if c.Label == label {
			return c
		}
	}
	v.Fatalf("no control %q among %q", label, v.labels())
	return browser.Control{}
}

func (v *visit) labels() []string {
	var labels []string
	for _, c := range v.page.Controls {
		labels = append(labels, c.Label)
	}
	return labels
}

func (v *visit) click(label string) outcome {
	v.Helper()
	return v.agent(browser.Action{Verb: browser.Click, TargetID: v.control(label).ID})
}

// fill takes pairs of label and value. A select's value is its option's label.
func (v *visit) fill(pairs ...any) outcome {
	v.Helper()
	a := browser.Action{Verb: browser.FillForm}
	for i := 0; i < len(pairs); i += 2 {
		c, value := v.control(fmt.Sprint(pairs[i])), pairs[i+1]
		for _, option := range c.Options {
			if option.Label == value {
				value = option.ID
			}
		}
		encoded, _ := json.Marshal(value)
		a.Fields = append(a.Fields, browser.Field{ID: c.ID, Value: encoded})
	}
	return v.agent(a)
}

func (v *visit) snapshot(focus string) outcome {
	v.Helper()
	return v.agent(browser.Action{Verb: browser.Snapshot, Focus: focus})
}

// meddle changes the page behind the driver's back, as its own scripts might.
func (v *visit) meddle(script string) {
	v.Helper()
	t, err := v.session.activeTab(v.Context())
	if err == nil {
		_, err = t.evaluate(v.Context(), script+"; 0")
	}
	if err != nil {
		v.Fatal(err)
	}
}

func (o outcome) json() string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode([]any{o.Answer, o.Targets})
	return out.String()
}

func (o outcome) text() string {
	switch {
	case o.Answer.Page != nil:
		return o.Answer.Page.Text
	case o.Answer.View != nil:
		return o.Answer.Text
	}
	return ""
}

func (o outcome) succeeds() outcome {
	o.t.Helper()
	if !o.Answer.ActionOK || o.Answer.Rejected {
		o.t.Fatalf("want success, got %.1500s", o.json())
	}
	return o
}

// shows wants the action to have succeeded, with these words in the page's text.
func (o outcome) shows(words string) outcome {
	o.t.Helper()
	return o.succeeds().reads(words)
}

func (o outcome) reads(words string) outcome {
	o.t.Helper()
	if !strings.Contains(o.text(), words) {
		o.t.Fatalf("want the text to hold %q, got %.1500s", words, o.json())
	}
	return o
}

func (o outcome) hides(words string) outcome {
	o.t.Helper()
	if strings.Contains(o.json(), words) {
		o.t.Fatalf("want no %q, got %.1500s", words, o.json())
	}
	return o
}

func (o outcome) fails(code fault.Code, words string) outcome {
	o.t.Helper()
	if a := o.Answer; a.ActionOK || a.Code != code || !strings.Contains(a.Error, words) || a.Rejected == o.Dispatched {
		o.t.Fatalf("want %s with %q, got %.1500s", code, words, o.json())
	}
	return o
}

func (o outcome) rejected(code fault.Code, words string) outcome {
	o.t.Helper()
	if !o.fails(code, words).Answer.Rejected {
		o.t.Fatalf("want a rejection, got %.1500s", o.json())
	}
	return o
}
