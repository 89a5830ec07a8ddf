package admission

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// Differences names the fields in which two requests differ. The order of keys and a default that is spelt out do not count.
func Differences(a, b api.RunRequest) []string {
	fields := func(r api.RunRequest) (fields map[string]any) {
		r.MaxCalls = cmp.Or(r.MaxCalls, api.DefaultMaxCalls)
		data, _ := json.Marshal(r) // it has been checked, or stored
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		_ = decoder.Decode(&fields)
		return fields
	}
	left, right := fields(a), fields(b)
	either := maps.Clone(left)
	maps.Copy(either, right)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(name string) bool { return reflect.DeepEqual(left[name], right[name]) })
}
