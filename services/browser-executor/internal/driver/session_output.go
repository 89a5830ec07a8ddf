package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	outputBinding = "ramtrailOutput"
	mostPrints    = 3
	mostNotes     = 20
	longestCopy   = 8000
)

// output is what pages have copied and printed since the last action's result.
type output struct {
	copied string
	prints []printed
}

// printed is a document that called window.print, with its HTML at that moment.
type printed struct {
	tab    *tab
	html   string
	framed bool
}

func (t *tab) followOutput(cdp *chromium.Channel) {
	devtools.On(cdp, "Runtime.bindingCalled", func(e struct{ Name, Payload string }) {
		var news struct {
			Copied, Printed *string
			Framed          bool
		}
		if e.Name != outputBinding || json.Unmarshal([]byte(e.Payload), &news) != nil {
			return
		}
		t.s.update(func() {
			switch out := &t.s.downloads.output; {
			case t.s.personal:
			case news.Copied != nil:
				out.copied = *news.Copied
			case news.Printed != nil && len(out.prints) < mostPrints:
				out.prints = append(out.prints, printed{t, *news.Printed, news.Framed})
			}
		})
	})
	cdp.Start("Runtime.addBinding", params{"name": outputBinding, "executionContextName": worldName})
}

// collectOutput completes an action that has succeeded and been observed: it marks its
// screenshot, tells what was copied, and makes a PDF of what was printed.
func (j *job) collectOutput(ctx context.Context) error {
	if j.a.Marks && j.a.Verb == browser.Screenshot && !j.result.Answer.Skipped {
		if err := j.markScreenshot(ctx); err != nil {
			return err
		}
	}
	var out output
	j.s.update(func() { out, j.s.downloads.output = j.s.downloads.output, output{} })
	j.result.Answer.Copied = j.s.show(out.copied, longestCopy)
	for _, p := range slices.Compact(out.prints) {
		if err := j.print(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

// print prints the page itself if it is still as it was. A frame, a window that has closed, or a page that has put itself back is printed from its copy.
func (j *job) print(ctx context.Context, p printed) error {
	var same bool
	if w, err := p.tab.world(ctx, p.tab.mainFrame); err == nil && !p.framed && w.call(ctx, "stillAsPrinted", nil, &same) == nil && same && !j.showsSecret(ctx, w) {
		return j.printTab(ctx, p.tab)
	}
	return j.printCopy(ctx, p.html)
}

// note tells the caller, once, of something that did not go quite as asked.
func (j *job) note(text string) {
	if notes, text := &j.result.Answer.Notes, j.s.show(text, longestError); len(*notes) < mostNotes && !slices.Contains(*notes, text) {
		*notes = append(*notes, text)
	}
}

// deliver hands the caller a file that the driver made, as it does a download.
func (s *Session) deliver(file File) {
	s.update(func() { s.downloads.arrived = append(s.downloads.arrived, file) })
}

// fileName makes a name that any system takes from a page's or a model's words.
func fileName(words, extension string) string {
	const longest = 80
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) || strings.ContainsRune("-_.", r) {
			return r
		}
		return ' '
	}, words)
	name := []rune(strings.Join(strings.Fields(safe), " "))
	return cmp.Or(strings.Trim(string(name[:min(len(name), longest)]), ". "), "file") + extension
}
