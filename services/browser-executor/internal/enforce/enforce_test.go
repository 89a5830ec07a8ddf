package enforce

import (
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
)

// broken is a session that panics when it is asked anything.
type broken struct {
	Session
	ended any
}

func (b *broken) Panicked(value any) { b.ended = value }

func TestAPanicRefusesTheWriteAndEndsItsSession(t *testing.T) {
	s := &broken{}
	e := New(s, Options{})
	receipt, refusal := e.Admit(t.Context(), policy.Request{Method: "POST", URL: "https://shop.example/order"}, nil)
	if receipt != nil || refusal == nil || s.ended == nil {
		t.Errorf("got %v and %v, and the session heard of %v", receipt, refusal, s.ended)
	}
	// No lock is left held.
	e.Close(time.Second, func() {})
}
