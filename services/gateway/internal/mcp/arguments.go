package mcp

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// readArguments reads a call's arguments as strictly as an HTTP body, but for those that the host added of its
// own accord, such as Gemini CLI's wait_for_previous. What may be a slip for one of ours is still refused.
func readArguments[In any](given json.RawMessage) (arguments In, err error) {
	if len(given) == 0 || string(given) == "null" {
		return arguments, nil
	}
	var fields map[string]json.RawMessage
	if err = core.Decode(given, &arguments); err == nil || json.Unmarshal(given, &fields) != nil {
		return arguments, err
	}
	ours, count := jsonNames(reflect.TypeFor[In]()), len(fields)
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		return !resembles(name, ours) && !limitsRun(name, value)
	})
	// A field that is given twice would not survive being written anew.
	if len(fields) == count || strings.Contains(err.Error(), "given twice") {
		return arguments, err
	}
	var second In
	kept, _ := json.Marshal(fields) // it was parsed above
	err = core.Decode(kept, &second)
	return second, err
}

// limitsRun reports whether an argument looks like a policy, or like one of its fields in the wrong place.
func limitsRun(name string, value json.RawMessage) bool {
	policy := jsonNames(reflect.TypeFor[api.Policy]())
	var inner map[string]json.RawMessage
	_ = json.Unmarshal(value, &inner) // most values are no object
	return slices.ContainsFunc(append(slices.Collect(maps.Keys(inner)), name), func(n string) bool { return resembles(n, policy) })
}

// resembles reports whether a name is one of these, but for its case, its separators and a few letters.
func resembles(name string, names []string) bool {
	const lettersPerSlip, longestName = 3, 64
	plain := func(s string) string {
		return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(s))
	}
	return len(name) <= longestName && slices.ContainsFunc(names, func(known string) bool {
		return levenshtein.ComputeDistance(plain(name), plain(known)) <= min(len(known)/lettersPerSlip, 3)
	})
}

// jsonNames is the sorted names of a struct's fields in JSON.
func jsonNames(t reflect.Type) (names []string) {
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
