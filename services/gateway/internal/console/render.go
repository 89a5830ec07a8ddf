package console

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// frame is what every page is given.
type frame struct {
	// Account is the account's name, and Person the visitor's id.
	Account, Person string
	Who             core.Caller
	// Page is the address below /console at which this page is shown.
	Page string
	Menu [3][]menuEntry
	// Waiting counts the runs that wait for a person.
	Waiting int
	Done    string
	Warns   bool
	Problem *fault.Error
	// Form is what was asked for, or typed into a form that failed.
	Form url.Values
	Data any
}

// May reports whether the visitor has the right with this name.
func (f frame) May(name string) bool {
	right, known := map[string]core.Right{"operate": core.Operate, "approve": core.Approve, "manage": core.Manage, "administer": core.Administer}[name]
	return known && f.Who.May(right) == nil
}

// Advice is what to do about the problem, unless that was written for a program.
func (f frame) Advice() string {
	if note := f.Problem.RetryNote; note != f.Problem.Code.Advice() && !strings.Contains(note, "/api/") && !strings.Contains(note, "_") {
		return note
	}
	return ""
}

func (v *visit) show(page string, data any) error {
	if v.r.Form == nil {
		v.r.Form = v.r.URL.Query()
	}
	f := frame{Account: v.name, Person: v.who.Person, Who: v.who, Page: v.page(), Problem: v.problem, Form: v.r.Form, Data: data}
	if f.Done, f.Warns = v.confirmation(); v.name != "" {
		f.Menu, f.Waiting = v.menu(), v.core.CountWaiting(v.ctx, v.who)
	}
	var text bytes.Buffer
	if err := v.pages[page].ExecuteTemplate(&text, "layout", f); err != nil {
		return err
	}
	document, err := html.Parse(&text)
	if err != nil {
		return err
	}
	v.finish(document)
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.problem != nil {
		v.w.WriteHeader(v.problem.Code.Status())
	}
	_ = html.Render(v.w, document) // it fails only when the visitor has left
	return nil
}

// page is where the visitor is, below /console. After a form, that is the page that had it.
func (v *visit) page() string {
	if v.r.Method == http.MethodPost {
		return v.r.PostForm.Get(pageField)
	}
	return withQuery(withQuery(strings.TrimPrefix(v.r.URL.RequestURI(), home), "done", ""), "after", "")
}

// parsePages joins each page with the layout and the parts that pages share.
func parsePages() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(template.FuncMap{
		"standing": standingOf, "title": titleOf, "explain": run.Explain, "summary": summaryOf, "lead": leadOf, "access": accessOf,
		"count": narrate.Count, "sentence": sentence, "json": indented, "readable": narrate.Readable, "code": withCode,
		"number": message.NewPrinter(language.English).Sprint, "random": rand.Text, "has": slices.Contains[[]string],
		"words": func(name any) string {
			return strings.ReplaceAll(message.NewPrinter(language.English).Sprint(name), "_", " ")
		},
		"earlier": run.ExplainEarlier, "blankFields": blankFields,
		"yes":   func(answer *bool) bool { return answer != nil && *answer },
		"stamp": func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"list":  func(items ...string) []string { return items },
	}).ParseFS(files, "pages/layout.html", "pages/parts.html", "pages/question.html"))
	names, _ := fs.Glob(files, "pages/*.html") // the pattern is well formed
	pages := map[string]*template.Template{}
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return pages
}

// sentence gives an error's text a capital and a full stop. A field's name keeps its spelling.
func sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); text != "" && !strings.ContainsAny(word, "_.[") {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

// indented is JSON as a person reads it: with no escape that a string can do without.
func indented(data json.RawMessage) string {
	var text bytes.Buffer
	_ = json.Indent(&text, data, "", "  ") // it was stored as JSON
	return narrate.Readable(text.Bytes())
}

// withCode splits a text at its backticks. Every second piece is code.
func withCode(text string) (pieces []struct{ Text, Code string }) {
	for text != "" {
		var piece struct{ Text, Code string }
		piece.Text, text, _ = strings.Cut(text, "`")
		piece.Code, text, _ = strings.Cut(text, "`")
		pieces = append(pieces, piece)
	}
	return pieces
}

// attach sends a file. A page may have chosen its bytes, so nothing in it may run on the console's origin.
func (v *visit) attach(disposition, mediaType string, data []byte) error {
	v.w.Header().Set("Content-Disposition", disposition)
	v.w.Header().Set("Content-Type", mediaType)
	v.w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'")
	http.ServeContent(v.w, v.r, "", time.Time{}, bytes.NewReader(data))
	return nil
}
