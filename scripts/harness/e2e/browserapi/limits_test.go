package browserapi_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// callerOn is a caller of a server of its own, with pairs of a setting and its value.
func callerOn(t *testing.T, settings ...string) (caller, *rig.Server) {
	options := []rig.Option{rig.Allow(site.URL)}
	for i := 0; i < len(settings); i += 2 {
		options = append(options, rig.Set(settings[i], settings[i+1]))
	}
	s := rig.Start(t, options...)
	return newCaller(t, s), s
}

// until repeats a request until its answer has a status, and returns that answer.
func (c caller) until(status int, request rig.M) (answer rig.Response) {
	c.t.Helper()
	rig.Eventually(c.t, func() error {
		if answer = c.send(request); answer.Status != status {
			return fmt.Errorf("want %d, got %s", status, answer)
		}
		return nil
	})
	return answer
}

func TestASessionExpiresIdleOrOld(t *testing.T) {
	c, _ := callerOn(t, "RAM_SESSION_IDLE", "2s", "RAM_SESSION_LIFE", "5s")
	idle, used := c.create("/hours.html"), c.create("/hours.html")
	wantText(t, c.until(http.StatusGone, used.action("snapshot")), "error", "lifetime")
	wantText(t, c.send(idle.action("snapshot")), "error", "idle")
	c.wantGone(idle, http.StatusGone, "session_expired")
}

func TestAHungPageCostsOnlyItsOwnSession(t *testing.T) {
	c, _ := callerOn(t, "RAM_OPERATION_TIMEOUT", "5s")
	hung, other := c.create("/hours.html"), c.create("/hours.html")
	answer := c.send(hung.action("evaluate", rig.M{"expression": "for (;;);", "timeout_ms": 25000})).WantError(t, http.StatusGatewayTimeout, "operation_timeout")
	wantFields(t, answer, rig.M{"session_closed": true, "uncertain": true, "recovery": "open_new_session"})
	c.wantGone(hung, http.StatusGone, "operation_timeout")
	c.do(other.action("snapshot"))
}

func TestACrashedChromiumOrDriverComesBack(t *testing.T) {
	c, s := callerOn(t)
	for _, victim := range []string{"--remote-debugging-pipe", "run-driver"} {
		desk := site.slowDesk(t)
		lost := session(c.until(http.StatusOK, rig.M{"action": "create", "url": site.URL + desk.path}).Str("session_id"))
		click := c.begin(lost.action("click", rig.M{"selector": "button:enabled"}))
		desk.awaitLoan(t)
		for _, child := range s.Descendants() {
			if line, _ := child.Cmdline(); strings.Contains(line, victim) {
				_ = child.Kill()
			}
		}
		wantFields(t, click().WantError(t, http.StatusBadGateway, "browser_disconnected"), rig.M{"uncertain": true, "session_closed": true})
		desk.release()
		c.wantGone(lost, http.StatusGone, "browser_disconnected")
	}
	c.until(http.StatusOK, rig.M{"action": "create"})
}

func TestAnAbsentOrSilentExecutorIsSaidToBeSo(t *testing.T) {
	c, gateway := callerOn(t, "RAM_SERVICES", "gateway,projector", "RAM_OPERATION_TIMEOUT", "4s")
	wantRefusal(t, c.send(rig.M{"action": "create"}), http.StatusServiceUnavailable, "service_unavailable")
	executor := rig.New(t, rig.Set("RAM_SERVICES", "browser-executor"), rig.Set("RAM_DATA", gateway.Data), rig.Set("RAM_NATS_URL", gateway.Config.NATSURL))
	executor.Spawn(t)
	s := session(c.until(http.StatusOK, rig.M{"action": "create"}).Str("session_id"))
	executor.Freeze()
	defer executor.Thaw()
	wantRefusal(t, c.send(s.action("snapshot")), http.StatusGatewayTimeout, "service_timeout")
}

func TestAKeyHasARate(t *testing.T) {
	c, _ := callerOn(t, "RAM_BROWSER_RATE", "5")
	refused := wantRefusal(t, c.until(http.StatusTooManyRequests, rig.M{"action": "sessions"}), http.StatusTooManyRequests, "rate_limited")
	rig.Equal(t, "Retry-After", refused.Header.Get("Retry-After"), strconv.Itoa(refused.Int("retry_after")))
	c.sibling().do(rig.M{"action": "sessions"})
}

func TestAPageThatTakesTooMuchMemoryCostsOnlyItsOwnSession(t *testing.T) {
	greedy, server := callerOn(t, "RAM_PAGE_MEMORY_MB", "300", "RAM_BROWSER_COOLDOWN", "1m")
	other := newCaller(t, server)
	large, spared := greedy.create("/hours.html"), other.create("/hours.html")
	greedy.send(large.action("evaluate", rig.M{"expression": "void (self.kept = new Uint8Array(4e8).fill(1))"}))
	greedy.until(http.StatusGone, large.action("snapshot"))
	greedy.wantGone(large, http.StatusGone, "resource_limit")
	other.do(spared.action("snapshot"))
	other.create("/hours.html")
}

func TestAnAccountWithItsOwnChromiumLosesItAlone(t *testing.T) {
	first, s := callerOn(t, "RAM_BROWSER_PER_ACCOUNT", "true")
	lost := first.create("/hours.html")
	before := s.Descendants()
	other := newCaller(t, s)
	spared := other.create("/hours.html")
	for _, child := range before {
		if line, _ := child.Cmdline(); strings.Contains(line, "--remote-debugging-pipe") {
			_ = child.Kill()
		}
	}
	first.until(http.StatusGone, lost.action("snapshot"))
	first.wantGone(lost, http.StatusGone, "browser_disconnected")
	other.until(http.StatusOK, spared.action("snapshot"))
	first.until(http.StatusOK, rig.M{"action": "create"})
}

func TestCapacityRefusesReclaimsAndHasACeiling(t *testing.T) {
	c, _ := callerOn(t, "RAM_BROWSER_MEMORY_MB", "700", "RAM_MAX_SESSIONS", "1000", "RAM_RECLAIM_AFTER", "1h", "RAM_BROWSER_COOLDOWN", "1m")
	first := c.create("/hours.html")
	full := wantRefusal(t, c.until(http.StatusTooManyRequests, rig.M{"action": "create"}), http.StatusTooManyRequests, "capacity_full")
	wantFields(t, full, rig.M{"recovery": "retry_later", "retry_after": 5})
	c.send(first.action("evaluate", rig.M{"expression": "void (self.kept = [1, 2, 3].map(() => new Uint8Array(4e8).fill(1)))"}))
	c.until(http.StatusGone, first.action("snapshot"))
	c.wantGone(first, http.StatusGone, "resource_limit")
	rig.Equal(t, "it cools down", c.until(http.StatusTooManyRequests, rig.M{"action": "create"}).Int("retry_after") > 5, true)

	c, _ = callerOn(t, "RAM_BROWSER_MEMORY_MB", "700", "RAM_MAX_SESSIONS", "1000", "RAM_RECLAIM_AFTER", "1ms")
	first = c.create("/hours.html")
	rig.Eventually(t, func() error {
		if c.send(rig.M{"action": "create"}); strings.Contains(string(c.do(rig.M{"action": "sessions"}).Body), string(first)) {
			return fmt.Errorf("%s is still open", first)
		}
		return nil
	})
	c.wantGone(first, http.StatusGone, "capacity_reclaimed")
}

type footprint struct{ goroutines, descriptors, processes, megabytes int }

func weigh(t *testing.T, s *rig.Server) (f footprint) {
	metrics := s.Admin.Get(t, "/metrics").OK(t).Body
	metric := func(name string) int {
		value, _ := strconv.ParseFloat(string(regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindSubmatch(metrics)[1]), 64)
		return int(value)
	}
	f.goroutines, f.descriptors, f.megabytes = metric("go_goroutines"), metric("process_open_fds"), metric("process_resident_memory_bytes")>>20
	for _, child := range s.Descendants() {
		if memory, err := child.MemoryInfo(); err == nil {
			f.processes, f.megabytes = f.processes+1, f.megabytes+int(memory.RSS>>20)
		}
	}
	return f
}

func TestTwoHundredSessionsLeaveNothingBehind(t *testing.T) {
	c, s := callerOn(t)
	cycle := func(sessions int) {
		for range sessions {
			c.do(c.create("/hours.html").action("close"))
		}
	}
	cycle(10)
	before := weigh(t, s)
	cycle(200)
	var after footprint
	rig.Eventually(t, func() error {
		if after = weigh(t, s); after.goroutines > before.goroutines+30 || after.descriptors > before.descriptors+20 ||
			after.processes > before.processes+1 || after.megabytes > before.megabytes*5/4 {
			return fmt.Errorf("from %+v to %+v", before, after)
		}
		return nil
	})
	t.Logf("from %+v to %+v", before, after)
}
