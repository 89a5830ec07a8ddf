package prompt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	longestError  = 600
	mostDownloads = 10
	longestCopied = 2000
	// sampleRows of a table are shown, in sampleSize bytes at most.
	sampleRows, sampleSize = 3, 1200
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
	result.Text += sideEffects(a)
	switch result.view = (view{page: a.Page}); {
	case a.File != nil:
		result.Text, result.view = result.Text+fileHeading(*a.File), view{}
		if a.File.Text != "" {
			result.view.data = []byte(a.File.Text)
		}
	case a.Result == nil:
	case a.Verb == browser.Extract || a.Verb == browser.ExtractTable:
		result.Text += saved(a.Result)
	default:
		result.view = view{data: a.Result}
	}
	if (a.Verb == browser.Screenshot || a.File != nil) && a.ActionOK {
		for _, artifact := range f.Artifacts {
			// The picture that the timeline gets of any other action is a JPEG.
			if artifact.Kind == "screenshot" && (a.File == nil || strings.HasSuffix(artifact.Name, ".png")) {
				result.Image = artifact.ID
			}
		}
	}
	return result
}

// sideEffects tells of an action's files, of what it copied, and of what went otherwise than was asked.
func sideEffects(a browser.Answer) string {
	var out strings.Builder
	for _, d := range a.Downloads[:min(len(a.Downloads), mostDownloads)] {
		fmt.Fprintf(&out, "\nDownloaded %s (%d bytes), saved for the person as %s.", quote(d.Name), d.Size, d.ID)
	}
	for _, name := range a.Arriving[:min(len(a.Arriving), mostDownloads)] {
		fmt.Fprintf(&out, "\nThe file %s is still on its way. Wait with downloads before you finish, or it is lost.", quote(name))
	}
	if a.Copied != "" {
		out.WriteString("\nThe page copied this to the clipboard:\n" + untrusted(clip(a.Copied, longestCopied)))
	}
	for _, note := range a.Notes {
		out.WriteString("\nNote: " + clip(oneLine(note), longestError))
	}
	return out.String()
}

func fileHeading(f browser.FileText) string {
	heading := fmt.Sprintf("\nThe file %s (%s) has %d characters of text.", quote(f.Name), f.Format, f.Length)
	if f.Length == 0 && f.Format != "text" {
		heading = fmt.Sprintf("\nThe file %s (%s) has no text, so it comes as a picture.", quote(f.Name), f.Format)
	}
	if f.NextOffset > 0 {
		heading += fmt.Sprintf(" It goes on: read_file with offset %d reads the next piece.", f.NextOffset)
	}
	return heading
}

// saved tells what went into the result. A table's rows do not pass through the model, but for a sample.
func saved(result json.RawMessage) string {
	const where = "\nSaved in the result's data, where finish need not repeat it: "
	var rows []json.RawMessage
	if json.Unmarshal(result, &rows) != nil {
		return where + clip(string(result), longestError)
	}
	if len(rows) == 0 {
		return where + "0 rows."
	}
	sample, _ := json.Marshal(rows[:min(len(rows), sampleRows)]) // it was read from JSON
	return fmt.Sprintf("%s%d rows, which begin:\n%s", where, len(rows), untrusted(clip(string(sample), sampleSize)))
}
