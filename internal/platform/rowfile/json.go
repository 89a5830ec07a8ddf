package rowfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
)

// jsonStart tells JSON from a CSV file whose first cell begins with a bracket.
var jsonStart = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[\[{\]])`)

// ReadJSON reads a list of objects, a list of lists whose first is the header,
// or one object a line. A number stays as it is written, null is an empty cell,
// and a list or an object is its JSON text. The table shares its memory with text, which must not change.
func ReadJSON(text []byte) (batch.Table, error) {
	r := jsonReader{decoder: jsontext.NewDecoder(bytes.NewBuffer(text)), text: unsafe.String(unsafe.SliceData(text), len(text))} //nolint:gosec // nothing changes the text
	listed := r.decoder.PeekKind() == '['
	if listed {
		_, _ = r.decoder.ReadToken() // it has been peeked at
	}
	for seen, line := 0, 1; ; {
		kind := r.decoder.PeekKind()
		if listed {
			line = len(r.Rows) + 1
		} else {
			rest := bytes.TrimLeft(text[r.decoder.InputOffset():], " \t\r\n")
			next := len(text) - len(rest)
			seen, line = next, line+bytes.Count(text[seen:next], []byte("\n"))
		}
		var err error
		switch {
		case kind == '{' && !r.positional:
			err = r.object(line)
		case kind == '[' && listed && (r.positional || len(r.Rows) == 0):
			err = r.list(line)
		default:
			return r.end(listed && kind == ']', line)
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return batch.Table{}, explainSyntax(syntax, line)
		} else if err != nil {
			return batch.Table{}, err
		}
	}
}

type jsonReader struct {
	builder
	decoder *jsontext.Decoder
	text    string
	// positional says that rows are lists, under a header.
	positional bool
}

func (r *jsonReader) end(closing bool, line int) (batch.Table, error) {
	if closing {
		_, _ = r.decoder.ReadToken() // it has been peeked at
	}
	_, err := r.decoder.ReadToken()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return batch.Table{}, explainSyntax(syntax, line)
	} else if !errors.Is(err, io.EOF) {
		return batch.Table{}, fmt.Errorf("row %d is not of the same kind as the others: each is an object of columns and values, or each a list", line)
	}
	return r.table()
}

func explainSyntax(err *jsontext.SyntacticError, line int) error {
	if column := err.JSONPointer.LastToken(); column != "" {
		return fmt.Errorf("row %d, column %.60q is not valid JSON: %w", line, column, err.Err)
	}
	return fmt.Errorf("row %d is not valid JSON: %w", line, err.Err)
}

func (r *jsonReader) object(line int) error {
	cells, given := make([]string, len(r.Columns)), make([]bool, len(r.Columns))
	err := r.members('}', func() error {
		token, err := r.decoder.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		column, known := r.index[name]
		if !known {
			if err := r.addColumn(name, line); err != nil {
				return err
			}
			column, cells, given = len(cells), append(cells, ""), append(given, false)
		}
		given[column] = true
		cells[column], err = r.cell()
		return err
	})
	if err != nil || len(cells) == 0 {
		return err
	}
	for column := range given {
		if !given[column] {
			r.Absent[column] = append(r.Absent[column], len(r.Rows))
		}
	}
	return r.addRow(cells, line)
}

func (r *jsonReader) list(line int) error {
	header := !r.positional
	cells := make([]string, 0, len(r.Columns))
	r.positional = true
	err := r.members(']', func() error {
		cell, err := r.cell()
		switch {
		case err != nil:
			return err
		case header:
			return r.addColumn(cell, line)
		case len(cells) == len(r.Columns):
			return fmt.Errorf("row %d has more cells than the header's %d", line, len(r.Columns))
		}
		cells = append(cells, cell)
		return nil
	})
	if err != nil || header {
		return err
	}
	return r.addRow(cells, line)
}

// members reads an object or a list, calling read until it closes.
func (r *jsonReader) members(closing jsontext.Kind, read func() error) error {
	_, err := r.decoder.ReadToken()
	for err == nil && r.decoder.PeekKind() != closing {
		err = read()
	}
	if err == nil {
		_, err = r.decoder.ReadToken()
	}
	return err
}

func (r *jsonReader) cell() (string, error) {
	value, err := r.decoder.ReadValue()
	switch {
	case err != nil || value.Kind() == 'n':
		return "", err
	case value.Kind() == '"' && bytes.IndexByte(value, '\\') < 0:
		// A copy of each cell would double the memory that the largest batch takes.
		start := int(r.decoder.InputOffset()) - len(value) + 1
		return r.text[start : start+len(value)-2], nil
	case value.Kind() == '"':
		text, err := jsontext.AppendUnquote(nil, value)
		return string(text), err
	}
	return string(value), nil
}
