package driver

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func TestTheAnswerHoldsWhatTheClickBroughtAbout(t *testing.T) {
	t.Parallel()
	v := newVisit(t)
	v.serve("/next", `<script>fetch("/after/100").then(() => document.body.append("arrived"))</script><body>`)
	v.serve("/hop", `<script>location.replace("/next")</script>`)
	v.serve("/refresh", `<meta http-equiv=refresh content="0;url=/next">`)
	v.site.HandleFunc("/module.js", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(100 * time.Millisecond)
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, "done()")
	})
	v.site.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		if kind, message, err := conn.Read(r.Context()); err == nil {
			time.Sleep(100 * time.Millisecond)
			_ = conn.Write(r.Context(), kind, message)
		}
	})
	for name, script := range map[string]string{
		"request":     `fetch("/after/300").then(done)`,
		"chain":       `fetch("/after/50").then((r) => r.text()).then(() => fetch("/after/60")).then(() => fetch("/after/70")).then(done)`,
		"xhr":         `const x = new XMLHttpRequest; x.open("POST", "/after/200"); x.onload = done; x.send("a")`,
		"debounce":    `setTimeout(() => fetch("/after/50").then(() => setTimeout(done, 100)), 300)`,
		"slowtimer":   `setTimeout(done, 1300)`,
		"interval":    `let n = 0; const i = setInterval(() => ++n == 3 && done(clearInterval(i)), 50)`,
		"paints":      `requestAnimationFrame(() => requestAnimationFrame(done))`,
		"task":        `const c = new MessageChannel; c.port1.onmessage = done; c.port2.postMessage(0)`,
		"module":      `import("/module.js")`,
		"route":       `history.pushState(0, "", "/route/2"); fetch("/after/100").then(done)`,
		"hash":        `onhashchange = done; location.hash = "x"`,
		"animation":   `out.animate({opacity: [0, 1]}, 200).onfinish = done`,
		"transition":  `document.startViewTransition(done)`,
		"worker":      `const w = new Worker(URL.createObjectURL(new Blob(["onmessage = () => postMessage(1)"]))); w.onmessage = done; w.postMessage(1)`,
		"socket":      `const s = new WebSocket("ws://HOME/socket"); s.onopen = () => s.send("x"); s.onmessage = done`,
		"database":    `indexedDB.open("d").onsuccess = done`,
		"navigation":  `location = "/next"`,
		"remote":      `location = "OTHER/next"`,
		"redirects":   `setTimeout(() => location = "/hop", 100)`,
		"meta":        `location = "/refresh"`,
		"afterwards":  `fetch("/after/100").then(() => location = "/next")`,
		"frame":       `document.body.insertAdjacentHTML("beforeend", "<iframe src=/next></iframe>")`,
		"remoteframe": `document.body.insertAdjacentHTML("beforeend", "<iframe src=OTHER/next></iframe>")`,
	} {
		v.serve("/on/"+name, `<button id=b>Go</button><p id=out></p><script>done = () => out.append("arrived"); b.onclick = () => { `+script+` }</script>`)
		v.goTo("/on/" + name)
		if got := v.click("Go"); !got.Answer.ActionOK || !strings.Contains(got.text(), "arrived") || v.page.Status != browser.Ready {
			t.Errorf("%s: %.500s", name, got.json())
		}
	}
}

func TestAMessageIsReadBeforeItsTimerTakesItAway(t *testing.T) {
	open(t, tally+`<button onclick="hit('saved'); setTimeout(() => out.remove(), 2000)">Go</button>`).click("Go").shows("saved")
}

// A page that never goes quiet must be answered for, however long the machine takes.
func TestARestlessPageIsStillAnswered(t *testing.T) {
	t.Parallel()
	for name, noise := range map[string]string{
		"stuck parts":  `<img src=/never><iframe src=/never></iframe><script async src=/never></script>`,
		"stuck parser": `<script src=/never></script>`,
		"long polling": `<script>(function poll() { fetch("/never").finally(poll) })()</script>`,
		"busy loops": `<script>setInterval(() => fetch("/after/30?" + Date.now()), 20); (function tick() { document.title = Math.random(); setTimeout(tick, 10) })();
			(function draw() { requestAnimationFrame(draw) })(); new EventSource("/never"); out.animate({opacity: [1, .5]}, {duration: 300, iterations: Infinity})</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := open(t, tally+`<button onclick="hit(1)">Go</button>`+noise)
			v.click("Go").shows("hits: 1\n")
		})
	}
}

func TestScrollingMovesWhatAPersonMeans(t *testing.T) {
	v := newVisit(t)
	const feed = `<div style="height:1500px">top</div><p id=end>end</p><script>new IntersectionObserver(([e]) => e.isIntersecting &&
		fetch("/after/50").then(() => end.append(" and more"))).observe(end)</script>`
	for name, page := range map[string]string{
		"document": feed,
		"pane":     `<body style="margin:0;display:flex;height:100vh"><nav style="width:200px;overflow:auto"><p style="height:3000px"></nav><main style="flex:1;overflow:auto">` + feed,
		"dialog":   `<p style="height:5000px"></p><div role=dialog style="position:fixed;top:0;right:0;width:300px;height:400px;overflow:auto">` + feed,
		"frame":    `<iframe src="OTHER/document" style="width:90vw;height:90vh"></iframe>`,
	} {
		v.serve("/"+name, page)
	}
	for _, name := range []string{"document", "pane", "dialog", "frame"} {
		v.goTo("/" + name).hides("and more")
		if got := v.agent(browser.Action{Verb: browser.Scroll, Y: new(1400.0)}); !strings.Contains(got.text(), "end and more") {
			t.Errorf("%s: %.400s", name, got.json())
		}
	}
}

func TestSuggestionsThatTypingBringsAreInItsAnswer(t *testing.T) {
	v := open(t, tally+`<input role=combobox aria-label=Port id=q><div id=list role=listbox onclick="hit(event.target.textContent)"></div><script>let wait;
		q.oninput = () => { clearTimeout(wait); wait = setTimeout(() => fetch("/after/50").then(() => list.innerHTML = "<p role=option>Oslo"), 250) };
		q.onblur = () => setTimeout(() => list.innerHTML = "", 100)</script>`)
	v.fill("Port", "Os").succeeds()
	v.click("Oslo").shows("hits: Oslo")
}

func TestDialogs(t *testing.T) {
	v := open(t, tally+`<script>alert("Hello")</script><button onclick="hit(confirm('Sure?'))">Ask</button><button onclick="hit(prompt('Who?', 'me'))">Name</button>
		<a href=/echo onclick="onbeforeunload = (e) => e.preventDefault()">Leave</a><iframe src="OTHER/in"></iframe>`,
		"/in", `<button onclick="for (let i = 0; i < 5; i++) alert(i); this.append('!')">Nag</button>`)
	dialog := func(want browser.Dialog) {
		t.Helper()
		if got := v.page.LastDialog; got == nil || *got != want {
			t.Fatalf("last dialog = %+v, want %+v", got, want)
		}
	}
	dialog(browser.Dialog{Type: "alert", Message: "Hello", Accepted: true})
	v.click("Ask").shows("hits: false")
	dialog(browser.Dialog{Type: "confirm", Message: "Sure?"})
	v.agent(browser.Action{Verb: browser.DialogPolicy, DialogMode: "accept"}).succeeds()
	v.click("Ask").shows("hits: false true")
	v.click("Ask").shows("hits: false true false")
	v.low(`{"action":"dialog_policy","mode":"accept","prompt_text":"Ida"}`).succeeds()
	v.click("Name").shows("Ida")
	v.click("Nag").shows("Nag!")
	v.low(`{"action":"dialog_policy","mode":"dismiss"}`).succeeds()
	v.click("Leave").shows("Ida")
	v.click("Leave").shows("got GET")
}

func TestAHungPageCostsOnlyItsOwnSession(t *testing.T) {
	hung := open(t, `<button onclick="for (;;);">Spin</button>`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	got := hung.session.Do(ctx, browser.Action{Mode: browser.ModeAgent, Verb: browser.Click, TargetID: "button-1"}, Hooks{}).Answer
	if got.Code != fault.OperationTimeout || !got.Uncertain || got.Rejected {
		t.Errorf("answer = %+v", got)
	}
	open(t, tally+`<button onclick="hit(1)">Go</button>`).click("Go").shows("hits: 1")
	hung.session.Close()
	hung.snapshot("").rejected(fault.BrowserDisconnected, "closed")
}

func TestAHungFrameDoesNotHideThePageAroundIt(t *testing.T) {
	t.Parallel()
	v := open(t, tally+`<button onclick="hit(1); frames[0].postMessage(0, '*')">Go</button><iframe src="OTHER/in"></iframe>`,
		"/in", `<script>onmessage = () => { const x = new XMLHttpRequest; x.open("GET", "/never", false); x.send() }</script>`)
	v.click("Go").shows("hits: 1")
}
