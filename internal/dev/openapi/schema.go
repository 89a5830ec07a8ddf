package openapi

import (
	"go/ast"
	gotypes "go/types"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// plain holds the schemas of the types that are not the project's own.
var plain = map[string]object{
	"string":          {"type": "string"},
	"bool":            {"type": "boolean"},
	"int":             {"type": "integer"},
	"int64":           {"type": "integer", "format": "int64"},
	"float64":         {"type": "number"},
	"[]byte":          {"type": "string", "contentEncoding": "base64"},
	"time.Time":       {"type": "string", "format": "date-time"},
	"json.RawMessage": {"type": []any{"object", "array", "string", "number", "boolean", "null"}},
}

// define is the schema of what encoding/json makes of a type.
func (types typeSet) define(t goType) object {
	schema, names := object{}, map[string]string{}
	if _, ok := t.expr.(*ast.StructType); ok {
		properties, required := object{}, []string{}
		fields := types.fields(t)
		for _, f := range fields {
			names[f.Names[0].Name] = f.key
		}
		for _, f := range fields {
			properties[f.key] = types.property(f, names)
			if !f.optional {
				required = append(required, f.key)
			}
		}
		if schema["type"], schema["properties"] = "object", properties; len(required) > 0 {
			schema["required"] = required
		}
	} else if schema = types.use(t.pkg, t.expr); len(t.values) > 0 {
		schema["enum"] = t.values
	}
	first, rest, _ := strings.Cut(t.doc, " ")
	schema["description"] = first + " " + prose(rest, names)
	return schema
}

// field is a struct's field as JSON has it.
type field struct {
	*ast.Field
	pkg, key string
	optional bool
}

// fields lists a struct's fields, with those of the structs that it embeds.
func (types typeSet) fields(t goType) (all []field) {
	structure, _ := t.expr.(*ast.StructType)
	for _, f := range structure.Fields.List {
		if len(f.Names) == 0 {
			_, mayBeNil := f.Type.(*ast.StarExpr)
			for _, inner := range types.fields(types[name(t.pkg, f.Type)]) {
				inner.optional = inner.optional || mayBeNil
				all = append(all, inner)
			}
		} else if key, options, _ := strings.Cut(reflect.StructTag(strings.Trim(f.Tag.Value, "`")).Get("json"), ","); key != "-" {
			all = append(all, field{Field: f, pkg: t.pkg, key: key, optional: strings.Contains(options, "omit")})
		}
	}
	return all
}

func (types typeSet) property(f field, names map[string]string) object {
	schema := types.use(f.pkg, f.Type)
	if _, pointer := f.Type.(*ast.StarExpr); pointer && !strings.Contains(f.Tag.Value, ",omit") {
		if kind, ok := schema["type"]; ok {
			schema["type"] = []any{kind, "null"}
		} else {
			schema = object{"anyOf": []any{schema, object{"type": "null"}}}
		}
	}
	if f.Doc != nil {
		schema["description"] = prose(f.Doc.Text(), names)
	}
	return schema
}

// use is the schema of a type where it is used: a reference, if it has a name of its own.
func (types typeSet) use(pkg string, expr ast.Expr) object {
	if schema, ok := plain[gotypes.ExprString(expr)]; ok {
		return maps.Clone(schema)
	}
	switch e := expr.(type) {
	case *ast.StarExpr:
		return types.use(pkg, e.X)
	case *ast.ArrayType:
		return object{"type": "array", "items": types.use(pkg, e.Elt)}
	case *ast.MapType:
		return object{"type": "object", "additionalProperties": types.use(pkg, e.Value)}
	}
	return object{"$ref": "#/components/schemas/" + name(pkg, expr)}
}

var word = regexp.MustCompile(`[\w/]+`)

// prose turns a Go comment into a description, in which fields have their JSON names.
func prose(comment string, names map[string]string) string {
	return word.ReplaceAllStringFunc(strings.Join(strings.Fields(comment), " "), func(w string) string {
		if key, ok := names[w]; ok && !slices.Contains([]string{"URL", "TOTP"}, w) {
			return "`" + key + "`"
		}
		return w
	})
}
