package session

import (
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
)

// Record commits to a ledger what the person in control does from now on.
func (s *Session) Record(l *ledger.Ledger) {
	s.view.Recorder.Store(&driver.Recorder{Session: s.Page, Keep: func(shown action.Shown) { l.Record(shown) }})
}
