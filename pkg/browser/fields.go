package browser

import (
	"bytes"
	"encoding/json"
	"errors"
)

// Field is one entry of a fill_form: a control id and a string or a boolean.
type Field struct {
	ID    string
	Value json.RawMessage
}

// Fields is a JSON object whose order is kept, since a form is filled in the
// order sent.
type Fields []Field

// MarshalJSON writes the fields as an object, in order.
func (f Fields) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, field := range f {
		if i > 0 {
			out = append(out, ',')
		}
		id, err := json.Marshal(field.ID)
		if err != nil {
			return nil, err
		}
		out = append(append(append(out, id...), ':'), field.Value...)
	}
	return append(out, '}'), nil
}

// UnmarshalJSON reads an object, in order.
func (f *Fields) UnmarshalJSON(data []byte) error {
	*f = nil
	dec := json.NewDecoder(bytes.NewReader(data))
	open, err := dec.Token()
	if err != nil || open == nil {
		return err
	}
	if open != json.Delim('{') {
		return errors.New("fields must be an object of control ids and values")
	}
	for dec.More() {
		key, err := dec.Token()
		if err != nil {
			return err
		}
		var field Field
		field.ID, _ = key.(string)
		if err := dec.Decode(&field.Value); err != nil {
			return err
		}
		*f = append(*f, field)
	}
	return nil
}
