package batch

import (
	"slices"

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
	// lasted says that a row got in with the newest sign-in of another.
	lasted bool
}

func newLogin(r api.RunRequest) login {
	fills := func(step browser.Action) bool { return step.Verb == browser.FillCredential }
	always := func(step browser.Action) bool { return fills(step) && step.IfVisible == nil }
	return login{alone: len(r.Steps) == 0 || slices.ContainsFunc(r.Steps, fills), unshared: slices.ContainsFunc(r.Steps, always)}
}

func (l *login) learn(f RowChanged, shared bool) {
	switch {
	case f.Reason == api.ReasonSignInTurn:
		l.alone, l.unshared = true, !l.lasted
	case f.Admitted && shared:
		l.lasted = true
	case f.Admitted:
		l.alone, l.lasted = false, false
	}
}
