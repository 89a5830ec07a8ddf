package core

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// MaxBatchBody is the size of the largest batch request, which leaves room for JSON's quotes.
const MaxBatchBody = api.MaxBatchBytes + 14<<20

// DecodeBatch is Decode for a batch request. Its rows may be most of a large body, so they are neither copied nor read here.
func DecodeBatch(data []byte, into *api.BatchRequest) error {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	from, to := findRows(data)
	rows := data[from:to]
	switch {
	case len(data)-len(rows) > MaxBody && len(rows) > 0:
		return fault.New(fault.TooLarge, "the body is larger than 1 MB without its rows")
	case len(rows) > 0:
		data = slices.Concat(data[:from], []byte("[]"), data[to:])
	case len(data) > MaxBody:
		return invalid("the body is not valid JSON, or it is larger than 1 MB and has no list of rows")
	}
	err := Decode(data, into)
	switch {
	case len(rows) > 0:
		into.Rows = rows
	case string(into.Rows) == "null":
		into.Rows = nil
	case len(into.Rows) > 0:
		return first(err, invalid("rows must be a list"))
	}
	return err
}

// findRows returns where the list of rows lies in a body, if it has one.
func findRows(data []byte) (from, to int) {
	// Whoever reads the rows says which of them has bad text or a name twice.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '{' {
		return 0, 0
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		if err != nil {
			break
		}
		isRows := strings.EqualFold(name.String(), "rows")
		if value, err := decoder.ReadValue(); err == nil && isRows && value.Kind() == '[' {
			return int(decoder.InputOffset()) - len(value), int(decoder.InputOffset())
		} else if err != nil {
			break
		}
	}
	return 0, 0
}
