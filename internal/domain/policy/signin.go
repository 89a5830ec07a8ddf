package policy

import (
	"regexp"

	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

var (
	// exchangePath matches the addresses at which a sign-in is carried on by script.
	exchangePath = regexp.MustCompile(`\b(o?auth\w*|token|sessions?|log ?[io]n|sign ?in|sso|saml\d?|oidc|openid|callback|mfa|2fa|otp|totp|verify|challenge)\b`)
	// assertion matches the fields with which single sign-on moves between its parties.
	assertion = regexp.MustCompile(`^(SAMLRequest|SAMLResponse|id_token|wresult)$`)
	// beside matches the other fields of such a form.
	beside = regexp.MustCompile(`^(RelayState|SigAlg|Signature|state|code|session_state|access_token|token_type|expires_in|scope|iss|client_info|wa|wctx)$`)
)

// signIn is how far a stored credential has got towards signing in.
type signIn struct {
	// origin is that of the credential which was filled into this document. secret says that more than its user name was.
	origin string
	secret bool
	// typing says that the action under way fills that secret; submitting, that it sends the sign-in form.
	typing, submitting bool
	// refused says that the last control was no way to sign in.
	refused bool
	// chain says that a sign-in has left, and that nobody has touched the page since.
	chain bool
}

// Filled says that a part of a stored credential is about to be typed at its origin.
func (s *Session) Filled(origin string, secret bool) {
	in := &s.signIn
	*in = signIn{origin: origin, secret: secret || (in.secret && in.origin == origin), typing: secret}
}

// operate reports whether the control signs in.
func (in *signIn) operate(c Control) bool {
	sensitive := c.Effect != "" && c.Effect != browser.Send
	in.submitting, in.refused = in.origin != "" && c.SignsIn && !sensitive, sensitive || (c.Submits && !c.SignsIn)
	return in.submitting
}

// covers reports whether a write is part of signing in.
func (in signIn) covers(w Write, effect browser.Effect) bool {
	switch {
	case w.Channel != "" || w.Call || w.Method == "GET" || effect != "":
		return false
	case w.Origin == in.origin && (in.submitting || in.typing || (in.secret && w.Secret && !in.refused)):
		return true
	case w.carriesAssertion():
		return true
	}
	return in.chain && w.Method == "POST" && (w.Navigation || exchangePath.MatchString(words(request.Address(w.path()))))
}

// carriesAssertion reports whether a write is a form of single sign-on, with nothing else in it.
func (w Write) carriesAssertion() bool {
	carries := false
	for _, f := range w.Decoded.Fields {
		if assertion.MatchString(f.Name) {
			carries = true
		} else if f.In == request.InBody && !beside.MatchString(f.Name) {
			return false
		}
	}
	return carries && w.Navigation
}

// sent notes a write that signs in. Once the secret has left, only the hops that follow by themselves do.
func (in *signIn) sent(w Write) {
	if in.chain = true; w.Secret {
		in.submitting, in.typing = false, false
	}
}
