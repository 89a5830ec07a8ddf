package batch

import (
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// login makes one sign-in serve all rows. A row that may have to sign in runs
// alone, and the next ones start from the logins that it saved. One of those
// that is asked to sign in does not, and runs again alone. So a password that is
// wrong, or has been changed meanwhile, is tried once.
type login struct {
	// alone lets one row run at a time, until the site has let one in.
	alone bool
	// unshared says that each row has to sign in for itself.
	unshared bool
	// untried says that no row has yet got in with the newest sign-in of another.
	untried bool
}

func newLogin(r api.RunRequest) login {
	l := login{alone: len(r.Steps) == 0}
	script.Walk(r.Steps, func(_ script.Position, step *browser.Action) {
		fills := step.Verb == browser.FillCredential
		l.alone, l.unshared = l.alone || fills || step.SignIn, l.unshared || (fills && step.IfVisible == nil)
	})
	return l
}

func (l *login) learn(f RowChanged, shared bool) {
	switch {
	case f.Reason == api.ReasonSignInTurn:
		l.alone, l.unshared = true, l.untried
	case f.Admitted && shared:
		l.untried = false
	case f.Admitted:
		l.alone, l.untried = false, true
	}
}
