package driver

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func (o outcome) gives(result string) outcome {
	o.t.Helper()
	if got := string(o.succeeds().Answer.Result); got != result {
		o.t.Fatalf("got %s, want %s", got, result)
	}
	return o
}

func TestATableKeepsEveryCellInItsColumn(t *testing.T) {
	for page, want := range map[string]string{
		`<table><tr><th>Item<th>Out ▲<th>In<tr><td>Rent<td>50<td><tr><td>Sale<td><td>50<tfoot><tr><td>Sum<td>50<td>50</table>`: `[{"Item":"Rent","Out":"50","In":""},{"Item":"Sale","Out":"","In":"50"}]`,
		`<table><thead><tr><th rowspan=2><th colspan=2>Price<tr><th>Net<th>Net</thead>
			<tr><td rowspan=2>a<td>1<td hidden>x<td>2<tr><td colspan=2>none</table>`: `[{"1":"a","Price Net":"1","Price Net 2":"2"},{"1":"a","Price Net":"none","Price Net 2":""}]`,
		`<table><tr><td><b>Name</b><td><b>Count</b><tr><td>Ann<br>Lee<span style="position:absolute;left:-9999px">Edit</span><td><input value=3></table>`: `[{"Name":"Ann Lee","Count":"3"}]`,
		`<table><tr><th>Name<th>Town<tr><td colspan=2>No results</table>`:                                                                                 `[]`,
		`<div role=grid><div role=row aria-rowindex=1><b role=columnheader>A</b><b role=columnheader>B</b></div>
			<div role=row aria-rowindex=3><i role=gridcell aria-colindex=2>late</i></div>
			<div role=row aria-rowindex=2><i role=gridcell aria-colindex=1>pinned</i></div>
			<div role=row aria-rowindex=2><i role=gridcell aria-colindex=2>free</i></div></div>`: `[{"A":"pinned","B":"free"},{"A":"","B":"late"}]`,
	} {
		open(t, page).low(`{"action":"extract_table","selector":"table, [role=grid]"}`).gives(want)
	}
}

func TestATablesFileHoldsNoFormulaAndNoSecret(t *testing.T) {
	v := open(t, `<input type=password aria-label=Key><table><tr><th>Note<th>Sum<tr><td>=HYPERLINK("x")<td>-4.50<tr><td>hunter2-secret<td></table>`)
	v.fill("Key", "hunter2-secret").succeeds()
	files := v.low(`{"action":"extract_table","role":"table","as":"../notes"}`).succeeds().hides("hunter2").Downloads
	if len(files) != 1 || files[0].Name != "notes.csv" || string(files[0].Data) != "Note,Sum\n\"'=HYPERLINK(\"\"x\"\")\",-4.50\n"+browser.Mask+",\n" {
		t.Errorf("the files are %q", files)
	}
}

func TestATableIsPagedToItsEnd(t *testing.T) {
	const all = `[{"No":"1"},{"No":"2"},{"No":"3"},{"No":"4"},{"No":"5"},{"No":"6"}]`
	v := newVisit(t)
	v.site.HandleFunc("/links", func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.FormValue("n"))
		next := fmt.Sprintf(`<a href="?n=%d">Next</a>`, n+1)
		if n == 5 {
			next = `<span>Next</span>`
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, fmt.Sprintf(`%s<table><tr><th>No<tr><td>%d</table>%[1]s`, next, n+1))
	})
	const scripted = `<table><thead><tr><th>No<tbody id=rows><tr><td>1</table><button id=more>Next</button>
		<script>let n = 1; more.onclick = async () => { await fetch("/after/60"); %s }</script>`
	v.serve("/disables", fmt.Sprintf(scripted, `rows.innerHTML = "<tr><td>" + ++n; more.disabled = n == 6`))
	v.serve("/appends", fmt.Sprintf(scripted, `rows.innerHTML += "<tr><td>" + ++n; more.hidden = n == 6`))
	v.serve("/wraps", fmt.Sprintf(scripted, `rows.innerHTML = "<tr><td>" + (n++ % 6 + 1)`))
	v.serve("/stays", fmt.Sprintf(scripted, `if (n < 6) rows.innerHTML = "<tr><td>" + ++n`))
	v.serve("/breaks", fmt.Sprintf(scripted, `document.body.textContent = "Server error"`))
	const request = `{"action":"extract_table","role":"table","next":{"text":"Next"}%s}`
	for _, path := range []string{"/links", "/disables", "/appends", "/wraps", "/stays"} {
		v.goTo(path).succeeds()
		v.low(fmt.Sprintf(request, "")).gives(all)
	}
	v.goTo("/links").succeeds()
	v.low(fmt.Sprintf(request, `,"max_pages":2`)).gives(`[{"No":"1"},{"No":"2"}]`).notes("goes on")
	v.goTo("/breaks").succeeds()
	v.low(fmt.Sprintf(request, `,"timeout_ms":500`)).fails(fault.ActionFailed, "page 2 of the table did not come")
}

func TestAGridThatDrawsFewRowsIsScrolledThrough(t *testing.T) {
	v := open(t, `<div role=grid aria-rowcount=61><div role=row aria-rowindex=1><b role=columnheader>No</b></div>
		<div id=pane style="height:200px;overflow:auto"><div id=rows style="height:1200px;position:relative"></div></div></div><script>
		(pane.onscroll = () => rows.innerHTML = Array.from({ length: 11 }, (_, i) => i + Math.floor(pane.scrollTop / 20)).filter((n) => n < 60)
			.map((n) => '<div role=row aria-rowindex=' + (n + 2) + ' style="position:absolute;top:' + n * 20 + 'px"><i role=gridcell>' + n + '</i></div>').join(""))()</script>`)
	if got := string(v.low(`{"action":"extract_table","role":"grid"}`).succeeds().Answer.Result); strings.Count(got, "No") != 60 || !strings.HasSuffix(got, `"58"},{"No":"59"}]`) {
		t.Errorf("got %s", got)
	}
}

func TestAValueIsExtractedByWhatItReads(t *testing.T) {
	v := open(t, `<p>Call 4711000</p><p id=thanks>Thank you! Order no. 4711 ships on 3 May.</p><iframe srcdoc="<b>€ 18.50</b>"></iframe>`)
	extract := func(text string) outcome {
		return v.agent(browser.Action{Verb: browser.Extract, Locator: browser.Locator{Text: text}})
	}
	if target := extract("4711").gives(`"4711"`).Targets[0]; target.After != "Thank you! Order no." || target.Before != "ships on" {
		t.Errorf("the target is %+v", target)
	}
	if target := extract("€ 18.50").gives(`"€ 18.50"`).Targets[0]; target.Locator.Frame == "" || target.After+target.Before != "" {
		t.Errorf("the target is %+v", target)
	}
	extract("18").rejected(fault.TargetNotFound, "does not show")
}
