// Package request says what an HTTP request carries, whether it only reads,
// and how it differs from another. docs/sites.md describes its rules and limits.
package request

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// The limits of decoding. A body past one of them is not taken apart, and so counts as a write.
const (
	// MaxText bounds a body, once decompressed, less the files of a multipart body.
	MaxText   = 8 << 20
	MaxFields = 20_000
	// MaxName bounds a path into JSON, and with it the nesting.
	MaxName = 1024
)

// Where a field is.
const (
	InQuery = "query"
	InBody  = "body"
)

// The formats of a body.
const (
	Form      = "form"
	Multipart = "multipart"
	JSON      = "json"
	GraphQL   = "graphql"
	Text      = "text"
	Binary    = "binary"
)

var errLimit = errors.New("past the limits of decoding")

// Raw is a request as the browser sent it.
type Raw struct {
	Method, URL                  string
	ContentType, ContentEncoding string
	// MethodOverride is the header X-HTTP-Method-Override.
	MethodOverride string
	Body           []byte
}

// Field is one value of a request, not masked.
type Field struct {
	In, Name, Value string
	File            *api.FieldFile
	// literal tells JSON's 1, true and null from the strings that spell them.
	literal bool
}

// Decoded is a request taken apart. It holds secrets: store its Record, never itself.
type Decoded struct {
	Method, URL string
	// Format is empty if there is no body.
	Format   string
	Fields   []Field
	override string
}

// Decode takes a request apart. A body that cannot be parsed becomes one field, "body".
func Decode(r Raw) *Decoded {
	d := &Decoded{Method: r.Method, URL: r.URL, override: r.MethodOverride}
	_, query, _ := strings.Cut(r.URL, "?")
	var err error
	if d.Fields, err = pairs(InQuery, query); err != nil {
		d.Fields = []Field{{In: InQuery, Name: "query string", Value: query}}
	}
	if len(r.Body) == 0 {
		return d
	}
	body, err := decompress(r.ContentEncoding, r.Body)
	if err != nil {
		d.Format, d.Fields = Binary, append(d.Fields, binary(r.Body))
		return d
	}
	format, fields, err := parse(r.ContentType, body)
	switch {
	case err == nil:
	case len(body) <= MaxText && utf8.Valid(body) && bytes.IndexByte(body, 0) < 0:
		format, fields = Text, []Field{{In: InBody, Name: "body", Value: string(body)}}
	default:
		format, fields = Binary, []Field{binary(body)}
	}
	d.Format, d.Fields = format, append(d.Fields, fields...)
	if format == JSON && len(d.documents()) > 0 {
		d.Format = GraphQL
	}
	return d
}

func decompress(encoding string, body []byte) ([]byte, error) {
	var from io.Reader
	var err error
	switch strings.ToLower(strings.TrimSpace(encoding)) {
	case "", "identity":
		return body, nil
	case "gzip", "x-gzip":
		from, err = gzip.NewReader(bytes.NewReader(body))
	case "deflate":
		from, err = zlib.NewReader(bytes.NewReader(body))
	default:
		err = errors.ErrUnsupported
	}
	if err != nil {
		return nil, err
	}
	return readAtMost(from, MaxText)
}

func readAtMost(from io.Reader, most int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(from, int64(most)+1))
	if err == nil && len(data) > most {
		err = errLimit
	}
	return data, err
}

func parse(contentType string, body []byte) (format string, fields []Field, err error) {
	media, parameters, _ := mime.ParseMediaType(contentType) // A bad type is no type.
	switch {
	case media == "multipart/form-data":
		fields, err = parts(body, parameters["boundary"])
		return Multipart, fields, err
	case len(body) > MaxText:
		return "", nil, errLimit
	case media == "application/graphql":
		return GraphQL, []Field{{In: InBody, Name: "query", Value: string(body)}}, nil
	case media == "application/x-www-form-urlencoded":
		// Scripts send JSON under this type too, since it is some libraries' default.
		if fields, err = flatten(body); err == nil && !bytes.ContainsRune(body, '&') {
			return JSON, fields, nil
		}
		fields, err = pairs(InBody, string(body))
		return Form, fields, err
	}
	fields, err = flatten(body)
	return JSON, fields, err
}

// pairs reads a query or a form in its own order.
func pairs(in, text string) (fields []Field, err error) {
	for pair := range strings.SplitSeq(text, "&") {
		if pair == "" {
			continue
		}
		if len(fields) == MaxFields {
			return nil, errLimit
		}
		name, value, _ := strings.Cut(pair, "=")
		fields = append(fields, Field{In: in, Name: unescape(name), Value: unescape(value)})
	}
	return fields, nil
}

// unescape is url.QueryUnescape as browsers and servers do it: a stray % stands for itself.
func unescape(text string) string {
	if !strings.ContainsAny(text, "%+") {
		return text
	}
	text = strings.ReplaceAll(text, "+", " ")
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if b, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(b), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}

func parts(body []byte, boundary string) (fields []Field, err error) {
	reader, room := multipart.NewReader(bytes.NewReader(body), boundary), MaxText
	for len(fields) < MaxFields {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a body that was cut short.
			return fields, nil
		} else if err != nil {
			return nil, err
		}
		_, disposition, err := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		if err != nil {
			return nil, err
		}
		field := Field{In: InBody, Name: disposition["name"]}
		if name, upload := disposition["filename"]; upload {
			sum := sha256.New()
			size, err := io.Copy(sum, part)
			if err != nil {
				return nil, err
			}
			if name != "" || size > 0 { // An empty file input sends neither.
				field = withFile(field, api.FieldFile{Name: name, Size: size, SHA256: hex.EncodeToString(sum.Sum(nil))})
			}
		} else {
			value, err := readAtMost(part, room)
			if err != nil {
				return nil, err
			}
			field.Value, room = string(value), room-len(value)
		}
		fields = append(fields, field)
	}
	return nil, errLimit
}

func binary(body []byte) Field {
	sum := sha256.Sum256(body)
	return withFile(Field{In: InBody, Name: "body"}, api.FieldFile{Size: int64(len(body)), SHA256: hex.EncodeToString(sum[:])})
}

func withFile(f Field, file api.FieldFile) Field {
	f.File, f.Value = &file, strings.TrimSpace(fmt.Sprintf("%s (%d bytes, SHA-256 %.12s)", file.Name, file.Size, file.SHA256))
	return f
}

// Address is a URL without its query.
func Address(url string) string {
	address, _, _ := strings.Cut(url, "?")
	return address
}
