package driver

import (
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const tally = `<p id=out>hits:</p><script>hit = (what) => out.append(" " + what)</script>`

func TestATargetThatChangedIsNotClicked(t *testing.T) {
	v := open(t, tally+`<ul><li id=row><span id=who>Rent</span> <a id=b href=#x onclick="hit(1)">Drop</a><li>Water <a href=#y>Drop</a></ul>`)
	for _, c := range []struct {
		change string
		code   fault.Code
		why    string
	}{
		{`b.remove()`, fault.StaleReference, "no longer on the page"},
		{`b.replaceWith(b.cloneNode(true))`, fault.StaleReference, "no longer on the page"},
		{`b.textContent = "Keep"`, fault.StaleReference, `reads "Keep"`},
		{`who.textContent = "Salary"`, fault.StaleReference, `row reads "Salary Drop"`},
		{`b.href = "/elsewhere"`, fault.StaleReference, "leads somewhere else"},
		{`b.ariaDisabled = true`, fault.TargetBlocked, "is disabled"},
		{`b.style.visibility = "hidden"`, fault.TargetBlocked, "not visible"},
		{`row.inert = true`, fault.TargetBlocked, "inert"},
		{`b.style.pointerEvents = "none"`, fault.TargetBlocked, "takes no clicks"},
		{`document.body.insertAdjacentHTML("beforeend", "<div id=veil style='position:fixed;inset:0'></div>")`, fault.TargetBlocked, "<div#veil>"},
		{`document.body.insertAdjacentHTML("beforeend", "<dialog id=d aria-label=Survey>?</dialog>"); d.showModal()`, fault.TargetBlocked, `the dialog "Survey"`},
	} {
		v.goTo("/")
		v.meddle(c.change)
		v.click("Drop").rejected(c.code, c.why).hides("hits: 1").reads("hits:")
	}
}

func TestAnOlderIDIsRejectedWithAFreshPage(t *testing.T) {
	v := open(t, tally+`<button onclick="hit(1)">Go</button>`)
	old := v.page.PageID
	v.snapshot("")
	v.agent(browser.Action{Verb: browser.Click, PageID: old, TargetID: "button-1"}).rejected(fault.StaleReference, "older observation")
	v.agent(browser.Action{Verb: browser.Click, TargetID: "button-9"}).rejected(fault.StaleReference, "no control")
	if v.click("Go").succeeds(); v.page.Text != "hits: 1\nGo" {
		t.Errorf("text = %q", v.page.Text)
	}
}

func TestAnIDDoesNotOutliveItsDocument(t *testing.T) {
	v := open(t, tally+`<button onclick="hit(1)">Go</button>`)
	tab, _ := v.session.activeTab(t.Context())
	if _, err := tab.page.Reload(); err != nil {
		t.Fatal(err)
	}
	v.click("Go").rejected(fault.StaleReference, "has left").hides("hits: 1")
}

func TestAControlThatOnlyMovedIsStillClicked(t *testing.T) {
	v := open(t, tally+`<div id=list onclick="hit(event.target.textContent)"><button>Oak</button><button>Elm</button></div>`)
	v.meddle(`list.insertAdjacentHTML("afterbegin", "<button>Ash</button>")`)
	v.click("Oak").shows("hits: Oak")
}

func TestACoverThatComesWithThePointerGetsNoClick(t *testing.T) {
	v := open(t, tally+`<button onclick="hit('button')" onmouseover="ad.hidden = false">Go</button>
		<div id=ad hidden role=dialog aria-label=Offer onclick="hit('ad')" onmousedown="hit('ad')" style="position:fixed;inset:0"></div>`)
	v.click("Go").rejected(fault.TargetBlocked, `"Offer"`).hides("hits: ")
}

func TestAClickThatARedrawSwallowsIsNoSuccess(t *testing.T) {
	v := open(t, tally+`<div onmousedown="this.innerHTML += ''"><button onclick="hit(1)">Go</button></div>
		<ul onmousedown="hit(2); this.remove()"><li role=option>Pick</ul>`)
	v.click("Go").fails(fault.ActionFailed, "got no click").hides("hits: 1")
	v.click("Pick").shows("hits: 2")
}

func TestHardToReachControlsGetOneTrustedClick(t *testing.T) {
	const button = `<button onclick="top.postMessage(event.isTrusted, '*')">Go</button>`
	const tall = `<div style="height:2500px"></div>`
	v := newVisit(t)
	v.serve("/button", button)
	v.serve("/low", tall+button)
	v.serve("/nest", `<iframe src="//HOME/low" style="margin:30px;border:9px solid"></iframe>`)
	for name, page := range map[string]string{
		"bars":     `<style>html{scroll-behavior:smooth}</style><div style="position:fixed;top:0;height:60%;width:100%"></div>` + tall + button + tall,
		"footer":   `<div style="height:740px"></div>` + button + tall + `<div style="position:fixed;bottom:0;height:90px;width:100%"></div>`,
		"sideways": `<div style="width:200px;height:90px;overflow:auto"><div style="margin:900px">` + button + `</div></div>`,
		"half":     button + `<div style="position:absolute;top:0;left:20px;width:99px;height:200px"></div>`,
		"glass":    button + `<div style="position:fixed;inset:0;pointer-events:none"></div>`,
		"wrapped":  `<p style="width:8em;font:16px monospace">aaaaaaaaaa <a href=# onclick="postMessage(event.isTrusted)" aria-label=Go>b<br>c</a> dddddddddd</p>`,
		"sliding":  `<style>@keyframes in{from{margin-left:900px}}button{animation:in .3s}</style>` + button,
		"busy":     `<div onmousedown="for (const end = Date.now() + 400; Date.now() < end;);">` + button + `</div>`,
		"pushed":   `<input autofocus onblur="this.style.height = '90px'" style="display:block">` + button,
		"object":   `<object data="OTHER/button"></object>`,
		"remote":   tall + `<iframe src="OTHER/low"></iframe>`,
		"nested":   `<iframe src="OTHER/nest" width=500 height=300></iframe>`,
		"scaled":   `<iframe src="OTHER/button" style="transform:scale(.5);margin:90px;padding:20px"></iframe>`,
		"sandbox":  `<iframe src="/button" sandbox=allow-scripts></iframe>`,
		"written":  `<iframe id=f></iframe><script>f.contentDocument.write(` + "`" + button + "`" + `); f.contentDocument.close()</script>`,
		"shaded":   `<div id=h></div><script>h.attachShadow({mode: "closed"}).innerHTML = "<iframe src='OTHER/button'></iframe>"</script>`,
	} {
		v.serve("/"+name, `<script>onmessage = (e) => document.title += e.data</script>`+page)
		v.goTo("/" + name).succeeds()
		if got := v.click("Go"); !got.Answer.ActionOK || v.page.Title != "true" {
			t.Errorf("%s: %.600s", name, got.json())
		}
	}
}

func TestACoveredFrameIsNeitherClickedNorFilled(t *testing.T) {
	v := open(t, `<iframe src="OTHER/in"></iframe><div role=dialog aria-label=Terms style="position:fixed;inset:0"></div>`,
		"/in", `<button>Go</button><input aria-label=Note>`)
	v.click("Go").rejected(fault.TargetBlocked, `"Terms"`)
	v.fill("Note", "hello").rejected(fault.TargetBlocked, `"Terms"`).hides("hello")
}

func TestLocators(t *testing.T) {
	v := open(t, tally+`<div onclick="hit(event.target.id)"><button id=a>Save</button><button id=b>Save  all</button>
		<button hidden>Save</button><span id=c>Plain words</span><input id=d aria-label="Post code"></div><iframe id=f src="OTHER/in"></iframe>
		<script>onmessage = (e) => hit(e.data)</script>`, "/in", `<button onclick="parent.postMessage('e', '*')">Save</button>`)
	want := "hits:"
	for _, c := range [][2]string{
		{`"selector":"#a"`, "a"},
		{`"role":"button","name":"Save","exact":true`, "a"},
		{`"role":"button","name":"ALL"`, "b"},
		{`"text":"plain"`, "c"},
		{`"label":"Post code","exact":true`, "d"},
		{`"selector":"text=Plain words"`, "c"},
		{`"selector":"//button[2]"`, "b"},
		{`"selector":"button >> nth=1"`, "b"},
		{`"text":"Save","frame":"#f"`, "e"},
		{`"selector":"xpath=//button","frame":"#f"`, "e"},
	} {
		want += " " + c[1]
		v.low(`{"action":"click",` + c[0] + `}`).shows(want + "\n")
	}
	v.low(`{"action":"click","role":"button","name":"Save"}`).rejected(fault.TargetAmbiguous, "matches 2 elements")
	v.low(`{"action":"click","text":"Absent","timeout_ms":50}`).rejected(fault.TargetNotFound, `"Absent" matches nothing`)
	v.low(`{"action":"click","selector":"a[["}`).rejected(fault.InvalidRequest, "not a valid selector")
	v.low(`{"action":"click","text":"Save","frame":"#a","timeout_ms":50}`).rejected(fault.TargetNotFound, "not an iframe")
	v.low(`{"action":"click","x":5000,"y":1}`).rejected(fault.InvalidRequest, "inside the viewport")
}

func TestALocatorWaitsForItsTarget(t *testing.T) {
	v := open(t, tally+`<button id=b disabled onclick="hit(1); setTimeout(() => b.remove(), 1100)">Go</button>`)
	v.meddle(`setTimeout(() => b.disabled = false, 200)`)
	v.low(`{"action":"click","text":"Go"}`).shows("hits: 1")
	v.low(`{"action":"wait","text":"Go","state":"detached"}`).succeeds().hides("Go")
	v.low(`{"action":"wait","text":"Go","timeout_ms":50}`).rejected(fault.ActionTimeout, "did not become visible")
	if !v.low(`{"action":"click","text":"Go","if_visible":{"text":"Go"}}`).succeeds().Answer.Skipped {
		t.Error("a step whose condition is not on the page was not skipped")
	}
}

func TestLastingLocatorsFindTheSameControlOnAnotherDay(t *testing.T) {
	page := func(id, first string) string {
		return tally + `<div onclick="hit(event.target.dataset.k)"><label>City <input data-k=city id=` + id + `></label>
			<button data-k=find id=b` + id + `>Find</button><button data-k=icon data-testid=gear style="padding:9px"></button>
			<table>` + first + `<tr><td>Rent<td><button data-k=rent>Edit</button><tr><td>Water<td><button data-k=water>Edit</button></table></div>
			<iframe name=pay src="OTHER/in"></iframe><script>onmessage = () => hit("framed")</script>`
	}
	v := open(t, page("r12345", ""), "/later", "<p>News</p>"+page("r99871", `<tr><td>Gas<td><button data-k=gas>Edit</button>`),
		"/in", `<button onclick="parent.postMessage(0, '*')">Go</button>`)
	var targets []browser.Target
	for i := range v.page.Controls {
		targets = append(targets, v.agent(browser.Action{Verb: browser.Click, TargetID: v.page.Controls[i].ID}).succeeds().Targets...)
	}
	v.goTo("/later")
	for _, target := range targets {
		v.do(browser.Action{Verb: browser.Click, Locator: target.Locator}).succeeds()
	}
	v.snapshot("").shows("hits: city find icon rent water framed")
}
