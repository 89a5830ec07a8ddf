package driver

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

func (j *job) wait(ctx context.Context) error {
	switch {
	case j.a.Downloads:
		return j.waitForDownloads(ctx)
	case j.a.Located():
		return j.waitForElement(ctx)
	case j.a.Seconds <= 0:
		return fault.New(fault.InvalidRequest, "wait takes a text, a locator or seconds")
	}
	// A file that arrives is what most waits are for.
	return j.s.waitFor(ctx, j.timeout(), func() bool { return len(j.s.downloads.arrived) > 0 && len(j.s.downloads.running) == 0 })
}

func (j *job) waitForElement(ctx context.Context) error {
	state := cmp.Or(j.a.State, map[bool]string{false: "visible", true: "hidden"}[j.a.Gone])
	err := j.patiently(ctx, func() error {
		n, err := j.countAnywhere(ctx)
		reached, known := map[string]bool{
			"visible": n.Visible > 0, "hidden": n.Visible == 0, "attached": n.Attached > 0, "detached": n.Attached == 0,
		}[state]
		switch {
		case !known:
			return fault.New(fault.InvalidRequest, "wait takes a locator and one of the states visible, hidden, attached and detached")
		case err != nil || reached:
			return err
		}
		return fault.New(fault.TargetNotFound, "not yet")
	})
	if fault.Is(err, fault.TargetNotFound) {
		return fault.New(fault.ActionTimeout, "%s did not become %s within %v", describe(j.a.Locator), state, j.timeout())
	}
	return err
}

// countAnywhere counts the matches of the action's locator. A wait that a model could have
// written means a text wherever the model is shown one: in a frame, a control's name or a field's value too.
func (j *job) countAnywhere(ctx context.Context) (matches, error) {
	all, err := j.count(ctx, j.a.Locator)
	if err != nil || all.Visible > 0 || j.a.Text == "" || j.a.Frame != "" || j.a.Row != nil || (!j.a.Agent() && j.a.Seconds == 0) {
		return all, err
	}
	top, err := j.top(ctx)
	if err != nil {
		return all, err
	}
	for _, w := range append(j.tab.frameWorlds(), top.world()) {
		var n matches
		budget, cancel := context.WithTimeout(ctx, framePatience)
		if w.call(budget, "countWords", params{"text": j.a.Text, "exact": j.a.Exact}, &n) == nil {
			all.Visible, all.Attached = all.Visible+n.Visible, all.Attached+n.Attached
		}
		cancel()
	}
	return all, nil
}

// frameWorlds lists the documents of a tab's frames that answer.
func (t *tab) frameWorlds() []*world {
	worlds := read(t.s, func() []*world { return slices.Collect(maps.Values(t.worlds)) })
	slices.SortFunc(worlds, func(a, b *world) int { return cmp.Compare(a.id, b.id) })
	return slices.DeleteFunc(worlds, func(w *world) bool { return w.frame == t.mainFrame || w.hung.Load() })
}

// waitForDownloads also waits for a navigation, whose answer may be a file that the site is still making.
func (j *job) waitForDownloads(ctx context.Context) error {
	s, t := j.s, j.tab
	deadline := time.Now().Add(j.timeout())
	navigating := func() bool { return t.stay.Err() != nil && t.life.Err() == nil }
	if read(s, navigating) {
		document := read(s, func() *world { return t.worlds[t.mainFrame] })
		if err := s.waitFor(ctx, time.Until(deadline), func() bool { return !navigating() }); err != nil {
			return err
		}
		// A navigation that left the page as it was has become a download, which is announced a moment later.
		if err := s.waitFor(ctx, framePatience, func() bool {
			return navigating() || t.worlds[t.mainFrame] != document || len(s.downloads.running)+len(s.downloads.arrived) > 0
		}); err != nil {
			return err
		}
	}
	if err := s.waitFor(ctx, time.Until(deadline), func() bool { return len(s.downloads.running) == 0 }); err != nil {
		return err
	}
	var lost *fault.Error
	s.update(func() { lost, s.downloads.lost = s.downloads.lost, nil })
	switch arriving := s.arriving(); {
	case lost != nil:
		return lost
	case len(arriving) > 0:
		return fault.New(fault.ActionTimeout, "the download %q had not arrived after a further %v", arriving[0], j.timeout())
	case read(s, navigating):
		return fault.New(fault.ActionTimeout, "the site had sent neither a page nor a file after a further %v", j.timeout())
	}
	return nil
}
