package browser

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// These are the rules of the verb table that span several fields.

func checkFill(a Action) error {
	if a.Checked != nil && a.Value == nil {
		return nil
	}
	return checkValue("value", a.Value)
}

func (f Fields) check() error {
	if len(f) == 0 || len(f) > MaxFields {
		return invalid("fields must hold 1 to %d control ids with their values, and holds %d", MaxFields, len(f))
	}
	for _, field := range f {
		if err := checkValue("fields."+field.ID, field.Value); err != nil {
			return err
		}
	}
	return nil
}

func checkValue(name string, value json.RawMessage) error {
	value = bytes.TrimSpace(value)
	if len(value) == 0 || value[0] == 'n' || value[0] == '{' || (value[0] == '[' && json.Unmarshal(value, new([]string)) != nil) {
		return invalid("%s must be a string, a number, true or false, or a list of options", name)
	}
	return nil
}

// Ends are where a drag begins and ends, whichever way the request gave them.
func (a Action) Ends() (from, to Spot) {
	return *cmp.Or(a.From, &Spot{X: a.FromX, Y: a.FromY}), *cmp.Or(a.To, &Spot{X: a.ToX, Y: a.ToY})
}

func checkDrag(a Action) error {
	if a.From == nil && a.To == nil && (a.FromX != nil || a.FromY != nil || a.ToX != nil || a.ToY != nil) {
		return a.needs(given{"from_x", a.FromX != nil}, given{"from_y", a.FromY != nil}, given{"to_x", a.ToX != nil}, given{"to_y", a.ToY != nil})
	}
	from, to := a.Ends()
	return first(from.check("from", a.Agent()), to.check("to", a.Agent()))
}

func (s Spot) check(name string, agent bool) error {
	control := map[bool]string{true: "target_id", false: "a locator"}[agent]
	switch named, point := s.TargetID != "" || s.Located(), s.X != nil && s.Y != nil; {
	case !named && !point, s.Located() && point, agent && s.Located(), !agent && s.TargetID != "":
		return invalid("%s must hold either %s, or x and y", name, control)
	}
	return s.Locator.check(name+".", false)
}

func checkWait(a Action) error {
	switch {
	case a.Located() || a.Downloads || (a.Seconds != 0 && !a.Gone):
		return nil
	case a.Agent():
		return a.needs(given{"text, or seconds alone,", false})
	}
	return invalid("a locator is required: selector, role, label or text; or else seconds alone")
}

func checkDialogPolicy(a Action) error {
	if a.Agent() || a.DialogMode != "" {
		return oneOf("dialog_mode", a.DialogMode, "accept", "dismiss")
	}
	return oneOf("mode", a.Mode, "accept", "dismiss")
}

func checkUpload(a Action) error {
	return a.needs(given{"file_id", len(a.Files()) > 0 && !slices.Contains(a.FileIDs, "")})
}

func checkExtract(a Action) error {
	if a.Agent() {
		return a.needs(given{"target_id or text", a.ControlID() != "" || strings.TrimSpace(a.Text) != ""})
	}
	return a.check("", true)
}

func checkExtractTable(a Action) error {
	switch {
	case a.Next == nil:
		return nil
	case a.Agent():
		return invalid("next is a locator; in agent mode, send next_id")
	}
	return a.Next.check("next.", true)
}

// pagingTime is what an extract_table may take to turn its pages.
func pagingTime(a Action) time.Duration {
	const eachPage, allPages = 10 * time.Second, 10 * time.Minute
	if a.Next == nil && a.NextID == "" {
		return 0
	}
	return min(time.Duration(cmp.Or(a.MaxPages, MaxPages))*eachPage, allPages)
}

func checkCredential(a Action) error {
	return a.needs(given{"name (or credential, beside a role)", a.CredentialName() != ""})
}

func methods() []string { return []string{"GET", "POST", "PUT", "PATCH", "DELETE"} }

func checkMethod(a Action) error {
	return oneOf("method", cmp.Or(strings.ToUpper(a.Method), "GET"), methods()...)
}

func checkExpect(a Action) error {
	switch {
	case !a.Located() && a.URL == "":
		return invalid("expect needs a locator or a url")
	case !a.Located():
		return unwanted("goes with a locator", given{"state", a.State != ""}, given{"value", a.Value != nil})
	case a.Value != nil:
		return checkValue("value", a.Value)
	}
	return nil
}

func (a Action) checkSteps() error {
	if a.depth() > MaxNesting {
		return invalid("for_each may be nested %d deep at most", MaxNesting)
	}
	for i, step := range a.Steps {
		if err := step.ValidateStep(); err != nil {
			return invalid("its step %d: %s", i+1, err)
		}
	}
	return nil
}

func (a Action) depth() (deepest int) {
	for _, step := range a.Steps {
		deepest = max(deepest, step.depth()+1)
	}
	return deepest
}

func (a Action) checkSends() error {
	for _, w := range a.Sends {
		if strings.TrimSpace(w.Method) == "" || strings.TrimSpace(w.URL) == "" {
			return invalid("each of sends needs a method and a url")
		}
	}
	return param("sends").check(&a)
}
