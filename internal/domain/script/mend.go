package script

import (
	"regexp"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Mend is a model's repair of one step.
type Mend struct {
	// Path is the step, as Position.Path gives it.
	Path []int `json:"path"`
	// Locator finds its control in place of the one that failed.
	Locator *browser.Locator `json:"locator,omitempty"`
	// Before is an optional step that has to come first, such as the closing of a new notice.
	Before *browser.Action `json:"before,omitempty"`
}

// Relocate is a step with the locator that the last of the mends at its path gives it.
func Relocate(step browser.Action, path []int, mends []Mend) browser.Action {
	for _, mend := range mends {
		if mend.Locator == nil || !slices.Equal(mend.Path, path) {
			continue
		}
		was := step
		step.Locator = *mend.Locator
		switch was.Verb {
		case browser.Type:
			step.Text = was.Text
		case browser.FillCredential:
			step.Credential = was.CredentialName()
		}
	}
	return step
}

// Mended is the steps with the mends made.
func Mended(steps []browser.Action, mends []Mend) []browser.Action { return mended(steps, nil, mends) }

func mended(steps []browser.Action, around []int, mends []Mend) (out []browser.Action) {
	for i, step := range steps {
		path := append(slices.Clip(around), i+1)
		for _, mend := range mends {
			if mend.Before != nil && slices.Equal(mend.Path, path) {
				out = append(out, *mend.Before)
			}
		}
		step.Steps = mended(step.Steps, path, mends)
		out = append(out, Relocate(step, path, mends))
	}
	return out
}

// Follow makes a locator follow variables: where its words hold one's value, they get its placeholder.
func Follow(l browser.Locator, variables api.Variables) browser.Locator {
	return l.MapText(func(text string, in browser.Syntax) string {
		if in != browser.PlainText {
			return text
		}
		return Generalize(text, in, variables)
	})
}

// DismissTimeout is how many milliseconds an optional step waits for a notice that may not show.
const DismissTimeout = 2000

var dismissWords = regexp.MustCompile(`(?i)^\W*(close|dismiss|got it|skip|not now|no,? thanks|maybe later|later|remind me|i understand|` +
	`(accept|allow|reject|decline|refuse)( all| cookies|$)|i agree|agree|only necessary|get started|` +
	`fechar|cerrar|fermer|schließen|aceitar|aceptar|accepter|akzeptieren|entendi|关闭)|^\s*[x×✕✖]\s*$`)

// Dismisses reports whether a control's words are those that put a notice away.
func Dismisses(label string) bool { return dismissWords.MatchString(label) }
