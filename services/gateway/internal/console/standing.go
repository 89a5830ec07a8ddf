package console

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// standing is a run's state in a person's words. Tone is a class of the style sheet.
type standing struct{ Words, Tone string }

func standingOf(r api.Run) standing {
	switch need := r.RequiredAction; {
	case r.Cancelling && !r.Status.Ended():
		return standing{"Stopping", "quiet"}
	case r.ControlledBy != "":
		return standing{"Person in control", "warn"}
	case need != nil && need.Approved != nil:
		return standing{"Ready to continue", "warn"}
	case need != nil && need.Type == api.NeedApproval:
		return standing{"Needs approval", "warn"}
	case r.Stopped() && !r.Status.Ended():
		return standing{"Needs you", "warn"}
	case r.Status == api.Completed && r.Result.Outcome == api.OutcomeFailure:
		return standing{"Not possible", "bad"}
	}
	tones := map[api.Status]string{api.Preparing: "busy", api.Running: "busy", api.Completed: "good", api.Failed: "bad"}
	return standing{strings.TrimSuffix(sentence(string(r.Status)), "."), tones[r.Status]}
}

// summaryOf is what there is to say of a run now. What a pause asked for is no news once it has been given.
func summaryOf(r api.Run) string {
	switch need := r.RequiredAction; {
	case r.Status == api.Continued:
		return "It was paused, and has been continued."
	case need != nil && need.Approved != nil && *need.Approved:
		return "It has its approval, and waits to be continued."
	case need != nil && need.Approved != nil:
		return "It was refused, and waits to be continued or cancelled."
	case need != nil && need.Type == api.NeedConnection && !need.Ready:
		return fmt.Sprintf("The run needs a Google account: %s. Connect one, then continue.", accessOf(need.Details.Scopes))
	case need != nil && need.Ready && (need.Type == api.NeedConnection || need.Type == api.NeedCredits):
		return "The account now has what the run asked for. It waits to be continued."
	case need != nil && need.Ready && need.Type == api.NeedCredential:
		return fmt.Sprintf("The run asked for the credential %q for %s. One is stored: correct it if it is wrong, then continue.", need.Details.Name, need.Details.Origin)
	case need != nil:
		return strings.TrimSuffix(run.Explain(need.Need), " Answer in the console, then continue.")
	case r.Result != nil:
		return r.Result.Summary
	case r.Preparation.State == api.PreparationUnknown:
		return "The browser was lost while the first page was opening."
	case r.WaitingFor != "":
		return "It waits for " + r.WaitingFor + "."
	case r.Status == api.Queued:
		return "It waits for its computer."
	}
	return ""
}

// titleOf is what a run is called in a list.
func titleOf(r api.Run) string {
	if r.BatchID != "" {
		return fmt.Sprintf("Row %d: %s", r.BatchRow, jobOf(r))
	}
	return jobOf(r)
}

// jobOf is the beginning of a run's goal, or else its recipe or its site.
func jobOf(r api.Run) string {
	const longest = 140
	switch goal := []rune(strings.Join(strings.Fields(r.Prompt), " ")); {
	case len(goal) > longest:
		return string(goal[:longest]) + "…"
	case len(goal) > 0:
		return string(goal)
	case r.Recipe != "":
		return "Recipe " + r.Recipe
	}
	if start, err := url.Parse(r.StartURL); err == nil && start.Host != "" {
		return "Script on " + start.Host
	}
	return "Script " + r.IdempotencyKey
}

// leadOf is summaryOf for a pause's own page, which shows an approval's changes and warnings by themselves.
func leadOf(r api.Run) string {
	need := *r.RequiredAction
	need.Details.Changes, need.Details.Earlier = nil, nil
	r.RequiredAction = &need
	return summaryOf(r)
}

// nameOf is what one of the account's people, keys or computers is called. It is its id if nothing better is known.
func (v *visit) nameOf(id string) string {
	if v.known == nil {
		v.known, _ = v.core.Account(v.ctx, v.who.Account) // a page can do without names
	}
	if v.known == nil {
		return id
	}
	name, _ := v.known.NameOf(id)
	return cmp.Or(name, id)
}
