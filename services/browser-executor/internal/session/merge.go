package session

import (
	"bytes"
	"encoding/json"
	"slices"
)

// storageState is Playwright's form of a context's cookies and storage.
type storageState struct {
	Cookies []entry `json:"cookies"`
	Origins []entry `json:"origins"`
}

// entry is a cookie, or the storage of an origin.
type entry struct {
	key entryKey
	// value is a cookie's, without its expiry and flags. For an origin it is the whole.
	value string
	text  []byte
}

type entryKey struct{ Name, Domain, Path, PartitionKey, Origin string }

func (e *entry) UnmarshalJSON(text []byte) error {
	var fields struct {
		entryKey
		Value *string
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, text); err != nil {
		return err
	}
	err := json.Unmarshal(text, &fields)
	if *e = (entry{key: fields.entryKey, value: compact.String(), text: compact.Bytes()}); fields.Value != nil {
		e.value = *fields.Value
	}
	return err
}

func (e entry) MarshalJSON() ([]byte, error) { return e.text, nil }

// mergeLogins applies to the stored state what a session changed between two
// of its own. So a session that ends late does not undo a sign-in made beside it.
func mergeLogins(before, after, stored []byte) (merged []byte, changed bool, err error) {
	var states [3]storageState
	for i, text := range [][]byte{before, after, stored} {
		if len(text) > 0 && err == nil {
			err = json.Unmarshal(text, &states[i])
		}
	}
	if err != nil {
		return nil, false, err
	}
	merged, err = json.Marshal(storageState{
		Cookies: mergeEntries(states[0].Cookies, states[1].Cookies, states[2].Cookies),
		Origins: mergeEntries(states[0].Origins, states[1].Origins, states[2].Origins),
	})
	// A computer with no logins keeps none, which spares its sessions restoring them.
	nothing := len(stored) == 0 && len(states[1].Cookies)+len(states[1].Origins) == 0
	return merged, !nothing && !bytes.Equal(merged, stored), err
}

func mergeEntries(before, after, stored []entry) []entry {
	was, is := byKey(before), byKey(after)
	merged := make([]entry, 0, len(stored))
	for _, e := range stored {
		old, had := was[e.key]
		now, has := is[e.key]
		switch {
		case has && (!had || now.value != old.value || now.value == e.value):
			merged = append(merged, now)
		case has || !had || old.value != e.value:
			// The session left it alone, never had it, or dropped a value that is no longer the stored one.
			merged = append(merged, e)
		}
		delete(is, e.key)
	}
	return append(merged, slices.DeleteFunc(after, func(e entry) bool {
		_, unstored := is[e.key]
		old, had := was[e.key]
		return !unstored || (had && old.value == e.value)
	})...)
}

func byKey(entries []entry) map[entryKey]entry {
	found := make(map[entryKey]entry, len(entries))
	for _, e := range entries {
		found[e.key] = e
	}
	return found
}
