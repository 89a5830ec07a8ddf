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

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// confirmations are what ?done= may say. An address cannot put words of its own on a page.
var confirmations = map[string]string{
	"added":        "The computer was added.",
	"revoked":      "The key was revoked. It stopped working at once.",
	"granted":      "The credits were added.",
	"stored":       "The credential was stored.",
	"deleted":      "The credential was deleted.",
	"connected":    "Google is connected.",
	"partly":       "Google is connected, but some of the access that was asked for was not granted.",
	"disconnected": "The connection was revoked.",
	"unconfirmed":  "The connection was ended here, but Google did not confirm it. Remove its access in your Google account too.",
	"password":     "The password was changed, and every other session was signed out.",
	"ended":        "That session was signed out.",
	"rotated":      "The webhook secret was replaced.",
}

// frame is what every page is given.
type frame struct {
	Account, Person string
	Owner           bool
	// Section is the first part of the path, by which the menu marks where the person is.
	Section string
	Done    string
	Problem *fault.Error
	// Form is what was asked for, or typed into a form that failed.
	Form url.Values
	Data any
}

func (v *visit) show(page string, data any) error {
	f := frame{
		Account: v.name, Person: v.who.Person, Owner: v.who.May(core.Administer) == nil,
		Done: confirmations[v.r.FormValue("done")], Problem: v.problem, Data: data,
	}
	f.Form = v.r.Form
	f.Section, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(v.r.URL.Path, home), "/"), "/")
	var text bytes.Buffer
	if err := v.pages[page].ExecuteTemplate(&text, "layout", f); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.problem != nil {
		v.w.WriteHeader(v.problem.Code.Status())
	}
	_, _ = v.w.Write(text.Bytes()) // it fails only when the visitor has left
	return nil
}

// parsePages joins each page with the layout and the parts that pages share.
func parsePages() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(template.FuncMap{
		"standing": standingOf, "title": titleOf, "explain": run.Explain, "sentence": sentence, "json": indented, "code": withCode,
		"number": message.NewPrinter(language.English).Sprint, "random": rand.Text, "has": slices.Contains[[]string],
		"words": func(name any) string {
			return strings.ReplaceAll(message.NewPrinter(language.English).Sprint(name), "_", " ")
		},
		"yes":   func(answer *bool) bool { return answer != nil && *answer },
		"stamp": func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"list":  func(items ...string) []string { return items },
	}).ParseFS(files, "pages/layout.html", "pages/parts.html"))
	names, _ := fs.Glob(files, "pages/*.html") // the pattern is well formed
	pages := map[string]*template.Template{}
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return pages
}

// standing is a run's state in a person's words. Tone is a class of the style sheet.
type standing struct{ Words, Tone string }

func standingOf(r api.Run) standing {
	switch {
	case r.Cancelling && !r.Status.Ended():
		return standing{"Stopping", "quiet"}
	case r.ControlledBy != "":
		return standing{"Person in control", "warn"}
	case r.Stopped() && !r.Status.Ended():
		return standing{"Needs you", "warn"}
	case r.Status == api.Completed && r.Result.Outcome == api.OutcomeFailure:
		return standing{"Not possible", "bad"}
	}
	tones := map[api.Status]string{api.Preparing: "busy", api.Running: "busy", api.Completed: "good", api.Failed: "bad"}
	return standing{strings.TrimSuffix(sentence(string(r.Status)), "."), tones[r.Status]}
}

// titleOf is the beginning of a run's goal.
func titleOf(r api.Run) string {
	const longest = 140
	switch goal := []rune(strings.Join(strings.Fields(r.Prompt), " ")); {
	case len(goal) > longest:
		return string(goal[:longest]) + "…"
	case len(goal) > 0:
		return string(goal)
	}
	if start, err := url.Parse(r.StartURL); err == nil && start.Host != "" {
		return "Script on " + start.Host
	}
	return "Script " + r.IdempotencyKey
}

// sentence gives an error's text a capital and a full stop. A field's name keeps its spelling.
func sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); text != "" && !strings.ContainsAny(word, "_.[") {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

func indented(data json.RawMessage) string {
	var text bytes.Buffer
	_ = json.Indent(&text, data, "", "  ") // it was stored as JSON
	return text.String()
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
