// Package mailer sends plain mail through the SMTP server of the settings.
package mailer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// Mailer sends each message on a connection of its own.
type Mailer struct {
	host, from string
	options    []mail.Option
}

// New gives nil if the settings name no mail server. publicURL gives the default sender its host.
func New(s settings.People, publicURL string, more ...mail.Option) (*Mailer, error) {
	if strings.TrimSpace(s.SMTPURL) == "" {
		return nil, nil
	}
	server, err := url.Parse(strings.TrimSpace(s.SMTPURL))
	if err != nil || server.Hostname() == "" || (server.Scheme != "smtp" && server.Scheme != "smtps") {
		// It is not quoted, since it may hold a password.
		return nil, errors.New("RAM_SMTP_URL must be a URL such as smtp://user:password@mail.example:587 or smtps://mail.example")
	}
	public, _ := url.Parse(publicURL) // the gateway has checked it
	m := &Mailer{host: server.Hostname(), from: cmp.Or(strings.TrimSpace(s.MailFrom), "ramtrail@"+public.Hostname())}
	if err := mail.NewMsg().From(m.from); err != nil {
		return nil, fmt.Errorf("RAM_MAIL_FROM must be one address, such as ramtrail@example.com: %w", err)
	}
	port, security, auth := "587", mail.WithTLSPolicy(mail.TLSMandatory), mail.SMTPAuthAutoDiscover
	if server.Scheme == "smtps" {
		port, security = "465", mail.WithSSL()
	} else if m.host == "localhost" || net.ParseIP(m.host).IsLoopback() {
		security, auth = mail.WithTLSPolicy(mail.NoTLS), mail.SMTPAuthPlain
	}
	number, _ := strconv.Atoi(cmp.Or(server.Port(), port)) // a URL's port is digits
	m.options = append([]mail.Option{security, mail.WithPort(number)}, more...)
	if password, has := server.User.Password(); has {
		m.options = append(m.options, mail.WithSMTPAuth(auth), mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	if _, err := mail.NewClient(m.host, m.options...); err != nil {
		return nil, fmt.Errorf("RAM_SMTP_URL: %w", err)
	}
	return m, nil
}

// Send sends one message. id is the same for every attempt at it, so that a mailbox can drop a second copy.
func (m *Mailer) Send(ctx context.Context, id, to, subject, text string) error {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(message.From(m.from), message.To(to)); err != nil {
		return err
	}
	message.Subject(subject)
	message.SetMessageIDWithValue(id + "@ramtrail")
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(mail.TypeTextPlain, text)
	client, err := mail.NewClient(m.host, m.options...)
	if err != nil {
		return err
	}
	return client.DialAndSendWithContext(ctx, message)
}

// Refused reports whether the server has turned a message down for good.
func Refused(err error) bool {
	failure, ok := errors.AsType[*mail.SendError](err)
	return ok && failure.ErrorCode()/100 == 5
}
