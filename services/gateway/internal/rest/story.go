package rest

import (
	"slices"

	"github.com/ramtrail/ramtrail/pkg/api"
)

func (r router) story(c call) error {
	q := c.query()
	event := q.whole("event_id")
	if q.err != nil {
		return q.err
	}
	story, err := r.Core.Story(c.ctx, c.who, c.id())
	if event != 0 {
		story.Steps = slices.DeleteFunc(story.Steps, func(s api.StoryStep) bool { return s.RunID != c.id() || s.EventID != event })
	}
	return c.ok(story, err)
}
