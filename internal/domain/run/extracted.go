package run

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// keepExtracted keeps what the model's next call extracted. It goes to the result without passing through the model.
func (r *Run) keepExtracted(f ActionFinished) {
	if len(r.calls) == 0 || r.calls[0].ID != f.Call || !f.Answer.ActionOK || f.Answer.Result == nil || r.Progress.Repair != nil {
		return
	}
	if a := r.calls[0].Action; a != nil && a.As != "" {
		r.Extracted = withEntry(r.Extracted, a.As, f.Answer.Result)
	}
}

// finishWith ends the run with the model's result, or tells the model why its data will not do.
func (r *Run) finishWith(result api.Result) []fact.Fact {
	schema := r.Request.ResultSchema
	result.Data = withExtracted(result.Data, r.Extracted, schema)
	switch err := schemacheck.Check(schema, result.Data); {
	case err == nil:
	case result.Outcome == api.OutcomeFailure:
		// A caller may rely on data that is there to meet the schema.
		result.Data = nil
	default:
		return r.drop(fmt.Sprintf("the data, together with what was extracted, does not meet the result schema: %.1000v", err))
	}
	return fact.List(Ending{result})
}

// withExtracted lays extracted values over the model's own, since they are what the page said.
// Where that does not meet the schema, the one extracted value or the model's data may, alone.
func withExtracted(own json.RawMessage, extracted map[string]json.RawMessage, schema json.RawMessage) json.RawMessage {
	if len(extracted) == 0 {
		return own
	}
	var all map[string]json.RawMessage
	if own != nil && json.Unmarshal(own, &all) != nil {
		all = map[string]json.RawMessage{"data": own}
	}
	all = withEntries(all, extracted)
	together, _ := json.Marshal(all) // its values were read from JSON
	candidates := []json.RawMessage{together}
	if len(extracted) == 1 && own == nil {
		candidates = slices.AppendSeq(candidates, maps.Values(extracted))
	}
	if own != nil {
		candidates = append(candidates, own)
	}
	for _, data := range candidates {
		if schemacheck.Check(schema, data) == nil {
			return data
		}
	}
	return together
}

func withEntries(base, over map[string]json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
