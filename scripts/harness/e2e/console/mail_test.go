package console_test

import (
	"crypto/tls"
	"io"
	"net"
	"net/mail"
	"net/url"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/ramtrail/ramtrail/internal/platform/mailer"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const mailPassword = "p@ss/word"

// mailbox is what an SMTP server has taken: for each message its recipient, a line break and its text.
type mailbox struct {
	to       string
	received chan<- string
	signedIn bool
}

func (m *mailbox) AuthMechanisms() []string { return []string{sasl.Plain} }
func (m *mailbox) Reset()                   {}
func (m *mailbox) Logout() error            { return nil }

func (m *mailbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if m.signedIn = user == "post" && password == mailPassword; !m.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (m *mailbox) Mail(string, *smtp.MailOptions) error {
	if !m.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (m *mailbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	if m.to = to; strings.HasPrefix(to, "gone@") {
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	}
	return nil
}

func (m *mailbox) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(message.Body)
	m.received <- m.to + "\n" + message.Header.Get("Subject") + "\n" + strings.ReplaceAll(string(body), "=\r\n", "")
	return err
}

// startPostOffice starts an SMTP server, with TLS unless that is nil. It returns its user, password and address as a URL has them.
func startPostOffice(t *testing.T, secure *tls.Config, received chan<- string) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	office := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailbox{received: received}, nil }))
	office.AllowInsecureAuth = secure == nil
	go func() { _ = office.Serve(listener) }()
	t.Cleanup(func() { _ = office.Close() })
	return url.UserPassword("post", mailPassword).String() + "@" + listener.Addr().String()
}

func TestMailNeedsNoTLSOnLoopbackAndTrustsNoStrangeCertificate(t *testing.T) {
	mails := make(chan string, 2)
	send := func(server string) error {
		m := must(mailer.New(settings.People{SMTPURL: server}, "https://ramtrail.example"))(t)
		return m.Send(t.Context(), "1", "ada@example.com", "A run waits", "Come and see.")
	}
	must(0, send("smtp://"+startPostOffice(t, nil, mails)))(t)
	rig.Contains(t, <-mails, "ada@example.com\nA run waits\nCome and see.")
	_, _, secure := certificate(t)
	if err := send("smtps://" + startPostOffice(t, secure.TLS, mails)); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("a server with an unknown certificate gives %v", err)
	}
}
