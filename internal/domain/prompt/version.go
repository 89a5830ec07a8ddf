package prompt

import (
	"fmt"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	v1 "github.com/ramtrail/ramtrail/internal/domain/prompt/v1"
	"github.com/ramtrail/ramtrail/internal/domain/run"
)

// Version names this package's wording in model.requested. Before a released
// wording changes, it is copied to a package such as v1, and Version goes up.
const Version = 2

// Derive gives the request of a call in the wording that the call names. The
// entries are those of its chain of runs that came before it, oldest first.
func Derive(entries []fact.Entry, call run.ModelRequested) (chat.Request, error) {
	var conversation interface {
		Apply(fact.Entry)
		Request(run.ModelRequested) chat.Request
	}
	switch call.Wording {
	case 0, 1:
		conversation = v1.New()
	case Version:
		conversation = New()
	default:
		return chat.Request{}, fmt.Errorf("the request has wording %d, and this release knows 1 to %d; use a newer one", call.Wording, Version)
	}
	for _, e := range entries {
		conversation.Apply(e)
	}
	return conversation.Request(call), nil
}
