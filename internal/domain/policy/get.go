package policy

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The patterns match text that words has put in lower case, with a space between its words.
var (
	actionName = regexp.MustCompile(`^(a|act|op|do|cmd|command|task|operation|bulk|(\w+ )?action( ?\d)?)$`)
	helpPath   = regexp.MustCompile(`\b(help|docs?|documentation|support|faqs?|wiki|manual|guides?|kb|blog|articles?|hc|tutorials?)\b`)
	// deletePath is a path that ends in the verb, with the thing's id beside it or in the query.
	deletePath = regexp.MustCompile(`(?i)(\d[^/]*/(delete|destroy|remove)/?$|/(delete|destroy|remove|del)(\.\w+)?/?(\?.|[^/?]*\d[^/?]*/?$))`)
	wordBreak  = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	notWord    = regexp.MustCompile(`[^\pL\d]+`)

	// verbs are the values of an action's parameter that name an effect, as their first or last word.
	verbs = []struct {
		pattern *regexp.Regexp
		effect  browser.Effect
	}{
		{firstOrLast(`delete|del|trash|remove|destroy|purge|erase|wipe|drop|truncate|expunge`), browser.Delete},
		{firstOrLast(`buy|purchase|pay|place ?order`), browser.Purchase},
		{firstOrLast(`transfer|withdraw`), browser.Transfer},
		{firstOrLast(`send|publish`), browser.Send},
	}
	// showing are the words by which such a value only names a page or a list.
	showing = regexp.MustCompile(`\b(view|show|list|get|search|history|form|confirm|preview|status|details?|filters?|help)\b`)
)

func firstOrLast(verbs string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + verbs + `)\b|\b(` + verbs + `)$`)
}

func words(text string) string {
	return strings.TrimSpace(notWord.ReplaceAllString(strings.ToLower(wordBreak.ReplaceAllString(text, "$1 $2")), " "))
}

func effectNamed(text string) browser.Effect {
	text = words(text)
	for _, verb := range verbs {
		if verb.pattern.MatchString(text) && !showing.MatchString(text) {
			return verb.effect
		}
	}
	return ""
}

// path is what follows a request's origin, with its query.
func (r Request) path() string {
	_, rest, _ := strings.Cut(r.URL, "://")
	_, path, _ := strings.Cut(rest, "/")
	return "/" + path
}

func (r Request) lastSegment() string { return path.Base(request.Address(r.path())) }

func (r Request) help() bool { return helpPath.MatchString(words(request.Address(r.path()))) }

// namedEffect is the effect that a GET's own URL names. What the run typed into a field never counts.
func (s *Session) namedEffect(r Request, d *request.Decoded) browser.Effect {
	if r.Method != "GET" || r.Beacon || r.Channel != "" {
		return ""
	}
	for _, f := range d.Fields {
		if actionName.MatchString(words(f.Name)) && s.input.control.Typed[f.Name] != f.Value {
			if effect := effectNamed(f.Value); effect != "" {
				return effect
			}
		}
	}
	if r.Top && deletePath.MatchString(r.path()) && !r.help() {
		return browser.Delete
	}
	return ""
}

// getWrites reports whether a GET counts as a write.
func (s *Session) getWrites(r Request, d *request.Decoded) bool {
	if s.rules.Direct {
		return false
	}
	return s.namedEffect(r, d) != "" || s.labelledNavigation(r, d) || s.guarded[r.URL] != nil
}

// labelledNavigation reports whether a GET is the navigation with which a labelled control does what it says.
func (s *Session) labelledNavigation(r Request, d *request.Decoded) bool {
	l, c := s.label, s.input.control
	if l == nil || !l.direct || l.answered || !r.Navigation || (!r.Top && !c.Submits) {
		return false
	}
	named := effectNamed(r.lastSegment()) != "" && len(d.Fields) > 0
	switch {
	case c.Link:
		return named || (l.effect == browser.Delete && !r.help())
	case l.effect == browser.Send:
		// "Reply" opens a form. A message that is sent by GET carries its text.
		typed := slices.Collect(maps.Values(c.Typed))
		return named || c.Submits || slices.ContainsFunc(d.Fields, func(f request.Field) bool { return f.Value != "" && slices.Contains(typed, f.Value) })
	}
	return true
}
