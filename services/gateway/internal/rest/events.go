package rest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
)

const (
	eventStream = "text/event-stream"
	lastEventID = "Last-Event-ID"
)

func (r router) events(c call) error {
	q := c.query()
	asked := api.EventQuery{After: q.whole("after"), Limit: q.limit(), Wait: q.wait()}
	streams := strings.Contains(strings.ToLower(c.Request().Header.Get("Accept")), eventStream)
	if resumed := c.Request().Header.Get(lastEventID); streams && resumed != "" {
		q.Set(lastEventID, resumed)
		asked.After = q.whole(lastEventID)
	}
	switch {
	case q.err != nil:
		return q.err
	case streams:
		return r.Core.Follow(c.ctx, c.who, c.id(), asked.After, c.stream)
	}
	return c.ok(r.Core.Events(c.ctx, c.who, c.id(), asked))
}

// stream sends a page as server-sent events. They have no name, so that onmessage gets every type.
func (c call) stream(page api.EventPage) error {
	w := c.Response()
	if !w.Committed {
		// EventSource reconnects after any end but this one.
		if page.Ended && len(page.Events) == 0 {
			return c.NoContent(http.StatusNoContent)
		}
		w.Header().Set("Content-Type", eventStream)
		w.Header().Set("X-Accel-Buffering", "no")
		w.WriteHeader(http.StatusOK)
	}
	var text bytes.Buffer
	if len(page.Events) == 0 {
		text.WriteString(":\n\n")
	}
	for _, event := range page.Events {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "id: %d\ndata: %s\n\n", event.ID, data)
	}
	c.allowWriting()
	if _, err := w.Write(text.Bytes()); err != nil {
		return err
	}
	return http.NewResponseController(w.Writer).Flush()
}
