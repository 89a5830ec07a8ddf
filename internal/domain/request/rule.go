package request

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Matches reports whether a request fits any of the rules.
func (d *Decoded) Matches(rules []api.RequestRule) bool { return slices.ContainsFunc(rules, d.matches) }

func (d *Decoded) matches(rule api.RequestRule) bool {
	if !MatchURL(rule.URL, d.URL) {
		return false
	}
	carried := map[string]bool{}
	for _, f := range d.Fields {
		if pattern, named := rule.Fields[f.Name]; named {
			if carried[f.Name] = true; !Match(pattern, f.Value) {
				return false
			}
		} else if rule.Others != nil && !f.isToken() && !pages(f.Name) &&
			!slices.ContainsFunc(rule.Others, func(pattern string) bool { return Match(pattern, f.Name) }) {
			return false
		}
	}
	return len(carried) == len(rule.Fields)
}

// MayRead reports whether a rule can make a request a read. A PUT, a PATCH or a DELETE says itself that it writes.
func MayRead(method string) bool { return method == "POST" || safe(method) }

func pages(name string) bool { return pagingName.MatchString(words(name)) }

var (
	index  = regexp.MustCompile(`\[\d+\]`)
	number = regexp.MustCompile(`^-?[\d.]+$`)
)

// Ruling is the rule that covers a recorded request and its like: the same address, the same
// query but for numbers, the same values in the fields that name the operation, and no new field.
func Ruling(c *api.Content) (api.RequestRule, error) {
	switch {
	case c == nil || c.Address == "":
		return api.RequestRule{}, errors.New("its content was not recorded")
	case !MayRead(c.Method):
		return api.RequestRule{}, fmt.Errorf("a %s says itself that it changes something", c.Method)
	case c.Omitted > 0 || c.Format == Binary || strings.HasSuffix(c.Address, "…"):
		return api.RequestRule{}, errors.New("not all of it can be shown to a person")
	}
	rule := api.RequestRule{URL: masksAsWildcards(c.Address), Fields: map[string]string{}, Others: []string{}}
	for _, f := range c.Fields {
		switch {
		case f.Token:
		case !decides(c, f):
			if name := index.ReplaceAllString(Quote(f.Name), "[*]"); !pages(f.Name) && !slices.Contains(rule.Others, name) {
				rule.Others = append(rule.Others, name)
			}
		case f.Digest != "" && f.In == InBody:
			return api.RequestRule{}, fmt.Errorf("its field %q says what it does, and cannot be shown whole", f.Name)
		default:
			pattern := masksAsWildcards(f.Value)
			if other, twice := rule.Fields[f.Name]; twice && other != pattern {
				return api.RequestRule{}, fmt.Errorf("its field %q has more than one value", f.Name)
			}
			rule.Fields[f.Name] = pattern
		}
	}
	return rule, nil
}

// decides reports whether a field may say what its request does, and so must keep its value.
func decides(c *api.Content, f api.Field) bool {
	switch {
	case NamesOperation(f.Name) || f.Name == "type" || sqlValue.MatchString(f.Value):
		return true
	case f.In == InQuery:
		return !pages(f.Name) && !number.MatchString(f.Value) && !strings.HasSuffix(f.Name, "[]")
	}
	// Nothing is known of a text, and a GraphQL request does what its document or its hash says.
	return c.Format == Text || strings.HasSuffix(f.Name, ".sha256Hash") || (c.Format == GraphQL && strings.HasSuffix(f.Name, "query"))
}

func masksAsWildcards(text string) string { return strings.ReplaceAll(Quote(text), browser.Mask, "*") }
