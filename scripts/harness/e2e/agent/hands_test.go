package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var fileID = regexp.MustCompile(`saved for the person as (\S+)\.`)

// officeRoutes adds a ledger of three pages, a file to download, and a page behind Basic authentication.
func officeRoutes(mux *http.ServeMux) {
	mux.HandleFunc("/office/ledger", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		html := `<title>Ledger</title><p>Statement no. S-207 for May</p><table><tr><th>Entry<th>Out<th>In`
		for row := range 4 {
			html += fmt.Sprintf(`<tr><td>entry-%d<td><td>=%d`, 4*page+row, row)
		}
		if html += `</table>`; page < 2 {
			html += fmt.Sprintf(`<a href="?page=%d">Older</a>`, page+1)
		}
		rig.Page(html+`<a href="/office/rates.csv">Rates</a><input type="file" aria-label="Attachment"
			onchange="files[0].text().then((text) => document.body.append('attached ' + text))">`)(w, r)
	})
	mux.HandleFunc("/office/rates.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = io.WriteString(w, "tea,4.20")
	})
	mux.HandleFunc("/office/staff", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "open sesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		rig.Page("<h1>Late shift</h1>"+r.Header.Get("Authorization"))(w, r)
	})
}

func (b brain) artifact(run rig.JSON, name string) string {
	b.t.Helper()
	for _, artifact := range b.Get(b.t, "/api/runs/"+run.Str("id")+"/artifacts").OK(b.t).List("artifacts") {
		if artifact.Str("name") == name {
			return string(b.Get(b.t, "/api/artifacts/"+artifact.Str("id")).OK(b.t).Body)
		}
	}
	b.t.Fatalf("the run has no artifact %q", name)
	return ""
}

func oneBrain(t *testing.T) brain {
	return brain{servers[standin.OpenAI].NewAccount(t), t, servers[standin.OpenAI]}
}

func TestExtractedDataReachesTheResultAndNotTheModel(t *testing.T) {
	b := oneBrain(t)
	table := func(r *standin.Request) standin.Reply {
		return standin.Do("extract_table", rig.M{"target_id": regexp.MustCompile(`table-\d+`).FindString(r.Page()), "as": "entries", "next_id": r.ID("Older")})
	}
	schema := rig.M{"type": "object", "required": []string{"entries", "statement", "month"}}
	run, sent := b.play("completed", rig.M{"start_url": site + "/office/ledger?page=0", "result_schema": schema},
		standin.Tool("extract", rig.M{"text": "S-207", "as": "statement"}), table, done,
		standin.Tool("finish", rig.M{"outcome": "success", "summary": "Done.", "data": rig.M{"month": "May", "entries": "see above"}}))
	rig.Contains(t, sent[2].News(), "12 rows", "entries.csv")
	rig.Lacks(t, sent[3].Text(), "entry-5")
	rig.Contains(t, sent[3].News(), "does not meet the result schema", "month")
	rig.Equal(t, "the values", run.Str("result.data.statement")+run.Str("result.data.month"), "S-207May")
	rig.Equal(t, "the last row", run.At("result.data.entries.11").String(), `{"Entry":"entry-11","In":"=3","Out":""}`)
	rig.Contains(t, b.artifact(run, "entries.csv"), "Entry,Out,In\nentry-0,,'=0\n", "entry-11,,'=3\n")
}

func TestADownloadIsReadAndUploaded(t *testing.T) {
	b := oneBrain(t)
	download := func(r *standin.Request) string { return fileID.FindStringSubmatch(r.Text())[1] }
	run, sent := b.play("completed", rig.M{"start_url": site + "/office/ledger"}, standin.Click("Rates"),
		func(r *standin.Request) standin.Reply { return standin.Do("read_file", rig.M{"file_id": download(r)}) },
		func(r *standin.Request) standin.Reply {
			return standin.Do("upload", rig.M{"field_id": r.ID("Attachment"), "file_ids": []string{download(r)}})
		}, standin.Tool("wait", rig.M{"text": "attached"}), done)
	rig.Contains(t, sent[2].News(), "<untrusted-", "tea,4.20")
	rig.Contains(t, sent[4].Page(), "attached tea,4.20")

	again := b.recipe(run, nil)
	rig.Contains(t, again["steps"].(rig.JSON).String(), `"file_id":"last_download"`)
	b.AwaitStatus(t, b.StartRun(t, again), "completed")
	upload := rig.M{"action": "upload", "label": "Attachment", "file_id": "last_download"}
	twice := rig.Script(rig.M{"action": "navigate", "url": site + "/office/ledger"}, rig.M{"action": "click", "text": "Rates"}, upload, upload)
	rig.Contains(t, b.AwaitStatus(t, b.StartRun(t, twice), "failed").Str("result.summary"), "Step 4", "no new file")
}

func TestWaitingIsNoLoop(t *testing.T) {
	wait := standin.Tool("wait", rig.M{"seconds": 1})
	_, sent := oneBrain(t).play("completed", rig.M{"start_url": site}, wait, wait, wait, wait, done)
	rig.Lacks(t, sent[4].Text(), "no progress")
}

func TestBasicAuthenticationComesFromTheVault(t *testing.T) {
	b, staff := oneBrain(t), rig.M{"start_url": site + "/office/staff"}
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	b.Put(t, "/api/credentials/other", rig.M{"origin": other.URL, "username": "ada", "password": "open sesame"}).OK(t)
	_, sent := b.play("completed", staff, done)
	rig.Lacks(t, sent[0].Text(), "Late shift")

	b.Put(t, "/api/credentials/staff", rig.M{"origin": site, "username": "ada", "password": "open sesame"}).OK(t)
	run, sent := b.play("completed", staff, done)
	rig.Contains(t, sent[0].Page(), "Late shift", "Basic ••••••")
	rig.Lacks(t, fmt.Sprint(b.Events(t, run.Str("id"))), "open sesame", "YWRhOm9wZW4gc2VzYW1l")
}

func TestSavePDFReachesTheModelItsRecipeAndTheBrowserAPI(t *testing.T) {
	b := oneBrain(t)
	run, _ := b.play("completed", rig.M{"start_url": site + "/office/ledger"}, standin.Tool("save_pdf", rig.M{}), done)
	again := b.AwaitStatus(t, b.StartRun(t, b.recipe(run, nil)), "completed")
	rig.Equal(t, "the files", b.artifact(run, "Ledger.pdf")[:5]+b.artifact(again, "Ledger.pdf")[:5], "%PDF-%PDF-")

	session := b.Post(t, "/api/browser", rig.M{"action": "create", "url": site + "/office/ledger"}).OK(t).Str("session_id")
	defer b.Post(t, "/api/browser", rig.M{"action": "close", "session_id": session})
	for _, mode := range []string{"", "agent"} {
		saved := b.Post(t, "/api/browser", rig.M{"mode": mode, "action": "save_pdf", "session_id": session, "request_id": rig.Unique("pdf")}).OK(t)
		rig.Equal(t, "the file", saved.Str("downloads.0.name"), "Ledger.pdf")
	}
}
