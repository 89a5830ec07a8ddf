package driver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func TestAFillThatChangesAnAmountIsRefused(t *testing.T) {
	v := open(t, `<input aria-label=Sum onchange="value = becomes">`)
	for _, c := range []struct {
		asked, becomes string
		kept           bool
	}{
		{"150", "1,50 €", false}, {"150", "$1.50", false}, {"150", "CHF 1.50", false}, {"12.5", "125", false}, {"-40", "40", false},
		{"1234.56", "1.234,00", false}, {"2500", "25,00", false}, {"150", "0,150", false}, {"A12", "B12", false},
		{"150", "150,00 €", true}, {"1234.5", "1.234,50", true}, {"1500", "$1,500.00", true}, {"1234,5", "1 234,50 kr", true}, {"150000", "1,50,000", true},
		{"5551234567", "(555) 123-4567", true}, {"4111111111111111", "4111 1111 1111 1111", true}, {"ab12cd", "AB12 CD", true},
	} {
		v.meddle(fmt.Sprintf("becomes = %q", c.becomes))
		if got := v.fill("Sum", c.asked); c.kept {
			got.notes(`now holds "` + c.becomes)
		} else {
			got.fails(fault.ValueRefused, `it holds "`+c.becomes)
		}
	}
	v.meddle(`becomes = "7"`)
	if notes := v.fill("Sum", "7").succeeds().Answer.Notes; notes != nil {
		t.Errorf("a value that stayed has the notes %q", notes)
	}
}

func TestAValueThatBecomesAChipIsAccepted(t *testing.T) {
	v := open(t, `<form><div><span id=chips></span><input aria-label=To onchange="
			for (const each of value.split(',')) chips.insertAdjacentHTML('beforeend', '<b>' + each + ' ×</b>'); value = ''"></div>
		<div><input aria-label=Copy onchange="why.textContent = value + ' is not an address'; value = ''"><span id=why></span></div>
		<input aria-label=Lost onchange="value = ''"></form>`)
	v.fill("To", "ada@example.com").notes("shows it beside the field")
	v.fill("To", "bo@example.com, cy@example.com").notes("shows it beside the field")
	v.fill("Copy", "nobody").fails(fault.ValueRefused, "did not keep")
	v.fill("Lost", "ada@example.com").fails(fault.ValueRefused, "did not keep")
}

func TestAListenerFurtherOutHearsAKey(t *testing.T) {
	v := open(t, `<input aria-label=Town><p id=out></p><script>document.addEventListener("keyup", (e) => out.textContent = "Like " + e.target.value)</script>`)
	v.fill("Town", "Ber").shows("Like Ber")
	v.fill("Town", "Malmö").shows("Like Malmö")
}

func TestACodeInBoxesIsEnteredAndHidden(t *testing.T) {
	for _, limit := range []string{"maxlength=1", ""} {
		v := open(t, `<form method=post action=/echo><div id=boxes>`+strings.Repeat(`<input name=d size=1 `+limit+`>`, 6)+`</div></form>
			<script>boxes.oninput = ({ target }) => { target.value = target.value.slice(-1); target.nextElementSibling?.focus() }</script>`)
		v.hooks.Secret = func(string) (string, error) { return "975318", nil }
		v.agent(browser.Action{Verb: browser.FillCredential, FieldID: v.page.Controls[0].ID, Part: "totp"}).succeeds()
		for _, c := range v.page.Controls {
			if c.Value != browser.Mask {
				t.Errorf("with %q, a box shows %q", limit, c.Value)
			}
		}
		if got := v.low(`{"action":"evaluate","expression":"Array.from(boxes.children, (box) => box.value).join() == '9,7,5,3,1,8'"}`); string(got.Answer.Result) != "true" {
			t.Errorf("with %q, the boxes do not hold the code", limit)
		}
	}
}

func TestSlidersThatAPageDraws(t *testing.T) {
	v := open(t, `<style>.track{position:relative;width:300px;height:10px;margin:40px;background:#ccc} [role]{position:absolute;width:20px;height:20px;background:blue}</style>
		<div class=track><div id=a role=slider aria-label=Dragged aria-valuemin=0 aria-valuemax=1000 aria-valuenow=0></div></div>
		<div class=track><div id=b role=slider tabindex=0 aria-label=Keyed aria-valuemin=1 aria-valuemax=9 aria-valuenow=9></div></div><p id=out></p><script>
		a.onpointerdown = (e) => a.setPointerCapture(e.pointerId)
		a.onpointermove = (e) => { if (e.buttons) { const x = e.x - 48; a.style.left = x - 10 + "px"; out.textContent = "a=" + (a.ariaValueNow = Math.round((x / 300) ** 2 * 20) * 50) + "." } }
		b.onkeydown = (e) => out.textContent = "b=" + (b.ariaValueNow = +b.ariaValueNow + (e.key == "ArrowUp" ? 1 : -1))</script>`)
	v.fill("Dragged", "400").shows("a=400.")
	v.fill("Keyed", 3).shows("b=3")
	v.fill("Dragged", "425").fails(fault.ValueRefused, "it holds")
	v.fill("Keyed", "10").rejected(fault.ValueRefused, "from 1 to 9")
}

func TestSeveralOptionsAndSeveralFiles(t *testing.T) {
	v := open(t, `<select multiple aria-label=Days onchange="out.textContent = Array.from(selectedOptions, (o) => o.text)"><option>Mon<option>Tue<option>Wed</select>
		<input type=file multiple aria-label=Many onchange="out.textContent = Array.from(files, (f) => f.name)"><input type=file aria-label=One><p id=out></p>`)
	chosen := v.fill("Days", []string{v.control("Days").Options[0].ID, "Wed"}).shows("Mon,Wed")
	if options := chosen.Targets[0].Options; options == nil || strings.Join(*options, "|") != "Mon|Wed" {
		t.Errorf("the target is %+v", chosen.Targets[0])
	}
	v.hooks.File = func(id string) (File, error) { return File{Name: id + ".txt", Data: []byte(id)}, nil }
	v.low(`{"action":"upload","label":"Many","file_id":"a","file_ids":["b","c"]}`).shows("a.txt,b.txt,c.txt")
	v.low(`{"action":"upload","label":"One","file_ids":["b","c"]}`).rejected(fault.ValueRefused, "one file at a time")
}

// editorScript keeps a text as a code editor does: it closes brackets that are typed, and draws its lines in any order.
const editorScript = `<script>
	let text = "old line", all = false
	const put = (more) => { text = (all ? "" : text) + more; all = false
		lines.replaceChildren(...text.split("\n").map((line, i) => Object.assign(document.createElement("div"), { textContent: line, style: "position:absolute;top:" + i * 20 + "px" })).reverse()) }
	put("")
	box.onmousedown = () => (sink.focus(), false)
	sink.onkeydown = (e) => { if (e.key == "Backspace") put(""); if (e.key == "Enter") put("\n"); if (e.key != "Control") all = e.ctrlKey && e.key == "a" }
	if (clipboard) sink.onpaste = (e) => (put(e.clipboardData.getData("text/plain")), false)
	if (clipboard) sink.oncopy = (e) => (e.clipboardData.setData("text/plain", all ? text : ""), false)
	const typed = (more) => put(clipboard ? more.replaceAll("(", "()") : more)
	sink.oninput = () => { typed(sink.value.trim()); sink.value = "" }
	if (sink.localName == "div") (sink.editContext = new EditContext()).ontextupdate = (e) => typed(e.text)
</script>`

func TestCodeEditorsAreReadReplacedAndTypedInto(t *testing.T) {
	const hidden = ` id=sink aria-label=Code style="position:absolute;width:1px;height:1px;padding:0;border:0;z-index:-1"`
	for _, c := range [][2]string{
		{`<textarea` + hidden + `></textarea>`, "true"}, {`<textarea` + hidden + `></textarea>`, "false"},
		{`<div role=textbox tabindex=0` + hidden + `></div>`, "true"}, {`<div tabindex=0` + hidden + `></div>`, "false"},
	} {
		v := open(t, `<div id=box style="position:relative;height:150px;overflow:hidden">`+c[0]+`<div class=gutter style="position:absolute;right:0">1</div>
			<div id=lines style="height:150px;line-height:20px"></div></div><script>const clipboard = `+c[1]+`</script>`+editorScript)
		holds := func(want string) {
			t.Helper()
			if got := v.control("Code").Value; got != want {
				t.Fatalf("%s: it holds %q, want %q", c, got, want)
			}
		}
		holds("old line")
		v.click("Code").succeeds()
		v.fill("Code", "f(1)\n\ng(2)").succeeds()
		holds("f(1)\n\ng(2)")
		v.agent(browser.Action{Verb: browser.Type, Locator: browser.Locator{Text: ";h(3)"}}).succeeds()
		holds("f(1)\n\ng(2);h(3)")
		if long := strings.Repeat("line\n", 30) + "end"; c[1] == "true" {
			v.fill("Code", long).succeeds()
			v.agent(browser.Action{Verb: browser.Extract, TargetID: v.control("Code").ID}).gives(fmt.Sprintf("%q", long))
		}
		v.fill("Code", "").succeeds()
		holds("")
		v.meddle(`sink.onpaste = sink.onkeydown = () => false; sink.onbeforeinput = () => false; text = "locked"; put("")`)
		v.fill("Code", "new").fails(fault.ValueRefused, "locked")
	}
}
