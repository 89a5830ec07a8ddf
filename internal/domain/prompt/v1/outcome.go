package v1

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	longestError  = 600
	mostDownloads = 10
)

// outcome is the result of a call's action. Its first line says how it came out.
func outcome(f run.ActionFinished) entry {
	a := f.Answer
	why := clip(oneLine(a.Error), longestError)
	result := said("Done.")
	switch {
	case a.ActionOK:
	case a.Code == fault.ApprovalRequired:
		result = failed("Not done, since it needs a person's approval: " + why)
	case a.Rejected:
		result = failed(fmt.Sprintf("Not done (%s): %s", cmp.Or(a.Code, fault.ActionFailed), why))
	default:
		result = failed(fmt.Sprintf("Failed (%s): %s", cmp.Or(a.Code, fault.ActionFailed), why))
	}
	if a.Uncertain {
		result.Text += "\nIt may have taken effect all the same. Check before you repeat it."
	}
	if !a.ActionOK && len(a.Applied) > 0 {
		result.Text += "\nFilled before that: " + strings.Join(a.Applied, ", ") + "."
	}
	for _, d := range a.Downloads[:min(len(a.Downloads), mostDownloads)] {
		result.Text += fmt.Sprintf("\nDownloaded %s (%d bytes), saved for the person as %s.", quote(d.Name), d.Size, d.ID)
	}
	if result.view = (view{page: a.Page}); a.Result != nil {
		result.view = view{data: a.Result}
	}
	if a.Verb == browser.Screenshot && a.ActionOK {
		for _, artifact := range f.Artifacts {
			if artifact.Kind == "screenshot" {
				result.Image = artifact.ID
			}
		}
	}
	return result
}
