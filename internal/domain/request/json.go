package request

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// flatten lists the values of a JSON object or array by their paths. The decoder
// refuses a name that stands twice, since servers differ on which one counts.
func flatten(body []byte) ([]Field, error) {
	f := flattener{from: jsontext.NewDecoder(bytes.NewReader(body))}
	if kind := f.from.PeekKind(); kind != '{' && kind != '[' {
		return nil, errors.ErrUnsupported
	}
	if err := f.value(""); err != nil {
		return nil, err
	}
	if _, err := f.from.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.ErrUnsupported
	}
	return f.fields, nil
}

type flattener struct {
	from   *jsontext.Decoder
	fields []Field
}

func (f *flattener) value(path string) error {
	if len(path) > MaxName || len(f.fields) == MaxFields {
		return errLimit
	}
	token, err := f.from.ReadToken()
	if err != nil {
		return err
	}
	kind := token.Kind()
	if kind != '{' && kind != '[' {
		f.fields = append(f.fields, Field{In: InBody, Name: path, Value: token.String(), literal: kind != '"'})
		return nil
	}
	members := 0
	for ; f.from.PeekKind() != '}' && f.from.PeekKind() != ']'; members++ {
		inner := path + "[" + strconv.Itoa(members) + "]"
		if kind == '{' {
			if token, err = f.from.ReadToken(); err != nil {
				return err
			}
			inner = member(path, token.String())
		}
		if err := f.value(inner); err != nil {
			return err
		}
	}
	if members == 0 && (path != "" || kind == '[') {
		f.fields = append(f.fields, Field{In: InBody, Name: path, Value: map[jsontext.Kind]string{'{': "{}", '[': "[]"}[kind], literal: true})
	}
	_, err = f.from.ReadToken()
	return err
}

// member quotes a name that could be taken for a path.
func member(path, name string) string {
	switch {
	case name == "" || strings.ContainsAny(name, ".[]"):
		return path + "[" + strconv.Quote(name) + "]"
	case path == "":
		return name
	}
	return path + "." + name
}
