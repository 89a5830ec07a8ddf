package driver

import (
	"bytes"
	"fmt"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// refuseEffects refuses whatever is sensitive, as a run does that has no yes.
func (v *visit) refuseEffects() {
	v.hooks.Before = func(i policy.Control) error {
		if i.Effect != "" {
			return fault.New(fault.ApprovalRequired, "%s by %q", i.Effect, i.Control)
		}
		return nil
	}
}

func (o outcome) notes(words string) outcome {
	o.t.Helper()
	if !strings.Contains(strings.Join(o.succeeds().Answer.Notes, "\n"), words) {
		o.t.Fatalf("want a note with %q, got %.1500s", words, o.json())
	}
	return o
}

func TestClicksHaveACountAButtonAndModifiers(t *testing.T) {
	v := open(t, `<div id=pad style="height:100px">Pad</div><p id=out></p><script>
		for (const type of ["click", "dblclick", "contextmenu", "auxclick"])
			pad.addEventListener(type, (e) => out.textContent = type + e.button + (e.shiftKey ? " shift" : "") + (e.ctrlKey ? " control" : "") + ".")
		pad.onmousemove = (e) => e.clientX == 77 && (out.textContent = "over")
	</script>`)
	v.low(`{"action":"click","text":"Pad","count":2}`).shows("dblclick0.")
	v.low(`{"action":"click","x":50,"y":50,"modifiers":["Shift","Control"]}`).shows("click0 shift control.")
	v.low(`{"action":"click","x":50,"y":50}`).shows("click0.")
	v.low(`{"action":"click","text":"Pad","button":"middle"}`).shows("auxclick1.")
	v.meddle(`pad.addEventListener("contextmenu", (e) => { e.preventDefault(); document.body.append("menu") })`)
	v.low(`{"action":"click","text":"Pad","button":"right"}`).shows("menu")
	v.low(`{"mode":"agent","action":"hover","x":77,"y":50}`).shows("over")
}

func TestNoNewInputGetsPastTheJudge(t *testing.T) {
	v := open(t, `<style>body{margin:0} body>*{display:block;height:50px;width:200px;margin:0}</style>
		<button onclick="done()">Delete account</button>
		<div draggable=true>Report</div>
		<div ondragover="event.preventDefault()" ondrop="done()">Delete forever</div>
		<form onsubmit="done(); return false"><input aria-label=Note><button>Place order</button></form>
		<div role=slider tabindex=0 aria-label="Pay now" aria-valuenow=0 onkeydown="done()" onpointerdown="done()"></div>
		<table><tr><th>A<tr><td>1</table>
		<script>function done() { document.body.append("it happened") }</script>`)
	v.refuseEffects()
	for _, request := range []string{
		`{"action":"click","x":20,"y":20}`, `{"action":"click","x":20,"y":20,"count":2}`,
		`{"action":"drag","from":{"text":"Report"},"to":{"text":"Delete forever"}}`, `{"action":"drag","from":{"x":20,"y":70},"to":{"x":20,"y":120}}`,
		`{"action":"drag","from":{"x":20,"y":20},"to":{"x":22,"y":20}}`,
		`{"action":"type","label":"Note","text":"hello\n"}`, `{"action":"type","label":"Note","text":"\t "}`,
		`{"action":"type","role":"button","name":"Delete account","text":" "}`,
		`{"action":"fill","role":"slider","value":100}`,
		`{"action":"extract_table","role":"table","next":{"text":"Delete account"}}`,
	} {
		v.low(request).fails(fault.ApprovalRequired, "").hides("it happened")
	}
}

func TestAPlaceThatAppearsDuringADragIsJudged(t *testing.T) {
	v := open(t, `<body style="margin:0"><div id=card style="height:50px">Card</div><button id=bin hidden style="height:200px;width:200px">Delete forever</button>
		<script>card.onpointerdown = () => bin.hidden = false; bin.onpointerup = () => document.body.append("it happened")</script>`)
	v.refuseEffects()
	v.low(`{"action":"drag","from":{"text":"Card"},"to":{"x":50,"y":150}}`).fails(fault.ApprovalRequired, "Delete forever").hides("it happened")
}

func TestDragAndDrop(t *testing.T) {
	v := open(t, `<button draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'ticket 7')">Ticket</button><div style="height:2000px"></div>
		<button ondragover="event.preventDefault()" ondrop="out.textContent = 'got ' + event.dataTransfer.getData('text/plain')">Closed</button><p id=out></p>`)
	dropped := v.agent(browser.Action{Verb: browser.Drag, From: &browser.Spot{TargetID: v.control("Ticket").ID}, To: &browser.Spot{TargetID: v.control("Closed").ID}})
	if targets := dropped.shows("got ticket 7").Targets; len(targets) != 2 || targets[0].Label != "Ticket" || targets[1].Label != "Closed" {
		t.Errorf("the targets are %+v", targets)
	}
}

func TestADragPassesItsPoints(t *testing.T) {
	v := open(t, `<body style="margin:0"><canvas id=c width=400 height=400></canvas><p id=out></p><script>
		const corners = new Set(["300,20", "300,300"])
		c.onpointermove = (e) => e.buttons && corners.has(e.x + "," + e.y) && out.append(e.x + "," + e.y + " ")
		c.onpointerup = (e) => out.append("up " + e.x + "," + e.y)</script>`)
	v.low(`{"action":"drag","from":{"x":20,"y":20},"via":[{"x":300,"y":20},{"x":300,"y":300}],"to":{"x":20,"y":300}}`).shows("300,20 300,300 up 20,300")
}

func TestScrollMovesThePaneThatIsMeant(t *testing.T) {
	v := open(t, `<body style="margin:0;display:flex;height:100vh">
		<nav id=side style="width:200px;overflow:auto"><button>Intro</button><div style="height:1500px"></div></nav>
		<main id=main style="flex:1;overflow:auto"><button>Print</button><div style="height:9000px"></div></main>`)
	positions := func(want string) {
		t.Helper()
		if got := string(v.low(`{"action":"evaluate","expression":"[side.scrollTop, main.scrollTop].map((top) => top > 0 ? top > 650 ? 'far' : 'moved' : 'top').join()"}`).Answer.Result); got != `"`+want+`"` {
			t.Fatalf("the panes are at %s, want %s", got, want)
		}
	}
	v.click("Intro").succeeds()
	v.low(`{"action":"scroll"}`).succeeds()
	positions("moved,top")
	for range 2 {
		v.low(`{"action":"scroll"}`).succeeds()
	}
	positions("far,top")
	v.low(`{"action":"scroll","text":"Print"}`).succeeds()
	positions("far,moved")
	v.low(`{"action":"scroll","text":"Intro","y":-5000}`).succeeds()
	positions("top,moved")
}

func TestTypingKeepsWhatIsThere(t *testing.T) {
	v := open(t, `<form action=/echo><input name=a aria-label=First value=Ada><input name=b type=email><input name=p type=password><button>Go</button></form>
		<input readonly aria-label=Fixed>`)
	v.low(`{"action":"type","text":"x"}`).notes("No text field had the focus")
	v.low(`{"action":"type","label":"Fixed","text":"x"}`).rejected(fault.ValueRefused, "read-only")
	v.low(`{"action":"type","label":"First","text":" Lovelace!!"}`).succeeds()
	v.low(`{"action":"press","key":"Backspace","times":2}`).succeeds()
	v.low(`{"action":"type","text":"\tada@example.com\thunter2-secret\n"}`).shows("a=Ada+Lovelace&b=ada%40example.com").hides("hunter2")
}

func TestWaitingForText(t *testing.T) {
	v := open(t, `<p id=state>Working</p><iframe srcdoc="<p id=inner>"></iframe>`)
	v.low(`{"mode":"agent","action":"wait","text":"Ready","seconds":0.2}`).rejected(fault.ActionTimeout, "Ready")
	v.meddle(`setTimeout(() => state.remove(), 300); setTimeout(() => frames[0].inner.textContent = "Ready", 1500)`)
	v.low(`{"mode":"agent","action":"wait","text":"Working","gone":true}`).succeeds().hides("Working")
	v.low(`{"mode":"agent","action":"wait","text":"Ready","seconds":30}`).shows("Ready")
	v.meddle(`document.body.insertAdjacentHTML("beforeend", "<input placeholder='Add title'>")`)
	v.low(`{"mode":"agent","action":"wait","text":"Add title"}`).succeeds()
	v.meddle(`setTimeout(() => document.body.append("Later"), 200)`)
	v.low(`{"action":"wait","seconds":1}`).shows("Later")
}

func TestAMarkedScreenshotOutlinesControls(t *testing.T) {
	const button = `<body style="margin:0"><button style="position:absolute;left:100px;top:100px;width:80px;height:40px;border:0;background:white">%s</button>`
	v := open(t, fmt.Sprintf(button, "Out")+`<iframe src=/inner style="position:absolute;left:300px;top:200px;border:0"></iframe>`, "/inner", fmt.Sprintf(button, "In"))
	for request, want := range map[string]bool{
		`{"mode":"agent","action":"screenshot","marks":true}`: true, `{"action":"screenshot","marks":true}`: true, `{"mode":"agent","action":"screenshot"}`: false,
	} {
		shot, err := png.Decode(bytes.NewReader(v.low(request).succeeds().Answer.Screenshot))
		if err != nil {
			t.Fatal(err)
		}
		inked := func(x, y int) bool { r, g, b, _ := shot.At(x, y).RGBA(); return slices.Min([]uint32{r, g, b}) < 0x8000 }
		if inked(100, 120) != want || inked(400, 320) != want || inked(100, 88) != want {
			t.Errorf("%s: the marks are %v, %v and %v", request, inked(100, 120), inked(400, 320), inked(100, 88))
		}
	}
}
