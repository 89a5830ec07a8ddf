package console

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// section is the pages of one resource. Each registers itself from its own file.
type section struct {
	// Title and Path are its entry in the menu. It has none without a Title.
	Title, Path string
	// Order places the entry. Below 100 is work, below 200 what runs use, and the rest is the account.
	Order  int
	Routes []route
	// Done is what ?done= may say on its pages, so that an address cannot put words of its own there.
	// The words of a key that ends in "!" are a warning.
	Done map[string]string
	// Inbox lists what waits for a person there, besides paused runs.
	Inbox func(*visit) ([]inboxItem, error)
}

// route is a page, or what a form does. Its path lies below /console.
type route struct {
	method, path string
	right        core.Right
	handle       handler
	// again shows a form's page once more, after a failure.
	again handler
	// public is for those who have not signed in, and creates for a form that makes one more of something each time.
	public, creates bool
	section         *section
}

// sections is filled before main begins, and only read after that.
var sections []*section

func register(s section) *section {
	for i := range s.Routes {
		s.Routes[i].section = &s
	}
	sections = append(sections, &s)
	slices.SortStableFunc(sections, func(a, b *section) int { return cmp.Compare(a.Order, b.Order) })
	return &s
}

func get(path string, right core.Right, show handler) route {
	return route{method: http.MethodGet, path: path, right: right, handle: show}
}

func post(path string, right core.Right, do, again handler) route {
	return route{method: http.MethodPost, path: path, right: right, handle: do, again: again}
}

// creating makes the form ask first when the person has just sent the same from another copy of its page.
func (r route) creating() route {
	r.creates = true
	return r
}

// forAnyone opens a route to those who have not signed in.
func (r route) forAnyone() route {
	r.public = true
	return r
}

// orShow gives a page that does something, such as the end of a consent, a page to show when that fails.
func (r route) orShow(again handler) route {
	r.again = again
	return r
}

func (r route) pattern() string { return r.method + " " + home + r.path }

func (c *console) route() {
	c.mux.Handle("GET /console/assets/{name}", http.StripPrefix(home, http.FileServerFS(files)))
	c.mux.Handle("/", c.serve(route{public: true, handle: notFound}))
	for _, s := range sections {
		for _, r := range s.Routes {
			c.routes[r.pattern()] = r
			c.mux.Handle(r.pattern(), c.serve(r))
		}
	}
}

// allows reports whether the visitor may use an address of the console. One that is no route of its own is not judged.
func (v *visit) allows(method, address string) bool {
	request, err := http.NewRequestWithContext(v.ctx, method, address, nil)
	if err != nil || !strings.HasPrefix(address, home) {
		return true
	}
	_, pattern := v.mux.Handler(request)
	r, known := v.routes[pattern]
	return !known || r.public || v.who.May(r.right) == nil
}

// menuEntry is a link of the menu.
type menuEntry struct {
	Title, Path string
	Current     bool
}

// menu is the sections that the visitor may open, in their three groups.
func (v *visit) menu() (groups [3][]menuEntry) {
	for _, s := range sections {
		if s.Title != "" && v.allows(http.MethodGet, home+s.Path) {
			group := &groups[min(s.Order/100, len(groups)-1)]
			here := v.route.section
			current := here == s || (here != nil && here.Title == "" && here.Path == s.Path)
			*group = append(*group, menuEntry{s.Title, home + s.Path, current})
		}
	}
	return groups
}

// confirmation is the words for ?done=. The page's own section comes first, since a form may lead to another's page.
func (v *visit) confirmation() (words string, warns bool) {
	done := v.r.URL.Query().Get("done")
	for _, s := range append([]*section{v.route.section}, sections...) {
		if s != nil && s.Done[done] != "" {
			return s.Done[done], false
		} else if s != nil && s.Done[done+"!"] != "" {
			return s.Done[done+"!"], true
		}
	}
	return "", false
}
