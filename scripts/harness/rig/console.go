package rig

import (
	"cmp"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Console is a person who is signed in to the console, in a browser that runs no JavaScript.
type Console struct {
	url  string
	http *http.Client
}

// Console signs in to the account by a one-time link.
func (a Account) Console(t T) Console {
	t.Helper()
	return SignIn(t, a.admin.Post(t, "/api/admin/accounts/"+a.ID+"/sign-in-link", nil).OK(t).Str("url"))
}

// SignIn uses a one-time link.
func SignIn(t T, link string) Console {
	t.Helper()
	jar, err := cookiejar.New(nil)
	must(t, err)
	base, _, _ := strings.Cut(link, "/console")
	c := Console{url: base, http: &http.Client{Jar: jar, Timeout: Patience}}
	c.Press(t, link, "Sign in")
	return c
}

// Answer presses the button of a paused run's page that begins with these words, such as "Approve".
func (c Console) Answer(t T, runID, button string) {
	t.Helper()
	c.Press(t, c.url+"/console/runs/"+runID+"/intervention", button)
}

// Press opens a page, and sends the form of the first button that begins with these words.
func (c Console) Press(t T, address, words string) {
	t.Helper()
	answer, err := c.http.Get(address) //nolint:bodyclose // readPage closes it
	page := readPage(t, answer, err)
	for form := range page.Descendants() {
		if form.DataAtom != atom.Form {
			continue
		}
		if values, found := submission(form, words); found {
			to, err := answer.Request.URL.Parse(attribute(form, "action"))
			must(t, err)
			answer, err := c.http.PostForm(to.String(), values) //nolint:bodyclose // readPage closes it
			readPage(t, answer, err)
			return
		}
	}
	t.Fatalf("%s has no button %q: %s", address, words, textOf(page))
}

func readPage(t T, answer *http.Response, err error) *html.Node {
	t.Helper()
	must(t, err)
	defer answer.Body.Close()
	page, err := html.Parse(answer.Body)
	must(t, err)
	if answer.StatusCode != http.StatusOK {
		t.Fatalf("%s answered %s: %s", answer.Request.URL, answer.Status, textOf(page))
	}
	return page
}

// submission is what a form sends when its button with these words is pressed, if it has one.
func submission(form *html.Node, words string) (values url.Values, found bool) {
	values = url.Values{}
	for n := range form.Descendants() {
		pressed := !found && n.DataAtom == atom.Button && strings.HasPrefix(textOf(n), words)
		found = found || pressed
		kind := cmp.Or(attribute(n, "type"), "text")
		filled := n.DataAtom == atom.Input && (kind != "checkbox" && kind != "radio" || hasAttribute(n, "checked"))
		if name := attribute(n, "name"); name != "" && (pressed || filled) {
			values.Add(name, attribute(n, "value"))
		}
	}
	return values, found
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func textOf(n *html.Node) string {
	var words []string
	for child := range n.Descendants() {
		if child.Type == html.TextNode {
			words = append(words, strings.Fields(child.Data)...)
		}
	}
	return strings.Join(words, " ")
}
