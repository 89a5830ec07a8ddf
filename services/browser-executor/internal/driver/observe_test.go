package driver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

func TestControlsAreWhatAPersonCouldOperate(t *testing.T) {
	for name, c := range map[string]struct {
		page string
		want []string
	}{
		"hidden in every way": {`<button>Shown</button><button hidden>A</button><button style="visibility:hidden">B</button>
			<div style="display:none"><a href=/x>C</a></div><input type=hidden name=d><details><summary>More</summary><button>E</button></details>
			<div style="height:0;overflow:hidden"><button>F</button></div><a href=/x style="position:absolute;left:-9999px">G</a>
			<dialog><button>H</button></dialog><template><button>I</button></template>`, []string{"Shown", "More"}},
		"named in every way": {`<label for=a>By for</label><input id=a><input aria-label="By aria"><b id=n>By id</b><input aria-labelledby=n>
			<input placeholder="By hint"><p>Beside <input><p><button><img alt="By image"></button><button title="By title"></button>
			<input type=submit value="By value"><button><svg width=9 height=9><title>By drawing</title></svg></button>`,
			[]string{"By for", "By aria", "By id", "By hint", "Beside", "By image", "By title", "By value", "By drawing"}},
		"clickable only through a listener": {`<div id=a>Listener</div><span id=b>Property</span><div onclick="1">Attribute</div>
			<div style="cursor:pointer"><span>Hand</span></div><p>Prose</p><ul id=c><li>One<li>Two</ul>
			<script>a.addEventListener("click", () => {}); b.onmousedown = () => {}; c.onclick = () => {}; document.body.onclick = () => {}</script>`,
			[]string{"Listener", "Property", "Attribute", "Hand", "One", "Two"}},
		"an application root that hears every click": {`<div id=root><h1>Orders</h1><p>Nothing is due.</p><button>Refresh</button></div>
			<script>for (const type of ["click", "mousedown", "keydown", "input", "scroll", "focusin"]) root.addEventListener(type, () => {})</script>`,
			[]string{"Refresh"}},
		"told by markup alone": {`<div tabindex=0>Focusable</div><b data-action=x>Marked</b><div>Menu<ul hidden><li><a href=/x>A</a></ul></div>
			<style>i::before{content:"Drawn"}</style><button><i></i></button><p>Outside <span id=h></span>
			<script>h.attachShadow({mode: "open"}).innerHTML = "<input>"</script>`, []string{"Focusable", "Marked", "Menu", "Drawn", "Outside"}},
		"a styled checkbox": {`<label><input type=checkbox style="display:none"><span>Gift wrap</span></label>`, []string{"Gift wrap"}},
		"closed shadow roots": {`<div id=a></div><x-b><template shadowrootmode=closed><button>Declared</button></template></x-b>
			<div><template shadowrootmode=closed><button>In a div</button></template></div>
			<script>a.attachShadow({mode: "closed"}).innerHTML = "<button>Attached</button>"</script>`, []string{"Attached", "Declared", "In a div"}},
		"an open dialog comes first": {`<button>Behind</button><div role=dialog><button>In front</button></div>`, []string{"In front", "Behind"}},
		"a page that lies to scripts": {`<button>True</button><script>
			Element.prototype.getBoundingClientRect = JSON.stringify = document.querySelectorAll = Array.from = () => { throw 1 }</script>`, []string{"True"}},
		"fields that shadow their form's properties": {`<form style="display:contents" onclick="0"><input name=children aria-label=A>
			<input name=id aria-label=B><input name=labels aria-label=C><input name=role aria-label=D></form><img name=body>`, []string{"A", "B", "C", "D"}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := open(t, c.page).labels(); !slices.Equal(got, c.want) {
				t.Errorf("controls = %q, want %q", got, c.want)
			}
		})
	}
}

func TestTextFollowsThePageThroughRootsAndFrames(t *testing.T) {
	v := open(t, `<h1>Top</h1><p>one <b>bold</b>ly<span hidden>unseen</span></p><table><tr><td>a<td>b</table>
		<div id=host>slotted</div><iframe src="OTHER/far"></iframe><p>between</p><iframe srcdoc="near"></iframe>end
		<script>host.attachShadow({mode: "open"}).innerHTML = "before <slot></slot> after"</script>`, "/far", "far away")
	if want := "Top\none boldly\na b\nbefore slotted after\nfar away\nbetween\nnear\nend"; v.page.Text != want {
		t.Errorf("text = %q, want %q", v.page.Text, want)
	}
}

func rows(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func TestAHugePageGivesASmallAnswerAndFocusReachesAllOfIt(t *testing.T) {
	v := open(t, `<p id=out>idle</p><table onclick="out.textContent = 'picked ' + event.target.closest('tr').cells[0].textContent">`+
		rows(4000, `<tr><td>Parcel P%[1]dZ<td><a href="#%[1]d">Track %[1]d.</a><td><button>Hold</button>`)+`</table>`)
	if p := v.page; len(p.Controls) != 40 || p.TotalControls != 8000 || !p.Truncated || p.NextOffset == 0 {
		t.Fatalf("%d of %d controls, truncated %v, next %d", len(p.Controls), p.TotalControls, p.Truncated, p.NextOffset)
	}
	if size := len(v.snapshot("").json()); size > 16000 {
		t.Errorf("the answer has %d bytes", size)
	}
	v.snapshot("p3777z").shows("Parcel P3777Z")
	if got := v.labels(); !slices.Equal(got, []string{"Track 3777.", "Hold"}) {
		t.Fatalf("focus on a row's words gives %q", got)
	}
	v.click("Hold").shows("picked Parcel P3777Z").reads("Parcel P3778Z")
	if !slices.Contains(v.labels(), "Track 3777.") {
		t.Errorf("the controls in view do not come first: %q", v.labels())
	}
}

func TestLongTextIsReadInPieces(t *testing.T) {
	v := open(t, rows(60, "<p>línea 😀 %d</p>"))
	whole := v.page.Text
	var joined string
	for offset := 0; ; {
		v.agent(browser.Action{Verb: browser.Snapshot, MaxChars: 200, Offset: offset}).succeeds()
		if n := len([]rune(v.page.Text)); n > 200 {
			t.Fatalf("a piece has %d characters", n)
		}
		if joined, offset = joined+v.page.Text, v.page.NextOffset; offset == 0 {
			break
		}
	}
	if joined != whole {
		t.Errorf("the pieces make %q, want %q", joined, whole)
	}
}

func TestADialogAtTheEndOfACrowdedPageIsListed(t *testing.T) {
	v := open(t, rows(3000, `<p><a href="/%[1]d">Article number %[1]d</a></p>`)+
		`<div style="position:fixed;inset:0;background:#fff">Session ending <button>Stay</button></div>`)
	if v.labels()[0] != "Stay" || !strings.Contains(v.page.Text, "Session ending") {
		t.Errorf("controls %q", v.labels())
	}
}

func TestABigSelectStaysSmallAndEveryOptionCanBeChosen(t *testing.T) {
	v := open(t, `<select aria-label=Town onchange="out.textContent = this.value">`+rows(5000, "<option>Town %d.")+`</select><p id=out></p>`)
	if size := len(v.snapshot("").json()); size > 20000 {
		t.Errorf("the answer has %d bytes", size)
	}
	v.fill("Town", "Town 4100.").shows("Town 4100.")
	v.snapshot("town 4200.")
	if options := v.control("Town").Options; len(options) != 1 {
		t.Fatalf("focus leaves %d options", len(options))
	}
	v.fill("Town", "Town 4200.").shows("Town 4200.")
}

func TestAPageOfLongWordsGivesABoundedAnswer(t *testing.T) {
	long := strings.Repeat("w", 20000)
	v := open(t, "<title>"+long+"</title>"+rows(60, `<a href="/`+long+`">%d`+long+`</a>`))
	if size := len(v.snapshot("").json()); size > 32000 {
		t.Errorf("the answer has %d bytes", size)
	}
}

func TestTwinControlsAreToldApartByTheirRows(t *testing.T) {
	v := open(t, `<ul><li>Rent <button>Edit</button><li>Water <button>Edit</button></ul>`)
	if a, b := v.page.Controls[0].Context, v.page.Controls[1].Context; a != "Rent Edit" || b != "Water Edit" {
		t.Errorf("contexts %q and %q", a, b)
	}
}

func TestLowLevelViewGivesSelectorsThatWork(t *testing.T) {
	v := open(t, `<title>Desk</title><h1>Inbox</h1><div id=host></div><iframe name=side src="OTHER/side"></iframe><p id=out></p>
		<script>host.attachShadow({mode: "closed"}).innerHTML = "<button onclick='out.append(1)'>Shaded</button>"; onmessage = () => out.append(2)</script>`,
		"/side", `<button onclick="parent.postMessage(0, '*')">Framed</button>`)
	view := v.low(`{"action":"snapshot"}`).succeeds().Answer.View
	if view.Title != "Desk" || len(view.Frames) != 1 || view.Frames[0].Name != "side" || len(view.Elements) != 2 ||
		!strings.Contains(view.Accessibility, `- heading "Inbox"`) {
		t.Fatalf("view = %+v", view)
	}
	for _, el := range view.Elements {
		v.do(browser.Action{Verb: browser.Click, Locator: browser.Locator{Selector: el.Selector, Frame: el.Frame}}).succeeds()
		v.do(browser.Action{Verb: browser.Click, X: &el.X, Y: &el.Y}).succeeds()
	}
	v.low(`{"action":"snapshot"}`).shows("1122")
	v.low(`{"action":"snapshot","frame":"iframe"}`).shows("Framed").hides("Inbox")
}

func TestPageStatus(t *testing.T) {
	v := newVisit(t)
	article := rows(80, "<p>Paragraph %d explains how sites ask you to verify you are human, and why.</p>")
	for i, c := range []struct {
		page string
		want browser.PageStatus
	}{
		{`<h1>Shop</h1>`, browser.Ready},
		{`<form><input name=user><input type=password><button>Entrar</button></form>`, browser.LoginRequired},
		{`<form><input type=password><button>Log in</button></form><form><input type=password><input type=password><button>Set</button></form>`, browser.LoginRequired},
		{`<form><input type=password><button>Close account</button></form><form><input type=password><input type=password><button>Set</button></form>`, browser.Ready},
		{`<iframe srcdoc="<input type=password>"></iframe>`, browser.LoginRequired},
		{`<form><input type=password autocomplete=new-password></form>`, browser.Ready},
		{`<input type=password hidden>Welcome back`, browser.Ready},
		{`<input name=user><input type=password>` + article, browser.Ready},
		{`<title>Just a moment...</title><p>Verify you are human by completing the action below.`, browser.VerificationRequired},
		{`<h1>Confirme que você não é um robô</h1>`, browser.VerificationRequired},
		{`<h1>请完成安全验证</h1>`, browser.VerificationRequired},
		{`<div class=cf-turnstile style="height:60px"></div>`, browser.VerificationRequired},
		{`<form><input name=a><input name=b><div class=g-recaptcha style="height:60px"></div></form>`, browser.Ready},
		{`<h1>How captchas work</h1>` + article, browser.Ready},
		{`<main aria-busy=true>Orders</main>`, browser.Loading},
		{`<p>Loading…</p>`, browser.Loading},
		{`<div id=app></div><script>0</script>`, browser.Loading},
		{`<p>Loading docks open at nine.</p>`, browser.Ready},
	} {
		path := fmt.Sprint("/", i)
		v.serve(path, c.page)
		if got := v.goTo(path).succeeds().Answer.Page.Status; got != c.want {
			t.Errorf("%.90s is %s, want %s", c.page, got, c.want)
		}
	}
}
