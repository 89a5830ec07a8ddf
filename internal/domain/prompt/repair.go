package prompt

import (
	"encoding/json"
	"fmt"

	"github.com/ramtrail/ramtrail/internal/domain/run"
)

// repairRequest asks for the one step of a recipe that has lost its control.
func repairRequest(f run.HandedOver) string {
	step, _ := json.Marshal(f.Repair) // it was read from JSON
	task := "Find the control that this step means on the page as it is now, and do this one action on it. " +
		"The step's own value, key or file is used whatever you give. If a notice is in the way, close that first."
	if f.Covered {
		task = "Something is in the way of its control. Put that away with one action, and do not do the step itself."
	}
	return fmt.Sprintf("A recipe is working on this goal, and its step %d failed: %s\n%s\n%s The recipe then goes on by itself, so do nothing more. "+
		"Never take another record or a control that does something else. If the page has none that fits, call finish with the outcome failure.",
		f.Step, clip(oneLine(f.Reason), longestError), untrusted(clip(string(step), 2*longestScriptStep)), task)
}
