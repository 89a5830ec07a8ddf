package mcp

import (
	"context"
	"fmt"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// heartbeatSeconds is the longest silence of a wait. Hosts restart their timeout on progress.
const heartbeatSeconds = 5

// reportProgress tells a host that asked for progress what a run is doing, until stop is called.
func (s *Server) reportProgress(ctx context.Context, c *call, run string, wait float64) (stop func()) {
	token := c.Params.GetProgressToken()
	if token == nil || wait <= 0 {
		return func() {}
	}
	answer, err := s.core.Run(ctx, c.who, run, 0)
	if err != nil || answer.Run.Status.Ended() {
		return func() {}
	}
	count := 0.0
	tell := func(message string) {
		count++
		// The result matters more than its progress.
		_ = c.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: message})
	}
	tell(string(answer.Run.Status))
	watching, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { s.narrate(watching, c, answer.Run, tell) })
	return func() { cancel(); watcher.Wait() }
}

func (s *Server) narrate(ctx context.Context, c *call, run api.Run, tell func(string)) {
	var narrator narrate.Narrator
	doing := string(run.Status)
	for page := (api.EventPage{NextAfter: run.LastEventID}); !page.Ended; {
		var err error
		if page, err = s.core.Events(ctx, c.who, run.ID, api.EventQuery{After: page.NextAfter, Wait: heartbeatSeconds}); err != nil || ctx.Err() != nil {
			return
		}
		if len(page.Events) == 0 {
			tell(doing)
		}
		for _, event := range page.Events {
			line := narrator.Event(event)
			if line.Doing != "" {
				doing = fmt.Sprintf("%.200s", line.Doing)
			}
			if line.Notable() {
				tell(strings.TrimSpace(fmt.Sprintf("%d %s %.200s", event.ID, event.Type, line.Detail)))
			}
		}
	}
}
