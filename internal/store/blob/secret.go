package blob

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// A secret is one message in the object store's stream. That is in every backup, and unlike the log it lets a message be overwritten.
const secretPrefix = chunkPrefix + "secret."

func secretSubject(name Name) string { return secretPrefix + name.Account + "." + name.ID }

// PutSecret stores a sealed value under a name that is new.
func (s *Store) PutSecret(ctx context.Context, name Name, sealed string) error {
	return natsclient.Persist(ctx, func(ctx context.Context) error {
		_, err := s.js.Publish(ctx, secretSubject(name), []byte(sealed))
		return err
	})
}

// Secret returns a sealed value, or fault.NotFound.
func (s *Store) Secret(ctx context.Context, name Name) (sealed string, err error) {
	err = natsclient.Persist(ctx, func(ctx context.Context) error {
		m, err := s.stream.GetLastMsgForSubject(ctx, secretSubject(name))
		if err == nil {
			sealed = string(m.Data)
		}
		return err
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		err = fault.New(fault.NotFound, "no such secret")
	}
	return sealed, err
}

// DestroySecret overwrites a value on disk. One that is gone already is no error.
func (s *Store) DestroySecret(ctx context.Context, name Name) error {
	return natsclient.Persist(ctx, func(ctx context.Context) error {
		// A publish that was tried again may have stored it twice.
		for from := uint64(1); ; {
			m, err := s.stream.GetMsg(ctx, from, jetstream.WithGetMsgSubject(secretSubject(name)))
			if errors.Is(err, jetstream.ErrMsgNotFound) {
				return nil
			} else if err != nil {
				return err
			}
			if err := s.stream.SecureDeleteMsg(ctx, m.Sequence); err != nil {
				if _, lookup := s.stream.GetMsg(ctx, m.Sequence); !errors.Is(lookup, jetstream.ErrMsgNotFound) {
					return err
				}
			}
			from = m.Sequence + 1
		}
	})
}

// Secrets lists the values that were stored before a time.
func (s *Store) Secrets(ctx context.Context, before time.Time) (names []Name, err error) {
	_, err = natsclient.Scan(ctx, s.js, natsclient.Span{Stream: Stream, Subject: secretPrefix + ">", HeadersOnly: true}, func(m *natsclient.Message) error {
		if account, id, _ := strings.Cut(strings.TrimPrefix(m.Subject, secretPrefix), "."); m.Time.Before(before) {
			names = append(names, Name{account, id})
		}
		return nil
	})
	return names, err
}
