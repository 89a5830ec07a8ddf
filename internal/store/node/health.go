package node

import (
	"context"
	"errors"
	"maps"
	"sync"
)

// Health is the checks that must pass before a process is ready.
type Health struct {
	mu     sync.Mutex
	checks map[string]func(context.Context) error
}

// Add adds a check, or replaces the one of that name.
func (h *Health) Add(name string, check func(context.Context) error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.checks == nil {
		h.checks = map[string]func(context.Context) error{}
	}
	h.checks[name] = check
}

// Starting keeps the process from being ready until Serving.
func (h *Health) Starting() {
	h.Add("services", func(context.Context) error { return errors.New("starting") })
}

// Serving says that every service of the process serves, until life ends.
func (h *Health) Serving(life context.Context) {
	h.Add("services", func(context.Context) error {
		if life.Err() != nil {
			return errors.New("stopping")
		}
		return nil
	})
}

// Check runs every check. Each maps to "ok" or to what is wrong.
func (h *Health) Check(ctx context.Context) (report map[string]string, ready bool) {
	h.mu.Lock()
	checks := maps.Clone(h.checks)
	h.mu.Unlock()
	report, ready = map[string]string{}, true
	for name, check := range checks {
		report[name] = "ok"
		if err := check(ctx); err != nil {
			report[name], ready = err.Error(), false
		}
	}
	return report, ready
}
