package apps

import (
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"sync"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// outbox is an SMTP server that keeps every mail and passes none on.
type outbox struct {
	address string

	mu    sync.Mutex
	mails []sentMail
}

type sentMail struct {
	recipients []string
	text       string
}

func startOutbox(t rig.T) *outbox {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	o := &outbox{address: listener.Addr().String()}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go o.receive(textproto.NewConn(conn))
		}
	}()
	return o
}

func (o *outbox) receive(conn *textproto.Conn) {
	defer conn.Close()
	var recipients []string
	for answer := "220 outbox"; conn.PrintfLine("%s", answer) == nil; {
		line, err := conn.ReadLine()
		if err != nil {
			return
		}
		answer = "250 ok"
		switch command, argument, _ := strings.Cut(line, ":"); command {
		case "RCPT TO":
			recipients = append(recipients, strings.Trim(argument, " <>"))
		case "DATA":
			_ = conn.PrintfLine("354 go on") // the read that follows fails too
			text, err := conn.ReadDotBytes()
			if err != nil {
				return
			}
			o.mu.Lock()
			o.mails, recipients = append(o.mails, sentMail{recipients, string(text)}), nil
			o.mu.Unlock()
		case "QUIT":
			answer = "221 bye"
		}
	}
}

func (o *outbox) records(t rig.T) Content {
	t.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	content := Content{}
	for _, sent := range o.mails {
		subject, parts := readMail(t, sent.text)
		content.add("sent:"+subject, strings.Join(sent.recipients, ",")+"|"+parts)
	}
	return content
}

// readMail returns a mail's subject, and each of its parts as "type: text".
func readMail(t rig.T, text string) (subject, parts string) {
	t.Helper()
	message, err := mail.ReadMessage(strings.NewReader(text))
	must(t, err)
	subject, err = new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	must(t, err)
	return subject, readPart(t, textproto.MIMEHeader(message.Header), message.Body)
}

func readPart(t rig.T, header textproto.MIMEHeader, body io.Reader) (text string) {
	t.Helper()
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // plain text has none
	if strings.HasPrefix(kind, "multipart/") {
		parts := multipart.NewReader(body, parameters["boundary"])
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			text += readPart(t, part.Header, part)
		}
		return text
	}
	if header.Get("Content-Transfer-Encoding") == "base64" {
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	data, err := io.ReadAll(body)
	must(t, err)
	return kind + ": " + string(data) + "\n"
}
