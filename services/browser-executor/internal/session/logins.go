package session

import (
	"context"
	"crypto/sha256"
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
	saved  [sha256.Size]byte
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
	if s.computer == "" {
		return
	}
	s.logins.saving.Lock()
	defer s.logins.saving.Unlock()
	s.logins.changed.Store(false)
	ctx, cancel := context.WithTimeout(s.life, saveTimeout)
	defer cancel()
	state, err := s.Page.State(ctx)
	if sum := sha256.Sum256(state); err == nil && sum != s.logins.saved {
		// A store that is cut off leaves its chunks behind, so the session's end does not stop it.
		if err = s.SaveProfile(s.host.Life, computerProfile(s.computer), state); err == nil {
			s.logins.saved = sum
		}
	}
	if err != nil && s.life.Err() == nil {
		s.host.Logger.Warn("a computer's logins could not be saved", "computer", s.computer, "error", err)
	}
}
