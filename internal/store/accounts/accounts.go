// Package accounts reads accounts from the log, and keeps their credentials' secrets beside it, where they can be destroyed.
package accounts

import (
	"context"
	"crypto/rand"
	"encoding/json"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const cached = 4096

// Subject is an account, and the guard of its next commit.
type Subject = eventlog.Subject[*account.Account]

// Store is the accounts of an installation. It is safe for concurrent use.
type Store struct {
	log   *eventlog.Log
	blobs *blob.Store
	vault *vault.Vault
	// known is each account as it was last read. Nothing changes what is in it.
	known *lru.Cache[string, Subject]
}

// New makes a store that has read nothing yet.
func New(log *eventlog.Log, blobs *blob.Store, v *vault.Vault) *Store {
	known, _ := lru.New[string, Subject](cached) // only a size below 1 fails
	return &Store{log: log, blobs: blobs, vault: v, known: known}
}

// Load gives the caller a copy of an account as it is now. It reads only what is new, so its cost does not grow with the account's age.
func (s *Store) Load(ctx context.Context, id string) (*Subject, error) {
	was, ok := s.known.Get(id)
	if !ok {
		was = *eventlog.At(s.log, streams.Account(id), &account.Account{})
	}
	now := copyOf(was)
	if err := now.Refresh(ctx); err != nil {
		return nil, err
	}
	if now.Head != was.Head {
		s.known.Add(id, *copyOf(*now))
	}
	return now, nil
}

func copyOf(s Subject) *Subject {
	state := *s.State
	s.State = &state
	return &s
}

func place(accountID, secretID string) string { return "secret/" + accountID + "/" + secretID }

// PutLogin seals a login, and returns the id for its credential's fact. Until a credential names it, it counts as left over.
func (s *Store) PutLogin(ctx context.Context, accountID string, login account.Login) (secretID string, err error) {
	secretID = rand.Text()
	plain, err := json.Marshal(login) //nolint:gosec // it is sealed below
	if err != nil {
		return "", err
	}
	return secretID, s.blobs.PutSecret(ctx, blob.Name{Account: accountID, ID: secretID}, s.vault.Seal(place(accountID, secretID), plain))
}

// Login opens a credential.
func (s *Store) Login(ctx context.Context, accountID string, c account.Credential) (login account.Login, err error) {
	if c.SecretID == "" {
		return c.InLog, nil
	}
	sealed, err := s.blobs.Secret(ctx, blob.Name{Account: accountID, ID: c.SecretID})
	if fault.Is(err, fault.NotFound) {
		return login, fault.New(fault.Conflict, "the credential %q has just been replaced or deleted", c.Name).Advise("Try again. If it lasts, store the credential again.")
	} else if err != nil {
		return login, err
	}
	plain, err := s.vault.Open(place(accountID, c.SecretID), sealed)
	if err != nil {
		return login, err
	}
	return login, json.Unmarshal(plain, &login)
}
