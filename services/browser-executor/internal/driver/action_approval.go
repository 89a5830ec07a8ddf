package driver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	summaryBinding = "ramtrailSummary"
	mostAmounts    = 40
	// tallestPicture bounds a picture of a whole page, in CSS pixels.
	tallestPicture = 12_000
)

// Summary reads the active tab. Until the next action, the page then reports each change to LastSummary.
func (s *Session) Summary(ctx context.Context) (api.PageSummary, error) {
	t, err := s.activeTab(ctx)
	if err != nil {
		return api.PageSummary{}, err
	}
	w, err := t.world(ctx, t.mainFrame)
	if err != nil {
		return api.PageSummary{}, err
	}
	var seen api.PageSummary
	if err := w.call(ctx, "watchSummary", read(s, func() int { return s.actions }), &seen); err != nil {
		return api.PageSummary{}, err
	}
	s.summary.Store(&seen)
	return s.LastSummary(), nil
}

// LastSummary is the page of the last Summary as it is now. It works while that page's navigation is held up.
func (s *Session) LastSummary() api.PageSummary {
	seen := s.summary.Load()
	if seen == nil {
		return api.PageSummary{}
	}
	shown := api.PageSummary{URL: s.show(seen.URL, longestURL), Heading: s.show(seen.Heading, longestTitle)}
	for _, line := range seen.Amounts[:min(len(seen.Amounts), mostAmounts)] {
		shown.Amounts = append(shown.Amounts, s.show(line, longestTitle))
	}
	if rest := seen.Amounts[len(shown.Amounts):]; len(rest) > 0 {
		// The digest keeps a change beyond the cut from passing under an earlier yes.
		shown.Amounts = append(shown.Amounts, fmt.Sprintf("and %d more (%.8x)", len(rest), sha256.Sum256([]byte(s.Mask(strings.Join(rest, "\n"))))))
	}
	return shown
}

func (s *Session) summaryChanged(payload string) {
	var seen api.PageSummary
	if json.Unmarshal([]byte(payload), &seen) == nil {
		s.summary.Store(&seen)
	}
}

// WholePage pictures the active tab from its top, as a JPEG with every secret painted over.
func (s *Session) WholePage(ctx context.Context) ([]byte, error) {
	t, err := s.activeTab(ctx)
	if err != nil {
		return nil, err
	}
	var layout struct {
		CSSContentSize    struct{ Height float64 }
		CSSLayoutViewport struct{ PageX, PageY, ClientWidth, ClientHeight float64 }
	}
	if err := t.send(ctx, "Page.getLayoutMetrics", nil, &layout); err != nil {
		return nil, err
	}
	view := layout.CSSLayoutViewport
	if layout.CSSContentSize.Height <= view.ClientHeight+1 {
		return t.screenshot(ctx, JPEG)
	}
	height := min(layout.CSSContentSize.Height, tallestPicture)
	top := max(0, view.PageY+view.ClientHeight-height)
	var boxes []box
	if t.mayShowSecrets() {
		if boxes, err = t.secretBoxesIn(ctx, t.mainFrame, 0, true); err != nil {
			return nil, err
		}
	}
	for i, b := range boxes {
		boxes[i] = box{b[0], b[1] + view.PageY - top, b[2], b[3] + view.PageY - top}
	}
	var shot struct{ Data []byte }
	if err := t.send(ctx, "Page.captureScreenshot", params{
		"format": string(JPEG), "quality": jpegQuality, "captureBeyondViewport": true,
		"clip": params{"x": view.PageX, "y": top, "width": view.ClientWidth, "height": height, "scale": 1},
	}, &shot); err != nil {
		return nil, err
	}
	return paintOver(shot.Data, JPEG, boxes)
}

// Settle calls cause, and waits for what that starts in the active tab. It leaves the tab's last observation in force.
func (s *Session) Settle(ctx context.Context, cause func(context.Context)) {
	j := &job{s: s, hooks: Hooks{Instead: cause}}
	s.update(func() { s.actions++; j.number = s.actions })
	defer s.update(func() {
		if s.activity.open {
			s.activity.finish()
		}
	})
	if j.perform(ctx) == nil {
		_, _ = j.settle(ctx, nil) // The action that follows meets the same trouble.
	}
}

// resume stands in for an action whose input was given earlier, and whose requests have been held up since.
func (j *job) resume(ctx context.Context) error {
	t, s := j.tab, j.s
	navigating := read(s, func() bool { return t.stay.Err() != nil })
	if !navigating {
		j.armTop(ctx)
	}
	j.dispatch()
	tracked := navigating
	s.update(func() {
		if navigating {
			s.activity.navigationBegan(t.mainFrame, true)
		} else {
			tracked = s.activity.resume()
		}
	})
	patient, cancel := context.WithTimeout(ctx, navigationPatience)
	defer cancel()
	j.hooks.Instead(patient)
	if !tracked {
		// The answers' bodies are still on their way.
		s.update(func() { s.activity.await(untracked, smallBodyPatience) })
	}
	j.frames = paintsToReact
	return nil
}

// concludeUnlessWaiting is conclude, which is given up once the caller holds a request up.
func (j *job) concludeUnlessWaiting(ctx context.Context) error {
	if j.hooks.Waiting == nil {
		return j.conclude(ctx)
	}
	settling, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(j.hooks.Waiting, cancel)()
	if err := j.conclude(settling); settling.Err() == nil || ctx.Err() != nil {
		return err
	}
	return nil
}

// announceConfirm gives the action under way its say before a dialog is accepted.
func (s *Session) announceConfirm(d playwright.Dialog) {
	confirms := read(s, func() func(browser.Effect) { return s.confirms })
	if effect := questionEffect(d.Message()); confirms != nil && effect != "" && d.Type() == "confirm" {
		confirms(effect)
	}
}

// announceChoice gives the caller its say before a select takes an option whose words promise an effect.
func (j *job) announceChoice(ctx context.Context, f field) error {
	if j.hooks.Chooses == nil || f.vault || (f.id != "" && len(f.choices) == 0) {
		return nil
	}
	var seen *facts
	if err := f.call(ctx, "choiceOf", params{"ref": f.ref, "values": f.entry.Values}, &seen); err != nil || seen == nil {
		return nil //nolint:nilerr // Filling it fails the same way, and says why.
	}
	if effect := seen.effect(); effect != "" {
		return j.hooks.Chooses(seen.intent(effect, j.s.Mask))
	}
	return nil
}
