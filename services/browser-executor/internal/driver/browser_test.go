package driver

import (
	"context"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// footprint counts the processes from pid down, and their memory in MB.
func footprint(pid int) (processes int, memory uint64) {
	p, err := process.NewProcess(int32(pid)) //nolint:gosec // A pid fits.
	if err != nil {
		return 0, 0
	}
	if info, err := p.MemoryInfo(); err == nil {
		processes, memory = 1, info.RSS>>20
	}
	children, _ := p.Children()
	for _, child := range children {
		n, m := footprint(int(child.Pid))
		processes, memory = processes+n, memory+m
	}
	return processes, memory
}

// RAMTRAIL_TEST_SESSIONS=200 makes this the long test.
func TestClosedSessionsLeaveNothingBehind(t *testing.T) {
	sessions, err := strconv.Atoi(os.Getenv("RAMTRAIL_TEST_SESSIONS"))
	if err != nil {
		sessions = 20
	}
	v := open(t, `<button onclick="fetch('/echo')">Go</button><iframe src="OTHER/echo"></iframe>`)
	v.session.Close()
	goroutines := runtime.NumGoroutine()
	processes, memory := footprint(os.Getpid())
	for range sessions {
		v.session, v.page = v.newSession(SessionOptions{}), nil
		v.goTo("/")
		v.click("Go").shows("got GET")
		v.session.Close()
	}
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(100 * time.Millisecond) {
		n, m := footprint(os.Getpid())
		report := []any{"goroutines", goroutines, runtime.NumGoroutine(), "processes", processes, n, "MB", memory, m}
		if runtime.NumGoroutine() <= goroutines+5 && n <= processes && m <= memory+200 {
			t.Log(report...)
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(report...)
		}
	}
}

func TestTheDeathOfChromiumEndsTheActionInProgress(t *testing.T) {
	b, err := Launch(t.Context(), Options{Executable: os.Getenv("RAM_CHROMIUM")})
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	v := newVisit(t)
	if v.session, err = b.NewSession(t.Context(), SessionOptions{}); err != nil {
		t.Fatal(err)
	}
	v.site.HandleFunc("/fatal", func(http.ResponseWriter, *http.Request) {
		if p, err := os.FindProcess(b.PID()); err == nil {
			_ = p.Kill()
		}
		<-b.Done()
	})
	if got := v.goTo("/fatal").fails(fault.BrowserDisconnected, "has gone"); !got.Answer.Uncertain {
		t.Error(got.json())
	}
}

func TestACrashedPageCostsOnlyItsSession(t *testing.T) {
	v, other := open(t, `alive`), open(t, `alive`)
	tab, _ := v.session.activeTab(t.Context())
	tab.cdp.Start("Page.crash", nil)
	ctx, cancel := context.WithTimeout(tab.life, time.Minute)
	defer cancel()
	<-ctx.Done()
	if got := v.session.Do(t.Context(), browser.Action{Verb: browser.Navigate, URL: v.origin}, Hooks{}).Answer; got.Code != fault.BrowserDisconnected {
		t.Errorf("got %+v", got)
	}
	other.agent(browser.Action{Verb: browser.Snapshot}).shows("alive")
}
