// Package approvals_test checks, from what a site really receives, that what a
// person approves is what is sent, and that a read-only run sends nothing.
package approvals_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var (
	server *rig.Server
	model  *standin.Model
	// web serves every test's site, each under a path of its own. other is the same server as another origin.
	web   *httptest.Server
	other string
	sites sync.Map
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		web = httptest.NewServer(http.HandlerFunc(serve))
		other, model = strings.Replace(web.URL, "127.0.0.1", "localhost", 1), standin.Start(t)
		server = start(t)
		return m.Run()
	})
}

func start(t rig.T) *rig.Server {
	return rig.Start(t, rig.Allow(web.URL, other), model.Brain(standin.OpenAI))
}

// site is a test's pages, and a person with an account to run on them.
type site struct {
	*testing.T
	rig.Account
	url string

	mu    sync.Mutex
	pages map[string]string
	// got has "METHOD name?query body" for each request that was not for a page.
	got []string
}

func newSite(t *testing.T, pages ...string) *site {
	t.Parallel()
	return siteOn(t, server, pages...)
}

// siteOn serves pairs of a name and its HTML. Any other name takes a request and answers "Done",
// but for "fail…", which answers 503, and "hang…", which never answers.
func siteOn(t *testing.T, on *rig.Server, pages ...string) *site {
	name := rig.Unique("site")
	s := &site{T: t, Account: on.NewAccount(t), url: web.URL + "/" + name + "/", pages: map[string]string{}}
	for i := 0; i < len(pages); i += 2 {
		s.set(pages[i], pages[i+1])
	}
	sites.Store(name, s)
	return s
}

func (s *site) set(name, page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[name] = strings.NewReplacer("OTHER/", strings.Replace(s.url, web.URL, other, 1), "HERE/", s.url).Replace(page)
}

func serve(w http.ResponseWriter, r *http.Request) {
	prefix, name, _ := strings.Cut(r.URL.Path[1:], "/")
	found, ok := sites.Load(prefix)
	if !ok {
		http.NotFound(w, r)
		return
	}
	s := found.(*site)
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	page, isPage := s.pages[name]
	if !isPage || r.Method != http.MethodGet {
		s.got = append(s.got, strings.TrimSpace(r.Method+" "+strings.TrimPrefix(r.RequestURI, "/"+prefix+"/")+" "+string(body)))
	}
	s.mu.Unlock()
	switch {
	case isPage:
		rig.Page(strings.ReplaceAll(page, "TOKEN", rig.Unique("token")))(w, r)
	case strings.HasPrefix(name, "fail"):
		http.Error(w, "Try again", http.StatusServiceUnavailable)
	case strings.HasPrefix(name, "hang"):
		<-r.Context().Done()
	default:
		rig.Page("<p>Done</p>")(w, r)
	}
}

func (s *site) received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.got)
}

// receivedOnly fails unless the site has had exactly these requests.
func (s *site) receivedOnly(want ...string) {
	s.Helper()
	rig.Equal(s, "what the site received", fmt.Sprintf("%q", s.received()), fmt.Sprintf("%q", want))
}

func (s *site) awaitRequests(beginning string, n int) {
	s.Helper()
	rig.Eventually(s, func() error {
		if got := s.received(); len(slices.DeleteFunc(got, func(r string) bool { return !strings.HasPrefix(r, beginning) })) < n {
			return fmt.Errorf("the site has not had %d of %q: %q", n, beginning, s.received())
		}
		return nil
	})
}

var (
	readOnly  = rig.M{}
	writing   = rig.M{"allow_mutations": true}
	approving = rig.M{"allow_mutations": true, "policy": rig.M{"approve_writes": true}}
)

func click(name string) rig.M { return rig.M{"action": "click", "text": name, "exact": true} }
func see(text string) rig.M   { return rig.M{"action": "wait", "text": text} }
func fill(label, value string) rig.M {
	return rig.M{"action": "fill", "label": label, "value": value}
}

func choose(label, option string) rig.M {
	return rig.M{"action": "select", "label": label, "value": option}
}

func (s *site) open(page string) rig.M { return rig.M{"action": "navigate", "url": s.url + page} }

// script starts these steps on the site's first page.
func (s *site) script(with rig.M, steps ...rig.M) string {
	s.Helper()
	request := rig.Script(steps...)
	maps.Copy(request, with)
	request["start_url"] = s.url
	return s.StartRun(s, request)
}

// agent starts a model that does these steps there, and then reports what it was last told.
func (s *site) agent(with rig.M, steps ...standin.Script) string {
	s.Helper()
	request := rig.M{"runtime": "agent", "prompt": rig.Unique("goal"), "start_url": s.url}
	maps.Copy(request, with)
	report := func(r *standin.Request) standin.Reply { return standin.Finish(r.News())(r) }
	model.Play(request["prompt"].(string), standin.Steps(append(steps, report)...))
	return s.StartRun(s, request)
}

// question waits for an approval with this reason, and gives its details.
func (s *site) question(run, reason string) rig.JSON {
	s.Helper()
	need := s.AwaitStatus(s, run, "waiting_for_input").At("required_action")
	if need.Str("type") != "approval" || need.Str("reason") != reason {
		s.Fatalf("want an approval for %s, got %s", reason, need)
	}
	return need.At("details")
}

func (s *site) proceed(run string) string {
	s.Helper()
	return s.Post(s, "/api/runs/"+run+"/continue", rig.M{"idempotency_key": "on"}).OK(s).Str("run.id")
}

// answer presses "Approve" or "Refuse", and gives the continuation.
func (s *site) answer(run, button string) string {
	s.Helper()
	s.Console(s).Answer(s, run, button)
	return s.proceed(run)
}

// succeeds waits for the run to, and gives its summary.
func (s *site) succeeds(run string) string {
	s.Helper()
	result := s.AwaitStatus(s, run, "completed").At("result")
	rig.Equal(s, "the outcome of "+result.String(), result.Str("outcome"), "success")
	return result.Str("summary")
}

func (s *site) fails(run, why string) {
	s.Helper()
	rig.Contains(s, s.AwaitStatus(s, run, "failed").Str("result.summary"), why)
}

// carried is the first request of a question, as a form's body, less its tokens.
func carried(question rig.JSON) string {
	var pairs []string
	for _, field := range question.List("requests.0.fields") {
		if !field.Bool("token") {
			pairs = append(pairs, url.QueryEscape(field.Str("name"))+"="+url.QueryEscape(field.Str("value")))
		}
	}
	return strings.Join(pairs, "&")
}
