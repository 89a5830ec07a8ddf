package console_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/mail"
	"net/url"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	gomail "github.com/wneessen/go-mail"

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

// startPostOffice starts an SMTP server, with TLS unless that is nil: from the start for the scheme smtps, and else by STARTTLS. It returns its URL.
func startPostOffice(t *testing.T, scheme string, secure *tls.Config, received chan<- string) *url.URL {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	if scheme == "smtps" {
		listener = tls.NewListener(listener, secure)
	}
	office := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailbox{received: received}, nil }))
	office.TLSConfig, office.AllowInsecureAuth = secure, secure == nil
	go func() { _ = office.Serve(listener) }()
	t.Cleanup(func() { _ = office.Close() })
	return &url.URL{Scheme: scheme, User: url.UserPassword("post", mailPassword), Host: listener.Addr().String()}
}

func sendMail(t *testing.T, server *url.URL, more ...gomail.Option) error {
	m := must(mailer.New(settings.People{SMTPURL: server.String()}, "https://ramtrail.example", more...))(t)
	return m.Send(t.Context(), "1", "ada@example.com", "A run waits", "Come and see.")
}

func TestMailNeedsNoTLSOnLoopbackAndTrustsNoStrangeCertificate(t *testing.T) {
	mails := make(chan string, 2)
	must(0, sendMail(t, startPostOffice(t, "smtp", nil, mails)))(t)
	rig.Contains(t, <-mails, "ada@example.com\nA run waits\nCome and see.")
	_, _, secure := certificate(t)
	if err := sendMail(t, startPostOffice(t, "smtps", secure.TLS, mails)); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("a server with an unknown certificate gives %v", err)
	}
}

func TestMailToAnotherHostLeavesOnlyAfterSTARTTLS(t *testing.T) {
	mails := make(chan string, 3)
	_, _, secure := certificate(t)
	roots := x509.NewCertPool()
	roots.AddCert(secure.Certificate())
	// The URL names the certificate's host, and the connection goes to loopback.
	send := func(offered *tls.Config, more ...gomail.Option) error {
		server := startPostOffice(t, "smtp", offered, mails)
		loopback := server.Host
		server.Host = "example.com"
		return sendMail(t, server, append(more, gomail.WithDialContextFunc(func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, loopback)
		}))...)
	}
	must(0, send(secure.TLS, gomail.WithTLSConfig(&tls.Config{ServerName: "example.com", RootCAs: roots})))(t)
	rig.Contains(t, <-mails, "ada@example.com\nA run waits\nCome and see.")
	for cause, offered := range map[string]*tls.Config{"STARTTLS": nil, "certificate": secure.TLS} {
		if err := send(offered); err == nil || !strings.Contains(err.Error(), cause) || len(mails) > 0 {
			t.Errorf("want an error about the %s, got %v and %d mails", cause, err, len(mails))
		}
	}
}
