package browser

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

type object = map[string]any

// ToolSchema is the JSON Schema of the verb's arguments as a tool of a run's model.
func (s Spec) ToolSchema() json.RawMessage {
	var properties Fields
	var required []string
	for _, p := range s.Fields(InTools) {
		name, schema := cmp.Or(p.ToolName, p.Name), p.describe(InTools)
		if p.Required {
			required = append(required, name)
		}
		if p.Required && schema["type"] == "string" && p.enum == nil {
			schema["minLength"] = 1
		}
		properties = append(properties, Field{name, encode(schema)})
	}
	return encode(objectSchema{"object", properties, required})
}

// Schema is the JSON Schema of an action on some surfaces: their verbs, and each field with the verbs that read it.
func Schema(on Surface) json.RawMessage {
	var verbs []Verb
	var summaries []string
	for _, s := range Specs(on) {
		verbs, summaries = append(verbs, s.Verb), append(summaries, string(s.Verb)+": "+s.Summary)
	}
	properties := Fields{{"action", encode(object{"type": "string", "enum": verbs, "description": strings.Join(summaries, "\n")})}}
	for _, p := range params {
		if schema, read := p.describeAll(on); read {
			properties = append(properties, Field{p.Name, encode(schema)})
		}
	}
	return encode(objectSchema{"object", properties, []string{"action"}})
}

type objectSchema struct {
	Type       string   `json:"type"`
	Properties Fields   `json:"properties"`
	Required   []string `json:"required,omitempty"`
}

// describeAll describes a field as all the verbs of some surfaces read it, if any does.
func (p Param) describeAll(on Surface) (schema object, read bool) {
	var meanings []string
	readers := map[string][]string{}
	for _, s := range Specs(on) {
		for _, own := range s.Fields(on) {
			if own.Name != p.Name || slices.Contains(readers[own.About], string(s.Verb)) {
				continue
			}
			if readers[own.About] == nil {
				meanings = append(meanings, own.About)
			}
			readers[own.About] = append(readers[own.About], string(s.Verb))
			p.enum = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.enum, own.enum))))
		}
	}
	for i, meaning := range meanings {
		meanings[i] = strings.TrimSpace("For " + strings.Join(readers[meaning], ", ") + ". " + meaning)
	}
	if meanings != nil {
		p.About = strings.Join(meanings, " ")
	}
	common := slices.ContainsFunc(commonParams(), func(c Param) bool { return c.Name == p.Name })
	return p.describe(on), meanings != nil || (common && p.offered(on))
}

func (p Param) describe(on Surface) object {
	schema := object{}
	if p.schema != "" {
		_ = json.Unmarshal([]byte(p.schema), &schema) // The table's test compiles every schema.
	} else {
		schema = typeSchema(p.in(&Action{}).Type(), on)
	}
	each := schema
	switch schema["type"] {
	case "integer", "number":
		if schema["type"] == "integer" || p.most > 0 {
			schema["minimum"] = p.least
		}
		if p.most > 0 {
			schema["maximum"] = p.most
		}
	case "array":
		if each, _ = schema["items"].(object); p.most > 0 {
			schema["maxItems"] = p.most
		}
	}
	if p.enum != nil {
		each["enum"] = p.enum
	}
	if p.About != "" {
		schema["description"] = p.About
	}
	return schema
}

// typeSchema describes a Go type. Of a struct it gives the fields that the surfaces offer.
func typeSchema(t reflect.Type, on Surface) object {
	switch t.Kind() {
	case reflect.Pointer:
		return typeSchema(t.Elem(), on)
	case reflect.Slice:
		if t == reflect.TypeFor[Ways]() {
			return object{"type": "array", "items": object{"type": "object"}} // A locator's schema would hold itself.
		}
		return object{"type": "array", "items": typeSchema(t.Elem(), on)}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": typeSchema(t.Elem(), on)}
	case reflect.Struct:
		properties := object{}
		for _, f := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			if slices.ContainsFunc(params, func(p Param) bool { return p.Name == name && p.offered(on) }) {
				properties[name] = typeSchema(f.Type, on)
			}
		}
		return object{"type": "object", "properties": properties}
	}
	return object{"type": map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number"}[t.Kind()]}
}

func encode(v any) json.RawMessage {
	text, _ := json.Marshal(v) // It is made of maps, lists and text.
	return text
}
