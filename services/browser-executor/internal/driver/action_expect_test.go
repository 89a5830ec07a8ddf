package driver

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func TestExpect(t *testing.T) {
	v := open(t, `<p class=error>The invoice could not be saved.<p>0 rows updated<p>User <b>ada</b> created. <a href=#>Edit</a>
		<p><input aria-label=City value=Leeds disabled><iframe src="OTHER/in"></iframe>`, "/in", `Mail sent`)
	for _, met := range []string{
		`"text":"User ada created.","exact":true`, `"text":"Mail sent"`, `"url":"/"`, `"label":"City","value":"Leeds","state":"disabled"`, `"text":"Absent","state":"hidden"`,
	} {
		v.low(`{"action":"expect",` + met + `}`).succeeds()
	}
	for _, unmet := range []string{`"text":"saved"`, `"text":"updated"`, `"text":"User ad","exact":true`, `"url":"/done"`, `"label":"City","value":"Lee"`} {
		v.low(`{"action":"expect","timeout_ms":50,`+unmet+`}`).fails(fault.ExpectationFailed, "could not be saved")
	}
}

func TestARecordIsFoundByItsWholeText(t *testing.T) {
	for name, item := range map[string]string{
		"table": `<tr><td>Order N<td><button>Drop</button>`,
		"list":  `<li><b>Order N</b> <button>Drop</button></li>`,
		"cards": `<div class=card><div class=cell>Order N</div><div class=cell><button>Drop</button></div></div>`,
	} {
		page := func(numbers ...string) string {
			items := ""
			for _, n := range numbers {
				items += strings.NewReplacer("N<", n+"<", "<button", "<button data-n="+n).Replace(item)
			}
			return tally + `<h2>Order 7</h2><div onclick="hit(event.target.dataset.n)">` + map[bool]string{true: "<table>" + items + "</table>", false: items}[name == "table"] + "</div>"
		}
		v := open(t, page("7"), "/more", page("70", "7", "17"), "/without", page("70"))
		again := browser.Action{Verb: browser.Click, Locator: v.click("Drop").succeeds().Targets[0].Locator, TimeoutMS: new(50)}
		v.goTo("/more")
		v.do(again).shows("hits: 7\n")
		v.goTo("/without")
		if got := v.do(again); !got.Answer.Rejected {
			t.Errorf("%s: %.600s", name, got.json())
		}
	}
}

func TestALinkIsFoundWhateverItsBadgeCounts(t *testing.T) {
	page := func(badge string) string {
		return tally + `<nav><a href=# onclick="hit('junk')">Junk` + badge + `</a> <a href=# onclick="hit('other')">Junk rules</a></nav>`
	}
	for _, badges := range [][2]string{{"", `<span class=unread>1</span>`}, {`<i class=badge>3</i>`, ""}, {` <i class=count>(3)</i>`, ` <i class=count>(99+)</i>`}} {
		v := open(t, page(badges[0]), "/later", page(badges[1]), "/record", page(` <b>7</b>`))
		first := v.low(`{"action":"click","selector":"a >> nth=0"}`).succeeds()
		again := browser.Action{Verb: browser.Click, Locator: first.Targets[0].Locator, TimeoutMS: new(50)}
		v.goTo("/later")
		v.do(again).shows("hits: junk\n")
		v.goTo("/record")
		if got := v.do(again); !got.Answer.Rejected {
			t.Errorf("a number that is no badge was passed over: %.600s", got.json())
		}
	}
}

func TestDataIsTracedToWhereItWillBeNextTime(t *testing.T) {
	page := func(total, state string, teas ...string) string {
		return `<p>Page 2<p>Total due: €` + total + ` with tax<dl><dt>Owner<dd>Ada<dt>State<dd>` + state + `</dl><ul><li>Home</ul>
			<ul class=teas><li><b>` + strings.Join(teas, `</b> in stock<li><b>`) + `</b> in stock</ul>`
	}
	v := open(t, page("1,200.50", "Shipped", "Sencha", "Assam"), "/later", page("7.00", "Returned", "Oolong", "Puer", "Sencha"))
	steps := v.session.Trace(t.Context(), json.RawMessage(`{"order":{"total":1200.5,"state":"Shipped"},"teas":["Sencha","Assam"],"count":2,"some":["Assam"]}`))
	v.goTo("/later")
	var got []string
	for _, step := range steps {
		got = append(got, step.As+"="+string(v.do(step).succeeds().Answer.Result))
	}
	if all := strings.Join(got, " "); all != `order.total="7.00" order.state="Returned" teas=[{".":"Oolong"},{".":"Puer"},{".":"Sencha"}]` {
		t.Errorf("%s from %+v", all, steps)
	}
}
