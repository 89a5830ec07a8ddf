package job

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/session"
)

func TestAPanicLosesOneSessionLoudly(t *testing.T) {
	var log bytes.Buffer
	j := &job{host: &session.Host{Logger: slog.New(slog.NewTextHandler(&log, nil))}, request: action.Requested{N: 3, Session: "ses_1"}}
	j.contain(func() {
		j.succeed()
		panic("a broken invariant")
	})
	if a := j.finished.Answer; a.ActionOK || !a.Uncertain || a.Code != fault.BrowserDisconnected || j.finished.N != 3 {
		t.Errorf("the result is %+v", j.finished)
	}
	for _, want := range []string{"level=ERROR", "ses_1", "a broken invariant", "job_test.go"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %q: %s", want, &log)
		}
	}
}
