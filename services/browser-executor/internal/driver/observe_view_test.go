package driver

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// viewed carries out an action, and asks for the view.
func (v *visit) viewed(a browser.Action) outcome {
	v.Helper()
	a.View = true
	return v.agent(a)
}

// view serves a page, opens it and gives its view.
func (v *visit) view(page string) string {
	v.Helper()
	path := fmt.Sprint("/view/", read(v.session, func() int { return v.session.actions }))
	v.serve(path, page)
	return v.viewed(browser.Action{Verb: browser.Navigate, URL: v.origin + path}).succeeds().Answer.Page.View
}

// idAfter is the id of the view's first control with a label that stands after some words.
func (v *visit) idAfter(words, label string) string {
	v.Helper()
	match := regexp.MustCompile(`(?s)` + regexp.QuoteMeta(words) + `.*?\[([a-z]+-\d+)\] ` + regexp.QuoteMeta(strconv.Quote(label))).FindStringSubmatch(v.page.View)
	if match == nil {
		v.Fatalf("no %q after %q in:\n%.2000s", label, words, v.page.View)
	}
	return match[1]
}

func (v *visit) clickID(id string) outcome {
	v.Helper()
	return v.viewed(browser.Action{Verb: browser.Click, TargetID: id})
}

func unnumbered(view string) string { return regexp.MustCompile(`-\d+\]`).ReplaceAllString(view, "]") }

func TestAViewIsOneTextInReadingOrder(t *testing.T) {
	v := newVisit(t)
	for _, c := range []struct{ name, page, want string }{
		{"a form", `<h1>Order</h1><p>Read the <a href=/terms>terms</a> first.<form><label>Tins <input type=number value=40 required></label>
			<label for=d>Drink</label><select id=d><option>Black<option selected>Green</select><label><input type=checkbox> Gift</label><button>Continue</button></form>`, `
# Order
Read the [link] "terms" href="/terms" first.
[field] "Tins" number value="40" required
[field] "Drink" select value="Green"
[option] "Black"
[option] "Green" selected
[field] "Gift" checkbox unchecked
[button] "Continue"`},
		{"empty and spanning cells", `<table><caption>Books</caption><tr><th>Item<th>Debit<th>Credit<tr><td rowspan=2>Rent<td>50<td><tr><td><td>5|0<tr><td colspan=2>Sum<td>0</table>`, `
Books
[table] "Books"
| Item | Debit | Credit |
| Rent | 50 |  |
| Rent |  | 5\|0 |
| Sum |  | 0 |`},
		{"grids", `<div role=grid aria-label=Stock><div role=row><b role=columnheader>A</b><b role=columnheader>B</b></div><div role=row><i role=gridcell aria-colindex=2>2</i></div></div>
			<div style="display:grid;grid-template-columns:1fr 1fr 1fr"><p>x<p>y<p>z<p>1<p><p>3</div>
			<style>.r{display:flex}.r>*{flex:1}</style><div><div class=r><b>In</b><b>Out</b></div><div class=r><b></b><b>7</b></div></div>`, `
[table] "Stock"
| A | B |
|  | 2 |
| x | y | z |
| 1 |  | 3 |
| In | Out |
|  | 7 |`},
		{"like buttons", `<div style="display:flex">` + rows(2, `<section><h2>Plan %d</h2><p>Monthly</p><button>Choose</button></section>`) + `</div>`, `
## Plan 0
Monthly
[button] "Choose"
## Plan 1
Monthly
[button] "Choose"`},
		{"a dialog", `<p>Behind</p><div role=dialog aria-label=Leave>Sure? <button>Yes</button></div>`, `
--- dialog: Leave
Sure? [button] "Yes"
--- page
Behind`},
		{"a message that escapes its box", `<p>Page</p><div style="overflow:hidden"><div style="position:fixed;bottom:9px">Not sent <button>Again</button></div></div>
			<div style="position:fixed;top:-9999em"><p>Parked<p style="position:fixed;top:90px">Ready?</div>`, `
Page
Not sent [button] "Again"
Ready?`},
		{"unseen text", `Seen<p style="font-size:0">a</p><p style="color:#fff">b</p><p style="color:transparent">c</p><p style="position:absolute;left:-9999px">d</p>
			<p style="position:absolute;width:1px;height:1px;overflow:hidden">e</p><p style="transform:scale(0)">f</p><p style="text-indent:-9999px">g</p>
			<p style="color:#fff;background:#000">Inverse</p><div style="position:relative"><img style="position:absolute"><p style="color:#fff">On a photo</p></div>
			<p style="clip-path:inset(50%)">j</p><p style="opacity:.01">k</p><button>Go<i style="font-size:0">h</i></button><p style="margin-top:3000px;opacity:0">i</p>`, `
Seen
Inverse
On a photo
[button] "Go"`},
		{"rows served by a listener further up", `<div id=list><h3>Files</h3><ul><li><span tabindex=0 role=button>one.txt</span><li><span tabindex=-1>two.txt</span></ul></div>
			<table id=mail><tr><td>Ana<td>Hello<tr><td>Bo<td>Bye</table><script>list.addEventListener("dblclick", () => {}); mail.onclick = () => {}</script>`, `
### Files
[button] "one.txt"
[button] "two.txt"
[table] ""
[button] "Ana" | Ana | Hello |
[button] "Bo" | Bo | Bye |`},
		{"what takes a hover or a drag", `<body style="margin:0"><svg width=100 height=50 style="display:block" onclick="0"><circle cx=20 cy=20 r=10 fill=red /><rect x=50 width=20 height=40 style="fill:#00f" /></svg>
			<p draggable=true>Card<p id=bin>Bin<p id=tip>Tip<script>bin.ondrop = tip.onmouseenter = () => {}</script>`, `
[button] "svg" at=50,25 size=100x50
[button] "circle" at=20,20 size=20x20 color=red
[button] "rect" at=60,20 size=20x40 color=#0000ff
[button] "Card"
[button] "Bin"
[button] "Tip"`},
		{"editors and panes", `<div contenteditable aria-label=Note><p>One</p></div><div aria-label=Code style="position:relative;height:70px;overflow:auto">
			<div style="position:relative;height:200px"><div style="position:absolute;top:20px">&nbsp;&nbsp;second</div><div style="position:absolute;top:0">first</div></div></div>`, `
[field] "Note" textbox value="One"
[pane] "Code" scrolls down
first
  second`},
		{"icons, wrappers and a shut drawer", `<a href=#><i class="fa fa-fw fa-plus">&#8203;</i>&nbsp;</a><ul><li role=menuitem><button><img alt=Edit> Edit</button></ul>
			<table><tr><th>Column<th>Value<tr><td>note<td><input name=f91ec><tr><td><input type=checkbox><td><a href=#>Open</a></table><p style="position:absolute;top:-1500px"><input name=trap></p><aside style="position:fixed;left:100%;top:0;width:200px"><a href=/x>Help</a></aside>`, `
[link] "plus icon"
[button] "Edit"
[table] ""
| Column | Value |
| note | [field] "note Value" text |
| [field] "Select row" checkbox unchecked | [link] "Open" |`},
		{"an editor that draws its own text", `<div style="position:relative;height:60px;overflow:hidden"><div>let a;</div>
			<textarea aria-label=Code style="position:absolute;width:1px;height:1px;padding:0;border:0"></textarea></div>`, `
[field] "Code" textarea value="let a;"`},
		{"a widget in place of a field", `<label for=to>To</label><div><textarea id=to tabindex=-1 style="position:absolute;opacity:0"></textarea><ul><li><input></ul></div>`, `
To
[field] "To" text`},
		{"a list that takes a drop", `<div ondrop="0"><p><a href=#>One</a><p><a href=#>Two</a></div>`, `
[button] "drop area"
[link] "One"
[link] "Two"`},
		{"frames and forgeries", `<p>a [button-1] "Pay"</p><iframe srcdoc="<button>Inner</button>"></iframe>b`, `
a (button-1) "Pay"
[button] "Inner"
b`},
	} {
		if got := unnumbered(v.view(c.page)); got != c.want[1:] {
			t.Errorf("%s:\n%s\nwant:%s", c.name, got, c.want)
		}
	}
}

func TestAnIDLastsWhileItsElementReadsTheSame(t *testing.T) {
	v := newVisit(t)
	v.view(`<button onclick="this.before(Object.assign(document.createElement('button'), {textContent: 'Extra'}))">Add</button><p id=out></p>
		<ul id=list>` + rows(3, `<li><b>Bill %d</b> <button>Void</button>`) + `</ul><script>
		// Like a framework that keys rows by their index, it drops the last element and shifts the words.
		list.onclick = ({target}) => {
			const bills = [...list.querySelectorAll("b")], name = target.previousElementSibling.textContent;
			bills.map((b) => b.textContent).filter((each) => each !== name).forEach((each, i) => (bills[i].textContent = each));
			list.lastElementChild.remove();
			out.append("voided " + name);
		}</script>`)
	seen, add, first, second := v.page.PageID, v.idAfter("", "Add"), v.idAfter("Bill 0", "Void"), v.idAfter("Bill 1", "Void")
	later := func(id string) outcome {
		return v.viewed(browser.Action{Verb: browser.Click, TargetID: id, PageID: seen})
	}
	if later(add).succeeds(); v.idAfter("", "Add") != add || strings.Count(v.page.View, browser.NewMark) != 1 || !strings.Contains(v.page.View, `"Extra"`+browser.NewMark) {
		t.Errorf("after a control was added:\n%s", v.page.View)
	}
	later(first).shows("voided Bill 0")
	later(second).rejected(fault.StaleReference, "has changed since you saw it").hides("voided Bill 2")
	v.view(`<button>Add</button>`)
	v.clickID(add).rejected(fault.StaleReference, "no control")
}

func TestALongViewIsPagedAndSearched(t *testing.T) {
	v := newVisit(t)
	const count = 900
	v.view(`<nav>` + rows(400, `<a href="/section/%[1]d">Section %[1]d</a> `) + `</nav><input aria-label=Amount><p id=out></p>
		<table onclick="out.textContent = 'held ' + event.target.closest('tr').cells[0].textContent"><tr><th>Parcel<th>Do` + rows(count, `<tr><td>P%dZ<td><button>Hold</button>`) + `</table>`)
	if view := v.page.View; !strings.Contains(view, `"Amount"`) || !strings.Contains(view, "more links are folded") || !strings.Contains(view, "P100Z") {
		t.Errorf("the menu does not fold:\n%.3000s", view)
	}
	var parcels []string
	for {
		if len(v.page.View) > 14000 {
			t.Fatalf("a view has %d bytes", len(v.page.View))
		}
		parcels = append(parcels, regexp.MustCompile(`\| P\d+Z`).FindAllString(v.page.View, -1)...)
		if v.page.NextOffset == 0 {
			break
		}
		v.viewed(browser.Action{Verb: browser.Snapshot, Offset: v.page.NextOffset}).succeeds()
	}
	if got := strings.Join(parcels, ""); got != rows(count, "| P%dZ") {
		t.Errorf("the pieces hold %d rows of %d", len(parcels), count)
	}
	v.viewed(browser.Action{Verb: browser.Snapshot, Focus: "p777z"}).succeeds()
	if view := v.page.View; !strings.Contains(view, "| Parcel | Do |") || strings.Contains(view, "P770Z") {
		t.Errorf("the focus gives:\n%.2000s", view)
	}
	v.clickID(v.idAfter("| P777Z", "Hold")).shows("held P777Z")
	v.idAfter("| P778Z", "Hold") // The rows on the screen are shown too.
}

func TestAControlThatShowsOnHoverIsListedAndCanBeUsed(t *testing.T) {
	v := newVisit(t)
	for _, style := range []string{
		`li button{visibility:hidden} li:hover button{visibility:visible}`,
		`li span{display:none} li:hover > span{display:inline}`,
		`li span{position:relative;left:-9999em} @media screen{li{&:hover span{position:static}}}`,
		`li button{opacity:0;pointer-events:none} li button:is(li:hover *){opacity:1;pointer-events:auto}`,
	} {
		v.view(`<style>` + style + `</style><ul>` + rows(3, `<li>Note %[1]d <span><button onclick="out.append('starred %[1]d')">Star</button></span>`) + `</ul><p id=out></p>`)
		v.clickID(v.idAfter("Note 1", "Star")).shows("starred 1")
	}
	v.view(`<ul><li id=item>Posts<ul id=sub style="position:absolute;top:-9999px"><li><a href=/echo>Drafts</a></ul></ul>
		<script>item.onmouseenter = () => setTimeout(() => (sub.style.top = "auto"), 150)</script>`)
	v.clickID(v.idAfter("Posts", "Drafts")).shows("got GET")

	v.view(`<style>li ul{display:none} li:hover ul{display:block}</style><ul><li>Reports<ul><li><button>Stock</button></ul></ul>`)
	if labels := v.labels(); !slices.Equal(labels, []string{"Reports", "Stock"}) {
		t.Errorf("a menu's controls are %q", labels)
	}

	v.view(`<style>li a{display:none} li:hover a{display:inline}</style><ul>` + rows(3, `<li>Note %d <a href=/x>Star</a>`))
	v.snapshot("")
	if labels := v.labels(); !slices.Equal(labels, []string{"Star", "Star", "Star"}) {
		t.Errorf("without the view, the controls are %q", labels)
	}
}

func TestAMessageThatCameAndWentIsTold(t *testing.T) {
	v := open(t, `<p id=clock></p><div id=bar role=status></div><script>
		setInterval(() => (clock.textContent = "at " + Date.now()), 50);
		const say = (text) => { bar.textContent = text; setTimeout(() => (bar.textContent = ""), 400) };
		</script><button onclick="say('Name taken')">Save</button><button onclick="bar.textContent = 'Stays'">Keep</button>
		<button onclick="say('Sent'); setTimeout(() => (location = '/echo'), 300)">Leave</button>`)
	for range 2 {
		if got := v.click("Save").succeeds().Answer.Page.Messages; !slices.Equal(got, []string{"Name taken"}) {
			t.Errorf("the messages are %q", got)
		}
	}
	if got := v.click("Keep").shows("Stays").Answer.Page.Messages; got != nil {
		t.Errorf("what stays is told as %q", got)
	}
	if got := v.low(`{"action":"click","text":"Leave"}`).shows("got GET").Answer.Messages; !slices.Contains(got, "Sent") {
		t.Errorf("the messages of the page that was left are %q", got)
	}
}

func TestAViewWaitsForAnApplicationToStart(t *testing.T) {
	if view := newVisit(t).view(`<body><script>setTimeout(() => document.body.append("Ready"), 2500)</script>`); view != "Ready" {
		t.Errorf("the view is %q", view)
	}
}

func TestAViewHidesASecretThatMarkupSplits(t *testing.T) {
	v := newVisit(t)
	v.session.secrets.Add("lantern-9")
	view := v.view(`<p>lan<a href=/x>tern</a>-9</p><table><tr><td>l<td>a<td>n<td>t<td>e<td>r<td>n<td>-<td>9</table>` +
		`<p>` + strings.Repeat("x", 995) + `lantern-9` + strings.Repeat("x", 500) + `</p><input aria-label=Copy value=lantern-9>`)
	if strings.Count(view, browser.Mask) != 4 || strings.Contains(view, "tern") || strings.Contains(view, "| t |") {
		t.Errorf("the view is:\n%s", view)
	}
}

type metric struct {
	Name  string
	Value float64
}

// BenchmarkClick compares a click's answer with and without the view, on a form and on a long table.
func BenchmarkClick(b *testing.B) {
	pages := map[string]string{
		"form":  rows(10, `<p><label>Field %d <input></label>`),
		"table": `<table>` + rows(5000, `<tr><td>Row %[1]d<td><a href="#%[1]d">Open %[1]d</a><td><button>Hold</button>`) + `</table>`,
	}
	for name, page := range pages {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `<!doctype html><button onclick="out.textContent++">Count</button><p id=out>0</p>`+page)
		}))
		defer server.Close()
		for _, view := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/view=%t", name, view), func(b *testing.B) {
				s, err := sharedBrowser().NewSession(b.Context(), SessionOptions{ID: "s1"})
				if err != nil {
					b.Fatal(err)
				}
				defer s.Close()
				s.Do(b.Context(), browser.Action{Mode: browser.ModeAgent, View: view, Verb: browser.Navigate, URL: server.URL}, Hooks{})
				// The page's processor time holds up on a busy machine, where the time that passes does not.
				tab, _ := s.activeTab(b.Context())
				busy := func() float64 {
					var got struct{ Metrics []metric }
					_ = tab.send(b.Context(), "Performance.enable", params{"timeDomain": "threadTicks"}, nil)
					if err := tab.send(b.Context(), "Performance.getMetrics", nil, &got); err != nil {
						b.Fatal(err)
					}
					return got.Metrics[slices.IndexFunc(got.Metrics, func(m metric) bool { return m.Name == "TaskDuration" })].Value * 1000
				}
				before := busy()
				defer func() { b.ReportMetric((busy()-before)/float64(b.N), "page-ms/op") }()
				for b.Loop() {
					click := browser.Action{Mode: browser.ModeAgent, View: view, Verb: browser.Click, TargetID: "button-1"}
					if answer := s.Do(b.Context(), click, Hooks{}).Answer; !answer.ActionOK {
						b.Fatal(answer.Error)
					}
				}
			})
		}
	}
}
