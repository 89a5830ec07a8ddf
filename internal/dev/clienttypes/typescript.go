package clienttypes

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

var typeScript = language{
	plain:    map[string]string{"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"},
	anything: "unknown", list: "Array<%s>", record: "Record<string, %s>",
	literal: func(values []string) string { return strings.Join(values, " | ") },
}

// TypeScript is a module with a type for each of a document's schemas.
func TypeScript(document []byte) ([]byte, error) {
	all, err := read(document)
	var out bytes.Buffer
	comment := func(indent, text string) {
		if text != "" {
			fmt.Fprintf(&out, "%s/** %s */\n", indent, strings.ReplaceAll(oneLine(text), "*/", `*\/`))
		}
	}
	fmt.Fprintf(&out, "// %s\n", notice)
	for _, name := range sorted(all) {
		s := all[name]
		out.WriteString("\n")
		if comment("", s.Description); len(s.Properties) == 0 {
			fmt.Fprintf(&out, "export type %s = %s;\n", name, typeScript.spell(s))
			continue
		}
		fmt.Fprintf(&out, "export interface %s {\n", name)
		for _, field := range sorted(s.Properties) {
			optional := "?"
			if slices.Contains(s.Required, field) {
				optional = ""
			}
			comment("  ", s.Properties[field].Description)
			fmt.Fprintf(&out, "  %s%s: %s;\n", field, optional, typeScript.spell(s.Properties[field]))
		}
		out.WriteString("}\n")
	}
	return out.Bytes(), err
}
