package driver

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func (v *visit) serveFile(path, kind, disposition, body string) {
	v.site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Content-Disposition", disposition)
		_, _ = io.WriteString(w, body)
	})
}

func TestEachDownloadIsInTheAnswerOfItsClick(t *testing.T) {
	v := open(t, `stay <a href=/report>Attachment</a><a href=/report target=_blank>New tab</a><a href=/paper.pdf>PDF</a><a href=/paper.pdf target=_blank>PDF tab</a>
		<a href=/pack.zip>Archive</a><a href="data:,inline" download=d.txt>Data</a><form method=post action=/report><button>Form</button></form>
		<button onclick="save('made')">Blob</button><button onclick="fetch('/after/100').then((r) => r.text()).then(save)">Fetched</button>
		<button onclick="document.body.insertAdjacentHTML('beforeend', '<iframe hidden src=/report></iframe>')">Frame</button>
		<button onclick="fetch('/report')">Preview</button>
		<script>save = (text) => Object.assign(document.createElement("a"), {href: URL.createObjectURL(new Blob([text])), download: "b.txt"}).click()</script>`)
	v.serveFile("/report", "text/csv", `attachment; filename*=UTF-8''relat%C3%B3rio.csv`, "1,2")
	v.serveFile("/paper.pdf", "application/pdf", "inline", "%PDF")
	v.serveFile("/pack.zip", "application/zip", "", "PK")
	for _, c := range [][2]string{
		{"Attachment", "relatório.csv=1,2"}, {"New tab", "relatório.csv=1,2"}, {"PDF", "paper.pdf=%PDF"}, {"PDF tab", "paper.pdf=%PDF"},
		{"Archive", "pack.zip=PK"}, {"Data", "d.txt=inline"}, {"Form", "relatório.csv=1,2"}, {"Blob", "b.txt=made"},
		{"Fetched", "b.txt=late news"}, {"Frame", "relatório.csv=1,2"}, {"Preview", ""},
	} {
		var got string
		for _, file := range v.click(c[0]).shows("stay").Downloads {
			got += file.Name + "=" + string(file.Data)
		}
		if got != c[1] || len(v.page.Tabs) != 1 {
			t.Errorf("%s gives %q and %d tabs, want %q", c[0], got, len(v.page.Tabs), c[1])
		}
	}
	if got := v.goTo("/report").shows("stay").Downloads; len(got) != 1 {
		t.Errorf("a navigation gives %d downloads", len(got))
	}
}

func TestADownloadHasASizeLimit(t *testing.T) {
	v := newVisit(t)
	v.session = v.newSession(SessionOptions{MaxDownload: 1000})
	v.serveFile("/big", "text/plain", "attachment", strings.Repeat("x", 1001))
	v.site.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = io.WriteString(w, strings.Repeat("x", 1<<20))
		<-r.Context().Done()
	})
	for _, path := range []string{"/big", "/endless"} {
		if got := v.goTo(path).fails(fault.TooLarge, "limit of 1000"); len(got.Downloads) != 0 {
			t.Errorf("%s was kept", path)
		}
	}
}

func TestUploads(t *testing.T) {
	v := open(t, `<form method=post action=/echo enctype=multipart/form-data><label>Plain <input type=file name=a></label>
		<input id=h type=file name=b hidden><button type=button onclick="h.click()">Browse</button><button>Next</button></form>`)
	v.hooks.File = func(id string) (File, error) {
		return File{Name: "../" + id + ".txt", Data: []byte("about " + id)}, nil
	}
	v.agent(browser.Action{Verb: browser.Upload, FieldID: v.control("Plain").ID, FileID: "cv"}).succeeds()
	if got := v.control("Plain").Value; got != "cv.txt" {
		t.Errorf("the field holds %q", got)
	}
	v.low(`{"action":"upload","text":"Browse","file_id":"photo"}`).succeeds()
	v.low(`{"action":"click","text":"Next"}`).shows("about cv").reads(`filename="photo.txt"`).reads("about photo")
	v.session.Close()
	if _, err := os.Stat(v.session.uploads); !os.IsNotExist(err) {
		t.Errorf("the uploaded files outlive the session: %v", err)
	}
}

func TestStateCarriesCookiesStorageAndIndexedDBAndNothingElseDoes(t *testing.T) {
	v := open(t, `<script>
		const store = (mode) => new Promise((done) => {
			const opening = indexedDB.open("d");
			opening.onupgradeneeded = () => opening.result.createObjectStore("s");
			opening.onsuccess = () => done(opening.result.transaction("s", mode).objectStore("s"));
		});
		const ask = (request) => new Promise((done) => request.transaction.oncomplete = () => done(request.result));
		keep = async () => { document.cookie = "c=1"; localStorage.l = 2; sessionStorage.s = 3; await ask((await store("readwrite")).put(4, "k")) };
		kept = async () => [document.cookie, localStorage.l, sessionStorage.s, await ask((await store("readonly")).get("k"))].join();
		</script>`)
	v.low(`{"action":"evaluate","expression":"keep()"}`).succeeds()
	v.do(browser.Action{Verb: browser.Navigate, URL: v.other + "/echo"}).succeeds()
	state, err := v.session.State(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if tabs := v.session.Tabs(); len(tabs) != 1 {
		t.Errorf("saving left tabs %+v", tabs)
	}
	for want, state := range map[string][]byte{`"c=1,2,,4 500"`: state, `",,, 500"`: nil} {
		v.session, v.page = v.newSession(SessionOptions{}), nil
		if err := v.session.Assign(t.Context(), SessionOptions{ID: "s2", State: state, Width: 500, Height: 400}); err != nil {
			t.Fatal(err)
		}
		v.goTo("/")
		if got := v.low(`{"action":"evaluate","expression":"kept().then((all) => all + ' ' + innerWidth)"}`).Answer.Result; string(got) != want {
			t.Errorf("the new session has %s, want %s", got, want)
		}
	}
}
