package browser

import (
	"encoding/json"
	"errors"
)

// UnmarshalJSON takes a number as the text that it is written with.
func (r *Row) UnmarshalJSON(data []byte) error {
	var cells map[string]json.RawMessage
	if err := json.Unmarshal(data, &cells); err != nil {
		return errors.New("row must be an object of headers and the texts of their cells")
	}
	*r = make(Row, len(cells))
	for column, cell := range cells {
		var text string
		if json.Unmarshal(cell, &text) != nil {
			if text = string(cell); json.Unmarshal(cell, new(json.Number)) != nil {
				return errors.New("each cell of a row must be a string or a number")
			}
		}
		(*r)[column] = text
	}
	return nil
}
