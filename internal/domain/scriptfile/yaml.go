package scriptfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxDepth = 64

// converter writes YAML as JSON, led by the types of a script's fields. YAML's
// own guesses would type 668 for the postcode 01234, and 1.1 for the price 1.10.
type converter struct{ out bytes.Buffer }

var (
	anything = reflect.TypeFor[any]()
	text     = reflect.TypeFor[string]()
	rawJSON  = reflect.TypeFor[json.RawMessage]()
	script   = reflect.TypeFor[Script]()
)

func fromYAML(source []byte) ([]byte, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(source)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, unreadable(source, err)
		}
		switch content := document.Content[0]; {
		case content.Tag == "!!null":
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document begins; keep one script in a file", document.Line)
		default:
			root = content
		}
	}
	if root == nil {
		return []byte("[]"), nil
	}
	want := script
	if root.Kind == yaml.SequenceNode {
		want = fieldType(script, "steps")
	}
	var c converter
	err := c.value(root, "the script", want, 0)
	return c.out.Bytes(), err
}

func (c *converter) value(n *yaml.Node, name string, want reflect.Type, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("line %d: the script nests deeper than %d levels", n.Line, maxDepth)
	}
	if c.out.Len() > MaxSize {
		return errTooLarge
	}
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	switch n.Kind {
	case yaml.AliasNode:
		return c.value(n.Alias, name, want, depth+1)
	case yaml.MappingNode:
		return c.object(n, name, want, depth)
	case yaml.SequenceNode:
		if want.Kind() == reflect.Slice {
			want = want.Elem()
		}
		c.out.WriteByte('[')
		for i, item := range n.Content {
			c.comma(i)
			if err := c.value(item, name, want, depth+1); err != nil {
				return err
			}
		}
		c.out.WriteByte(']')
		return nil
	}
	return c.scalar(n, name, want)
}

func (c *converter) object(n *yaml.Node, name string, want reflect.Type, depth int) error {
	seen := map[string]bool{}
	c.out.WriteByte('{')
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Kind != yaml.ScalarNode {
			return fmt.Errorf(`line %d: put %s in quotes, as in "{{name}}": YAML takes a bare { for an object`, n.Line, name)
		}
		if kind := want.Kind(); (kind == reflect.Struct || kind == reflect.Slice) && strings.Contains(key.Value, noBreakSpace) {
			return fmt.Errorf("line %d: %s", key.Line, noBreakAdvice)
		}
		if seen[key.Value] {
			return fmt.Errorf("line %d: %s is given twice; a new step begins with a dash", key.Line, key.Value)
		}
		seen[key.Value] = true
		c.comma(i)
		c.write(key.Value)
		c.out.WriteByte(':')
		if err := c.value(n.Content[i+1], key.Value, fieldType(want, key.Value), depth+1); err != nil {
			return err
		}
	}
	c.out.WriteByte('}')
	return nil
}

func (c *converter) scalar(n *yaml.Node, name string, want reflect.Type) error {
	bare := n.Style == 0
	switch kind := want.Kind(); {
	case kind == reflect.String && bare && n.Tag == "!!null":
		return fmt.Errorf("line %d: %s has no value; put text in quotes if it is empty, is null or begins with #", n.Line, name)
	case kind == reflect.String && bare && len(n.LineComment) > 1 && n.LineComment[1] != ' ':
		return fmt.Errorf("line %d: %s may be part of %s or a comment; put the text in quotes, or a space after the #", n.Line, n.LineComment, name)
	case (kind == reflect.Struct || kind == reflect.Slice || kind == reflect.Map) && strings.Contains(n.Value, noBreakSpace):
		// YAML takes one for a letter, so what was meant as a key or a list has become text.
		return fmt.Errorf("line %d: %s", n.Line, noBreakAdvice)
	case kind == reflect.Bool:
		var b bool
		if n.Decode(&b) != nil {
			return fmt.Errorf("line %d: %s must be true or false", n.Line, name)
		}
		c.write(b)
	case kind == reflect.String:
		c.write(n.Value)
	case n.Tag == "!!null":
		c.write(nil)
	case n.Tag == "!!bool":
		c.write(strings.EqualFold(n.Value, "true"))
	case (n.Tag == "!!int" || n.Tag == "!!float") && json.Valid([]byte(n.Value)):
		c.out.WriteString(n.Value)
	default:
		c.write(n.Value)
	}
	return nil
}

// fieldType is the type of what a key holds. What a step types is always text.
func fieldType(parent reflect.Type, key string) reflect.Type {
	switch parent.Kind() {
	case reflect.Map:
		return parent.Elem()
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(parent) {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case !strings.EqualFold(name, key):
			case name == "value":
				return text
			case field.Type != rawJSON:
				return field.Type
			}
		}
	}
	return anything
}

func (c *converter) comma(position int) {
	if position > 0 {
		c.out.WriteByte(',')
	}
}

func (c *converter) write(scalar any) {
	encoded, _ := json.Marshal(scalar) // strings, booleans and nil always encode
	c.out.Write(encoded)
}
