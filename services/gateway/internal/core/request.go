package core

import (
	"context"
	"encoding/json"
	"regexp"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Request is what the first run of a story was asked. It has what the run was to type only for a caller who may operate.
func (c *Core) Request(ctx context.Context, who Caller, id string) (api.RunRequest, error) {
	runs, err := c.lineage(ctx, who, id)
	if err != nil {
		return api.RunRequest{}, err
	}
	created, _, err := c.created(ctx, who, runs[0].ID)
	if who.May(Operate) != nil {
		return created.Request, err
	}
	return created.Whole(), err
}

// SecretVariable reports whether a variable seems to hold a secret, by its name or by the field that it is typed into.
func SecretVariable(r api.RunRequest, name string) bool {
	placeholder := regexp.MustCompile(`\{\{\s*` + regexp.QuoteMeta(name) + `\s*\}\}`)
	for _, step := range r.Steps {
		if text, _ := json.Marshal(step); placeholder.Match(text) && narrate.LooksSecret(string(text)) { // it was stored as JSON
			return true
		}
	}
	return narrate.LooksSecret(name)
}
