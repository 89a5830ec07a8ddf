package prompt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

func edited(p *browser.Page, pairs ...string) *browser.Page {
	p = new(*p)
	p.View, p.ViewBreaks = strings.NewReplacer(pairs...).Replace(p.View), nil
	return p
}

// act plays a call of a tool that ends on a page.
func (s *story) act(tool string, page *browser.Page) {
	call := s.reply(tool + ` {"target_id":"link-1","url":"https://example.com/1"}`)[0]
	var requested run.ActionRequested
	requested.Action.Verb = browser.Verb(tool)
	s.add(requested, run.ActionFinished{Call: call, Answer: shows(page)})
}

func last(r chat.Request) string { return r.Messages[len(r.Messages)-1].Text }

func TestChangesAreToldByLine(t *testing.T) {
	const before = "# Cart\n[field-1] \"Tins\" value=\"1\"\nTotal 4\n[button-2] \"Pay\" (new)\n| a | [button-3] \"Drop\" |\n1\n2\n3\n4\n5\nEnd"
	for now, want := range map[string]string{
		unmarked(before): "",
		strings.Replace(before, `value="1"`, `value="2"`, 1):                   "\n+ [field-1] \"Tins\" value=\"2\"",
		strings.Replace(before, "Total 4", "Total 8", 1):                       "\n  [field-1] \"Tins\" value=\"1\"\n- Total 4\n+ Total 8",
		strings.Replace(before, "| a | [button-3] \"Drop\" |\n", "", 1):        "\n  [button-2] \"Pay\"\n- | a | (button-3) \"Drop\" |",
		strings.Replace(before, "1\n2\n3\n4\n5", "[link-4] \"Undo\" (new)", 1): "\n  | a | [button-3] \"Drop\" |\n- 1\n- … and 3 lines, down to:\n- 5\n+ [link-4] \"Undo\" (new)",
	} {
		if got, _ := changes(before, now); got != want {
			t.Errorf("the changes to\n%s\nare %q, want %q", now, got, want)
		}
	}
}

func TestOnlyWhatChangedIsToldOfTheSamePage(t *testing.T) {
	s := begin(t, api.RunRequest{Prompt: "Edit."})
	s.ask()
	page := pageOf(1, 3000, 20)
	s.visit(page)

	s.act("click", page)
	wantIn(t, last(s.ask()), `The page "Page 1" has not changed.`)

	page = edited(page, `"Item 7"`, `"Item seven"`)
	page.Messages = []string{"Not saved"}
	s.act("click", page)
	told := last(s.ask())
	wantIn(t, told, `+ [link-8] "Item seven"`, `Shown for a moment: "Not saved"`)
	wantNotIn(t, told, "URL: ", "Item 3")

	s.act("snapshot", page)
	wantIn(t, last(s.ask()), "URL: ", "Item 3")

	s.act("navigate", page)
	wantIn(t, last(s.ask()), "URL: ", "Item 3")

	s.act("click", edited(page, "wörd", "other", "Item", "Entry"))
	wantIn(t, last(s.ask()), "URL: ")
}

func TestALongRunOnOnePageStaysSmallAndAlwaysHasThatPageWhole(t *testing.T) {
	s := begin(t, api.RunRequest{Prompt: "Count."})
	s.ask()
	page := pageOf(1, 9000, 100)
	before, rewrites, early := s.visit(page), 0, 0
	for n := 2; n <= 200; n++ {
		s.act("click", edited(page, "Text of page 1.", fmt.Sprintf("Count %d.", n)))
		request := s.ask()
		if !extends(before, request) {
			rewrites++
		}
		if before = request; n <= 24 {
			early = max(early, sizeOf(request))
		} else if sizeOf(request) > early*11/10 {
			t.Fatalf("request %d has %d bytes, and the early ones %d", n, sizeOf(request), early)
		}
		wantIn(t, textOf(request), "URL: https://example.com/1\n", `[link-100] "Item 99"`, fmt.Sprintf("Count %d.", n))
	}
	t.Logf("request 200 has %d bytes, the early ones %d; %d rewrite what came before", sizeOf(before), early, rewrites)
	if rewrites > 20 {
		t.Errorf("%d requests do not begin with the one before", rewrites)
	}
}
