package prompt

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const contextTokens = 24000

// story plays a run to a conversation, and keeps its log.
type story struct {
	*Conversation
	t       *testing.T
	request api.RunRequest
	log     []fact.Entry
	squeeze int
}

func begin(t *testing.T, request api.RunRequest) *story {
	s := &story{Conversation: New(), t: t, request: request}
	s.add(run.Create(request, "default"))
	return s
}

func (s *story) add(facts ...fact.Fact) {
	for _, f := range facts {
		e := fact.Entry{ID: len(s.log) + 1, At: time.Date(2031, 3, 9, 12, 0, 0, 0, time.UTC), Fact: f}
		s.log = append(s.log, e)
		s.Apply(e)
	}
}

func (s *story) call() run.ModelRequested {
	return run.ModelRequested{Model: "m", Context: contextTokens, Squeeze: s.squeeze}
}

// ask returns the next request, and checks that logging it changes nothing.
func (s *story) ask() chat.Request {
	s.t.Helper()
	call := s.call()
	before := s.Request(call)
	s.add(call)
	if diff := cmp.Diff(before.Messages, s.Request(call).Messages); diff != "" {
		s.t.Fatalf("the request changes once it is logged:\n%s", diff)
	}
	return before
}

// reply logs calls, each a tool and its arguments with a space between, and returns their ids.
func (s *story) reply(calls ...string) (ids []string) {
	var reply chat.Reply
	for i, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		ids = append(ids, fmt.Sprintf("call_%d_%d", len(s.log), i))
		reply.Calls = append(reply.Calls, chat.ToolCall{ID: ids[i], Name: name, Arguments: arguments})
	}
	s.add(run.New("account", "run").Answered(reply, Parse(reply, s.request), 0)...)
	return ids
}

// visit is a whole step that ends on a page.
func (s *story) visit(page *browser.Page) chat.Request {
	s.add(run.ActionFinished{Call: s.reply(`navigate {"url":"` + page.URL + `"}`)[0], Answer: shows(page)})
	return s.ask()
}

func shows(page *browser.Page) browser.Answer {
	return browser.Answer{OK: true, ActionOK: true, Page: page}
}

// pageOf is a page with so many bytes of text after so many links.
func pageOf(n, textBytes, controls int) *browser.Page {
	p := &browser.Page{URL: fmt.Sprintf("https://example.com/%d", n), Title: fmt.Sprint("Page ", n), View: fmt.Sprintf("Text of page %d.", n)}
	add := func(line string) {
		p.ViewBreaks = append(p.ViewBreaks, browser.ViewBreak{Bytes: len(p.View), Offset: len(p.View)})
		p.View += "\n" + line
	}
	for i := range controls {
		add(fmt.Sprintf(`[link-%d] "Item %d" href=%q`, i+1, i, p.URL))
	}
	for range textBytes / 300 {
		add(strings.Repeat("wörd ", 50))
	}
	return p
}

func textOf(r chat.Request) string {
	var text strings.Builder
	for _, m := range r.Messages {
		text.WriteString(m.Text + "\n")
	}
	return text.String()
}

func sizeOf(r chat.Request) int {
	size, _ := r.Size()
	return size
}

func jsonOf(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %s in:\n%.3000s", part, text)
		}
	}
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %s in:\n%.3000s", part, text)
		}
	}
}
