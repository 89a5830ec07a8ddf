package driver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func TestAFormIsFilledAndSentAsAPersonWould(t *testing.T) {
	v := open(t, `<form method=post action=/echo><label>Name <input name=n value=old></label>
		<label>Size <select name=s><option>S<optgroup label=Big><option value=xl>Extra large</optgroup></select></label>
		<label><input type=checkbox name=c> Gift</label><label><input type=checkbox name=u checked> News</label>
		<label><input type=radio name=r value=1 checked> Post</label><label><input type=radio name=r value=2> Courier</label>
		<label>Note <textarea name=t>old</textarea></label><label>Count <input type=number name=k></label>
		<label>Spare <input name=e value=old></label><button>Next</button></form>`)
	got := v.fill("Name", "Zoë 李", "Size", "Extra large", "Gift", true, "News", false, "Courier", true, "Note", "a\nb", "Count", 3, "Spare", "").succeeds()
	if len(got.Answer.Applied) != 8 || got.Targets[1].Option != "Extra large" || v.control("Name").Value != "Zoë 李" {
		t.Fatal(got.json())
	}
	v.click("Next").shows("got POST n=Zo%C3%AB+%E6%9D%8E&s=xl&c=on&r=2&t=a%0D%0Ab&k=3&e=")
}

func TestEveryKindOfFieldAnnouncesItsValueOnceInTrustedEvents(t *testing.T) {
	kinds := [][2]string{
		{"text", "plain"}, {"email", "a@b.test"}, {"date", "2031-12-31"}, {"time", "23:59"}, {"datetime-local", "2031-01-31T00:00"},
		{"month", "2031-12"}, {"week", "2031-W52"}, {"range", "100"}, {"number", "-1.5"},
	}
	page := tally + `<body onchange="hit(event.isTrusted + '=' + event.target.value)"><select aria-label=select><option>a<option>b<option>c</select>`
	for _, kind := range kinds {
		page += fmt.Sprintf("<input type=%[1]s aria-label=%[1]s>", kind[0])
	}
	v := open(t, page+"<input type=color aria-label=color>")
	want := "hits:"
	for _, kind := range append(kinds, [2]string{"select", "c"}, [2]string{"select", "a"}) {
		want += " true=" + kind[1]
		if v.fill(kind[0], kind[1]).succeeds(); v.page.Text != want {
			t.Fatalf("%s: heard %q, want %q", kind[0], v.page.Text, want)
		}
	}
	v.fill("color", "#AA3366").shows("=#aa3366")
}

func TestAValueThatAFieldCannotTakeLeavesItAlone(t *testing.T) {
	v := open(t, `<input aria-label=Day type=date value=2030-01-02 max=2030-12-31><input aria-label=Count type=number value=4>
		<input aria-label=Code maxlength=3 value=abc><input aria-label=Fixed readonly value=x><fieldset disabled><input aria-label=Off></fieldset>
		<select aria-label=Size><option>S<option disabled>M</select><input aria-label=Pick type=radio checked><button>Go</button>`)
	before := fmt.Sprint(values(v.page))
	for _, c := range []struct {
		label string
		value any
		code  fault.Code
		why   string
	}{
		{"Day", "soon", fault.ValueRefused, "like 2027-03-04"},
		{"Day", "2030-02-30", fault.ValueRefused, "like 2027-03-04"},
		{"Day", "2031-01-01", fault.ValueRefused, "to 2030-12-31"},
		{"Count", "many", fault.ValueRefused, "number field"},
		{"Code", "abcd", fault.ValueRefused, "at most 3"},
		{"Code", "a\n", fault.ValueRefused, "one line"},
		{"Code", true, fault.ValueRefused, "takes a text"},
		{"Fixed", "y", fault.ValueRefused, "read-only"},
		{"Off", "y", fault.TargetBlocked, "disabled"},
		{"Size", "M", fault.ValueRefused, "disabled"},
		{"Size", "XL", fault.ValueRefused, "no such option"},
		{"Pick", false, fault.ValueRefused, "radio button"},
		{"Go", "y", fault.ValueRefused, "not a field"},
	} {
		v.fill(c.label, c.value).rejected(c.code, c.why)
	}
	if after := fmt.Sprint(values(v.page)); after != before {
		t.Errorf("values went from %s to %s", before, after)
	}
}

func values(p *browser.Page) (all []string) {
	for _, c := range p.Controls {
		all = append(all, c.Value)
	}
	return all
}

func TestAValueIsReadBackAndTheFormStopsAtTheFirstThatIsLost(t *testing.T) {
	v := newVisit(t)
	for name, field := range map[string]string{
		"wiped":    `<input aria-label=B oninput="this.value = ''">`,
		"filtered": `<input aria-label=B oninput="this.value = this.value.replace(/\D/g, '')">`,
		"deaf":     `<input aria-label=B onbeforeinput="return false">`,
		"changed":  `<input aria-label=B onchange="this.value = 'no'">`,
		"later":    `<input aria-label=B oninput="setTimeout(() => this.value = '', 50)">`,
	} {
		v.serve("/"+name, `<input aria-label=A>`+field+`<input aria-label=C>`)
		v.goTo("/" + name)
		got := v.fill("A", "one", "B", "two 2", "C", "three").fails(fault.ValueRefused, `"B" did not keep the value`)
		want := []string{"field-1"}
		if name == "later" {
			want = append(want, "field-3") // The page objects only after the next field has had its turn.
		}
		if !slices.Equal(got.Answer.Applied, want) || (v.control("C").Value != "") != (name == "later") {
			t.Errorf("%s: %s", name, got.json())
		}
	}
	v.serve("/box", `<input type=checkbox aria-label=Agree onclick="return false">`)
	v.goTo("/box")
	v.fill("Agree", true).fails(fault.ValueRefused, "stayed unchecked")
}

func TestFieldsWithAMindOfTheirOwn(t *testing.T) {
	v := newVisit(t)
	for name, c := range map[string]struct {
		page  string
		pairs []any
		want  string
	}{
		"mask": {`<input aria-label=A oninput="this.value = this.value.replace(/(\d{3})(\d{4})/, '$1-$2'); hit(this.value)">`, []any{"A", "5550100"}, "555-0100"},
		"dial": {`<input aria-label=A oninput="hit(this.value = '+1 ' + this.value)">`, []any{"A", "5550100"}, "+1 5550100"},
		"keys": {`<input aria-label=A onkeyup="out.textContent = 'typed ' + this.value">`, []any{"A", "pão"}, "typed pão"},
		"editor": {`<div contenteditable aria-label=A oninput="out.textContent = 'has ' + this.innerText + '.'"><p>old</p><p>words</p></div>`,
			[]any{"A", "new"}, "has new."},
		"owned": {`<div id=e contenteditable aria-label=A style="height:2em"></div><script>
			e.onbeforeinput = (x) => { x.preventDefault(); if (x.isTrusted) setTimeout(() => hit(e.textContent = x.data)) }</script>`, []any{"A", "mine"}, "hits: mine"},
		"switch": {`<b role=switch aria-checked=false onclick="hit(this.ariaChecked = true)">A</b>`, []any{"A", true}, "hits: true"},
		"styled": {`<label><input type=checkbox style="opacity:0;position:absolute;width:0" onchange="hit(checked)"><b>A</b></label>`, []any{"A", true}, "hits: true"},
		"boxes": {`<p oninput="event.target.nextSibling?.focus(); hit(event.data)"><input aria-label=A maxlength=1><input maxlength=1><input maxlength=1></p>`,
			[]any{"A", "731"}, "hits: 7 3 1"},
		"redrawn": {`<div id=f></div><script>const s = {A: "", B: ""}; f.oninput = (e) => { s[e.target.name] = e.target.value; draw() };
			const draw = () => { f.innerHTML = Object.entries(s).map(([k, v]) => "<input name=" + k + " aria-label=" + k + " value='" + v + "'>").join(""); out.textContent = s.A + s.B }; draw()</script>`,
			[]any{"A", "x", "B", "y"}, "xy"},
		"dependent": {`<input aria-label=A onchange="fetch('/after/100').then(() => b.disabled = false)"><input id=b aria-label=B disabled oninput="hit(value)">`,
			[]any{"A", "x", "B", "y"}, "hits: y"},
		"framed": {`<iframe src="OTHER/in"></iframe><input aria-label=B oninput="hit(value)"><script>onmessage = (e) => hit(e.data)</script>`,
			[]any{"A", "x", "C", "2", "D", true, "B", "y"}, "hits: x 2 on y"},
	} {
		v.serve("/"+name, tally+c.page)
		if name == "framed" {
			v.serve("/in", `<body onchange="parent.postMessage(event.target.value, '*')"><input aria-label=A><select aria-label=C><option>1<option>2</select><input aria-label=D type=checkbox>`)
		}
		v.goTo("/" + name)
		if got := v.fill(c.pairs...); !got.Answer.ActionOK || !strings.Contains(got.text(), c.want) {
			t.Errorf("%s: %.700s", name, got.json())
		}
	}
}

func TestTheBrowsersObjectionToAFormIsInTheText(t *testing.T) {
	v := open(t, `<form action=/echo><input aria-label=Town required><button>Go</button></form>`)
	v.snapshot("").hides("Town: ")
	v.click("Go").shows("Town: Please fill")
	v.fill("Town", "Oslo").hides("Town: ")
}

func TestKeysDoNotFollowAStolenFocus(t *testing.T) {
	v := open(t, `<input aria-label=A onfocus="queueMicrotask(() => b.focus())"><input id=b aria-label=B>`)
	if got := v.fill("A", "private").hides(`"private"`); got.Answer.ActionOK || !strings.Contains(got.Answer.Error, "focus") {
		t.Error(got.json())
	}
}

func TestLowLevelInput(t *testing.T) {
	v := open(t, tally+`<form action=/echo><input id=q name=q><select id=m name=m multiple><option value=1>One<option value=2>Two<option value=3>Three</select>
		<input id=c name=c type=checkbox><button>Go</button></form><style>#menu:not(:hover) a{display:none}</style><div id=menu>Menu <a href=#>Entry</a></div>
		<div style="position:fixed;left:500px;top:0;width:50px;height:50px" draggable=true ondragstart="event.dataTransfer.setData('text', 'card')"></div>
		<div style="position:fixed;left:700px;top:0;width:50px;height:50px" ondragover="return false" ondrop="hit(event.dataTransfer.getData('text')); return false"></div>`)
	v.low(`{"action":"hover","selector":"#menu"}`).shows("Menu Entry")
	v.low(`{"action":"drag","from_x":520,"from_y":20,"to_x":720,"to_y":20}`).shows("hits: card")
	v.low(`{"action":"fill","selector":"#q","value":"teas"}`).succeeds()
	v.low(`{"action":"press","selector":"#q","key":"backspace"}`).succeeds()
	v.low(`{"action":"press","key":"!"}`).succeeds()
	v.low(`{"action":"press","key":"Hyper+x"}`).rejected(fault.InvalidRequest, "unknown")
	v.low(`{"action":"press","key":"Control+v"}`).rejected(fault.InvalidRequest, "clipboard")
	v.low(`{"action":"select","selector":"#m","value":["1","Three"]}`).succeeds()
	v.low(`{"action":"check","selector":"#c","checked":true}`).succeeds()
	if got := v.low(`{"action":"extract","selector":"#q"}`).succeeds().Answer.Result; string(got) != `"tea!"` {
		t.Errorf("extract gives %s", got)
	}
	v.low(`{"action":"press","selector":"#q","key":"Enter"}`).shows("got GET q=tea%21&m=1&m=3&c=on")
}

func TestEvaluate(t *testing.T) {
	v := open(t, `<title>T</title>`)
	for expression, want := range map[string]string{
		`1 + 1`: `2`, `({a: [document.title]})`: `{"a":["T"]}`, `async () => null`: `null`, `undefined`: `null`,
		`function () { return "x" }`: `"x"`, `Promise.resolve(new Date(0))`: `"1970-01-01T00:00:00.000Z"`,
	} {
		if got := v.do(browser.Action{Verb: browser.Evaluate, Expression: expression}).succeeds().Answer.Result; string(got) != want {
			t.Errorf("%s gives %s, want %s", expression, got, want)
		}
	}
	v.low(`{"action":"evaluate","expression":"nothing.here"}`).fails(fault.ActionFailed, "ReferenceError")
	v.low(`{"action":"evaluate","expression":"'x'.repeat(9e6)"}`).fails(fault.TooLarge, "limit")
	v.low(`{"action":"evaluate","expression":"new Promise(() => {})","timeout_ms":50}`).fails(fault.ActionTimeout, "no value")
}
