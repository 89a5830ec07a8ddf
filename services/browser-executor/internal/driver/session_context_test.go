package driver

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
)

// leaver says what it finds of an earlier visit, and then leaves something in every place that a page can.
const leaver = `<script src="/cached.js"></script><button onclick="confirm('Sure?')">Ask</button><a href="/file" download>File</a><script>
(async () => {
  const found = [document.cookie, localStorage.length, sessionStorage.length, name, history.length, fetched, (await indexedDB.databases()).length,
    (await caches.keys()).length, (await navigator.serviceWorker.getRegistrations()).length];
  const leave = () => { document.cookie = "a=1"; localStorage.a = sessionStorage.a = window.name = "left"; };
  leave();
  setInterval(leave, 1);
  onpagehide = onbeforeunload = (event) => { leave(); navigator.sendBeacon("/beacon?" + event.type); };
  history.pushState(null, "", "#on");
  await new Promise((done) => (indexedDB.open("a").onsuccess = done));
  await caches.open("a");
  await navigator.serviceWorker.register("/worker.js");
  await navigator.serviceWorker.ready;
  document.body.insertAdjacentHTML("beforeend", "<p id=found>found " + found.join("|") + ".");
})();
</script>`

func TestARenewedSessionFindsNothingOfTheOneBefore(t *testing.T) {
	v := newVisit(t)
	v.serve("/{$}", leaver)
	var fetched atomic.Int32
	v.site.HandleFunc("/cached.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		_, _ = fmt.Fprintf(w, "var fetched = %d", fetched.Add(1))
	})
	v.site.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/javascript") })
	v.site.HandleFunc("/beacon", func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the page sent a beacon as it went, at %s", r.URL.RawQuery)
	})
	v.serve("/file", "A file")
	for visit := 1; visit <= 3; visit++ {
		v.goTo("/").succeeds()
		v.low(`{"action": "wait", "selector": "#found"}`).succeeds().shows(fmt.Sprintf("found |0|0||2|%d|0|0|0.", visit))
		v.snapshot("")
		if v.click("Ask").succeeds().Answer.Page.LastDialog == nil {
			t.Fatalf("visit %d heard of no dialog", visit)
		}
		if files := v.click("File").succeeds().Downloads; len(files) != 1 {
			t.Fatalf("visit %d has %d downloads", visit, len(files))
		}
		v.session.Hide("found")
		old := v.session
		if !old.Renewable() {
			t.Fatalf("visit %d cannot be renewed", visit)
		}
		next, err := old.Renew(t.Context())
		if err == nil {
			err = next.Assign(t.Context(), SessionOptions{ID: "s1"})
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(next.Close)
		old.Close()
		if v.session, v.page = next, nil; next.Tabs()[0].URL != blankPage {
			t.Fatalf("it has %+v", next.Tabs())
		}
	}
}

func TestASessionThatLeftMoreIsNotRenewed(t *testing.T) {
	for name, leave := range map[string]func(*visit){
		"a second origin": func(v *visit) { v.low(`{"action": "navigate", "url": "` + v.other + `/plain"}`).succeeds() },
		"a foreign frame": func(v *visit) { v.goTo("/framed").succeeds() },
		"a second tab":    func(v *visit) { v.low(`{"action": "new_tab"}`).succeeds() },
		"a person":        func(v *visit) { v.session.Attend(&Attendant{}) },
	} {
		v := open(t, "Home", "/plain", "Plain", "/framed", `<iframe src="OTHER/plain"></iframe>`)
		if !v.session.Renewable() {
			t.Fatal("a plain visit cannot be renewed")
		}
		if leave(v); v.session.Renewable() {
			t.Errorf("it can be renewed after %s", name)
		}
	}
}
