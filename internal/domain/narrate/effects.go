package narrate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// FoldOwn takes the page's own writes out of a list, and sums them up in one line, which is empty if there are none.
// One that is in doubt, or that a person has had a word on, stays.
func FoldOwn(effects []api.Effect) (rest []api.Effect, line string) {
	const mostNamed = 3
	count, states := 0, map[string]int{}
	var addresses []string
	for _, e := range effects {
		if !e.Own || e.InDoubt || e.Settled != nil || e.ApprovedBy != nil {
			rest = append(rest, e)
			continue
		}
		count, states[e.State] = count+1, states[e.State]+1
		if address := e.Method + " " + request.Address(e.URL); len(addresses) <= mostNamed && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	if count == 0 {
		return rest, ""
	}
	if len(addresses) > mostNamed {
		addresses[mostNamed] = "and others"
	}
	var fates []string
	for _, state := range slices.Sorted(maps.Keys(states)) {
		fates = append(fates, fmt.Sprint(states[state], " ", state))
	}
	return rest, fmt.Sprintf("%s of the page's own (%s): %s", Count(count, "write"), strings.Join(fates, ", "), strings.Join(addresses, ", "))
}

// Settlement says what a person found of a write.
func Settlement(s api.Settlement) string {
	text := s.By + " found that it did not happen"
	if s.Happened {
		text = s.By + " found that it happened"
	}
	if s.Note != "" {
		text += ": " + s.Note
	}
	return text
}

func settled(f run.WriteSettled) Line {
	return say(api.StepWrite, "%s %s was in doubt. %s", f.Method, f.URL, ended(Settlement(f.Settlement)))
}
