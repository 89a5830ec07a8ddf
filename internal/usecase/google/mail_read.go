package google

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/charset"
	"github.com/k3a/html2text"
)

// deepestMail bounds the nesting of a mail's parts.
const deepestMail = 20

// mailText is a mail in plain words.
type mailText struct {
	From        string       `json:"from,omitempty"`
	To          string       `json:"to,omitempty"`
	Cc          string       `json:"cc,omitempty"`
	Bcc         string       `json:"bcc,omitempty"`
	Date        string       `json:"date,omitempty"`
	Subject     string       `json:"subject,omitempty"`
	MessageID   string       `json:"message_id,omitempty"`
	Text        string       `json:"text,omitempty"`
	Attachments []attachment `json:"attachments,omitempty"`

	html string
}

type attachment struct {
	Name string `json:"name"`
	Size int    `json:"size"`
	// ID completes the route .../messages/ID/attachments/.
	ID string `json:"attachmentId,omitempty"`
}

// header keeps every value of a header that is given twice, since each may be a recipient.
func (m *mailText) header(name, value string) {
	field := map[string]*string{
		"from": &m.From, "to": &m.To, "cc": &m.Cc, "bcc": &m.Bcc, "date": &m.Date, "subject": &m.Subject, "message-id": &m.MessageID,
	}[strings.ToLower(name)]
	if decoded, err := (&mime.WordDecoder{CharsetReader: charset.Reader}).DecodeHeader(value); err == nil {
		value = decoded
	}
	if field != nil {
		*field = strings.TrimPrefix(*field+", "+value, ", ")
	}
}

func (m *mailText) content(mediaType, name, id string, size int, data []byte) {
	switch {
	case name == "" && id == "" && (mediaType == "text/plain" || mediaType == ""):
		m.Text += strings.ReplaceAll(string(data), "\r\n", "\n")
	case name == "" && id == "" && mediaType == "text/html":
		m.html += html2text.HTML2TextWithOptions(string(data), html2text.WithUnixLineBreaks(), html2text.WithLinksInnerText())
	default:
		m.Attachments = append(m.Attachments, attachment{cmp.Or(name, mediaType), size, id})
	}
}

// decodeBase64 takes either alphabet, with or without padding, as Gmail does.
func decodeBase64(text string) ([]byte, error) {
	return base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(text))
}

// readRaw reads a whole mail in base64.
func readRaw(raw string) (m mailText, err error) {
	data, err := decodeBase64(raw)
	if err != nil {
		return m, err
	}
	entity, err := message.Read(bytes.NewReader(data))
	if err != nil {
		return m, err
	}
	for fields := entity.Header.Fields(); fields.Next(); {
		m.header(fields.Key(), fields.Value())
	}
	err = entity.Walk(func(path []int, part *message.Entity, err error) error {
		if len(path) > deepestMail {
			return errors.New("its parts are nested too deep")
		}
		if err != nil || part.MultipartReader() != nil {
			return err
		}
		mediaType, typeParams, _ := part.Header.ContentType() // a part with neither header is plain text
		_, params, _ := part.Header.ContentDisposition()
		data, err := io.ReadAll(part.Body)
		m.content(mediaType, cmp.Or(params["filename"], typeParams["name"]), "", len(data), data)
		return err
	})
	return m, err
}

// payload is a mail, or a part of one, as Gmail gives it.
type payload struct {
	MimeType, Filename string
	Headers            []struct{ Name, Value string }
	Body               struct {
		Data, AttachmentID string
		Size               int
	}
	Parts []payload
}

func (p payload) addTo(m *mailText) {
	for _, inner := range p.Parts {
		inner.addTo(m)
	}
	data, _ := decodeBase64(p.Body.Data) // Gmail wrote it
	for _, h := range p.Headers {
		// Gmail may have made the text UTF-8 and left its header as it was.
		if _, params, _ := mime.ParseMediaType(h.Value); strings.EqualFold(h.Name, "Content-Type") && !utf8.Valid(data) {
			if text, err := charset.Reader(params["charset"], bytes.NewReader(data)); err == nil {
				data, _ = io.ReadAll(text)
			}
		}
	}
	if len(data) > 0 || p.Body.AttachmentID != "" {
		m.content(p.MimeType, p.Filename, p.Body.AttachmentID, p.Body.Size, data)
	}
}

// inPlainWords gives a message, a thread or a draft its mail as text, under "mail". Unless whole, it drops the encoded form.
func inPlainWords(answer json.RawMessage, whole bool) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(answer, &fields) != nil || fields == nil {
		return answer
	}
	var thread []json.RawMessage
	if json.Unmarshal(fields["messages"], &thread) == nil {
		for i := range thread {
			thread[i] = inPlainWords(thread[i], whole)
		}
		fields["messages"] = encode(thread)
	}
	if inner := fields["message"]; inner != nil {
		fields["message"] = inPlainWords(inner, whole)
	}
	if m, ok := mailIn(fields); ok {
		m.Text = cmp.Or(strings.TrimSpace(m.Text), m.html)
		if fields["mail"] = encode(m); !whole {
			delete(fields, "payload")
			delete(fields, "raw")
		}
	}
	return encode(fields)
}

func mailIn(fields map[string]json.RawMessage) (m mailText, ok bool) {
	if raw := ""; json.Unmarshal(fields["raw"], &raw) == nil {
		m, err := readRaw(raw)
		return m, err == nil
	}
	var p payload
	if json.Unmarshal(fields["payload"], &p) != nil {
		return m, false
	}
	for _, h := range p.Headers {
		m.header(h.Name, h.Value)
	}
	p.addTo(&m)
	return m, true
}

// encode writes "<" as itself, for a model to read.
func encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was read from JSON
	return bytes.TrimSpace(out.Bytes())
}
