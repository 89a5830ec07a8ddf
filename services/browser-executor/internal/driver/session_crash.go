package driver

import (
	"context"
	"errors"
)

// Crashed reports whether the process of one of the session's tabs is gone.
func (s *Session) Crashed() bool { return errors.Is(context.Cause(s.life), errCrashed) }
