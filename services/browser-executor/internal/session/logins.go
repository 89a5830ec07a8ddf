package session

import (
	"bytes"
	"context"
	"hash/crc32"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	saveTimeout = 5 * time.Second
	// largestLogins bounds the cookies, local storage and IndexedDB that are kept.
	largestLogins = 32 << 20
)

// logins is how far a run's session has saved what it is signed in to.
type logins struct {
	// changed says that a site has set a cookie since the last save.
	changed atomic.Bool
	wanted  chan struct{}

	// saving keeps an older state from being stored after a newer.
	saving sync.Mutex
	// saved is what the session held when it opened, or last saved.
	saved []byte
}

// ask has the logins saved in the background.
func (l *logins) ask() {
	select {
	case l.wanted <- struct{}{}:
	default:
	}
}

func (l *logins) askIfChanged() {
	if l.changed.Load() {
		l.ask()
	}
}

// computerProfile is where a computer's logins are stored. No profile's name has a colon.
func computerProfile(computer string) string { return "computer:" + computer }

func sealPlace(account, profile string) string { return "profile/" + account + "/" + profile }

// storedLogins returns what a new session starts with. A computer has none at first.
func (h *Host) storedLogins(ctx context.Context, account, name, computer string) ([]byte, error) {
	if computer != "" {
		name = computerProfile(computer)
	} else if name == "" {
		return nil, nil
	}
	sealed, err := h.Blobs.GetProfile(ctx, account, name)
	switch missing := fault.Is(err, fault.NotFound); {
	case missing && computer != "":
		return nil, nil
	case missing:
		return nil, fault.New(fault.NotFound, "there is no profile named %q", name).Advise("Save it with save_profile first.")
	case err != nil:
		h.Logger.Warn("logins could not be read", "profile", name, "error", err)
		return nil, fault.New(fault.Unavailable, "the stored logins cannot be read now")
	}
	return h.Vault.Open(sealPlace(account, name), string(sealed))
}

// SaveProfile stores cookies and storage under a name.
func (s *Session) SaveProfile(ctx context.Context, name string, state []byte) error {
	if len(state) > largestLogins {
		return fault.New(fault.TooLarge, "the session's cookies and storage are over the limit of %d MB", largestLogins>>20)
	}
	return s.host.Blobs.PutProfile(ctx, s.Owner.Account, name, []byte(s.host.Vault.Seal(sealPlace(s.Owner.Account, name), state)))
}

// SaveLogins keeps a computer signed in for its next session. If it fails, the last save stands.
func (s *Session) SaveLogins() {
	if s.computer == "" || s.Enforcer.HoldsNavigation() {
		return
	}
	s.logins.saving.Lock()
	defer s.logins.saving.Unlock()
	s.logins.changed.Store(false)
	ctx, cancel := context.WithTimeout(s.life, saveTimeout)
	defer cancel()
	state, err := s.Page.State(ctx)
	if err == nil && !bytes.Equal(state, s.logins.saved) {
		// A store that is cut off leaves its chunks behind, so the session's end does not stop it.
		if err = s.storeChanges(s.host.Life, state); err == nil {
			s.logins.saved = state
		}
	}
	if err != nil && s.life.Err() == nil {
		s.host.Logger.Warn("a computer's logins could not be saved", "computer", s.computer, "error", err)
	}
}

// storeChanges lays what the session has changed over the computer's logins, which others may have changed too.
func (s *Session) storeChanges(ctx context.Context, state []byte) error {
	lock := s.host.loginsLock(s.computer)
	lock.Lock()
	defer lock.Unlock()
	stored, err := s.host.storedLogins(ctx, s.Owner.Account, "", s.computer)
	if err != nil {
		return err
	}
	merged, changed, err := mergeLogins(s.logins.saved, state, stored)
	if err != nil || !changed {
		return err
	}
	return s.SaveProfile(ctx, computerProfile(s.computer), merged)
}

func (h *Host) loginsLock(computer string) *sync.RWMutex {
	return &h.sessions.logins[crc32.ChecksumIEEE([]byte(computer))%uint32(len(h.sessions.logins))]
}
