package clienttypes

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

var python = language{
	plain:    map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"},
	anything: "Any", list: "Sequence[%s]", record: "Mapping[str, %s]",
	literal: func(values []string) string { return "Literal[" + strings.Join(values, ", ") + "]" },
}

var pythonKeywords = strings.Fields("and as assert async await break class continue def del elif else except finally for from " +
	"global if import in is lambda nonlocal not or pass raise return try while with yield")

const pythonImports = `from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict
`

// Python is a module with a TypedDict or an alias for each of a document's schemas.
func Python(document []byte) ([]byte, error) {
	all, err := read(document)
	var out bytes.Buffer
	fmt.Fprintf(&out, "\"\"\"%s\"\"\"\n\n%s", notice, pythonImports)
	for _, name := range sorted(all) {
		out.WriteString("\n\n")
		writePython(&out, name, all[name])
	}
	return out.Bytes(), err
}

func writePython(out *bytes.Buffer, name string, s *schema) {
	docstring := func(indent, text string) {
		if text != "" {
			fmt.Fprintf(out, "%s\"\"%q\"\"\n", indent, oneLine(text))
		}
	}
	fields := sorted(s.Properties)
	declare := func(field, format string) string {
		spelt := fmt.Sprintf(format, python.spell(s.Properties[field]))
		if slices.Contains(s.Required, field) {
			return spelt
		}
		return "NotRequired[" + spelt + "]"
	}
	switch {
	case len(fields) == 0:
		// An alias is evaluated at once, so one that may name a later type is quoted.
		format := "%s: TypeAlias = %q\n"
		if s.Enum != nil {
			format = "%s: TypeAlias = %s\n"
		}
		fmt.Fprintf(out, format, name, python.spell(s))
		docstring("", s.Description)
	// A class cannot have a field that is named like a keyword.
	case slices.ContainsFunc(fields, func(field string) bool { return slices.Contains(pythonKeywords, field) }):
		fmt.Fprintf(out, "%s = TypedDict(\n    %[1]q,\n    {\n", name)
		for _, field := range fields {
			fmt.Fprintf(out, "        %q: %s,\n", field, declare(field, "%q"))
		}
		out.WriteString("    },\n)\n")
		docstring("", s.Description)
	default:
		fmt.Fprintf(out, "class %s(TypedDict):\n", name)
		docstring("    ", s.Description)
		for _, field := range fields {
			fmt.Fprintf(out, "    %s: %s\n", field, declare(field, "%s"))
			docstring("    ", s.Properties[field].Description)
		}
	}
}
