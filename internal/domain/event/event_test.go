package event_test

import (
	"cmp"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/event"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
)

func TestAMappingRenamesAndReshapesAndKeepsTheID(t *testing.T) {
	entry := fact.Entry{ID: 7, Actor: fact.Key("key_1"), Fact: run.Noted{Text: "hello"}}
	mapping := event.Mapping{Type: "old.name", Data: func(f fact.Fact) any { return map[string]string{"words": f.(run.Noted).Text} }}
	got, err := mapping.Event(entry, json.RawMessage(`{"text":"hello"}`))
	if err != nil || got.ID != 7 || got.Type != "old.name" || got.Actor != "key:key_1" || string(got.Data) != `{"words":"hello"}` {
		t.Fatalf("got %+v, %v", got, err)
	}
}

// member is the type of a JSON member of a Go type, or nil. It looks through pointers, lists and embedded structs.
func member(t reflect.Type, name string) reflect.Type {
	for t != nil && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice) {
		t = t.Elem()
	}
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); cmp.Or(tag, field.Name) == name {
			return field.Type
		}
	}
	return nil
}

// Each line of released.txt is an event's type and its fields. Add to it at a release, and remove nothing.
func TestEveryReleasedEventKeepsItsTypeAndFields(t *testing.T) {
	shown := map[string]reflect.Type{}
	for _, f := range run.Facts() {
		m, data := event.MappingOf(f.Type()), any(f)
		if m.Data != nil {
			data = m.Data(f)
		}
		shown[cmp.Or(m.Type, f.Type())] = reflect.TypeOf(data)
	}
	released, err := os.ReadFile("testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		words := strings.Fields(line)
		if shown[words[0]] == nil {
			t.Errorf("no fact gives the event %s", words[0])
		}
		for _, path := range words[1:] {
			at := shown[words[0]]
			for name := range strings.SplitSeq(path, ".") {
				at = member(at, name)
			}
			if at == nil {
				t.Errorf("the event %s has lost its field %s", words[0], path)
			}
		}
	}
}
