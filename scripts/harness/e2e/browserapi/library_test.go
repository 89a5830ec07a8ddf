package browserapi_test

import (
	"embed"
	"fmt"
	"html"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

//go:embed testdata
var pages embed.FS

const catalogue = "title,shelf\nTide tables,4\n"

// library is the site under test: a lending library that counts its loans.
type library struct {
	*httptest.Server
	mu    sync.Mutex
	desks map[string]*desk
}

// desk is one test's own counter. A slow one keeps each loan's answer back until release.
type desk struct {
	path    string
	loans   chan url.Values
	served  chan struct{}
	release func()
}

func newLibrary(t rig.T) *library {
	l := &library{desks: map[string]*desk{}}
	files, _ := fs.Sub(pages, "testdata")
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET /desk/{name}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "loan.html") })
	mux.HandleFunc("POST /desk/{name}", l.lend)
	mux.HandleFunc("GET /hops/{n}", func(w http.ResponseWriter, r *http.Request) {
		if n, _ := strconv.Atoi(r.PathValue("n")); n > 0 {
			http.Redirect(w, r, "/hops/"+strconv.Itoa(n-1), http.StatusFound)
			return
		}
		say(w, "Arrived")
	})
	mux.HandleFunc("GET /catalogue.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="catalogue.csv"`)
		_, _ = io.WriteString(w, catalogue)
	})
	mux.HandleFunc("POST /donate", func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("book")
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		text, _ := io.ReadAll(file)
		say(w, fmt.Sprintf("Received %s: %s", header.Filename, text))
	})
	l.Server = httptest.NewServer(mux)
	t.Cleanup(l.Close)
	return l
}

func say(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, "<!doctype html><title>Library</title><p>"+html.EscapeString(text))
}

func (l *library) slowDesk(t *testing.T) *desk {
	d := &desk{path: "/desk/" + rig.Unique("desk"), loans: make(chan url.Values, 100), served: make(chan struct{})}
	d.release = sync.OnceFunc(func() { close(d.served) })
	t.Cleanup(d.release)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.desks[d.path] = d
	return d
}

func (l *library) desk(t *testing.T) *desk {
	d := l.slowDesk(t)
	d.release()
	return d
}

func (l *library) lend(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	d := l.desks[r.URL.Path]
	l.mu.Unlock()
	if d == nil || r.ParseForm() != nil {
		http.NotFound(w, r)
		return
	}
	d.loans <- r.PostForm
	<-d.served
	say(w, strings.Join([]string{"Lent", r.PostForm.Get("title"), r.PostForm.Get("branch"), r.PostForm.Get("remind")}, " / "))
}

// awaitLoan returns once a loan has reached the desk.
func (d *desk) awaitLoan(t *testing.T) {
	t.Helper()
	rig.Eventually(t, func() error {
		if len(d.loans) == 0 {
			return fmt.Errorf("no loan has reached %s", d.path)
		}
		return nil
	})
}

func (d *desk) wantLoans(t *testing.T, want int) {
	t.Helper()
	if got := len(d.loans); got != want {
		t.Fatalf("the site got %d loans, want %d", got, want)
	}
}
