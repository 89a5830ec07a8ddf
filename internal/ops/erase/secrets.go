package erase

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/accounts"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// unclaimed is how long a secret may wait for the commit that names it.
const unclaimed = 10 * time.Minute

// Secrets destroys those of these secrets that no credential of the account names,
// and any deleted credential that its log still holds. During a backup it leaves them to LeftSecrets.
func (e Eraser) Secrets(ctx context.Context, accountID string, ids ...string) error {
	if e.held() {
		return nil
	}
	s, err := e.Store.Accounts.Load(ctx, accountID)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if id != "" && !s.State.HasSecret(id) {
			err = errors.Join(err, e.Store.Blobs.DestroySecret(ctx, blob.Name{Account: accountID, ID: id}))
		}
	}
	if s.State.DeletedInLog {
		err = errors.Join(err, e.restate(ctx, accountID, s, false))
	}
	return errors.Join(err, e.purgeRestated(ctx, s))
}

// LeftSecrets finishes what a crash, a backup or the first release left of Secrets, in every account.
func (e Eraser) LeftSecrets(ctx context.Context, now time.Time) error {
	stored, err := e.Store.Blobs.Secrets(ctx, now.Add(-unclaimed))
	if err != nil {
		return err
	}
	ids := map[string][]string{}
	for _, name := range stored {
		ids[name.Account] = append(ids[name.Account], name.ID)
	}
	return e.eachAccount(ctx, func(id string) error { return e.Secrets(ctx, id, ids[id]...) })
}

// Reseal seals every account's secrets with the newest master key, and destroys what older ones sealed.
func (e Eraser) Reseal(ctx context.Context) error {
	return e.eachAccount(ctx, func(id string) error {
		s, err := e.Store.Accounts.Load(ctx, id)
		if err != nil {
			return err
		}
		var old []string
		for _, c := range s.State.Credentials {
			old = append(old, c.SecretID)
		}
		if err := e.restate(ctx, id, s, true); err != nil {
			return err
		}
		return e.Secrets(ctx, id, old...)
	})
}

func (e Eraser) eachAccount(ctx context.Context, do func(id string) error) error {
	var subjects map[string]uint64
	err := natsclient.Persist(ctx, func(ctx context.Context) error {
		stream, err := e.Store.JS.Stream(ctx, streams.Accounts)
		if err != nil {
			return err
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(streams.Account("*")))
		if err == nil {
			subjects = info.State.Subjects
		}
		return err
	})
	for _, subject := range slices.Sorted(maps.Keys(subjects)) {
		// What is broken is evidence, and stays.
		if failure := do(streams.Parse(subject).Account); !fault.Is(failure, fault.HistoryBroken) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// restate commits the account's whole history again behind a tombstone, with no credential's secret in it.
// One commit cannot be taken out of a subject's middle, but all that precede a tombstone can go.
func (e Eraser) restate(ctx context.Context, id string, s *accounts.Subject, reseal bool) error {
	return s.Decide(ctx, e.Actor, func(a *account.Account) ([]fact.Fact, error) {
		if !a.DeletedInLog && !reseal {
			return nil, nil
		}
		commits, err := e.Store.Log.Read(ctx, s.Name, eventlog.Head{})
		if err != nil {
			return nil, err
		}
		// moved has the new id of each secret that is in use, by the position of the fact that stored it.
		moved := map[int]string{}
		for _, c := range a.Credentials {
			if moved[c.Position] = c.SecretID; c.SecretID != "" && !reseal {
				continue
			}
			login, err := e.Store.Accounts.Login(ctx, id, c)
			if err == nil {
				moved[c.Position], err = e.Store.Accounts.PutLogin(ctx, id, login)
			}
			if err != nil {
				return nil, err
			}
		}
		var history []fact.Entry
		var sequences []uint64
		for _, c := range commits {
			history, sequences = append(history, c.Entries...), append(sequences, c.Seq)
		}
		return account.Restate(history, sequences, moved), nil
	})
}

// purgeRestated removes the commits that precede an account's newest tombstone.
func (e Eraser) purgeRestated(ctx context.Context, s *accounts.Subject) error {
	if len(s.State.Restated) == 0 {
		return nil
	}
	last := slices.Max(s.State.Restated)
	if first, _, err := e.Store.Log.First(ctx, s.Name); err != nil || first.Seq > last {
		return err
	}
	records, err := e.Store.Log.Records(ctx, s.Name)
	left := remains{Removal: installation.Removal{Subject: s.Name}}
	for _, r := range records {
		if r.Seq > last {
			break
		}
		var envelope eventlog.Envelope
		if json.Unmarshal(r.Body, &envelope) == nil && envelope.Blob != "" {
			left.Blobs = append(left.Blobs, envelope.Blob)
		}
		left.Sequences, left.Prints = append(left.Sequences, r.Seq), append(left.Prints, installation.Print(r.Hash()))
	}
	if err != nil || len(left.Sequences) == 0 {
		return err
	}
	return e.remove(ctx, installation.SecretsDestroyed, []remains{left}, false)
}
