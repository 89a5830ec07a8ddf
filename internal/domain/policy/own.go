package policy

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// mostHabits bounds what a page can have a session remember.
const mostHabits = 512

var (
	// upkeepName is what pages call the requests that they send for their own sake.
	upkeepName = regexp.MustCompile(`^(heart ?beat|keep ?alive|ping|auto ?saves?|telemetry|analytics|beacon)$`)
	pollName   = regexp.MustCompile(`^(long ?)?poll(ing)?$`)
	// identifier is a part of a path that names one thing among many.
	identifier = regexp.MustCompile(`/[^/]*\d[^/]*`)
	listIndex  = regexp.MustCompile(`\[\d+\]`)
	// clock is a time since 1970, in seconds or finer.
	clock = regexp.MustCompile(`^1\d{9}(\d{3})?(\.\d+)?$`)
)

// habits is what a page has been seen to send with no prompting, by shape.
type habits struct {
	// known has, for each shape that is the page's own, the values that it has always had.
	known map[string]map[string]string
	// sighted has the same of those that came once since the last input, while no action gave any.
	sighted map[string]map[string]string
}

// shape is the same for a request and its repeats: its method, its address, the
// names of its fields, and the values of those that name an operation.
func (w Write) shape() string {
	var parts []string
	for _, f := range w.Decoded.Fields {
		if clock.MatchString(f.Name) {
			continue // It only gets the request past a cache.
		}
		part := listIndex.ReplaceAllString(f.Name, "[]")
		if request.NamesOperation(f.Name) || f.Name == "type" || (w.Decoded.Format == request.GraphQL && strings.HasSuffix(f.Name, "query")) {
			part += "=" + f.Value
		}
		parts = append(parts, part)
	}
	slices.Sort(parts)
	return hash(w.Method, w.Origin, identifier.ReplaceAllString(request.Address(w.path()), "/*"), slices.Compact(parts))
}

func (w Write) values() map[string]string {
	values := map[string]string{"": request.Address(w.URL)}
	for _, f := range w.Record.Content.Fields {
		if !f.Token && !clock.MatchString(f.Name) {
			values[f.In+" "+f.Name] += cmp.Or(f.Digest, f.Value)
		}
	}
	return values
}

// knows reports whether a write is one that the page has sent by itself. An autosave and a Send may
// differ in one value alone, so each that has never varied must be the usual one, clocks aside.
func (h habits) knows(w Write) bool {
	usual, known := h.known[w.shape()]
	if !known {
		return false
	}
	values := w.values()
	for name, value := range usual {
		if value != values[name] && (!clock.MatchString(value) || !clock.MatchString(values[name])) {
			return false
		}
	}
	return true
}

func (h *habits) learn(w Write) {
	shape, values := w.shape(), w.values()
	usual, known := h.known[shape]
	if !known {
		if usual = h.sighted[shape]; usual == nil {
			usual = values
		}
	}
	maps.DeleteFunc(usual, func(name, value string) bool { return value != values[name] })
	h.known = remember(h.known, shape, usual)
}

func (h *habits) forgetSightings() { h.sighted = nil }

func remember[V any](known map[string]V, key string, value V) map[string]V {
	if known == nil {
		known = map[string]V{}
	}
	if len(known) < mostHabits {
		known[key] = value
	}
	return known
}

// unprompted reports whether nothing that the run is doing can be why the page sends something now.
func (s *Session) unprompted() bool { return s.doing != Inputs && s.doing != Evaluates }

// loading reports whether a write comes from a document that has had no input yet.
func (s *Session) loading(w Write) bool { return !s.input.live && !s.from(w.Request, s.input.page) }

func (w Write) callsItselfUpkeep() bool {
	return upkeepName.MatchString(words(w.lastSegment())) || slices.ContainsFunc(w.Decoded.Fields, func(f request.Field) bool {
		return request.NamesOperation(f.Name) && len(f.Value) < 200 && upkeepName.MatchString(words(path.Base(f.Value)))
	})
}

// own reports whether a write is the page's own. In doubt it is the last action's.
func (s *Session) own(w Write, effect browser.Effect) bool {
	switch {
	case w.Call || w.Navigation || w.Method == "GET" && w.Channel == "" || s.guard(w) != nil:
		return false
	case s.habits.knows(w):
		// A script could put anything into the values that vary.
		return s.doing != Evaluates || len(s.habits.known[w.shape()]) == len(w.values())
	case s.scripted:
		return false
	case w.Person != "":
		// What a person does is not seen, so any moment may be prompted.
		return w.Beacon || w.callsItselfUpkeep()
	case w.Beacon:
		return effect == "" || effectNamed(w.lastSegment()) == ""
	case w.callsItselfUpkeep():
		return true
	}
	repeated := s.habits.sighted[w.shape()] != nil || s.habits.known[w.shape()] != nil
	polls := w.Decoded.Format == "" && pollName.MatchString(words(w.lastSegment()))
	return effect == "" && (s.loading(w) || polls || (s.unprompted() && repeated))
}

// observe learns from a write that has had its verdict.
func (s *Session) observe(w Write, own bool) {
	switch {
	case w.Call || w.Navigation || w.Beacon || s.scripted || w.Person != "":
	case own && (s.unprompted() || s.loading(w)):
		s.habits.learn(w)
	case !own && s.unprompted():
		s.habits.sighted = remember(s.habits.sighted, w.shape(), w.values())
	}
}
