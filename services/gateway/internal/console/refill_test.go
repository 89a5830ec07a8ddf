package console

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func refilled(problem string, sent url.Values) string {
	page := must(html.Parse(strings.NewReader(`<span id=problem>` + html.EscapeString(problem) + `</span><form>
		<label>Spreadsheet <input name=rows type=file></label><label>First page <small>A hint.</small><input name=start_url></label>
		<input name=password type=password><input name=write type=checkbox checked><details><textarea name=goal>old</textarea></details></form>`)))
	fields := fieldsOf(page, elements(page, atom.Form)[0])
	refill(fields, sent)
	reword(page, fields)
	var text strings.Builder
	_ = html.Render(&text, page)
	return text.String()
}

func TestAnErrorNamesFieldsByTheirLabels(t *testing.T) {
	for problem, want := range map[string]string{
		"Rows is required.":               "“Spreadsheet” is required.",
		"A script needs a start_url.":     "A script needs a “First page”.",
		"Rows 2 and 3 have the same key.": "Rows 2 and 3 have the same key.",
		`No column is "start_url".`:       "No column is &#34;start_url&#34;.",
	} {
		if page := refilled(problem, nil); !strings.Contains(page, want) {
			t.Errorf("want %s in %s", want, page)
		}
	}
}

func FuzzRefill(f *testing.F) {
	f.Add(`"><script>`)
	f.Add("</textarea><script>")
	f.Fuzz(func(t *testing.T, typed string) {
		page := refilled("", url.Values{"start_url": {typed}, "goal": {typed}, "password": {"never sent back"}})
		if strings.Contains(page, "<script") || strings.Contains(page, `checked=""`) || strings.Count(page, "never sent back") > 2*strings.Count(typed, "never sent back") {
			t.Errorf("the page is %s", page)
		}
	})
}
