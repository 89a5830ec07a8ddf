package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// extractEach is an extract that gives a list.
func (j *job) extractEach(ctx context.Context) error {
	var entries json.RawMessage
	_, err := j.aim(ctx, func(h handle) error {
		return h.call(ctx, "readEach", params{"ref": h.ref, "each": j.a.Each, "columns": j.a.Columns}, &entries)
	})
	if err != nil {
		return err
	}
	return j.setResult(entries)
}

// between is the part of a text that an extract's after and before mark out. With no before, it ends with its line.
func between(text, after, before string) (string, error) {
	if after == "" && before == "" {
		return text, nil
	}
	rest := text
	if after != "" {
		_, to := findWords(text, after)
		if to < 0 {
			return "", fault.New(fault.TargetNotFound, "does not have the words %q", after)
		}
		rest = strings.TrimSpace(text[to:])
	}
	end := strings.IndexAny(rest+"\n", "\n\t")
	if before != "" {
		if end, _ = findWords(rest, before); end < 0 {
			return "", fault.New(fault.TargetNotFound, "does not have the words %q after its value", before)
		}
	}
	return strings.Join(strings.Fields(rest[:end]), " "), nil
}

// findWords finds words in a text whatever the spaces between them. It gives -1 if they are not there.
func findWords(text, words string) (from, to int) {
	parts := strings.Fields(words)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	const space = `[\s\p{Zs}]+`
	pattern, err := regexp.Compile(cmp.Or(strings.Join(parts, space), space))
	if err != nil {
		return -1, -1
	}
	at := append(pattern.FindStringIndex(text), -1, -1)
	return at[0], at[1]
}

// keepToRow refuses a model's action on a control outside the row of the step that it repairs.
func (j *job) keepToRow(ctx context.Context) error {
	if !j.a.Agent() || j.a.Row == nil {
		return nil
	}
	id := j.a.ControlID()
	if len(j.a.Fields) > 0 {
		id = j.a.Fields[0].ID
	}
	if id == "" {
		return fault.New(fault.RowNotFound, "the step acts in one row, so name its control by an id")
	}
	h, err := j.observedControl(id)
	if err != nil {
		return err
	}
	return h.call(ctx, "checkRow", params{"ref": h.ref, "row": j.a.Row}, nil)
}
