package console

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// finish does to a rendered page what every page needs, so that no template can
// forget it. It takes away the forms and links that the visitor's role may not use,
// binds the other forms to the visitor, and refills the one that has just failed.
func (v *visit) finish(page *html.Node) {
	if v.name != "" {
		v.removeForbidden(page)
	}
	forms := slices.DeleteFunc(elements(page, atom.Form), func(f *html.Node) bool { return !strings.EqualFold(attribute(f, "method"), http.MethodPost) })
	if sent := v.sentForm(page, forms); sent != nil {
		fields := fieldsOf(page, sent)
		refill(fields, v.r.PostForm)
		reword(page, fields)
	}
	for _, form := range forms {
		if v.name != "" {
			form.AppendChild(hiddenField(formField, v.formToken()))
			form.AppendChild(hiddenField(pageField, v.page()))
		}
	}
}

func (v *visit) removeForbidden(page *html.Node) {
	for _, n := range elements(page, atom.Form, atom.A) {
		switch {
		case n.DataAtom == atom.A && v.allows(http.MethodGet, attribute(n, "href")):
		case n.DataAtom == atom.Form && v.allows(strings.ToUpper(attribute(n, "method")), attribute(n, "action")):
		case n.DataAtom == atom.Form:
			for _, field := range append(fieldsOf(page, n), n) {
				remove(field)
			}
		case slices.Contains(strings.Fields(attribute(n, "class")), "button"):
			remove(n)
		default:
			// Without an address, a link is plain words.
			setAttribute(n, "href", "", false)
		}
	}
}

// sentForm finds the form that is to be refilled. Its hidden fields tell it from others with the same action.
func (v *visit) sentForm(page *html.Node, forms []*html.Node) (found *html.Node) {
	for _, form := range forms {
		if action, err := url.Parse(attribute(form, "action")); err != nil || !v.refill || action.Path != v.r.URL.Path {
			continue
		}
		if !slices.ContainsFunc(fieldsOf(page, form), func(field *html.Node) bool {
			return attribute(field, "type") == "hidden" && !slices.Contains(v.r.PostForm[attribute(field, "name")], attribute(field, "value"))
		}) {
			return form
		} else if found == nil {
			found = form
		}
	}
	return found
}

// fieldsOf are a form's controls, wherever they stand on the page.
func fieldsOf(page, form *html.Node) []*html.Node {
	kinds := []atom.Atom{atom.Input, atom.Select, atom.Textarea, atom.Button}
	id := attribute(form, "id")
	if id == "" {
		return elements(form, kinds...)
	}
	return slices.DeleteFunc(elements(page, kinds...), func(field *html.Node) bool {
		return attribute(field, "form") != id && enclosing(field, atom.Form) != form
	})
}

func hiddenField(name, value string) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: atom.Input, Data: "input", Attr: []html.Attribute{
		{Key: "type", Val: "hidden"}, {Key: "name", Val: name}, {Key: "value", Val: value},
	}}
}

func elements(within *html.Node, kinds ...atom.Atom) (found []*html.Node) {
	for n := range within.Descendants() {
		if n.Type == html.ElementNode && slices.Contains(kinds, n.DataAtom) {
			found = append(found, n)
		}
	}
	return found
}

func enclosing(n *html.Node, kind atom.Atom) *html.Node {
	for outer := range n.Ancestors() {
		if outer.DataAtom == kind {
			return outer
		}
	}
	return nil
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

// setAttribute sets an attribute, or takes it away if it is not to be present.
func setAttribute(n *html.Node, name, value string, present bool) {
	if n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); present {
		n.Attr = append(n.Attr, html.Attribute{Key: name, Val: value})
	}
}

func remove(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}
