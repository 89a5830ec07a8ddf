package console

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// refill makes a form's controls hold what was sent, and unfolds them. A password is never sent back.
func refill(fields []*html.Node, sent url.Values) {
	taken := map[string]int{}
	// next is the value of the next control of a name, where several have it.
	next := func(name string) (value string) {
		if taken[name]++; taken[name] <= len(sent[name]) {
			value = sent[name][taken[name]-1]
		}
		return value
	}
	for _, field := range fields {
		name := attribute(field, "name")
		switch kind := attribute(field, "type"); {
		case field.DataAtom == atom.Button || kind == "file" || kind == "password":
		case kind == "hidden":
			next(name)
			continue
		case kind == "checkbox" || kind == "radio":
			setAttribute(field, "checked", "", slices.Contains(sent[name], cmp.Or(attribute(field, "value"), "on")))
		case field.DataAtom == atom.Select:
			chosen := sent[name]
			if !slices.ContainsFunc(field.Attr, func(a html.Attribute) bool { return a.Key == "multiple" }) {
				chosen = []string{next(name)}
			}
			for _, option := range elements(field, atom.Option) {
				setAttribute(option, "selected", "", slices.Contains(chosen, optionValue(option)))
			}
		case field.DataAtom == atom.Textarea:
			for field.FirstChild != nil {
				remove(field.FirstChild)
			}
			field.AppendChild(&html.Node{Type: html.TextNode, Data: next(name)})
		default:
			setAttribute(field, "value", next(name), true)
		}
		if fold := enclosing(field, atom.Details); fold != nil && sent.Get(name) != "" {
			setAttribute(fold, "open", "", true)
		}
	}
}

func optionValue(option *html.Node) string {
	if slices.ContainsFunc(option.Attr, func(a html.Attribute) bool { return a.Key == "value" }) {
		return attribute(option, "value")
	}
	return ownWords(option)
}

// fieldName matches what may be a field's name in an error: a first word that a rule is stated of, or any with an underscore. Quoted text is passed over.
var fieldName = regexp.MustCompile(`"[^"]*"|^\w+ (must|is|has|may|cannot|needs)\b|\b[a-z]+(_[a-z]+)+\b`)

// reword puts the labels of a form in place of its fields' names in the page's error, and marks those fields.
func reword(page *html.Node, fields []*html.Node) {
	spans := elements(page, atom.Span)
	at := slices.IndexFunc(spans, func(n *html.Node) bool { return attribute(n, "id") == "problem" && n.FirstChild != nil })
	if at < 0 {
		return
	}
	message := spans[at].FirstChild
	message.Data = fieldName.ReplaceAllStringFunc(message.Data, func(match string) string {
		word, _, _ := strings.Cut(match, " ")
		for _, field := range fields {
			if label := enclosing(field, atom.Label); label != nil && strings.EqualFold(attribute(field, "name"), word) {
				setAttribute(field, "aria-invalid", "true", true)
				setAttribute(field, "aria-describedby", "problem", true)
				return "“" + ownWords(label) + "”" + strings.TrimPrefix(match, word)
			}
		}
		return match
	})
}

// ownWords is the first text in an element: a label's words, without its hint or its control's content.
func ownWords(n *html.Node) string {
	for inner := range n.Descendants() {
		if words := strings.Fields(inner.Data); inner.Type == html.TextNode && len(words) > 0 {
			return strings.Join(words, " ")
		}
	}
	return ""
}
