package google

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"mime"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// mailRoute matches the routes whose body holds a mail: sending one, and making, changing or sending a draft.
var mailRoute = regexp.MustCompile(`^/gmail/v1/users/[^/]+/(messages/send|drafts(/[^/]+)?)$`)

const mailForm = `{"to": "a@example.com", "subject": "...", "text": "..."}, perhaps with cc, bcc, from, threadId and in_reply_to`

// plainMail is a mail as a model writes it.
type plainMail struct {
	To, Cc, Bcc, From addresses
	Subject, Text     string
	ThreadID          string `json:"threadId"`
	InReplyTo         string `json:"in_reply_to"`
}

// addresses is one text of addresses, or a list of them.
type addresses string

func (a *addresses) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) != nil {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = addresses(strings.Join(list, ", "))
	return nil
}

// asMail encodes a mail that is given in plain words. What the person is shown is always read back from the bytes that will be sent.
func (c Call) asMail(fields map[string]json.RawMessage, files []File) (Call, error) {
	isDraft, message := !strings.HasSuffix(c.URL.Path, "/messages/send"), fields
	if isDraft && fields["message"] != nil {
		message = nil
		_ = json.Unmarshal(fields["message"], &message) // another shape has no raw, and is refused below
	} else if isDraft && len(fields) == 1 && fields["id"] != nil && len(files) == 0 {
		c.Shown = showBody(c.Body)
		_ = json.Unmarshal(fields["id"], &c.draft) // Gmail refuses an id that is no text
		return c, nil
	}
	var raw string
	if message["raw"] == nil {
		encoded, err := compose(message, files)
		if err != nil {
			return c, fault.New(fault.InvalidRequest, "the mail cannot be made: %.300s; body is %s", err, mailForm)
		}
		var whole any = encoded
		if raw = encoded.Raw; isDraft {
			whole = draft{ID: fields["id"], Message: encoded}
		}
		c.Body, _ = json.Marshal(whole) // it was read from JSON
	} else if json.Unmarshal(message["raw"], &raw) != nil || len(files) > 0 {
		return c, fault.New(fault.InvalidRequest, "raw must be base64 and takes no files; or leave it out, and let body be %s", mailForm)
	}
	read, err := readRaw(raw)
	if err != nil {
		return c, fault.New(fault.InvalidRequest, "raw is not a mail in base64 (%.200s); leave it out, and let body be %s", err, mailForm)
	}
	c.Encoded, c.Shown = true, read.shown()
	return c, nil
}

type encodedMail struct {
	Raw      string `json:"raw"`
	ThreadID string `json:"threadId,omitempty"`
}

type draft struct {
	ID      json.RawMessage `json:"id,omitempty"`
	Message encodedMail     `json:"message"`
}

// compose leaves the date and the message's id to Gmail.
func compose(fields map[string]json.RawMessage, files []File) (encodedMail, error) {
	var m struct {
		plainMail
		ID json.RawMessage
	}
	given, _ := json.Marshal(fields) // it was read from JSON
	decoder := json.NewDecoder(bytes.NewReader(given))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&m); err != nil {
		return encodedMail{}, err
	}
	var out bytes.Buffer
	for i, written := range []addresses{m.From, m.To, m.Cc, m.Bcc} {
		if err := writeAddresses(&out, []string{"From", "To", "Cc", "Bcc"}[i], string(written)); err != nil {
			return encodedMail{}, err
		}
	}
	// An encoded word hides a line break, and may be folded between words.
	fmt.Fprintf(&out, "Subject: %s\r\n", strings.ReplaceAll(mime.QEncoding.Encode("utf-8", m.Subject), "?= =?", "?=\r\n =?"))
	if id := strings.Join(strings.Fields(m.InReplyTo), " "); id != "" {
		fmt.Fprintf(&out, "In-Reply-To: %s\r\nReferences: %[1]s\r\n", id)
	}
	content := textPart(m.Text)
	if len(files) > 0 {
		parts := []part{content}
		for _, file := range files {
			parts = append(parts, attachmentPart(file))
		}
		contentType, data := joinParts("multipart/mixed", parts...)
		content = part{textproto.MIMEHeader{"Content-Type": {contentType}, "Content-Transfer-Encoding": {"7bit"}}, data}
	}
	fmt.Fprintf(&out, "MIME-Version: 1.0\r\nContent-Type: %s\r\nContent-Transfer-Encoding: %s\r\n\r\n%s",
		content.header.Get("Content-Type"), content.header.Get("Content-Transfer-Encoding"), content.data)
	return encodedMail{base64.URLEncoding.EncodeToString(out.Bytes()), m.ThreadID}, nil
}

func writeAddresses(out *bytes.Buffer, name, written string) error {
	if strings.TrimSpace(written) == "" {
		return nil
	}
	list, err := mail.ParseAddressList(written)
	if err != nil {
		return fmt.Errorf("%s is not a list of addresses, parted by commas", strings.ToLower(name))
	}
	var all []string
	for _, address := range list {
		all = append(all, address.String())
	}
	fmt.Fprintf(out, "%s: %s\r\n", name, strings.Join(all, ",\r\n "))
	return nil
}

func textPart(text string) part {
	var data bytes.Buffer
	w := quotedprintable.NewWriter(&data)
	_, _ = w.Write([]byte(text)) // a buffer takes every write
	_ = w.Close()
	return part{textproto.MIMEHeader{"Content-Type": {"text/plain; charset=utf-8"}, "Content-Transfer-Encoding": {"quoted-printable"}}, data.Bytes()}
}

func attachmentPart(file File) part {
	const lineLength = 76
	lines := slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, file.Data), lineLength))
	return part{textproto.MIMEHeader{
		"Content-Type": {file.mediaType()}, "Content-Transfer-Encoding": {"base64"},
		"Content-Disposition": {mime.FormatMediaType("attachment", map[string]string{"filename": file.Name})},
	}, bytes.Join(lines, []byte("\r\n"))}
}

// shown has the HTML's text too, which may say something else than the plain one.
func (m mailText) shown() (values []browser.FormValue) {
	for _, v := range []browser.FormValue{
		{Label: "From", Value: m.From}, {Label: "To", Value: m.To}, {Label: "Cc", Value: m.Cc}, {Label: "Bcc", Value: m.Bcc},
		{Label: "Subject", Value: m.Subject}, {Label: "Text", Value: m.Text}, {Label: "Text of its HTML", Value: m.html},
	} {
		if v.Value != "" {
			values = append(values, v)
		}
	}
	for _, a := range m.Attachments {
		values = append(values, browser.FormValue{Label: "Attachment", Value: describeFile(a.Name, a.Size)})
	}
	return values
}
