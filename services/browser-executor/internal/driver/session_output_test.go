package driver

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// printed reads the one PDF that an action gave, as a model would.
func (v *visit) printed(o outcome) string {
	v.Helper()
	if len(o.succeeds().Downloads) != 1 || !strings.HasSuffix(o.Downloads[0].Name, ".pdf") {
		v.Fatalf("want one PDF, got %d files and %.1500s", len(o.Downloads), o.json())
	}
	v.hooks.File = func(string) (File, error) { return o.Downloads[0], nil }
	return v.low(`{"action":"read_file","file_id":"it"}`).succeeds().Answer.File.Text
}

func TestWhatAPagePrintsBecomesAPDF(t *testing.T) {
	v := open(t, `<title>Receipt 12/3</title><style>@media print { button { display: none } }</style><h1>Whole page</h1>
		<button onclick="print()">Plain</button>
		<button onclick="const was = [...document.body.childNodes]; document.body.textContent = 'Only a part'; print(); document.body.replaceChildren(...was)">Part</button>
		<button onclick="const f = document.body.appendChild(document.createElement('iframe')); f.src = '/slip'; f.onload = () => { f.contentWindow.print(); f.remove() }">Frame</button>
		<button onclick="window.open('/closes')">Window</button>`,
		"/slip", "Framed slip", "/closes", `Own window<script>setTimeout(() => { print(); close() }, 300)</script>`)
	plain := v.click("Plain")
	if text := v.printed(plain); !strings.Contains(text, "Whole page") || strings.Contains(text, "Plain") || plain.Downloads[0].Name != "Receipt 12 3.pdf" {
		t.Errorf("%s reads %q", plain.Downloads[0].Name, text)
	}
	for button, want := range map[string]string{"Part": "Only a part", "Frame": "Framed slip"} {
		if text := v.printed(v.low(`{"action":"click","text":"` + button + `"}`)); !strings.Contains(text, want) || strings.Contains(text, "Whole page") {
			t.Errorf("%s printed %q", button, text)
		}
	}
	if tabs := v.session.Tabs(); len(tabs) != 1 || !tabs[0].Active {
		t.Errorf("the tabs are %+v", tabs)
	}
	got := v.low(`{"action":"click","text":"Window"}`)
	for tries := 0; len(got.Downloads) == 0 && tries < 40; tries++ {
		got = v.low(`{"action":"wait","seconds":0.5}`)
	}
	if text := v.printed(got); !strings.Contains(text, "Own window") {
		t.Errorf("the window printed %q", text)
	}
}

func TestWhatAPageCopiesIsTold(t *testing.T) {
	v := open(t, `<input type=password id=key aria-label=Key><input id=code value=K7>
		<button onclick="navigator.clipboard.writeText('https://example.com/s/1').then(() => document.body.append('Copied'))">Link</button>
		<button onclick="code.select(); document.execCommand('copy')">Code</button>
		<button onclick="navigator.clipboard.writeText('key: ' + key.value)">Secret</button><button>Nothing</button>`)
	v.fill("Key", "hunter2-secret").succeeds()
	for _, c := range [][2]string{{"Link", "https://example.com/s/1"}, {"Code", "K7"}, {"Secret", "key: ••••••"}, {"Nothing", ""}} {
		if got := v.click(c[0]).shows("Copied").Answer.Copied; got != c[1] {
			t.Errorf("%s copied %q", c[0], got)
		}
	}
}

func TestAWaitForDownloadsGivesTheFileOrSaysWhyNot(t *testing.T) {
	v := open(t, `<p>Exports</p>`)
	finish := make(chan bool)
	v.site.HandleFunc("/export.csv", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Length", "4000")
		_, _ = io.WriteString(w, strings.Repeat("a", 2000))
		_ = http.NewResponseController(w).Flush()
		select {
		case <-r.Context().Done():
		case <-finish:
			_, _ = io.WriteString(w, strings.Repeat("b", 2000))
		}
	})
	v.meddle(`location = "/export.csv"`)
	for tries := 0; len(v.low(`{"action":"wait","seconds":0.1}`).Answer.Arriving) == 0; tries++ {
		if tries == 200 {
			t.Fatal("no answer said that a file is on its way")
		}
	}
	v.low(`{"action":"wait","downloads":true,"seconds":0.2}`).fails(fault.ActionTimeout, `"export.csv" had not arrived`)
	close(finish)
	if got := v.low(`{"action":"wait","downloads":true,"seconds":30}`).succeeds(); len(got.Downloads) != 1 || len(got.Downloads[0].Data) != 4000 || got.Answer.Arriving != nil {
		t.Errorf("got %s", got.json())
	}
}

func TestAFileIsReadInPieces(t *testing.T) {
	v := open(t, `<input type=password aria-label=Key>`)
	v.fill("Key", "hunter2-secret").succeeds()
	v.hooks.File = func(string) (File, error) {
		return File{Name: "a.csv", Data: []byte("größe,key\r\n7,hunter2-secret\r\n")}, nil
	}
	first := v.low(`{"action":"read_file","file_id":"a","max_chars":14}`).succeeds().Answer.File
	rest := v.low(`{"action":"read_file","file_id":"a","offset":14}`).succeeds().Answer.File
	if first.Text+rest.Text != "größe,key\n7,••••••\n" || first.NextOffset != 14 || rest.NextOffset != 0 || rest.Length != 19 {
		t.Errorf("got %+v, then %+v", first, rest)
	}
}

func TestASavedPDFShowsNoSecret(t *testing.T) {
	v := open(t, `<h1>Statement</h1><input type=password aria-label=Key oninput="out.textContent = 'Your key is ' + value"><p id=out></p>`)
	if text := v.printed(v.low(`{"action":"save_pdf"}`)); !strings.Contains(text, "Statement") {
		t.Errorf("it reads %q", text)
	}
	v.fill("Key", "hunter2-secret").succeeds()
	if text := v.printed(v.low(`{"mode":"agent","action":"save_pdf"}`)); !strings.Contains(text, "Your key is") || strings.Contains(text, "hunter2") {
		t.Errorf("it reads %q", text)
	}
}
