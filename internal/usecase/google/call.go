package google

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// File is a file that goes to Google, or came from it.
type File struct {
	Name, MediaType string
	Data            []byte
}

// Call is a request as Google takes it. The same input gives the same bytes, so an approval holds when the call is made again.
type Call struct {
	Method      string
	URL         *url.URL
	ContentType string
	Body        []byte
	// Shown is what a person approves: a mail's recipients, subject and text, or an upload's name.
	Shown []browser.FormValue
	// Encoded says that a person could not read the body itself.
	Encoded bool
	// draft is the id of a saved draft that the call sends as it is.
	draft string
}

// AsForm is what is shown, and a digest of the body, as a URL-encoded form.
func (c Call) AsForm(digest string) []byte {
	var form []byte
	for _, v := range c.Shown {
		form = fmt.Appendf(form, "%s=%s&", url.QueryEscape(v.Label), url.QueryEscape(v.Value))
	}
	return append(form, "SHA-256="+digest...)
}

var (
	// quoted is a text in a search, such as 'R&D'.
	quoted = regexp.MustCompile(`[ =]'(?:[^'\\]|\\.)*'(?:[ )&]|$)`)
	// offset is the time zone of a time, whose plus sign would arrive as a space.
	offset = regexp.MustCompile(`(T\d\d:\d\d:\d\d(?:\.\d+)?)\+(\d\d)`)
	// unescaped matches an escape, which stays, or a character that needs one.
	unescaped = regexp.MustCompile(`%[0-9a-fA-F]{2}|[^\w\-.~:/?@!$&'()*+,;=\[\]]`)
)

// ParseURL reads an address as people and models write it, with a search or a sheet's name spelt out.
func ParseURL(written string) (*url.URL, error) {
	address, query, hasQuery := strings.Cut(strings.TrimSpace(written), "?")
	if hasQuery {
		query = quoted.ReplaceAllStringFunc(query, func(text string) string {
			last := strings.LastIndex(text, "'")
			return strings.ReplaceAll(text[:last], "&", "%26") + text[last:]
		})
		address += "?" + offset.ReplaceAllString(query, "$1%2B$2")
	}
	return url.Parse(unescaped.ReplaceAllStringFunc(address, func(found string) string {
		if len(found) > 1 && found[0] == '%' {
			return found
		}
		return url.PathEscape(found)
	}))
}

// NewCall turns what a model or a script asks for into a request. Files are a mail's attachments, or the one file to upload.
func NewCall(method string, u *url.URL, body []byte, files []File) (Call, error) {
	if text := ""; json.Unmarshal(body, &text) == nil {
		body = []byte(text) // Models often send JSON as a string.
	}
	c := Call{Method: cmp.Or(strings.ToUpper(method), http.MethodGet), URL: new(*u), ContentType: "application/json", Body: body}
	var fields map[string]json.RawMessage
	isObject := json.Unmarshal(body, &fields) == nil || len(body) == 0
	switch {
	case c.Method == http.MethodGet || c.Method == http.MethodDelete:
		if !isObject || len(fields)+len(files) > 0 {
			return c, fault.New(fault.InvalidRequest, "a %s takes no body and no file; put its parameters in the URL", c.Method)
		}
		c.Body, c.ContentType = nil, ""
		return c, nil
	case mailRoute.MatchString(u.Path) && isObject:
		return c.asMail(fields, files)
	case len(files) > 0 && isObject:
		return c.asUpload(fields, files)
	case len(files) > 0:
		return c, fault.New(fault.InvalidRequest, "with a file, body must be an object of its metadata")
	case strings.HasPrefix(u.Path, "/upload/") && u.Query().Get("uploadType") != "media":
		return c, fault.New(fault.InvalidRequest, "an upload needs file_id, with the file's metadata as body; for plain text as body, use uploadType=media")
	case !isObject && !json.Valid(body):
		c.ContentType = "text/plain; charset=utf-8"
	}
	c.Shown = showBody(body)
	return c, nil
}

func showBody(body []byte) []browser.FormValue {
	return []browser.FormValue{{Label: "Body", Value: string(body)}}
}

// asUpload sends a file and its metadata in one request.
func (c Call) asUpload(metadata map[string]json.RawMessage, files []File) (Call, error) {
	if len(files) > 1 {
		return c, fault.New(fault.InvalidRequest, "an upload takes one file")
	}
	file, described := files[0], map[string]any{}
	if c.Method == http.MethodPost && strings.Contains(c.URL.Path, "/drive/") {
		described["name"] = file.Name
	}
	for name, value := range metadata {
		described[name] = value
	}
	query := c.URL.Query()
	query.Set("uploadType", "multipart")
	c.URL.Path, c.URL.RawPath, c.URL.RawQuery = "/upload"+strings.TrimPrefix(c.URL.Path, "/upload"), "", query.Encode()
	text, _ := json.Marshal(described) // it was read from JSON
	c.ContentType, c.Body = joinParts("multipart/related",
		part{textproto.MIMEHeader{"Content-Type": {"application/json; charset=utf-8"}}, text},
		part{textproto.MIMEHeader{"Content-Type": {file.mediaType()}}, file.Data})
	c.Encoded, c.Shown = true, append(showBody(text), browser.FormValue{Label: "File", Value: describeFile(file.Name, len(file.Data))})
	return c, nil
}

func describeFile(name string, size int) string { return fmt.Sprintf("%s (%d bytes)", name, size) }

type part struct {
	header textproto.MIMEHeader
	data   []byte
}

// joinParts takes its boundary from the parts' hash, which they cannot contain.
func joinParts(mediaType string, parts ...part) (contentType string, body []byte) {
	const boundaryBytes = 16
	hash := sha256.New()
	for _, p := range parts {
		hash.Write(p.data)
	}
	var joined bytes.Buffer
	writer := multipart.NewWriter(&joined)
	_ = writer.SetBoundary(fmt.Sprintf("%x", hash.Sum(nil)[:boundaryBytes])) // hex is a valid one, and a buffer takes every write
	for _, p := range parts {
		w, _ := writer.CreatePart(p.header)
		_, _ = w.Write(p.data)
	}
	_ = writer.Close()
	return mediaType + "; boundary=" + writer.Boundary(), joined.Bytes()
}
