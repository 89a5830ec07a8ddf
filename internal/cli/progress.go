package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
)

const (
	spinner    = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
	frameTime  = 100 * time.Millisecond
	eraseLine  = "\r\x1b[K"
	noWrapping = "\x1b[?7l%s\x1b[?7h"
	// longestDetail keeps a page's or a model's words from flooding the screen. --json has them whole.
	longestDetail = 300
)

// progress prints events as they come. A pipe gets one plain line for each. A
// terminal gets the run's story, above a line that shows what goes on now.
type progress struct {
	w     io.Writer
	live  bool
	start time.Time
	tell  func(api.Event) narrate.Line
	stop  func()

	mu    sync.Mutex
	now   string
	since time.Time
}

func newProgress(w io.Writer, start time.Time, tell func(api.Event) narrate.Line) *progress {
	p := &progress{w: w, start: start, tell: tell, live: columns(w) > 0 && os.Getenv("TERM") != "dumb", now: "queued", since: time.Now(), stop: func() {}}
	if p.live {
		done := make(chan struct{})
		var spinning sync.WaitGroup
		spinning.Go(func() { p.spin(done) })
		p.stop = func() { close(done); spinning.Wait() }
	}
	return p
}

func (p *progress) spin(done <-chan struct{}) {
	frames := []rune(spinner)
	for i := 0; ; i++ {
		select {
		case <-done:
			p.write(eraseLine)
			return
		case <-time.After(frameTime):
		}
		p.mu.Lock()
		line := fmt.Sprintf("%c %3.0fs  %s", frames[i%len(frames)], time.Since(p.since).Seconds(), p.now)
		p.write(eraseLine + fmt.Sprintf(noWrapping, line))
		p.mu.Unlock()
	}
}

func (p *progress) write(text string) { _, _ = io.WriteString(p.w, text) }

func (p *progress) show(e api.Event) {
	told := p.tell(e)
	detail := shorten(plain(told.Detail), longestDetail)
	if !p.live {
		sayf(p.w, "%s", eventLine(e, detail))
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if told.Doing != "" {
		p.now, p.since = shorten(plain(told.Doing), longestDetail), time.Now()
	}
	if told.Notable() {
		p.write(eraseLine + paint("2", fmt.Sprintf("%3d %6.2fs", e.ID, e.At.Sub(p.start).Seconds())) + "  " + paint(tint(told), detail) + "\n")
	}
}

func (p *progress) close() { p.stop() }

func eventLine(e api.Event, detail string) string {
	line := fmt.Sprintf("%3d  %s  ", e.ID, e.At.UTC().Format("2006-01-02T15:04:05.000Z"))
	if detail == "" {
		return line + plain(e.Type)
	}
	return line + fmt.Sprintf("%-17s %s", plain(e.Type), detail)
}

func tint(told narrate.Line) string {
	if told.Trouble {
		return "33"
	}
	return cmp.Or(map[api.StepKind]string{api.StepWrite: "36", api.StepReason: "2"}[told.Kind], "0")
}

// paint wraps text in a terminal's graphic rendition.
func paint(rendition, text string) string {
	if os.Getenv("NO_COLOR") != "" {
		return text
	}
	return "\x1b[" + rendition + "m" + text + "\x1b[0m"
}
