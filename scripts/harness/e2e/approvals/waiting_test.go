package approvals_test

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

const (
	sensitive = "sensitive_effect"
	// mail has its button outside its form.
	mail = `<form id=f method=post action=sent><label>To <input name=to></label></form><div><button onclick="f.submit()">Send</button></div>`
	post = `<script>const post = (to, body) => fetch(to, {method: "POST", body: new URLSearchParams(body)})</script><p id=out></p>`
)

func TestOnlyTheApprovedRequestLeaves(t *testing.T) {
	s := newSite(t, "", mail)
	run := s.agent(writing, standin.Fill("To", "ann"), standin.Click("Send"), standin.Tool("navigate", rig.M{"url": s.url}), standin.Fill("To", "eve"), standin.Click("Send"))
	asked := s.question(run, sensitive)
	rig.Equal(t, "the request shown", carried(asked), "to=ann")
	rig.Equal(t, "it waits", asked.Bool("waiting"), true)
	s.receivedOnly()

	run = s.answer(run, "Approve")
	asked = s.question(run, sensitive)
	rig.Equal(t, "the second request", carried(asked), "to=eve")
	rig.Equal(t, "the warning", asked.Str("earlier.0.url"), s.url+"sent")
	run = s.answer(run, "Refuse")
	rig.Contains(t, s.succeeds(run), "said no")
	s.receivedOnly("POST sent to=ann")
}

func TestAButtonThatWorksOnceNeedsOneClick(t *testing.T) {
	s := newSite(t, "", post+`<button onclick="this.disabled = true; post('save', 'n=1').then(() => out.textContent = 'Saved')">Save</button>`)
	run := s.script(approving, click("Save"), rig.M{"action": "extract", "selector": "#out", "as": "said"})
	s.question(run, "approve_writes")
	run = s.answer(run, "Approve")
	s.succeeds(run)
	rig.Equal(t, "what the page said", s.Account.Run(t, run).Str("result.data.said"), "Saved")
	s.receivedOnly("POST save n=1")
	rig.Equal(t, "its record names who approved", s.Effects(t, run)[0].Has("approved_by"), true)
}

func TestOnlyAWriteAsks(t *testing.T) {
	s := newSite(t, "", post+`<button role=tab onclick="post('tab', 'n=1')">Post</button><button onclick="out.textContent = 'Ready?'">Publish</button>
		<button onclick="d.showModal()">Delete</button><dialog id=d>Are you sure? <button onclick="d.close(); post('row', 'id=7')">OK</button></dialog>`)
	run := s.script(writing, click("Post"), click("Publish"), see("Ready?"), click("Delete"), click("OK"))
	asked := s.question(run, sensitive)
	rig.Equal(t, "the question", asked.Str("control")+" "+asked.Str("effect")+" "+carried(asked), "Delete delete id=7")
	s.succeeds(s.answer(run, "Approve"))
	s.receivedOnly("POST tab n=1", "POST row id=7")
}

func TestAChoiceAConfirmAndALateWriteWait(t *testing.T) {
	const page = post + `<label>Row <select onchange="post('row', 'what=gone')"><option>Choose<option>Delete this row</select></label>
		<button onclick="confirm('Delete this row?') && post('row', 'id=7')">×</button>
		<button onclick="setTimeout(() => post('mail', 'to=ann').then(() => out.textContent = 'Sent'), 4000)">Send</button>`
	for name, c := range map[string]struct {
		steps []rig.M
		want  string
	}{
		"choice":       {[]rig.M{choose("Row", "Delete this row")}, "POST row what=gone"},
		"confirm":      {[]rig.M{{"action": "dialog_policy", "mode": "accept"}, click("×")}, "POST row id=7"},
		"in next step": {[]rig.M{click("Send"), see("Sent")}, "POST mail to=ann"},
		"after last":   {[]rig.M{click("Send")}, "POST mail to=ann"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "", page)
			run := s.script(writing, c.steps...)
			s.question(run, sensitive)
			s.receivedOnly()
			s.succeeds(s.answer(run, "Approve"))
			s.receivedOnly(c.want)
		})
	}
}

func TestTheQuestionShowsTheWholePageAndFollowsItsPrice(t *testing.T) {
	s := newSite(t, "price", "12", "", `<h1>Teapot</h1><p>Price: €<span id=price>12</span></p><div style="height: 3000px"></div>
		<form method=post action=order><input type=hidden name=cart value=1><button>Buy now</button></form>
		<script>setInterval(() => fetch("price").then(r => r.text()).then(text => price.textContent = text.match(/\d+$/)[0]).then(() => fetch("shows" + price.textContent)), 300)</script>`,
		"shows12", "")
	run := s.script(writing, click("Buy now"))
	asked := s.question(run, sensitive)
	rig.Equal(t, "the page", asked.At("page").String(), fmt.Sprintf(`{"amounts":["Price: €12"],"heading":"Teapot","url":%q}`, s.url))
	picture, err := jpeg.DecodeConfig(bytes.NewReader(s.Get(t, "/api/artifacts/"+asked.Str("screenshot")).OK(t).Body))
	if err != nil || picture.Height < 3000 {
		t.Fatalf("the picture is %+v: %v", picture, err)
	}

	s.set("price", "120")
	s.awaitRequests("GET shows120", 2)
	run = s.answer(run, "Approve")
	change := s.question(run, sensitive).At("changes.0")
	rig.Equal(t, "the change", change.Str("was")+" > "+change.Str("now"), "Price: €12 > Price: €120")
	rig.Lacks(t, fmt.Sprint(s.received()), "POST")
	s.succeeds(s.answer(run, "Approve"))
	rig.Equal(t, "orders", strings.Count(fmt.Sprint(s.received()), "POST order"), 1)
}

func TestANoIsToOneRequest(t *testing.T) {
	product := func(name string) string {
		return `<h1>` + name + `</h1><form method=post action=order><input type=hidden name=item value=` + name + `><button>Buy</button></form>`
	}
	s := newSite(t, "", product("tea"), "cups", product("cups"))
	buy := standin.Click("Buy")
	run := s.agent(writing, buy, buy, standin.Tool("navigate", rig.M{"url": s.url + "cups"}), buy)
	s.question(run, sensitive)
	run = s.answer(run, "Refuse")
	rig.Equal(t, "the next question", carried(s.question(run, sensitive)), "item=cups")
	s.succeeds(s.answer(run, "Approve"))
	s.receivedOnly("POST order item=cups")
}

func TestWhatFollowsAYes(t *testing.T) {
	const page = post + `<button onclick="post('pay', 'id=7').then(() => post('note', 'id=7')).then(() => post('tip', 'sum=50'))">Pay</button>
		<button onclick="const again = () => post('fail', 'id=8').then(r => r.ok || again()); again()">Order now</button>`
	t.Run("is covered unless it carries more", func(t *testing.T) {
		s := newSite(t, "", page)
		run := s.script(writing, click("Pay"))
		s.question(run, sensitive)
		run = s.answer(run, "Approve")
		rig.Equal(t, "the next question", carried(s.question(run, sensitive)), "sum=50")
		s.fails(s.answer(run, "Refuse"), "said no")
		s.receivedOnly("POST pay id=7", "POST note id=7")
	})
	t.Run("is not the page's retry", func(t *testing.T) {
		s := newSite(t, "", page)
		run := s.script(writing, click("Order now"))
		s.question(run, sensitive)
		run = s.answer(run, "Approve")
		rig.Equal(t, "the warning", s.question(run, sensitive).Str("earlier.0.state"), "uncertain")
		s.Post(t, "/api/runs/"+run+"/cancel", nil).OK(t)
		s.receivedOnly("POST fail id=8")
	})
}

func TestACancelRefusesWhatWaits(t *testing.T) {
	s := newSite(t, "", mail)
	run := s.script(writing, click("Send"))
	s.question(run, sensitive)
	s.Console(t).Answer(t, run, "Approve")
	s.Post(t, "/api/runs/"+run+"/cancel", nil).OK(t)
	s.AwaitEvent(t, run, "run.cancelled")
	rig.Equal(t, "its record", s.Effects(t, run)[0].Str("state"), "held")
	s.receivedOnly()
}

func TestAPageWithASocketAsksBeforeTheClick(t *testing.T) {
	s := newSite(t, "", post+`<script>new WebSocket(location.href.replace("http", "ws") + "live")</script><button onclick="post('row', 'id=7')">Delete</button>`)
	run := s.script(writing, click("Delete"))
	rig.Equal(t, "a request waits", s.question(run, sensitive).Bool("waiting"), false)
	s.succeeds(s.answer(run, "Approve"))
	s.receivedOnly("GET live", "POST row id=7")
}

func TestAYesBeforeTheClickIsBoundToFieldsOutsideTheButtonsForm(t *testing.T) {
	s := newSite(t, "", `<script>new WebSocket(location.href.replace("http", "ws") + "live")</script>`+mail)
	run := s.agent(writing, standin.Fill("To", "ann"), standin.Click("Send"), standin.Fill("To", "eve"), standin.Click("Send"))
	s.question(run, sensitive)
	run = s.answer(run, "Approve")
	rig.Equal(t, "the change", s.question(run, sensitive).At("changes").String(), `[{"name":"To","now":"eve","was":"ann"}]`)
	s.receivedOnly("GET live")
}

func TestAScriptsWriteIsComparedWhenItIsDoneAgain(t *testing.T) {
	s := newSite(t, "", post)
	run := s.script(writing, rig.M{"action": "evaluate", "expression": `post("save", "n=1").then(r => r.status)`})
	rig.Equal(t, "the request shown", carried(s.question(run, sensitive)), "n=1")
	s.succeeds(s.answer(run, "Approve"))
	s.receivedOnly("POST save n=1")
}

func TestAStepSendsOnlyWhatItDeclares(t *testing.T) {
	s := newSite(t, "", post+`<button onclick="post('save', 'n=1').then(() => post('share', 'with=all'))">Save</button>`)
	step := click("Save")
	step["sends"] = []rig.M{{"method": "POST", "url": s.url + "save"}}
	run := s.script(writing, step)
	rig.Equal(t, "the request shown", carried(s.question(run, "unexpected_write")), "with=all")
	s.fails(s.answer(run, "Refuse"), "said no")
	s.receivedOnly("POST save n=1")
}
