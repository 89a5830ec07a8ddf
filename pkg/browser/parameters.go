package browser

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// checkParameters checks the fields that the verb reads.
func (a Action) checkParameters() error {
	return first(a.checkRanges(), a.checkTarget(), a.checkOwnFields())
}

func (a Action) checkRanges() error {
	outside := func(size int) bool { return size != 0 && (size < MinViewport || size > MaxViewport) }
	switch {
	case a.TimeoutMS != nil && (*a.TimeoutMS < 1 || *a.TimeoutMS > MaxTimeoutMS):
		return invalid("timeout_ms must be from 1 to %d", MaxTimeoutMS)
	case outside(a.Width):
		return invalid("width must be from %d to %d", MinViewport, MaxViewport)
	case outside(a.Height):
		return invalid("height must be from %d to %d", MinViewport, MaxViewport)
	case a.MaxChars < 0:
		return invalid("max_chars must not be negative")
	case a.Offset < 0:
		return invalid("offset must not be negative")
	case a.Profile != "" && !profileName.MatchString(a.Profile):
		return invalid("profile must be 1 to 80 letters, digits, dots, hyphens or underscores, and begin with a letter or digit")
	}
	return nil
}

func (a Action) checkTarget() error {
	aims := slices.Contains([]Verb{Click, Follow, Fill, Select, Check, Hover, Wait, Upload, FillCredential, Extract}, a.Verb)
	if a.Agent() {
		if !aims || a.ControlID() != "" {
			return nil
		}
		name := map[Verb]string{Click: "target_id", Hover: "target_id", Follow: "link_id", Fill: "field_id", Upload: "field_id"}
		return a.needs(given{name[a.Verb], false})
	}
	if a.ControlID() != "" {
		return invalid(`target_id, link_id and field_id need "mode":"agent"; without it, send a locator`)
	}
	if a.Verb == Click && (a.X != nil || a.Y != nil) {
		return first(a.needs(given{"x", a.X != nil}, given{"y", a.Y != nil}),
			unwanted("and a locator cannot both say where to click", given{"x", a.Located()}))
	}
	locator := a.Locator
	if a.Verb == FillCredential && a.Role == "" {
		locator.Name = "" // It names the credential.
	}
	return locator.check("", aims)
}

func (l Locator) check(prefix string, required bool) error {
	var forms []string
	for _, form := range []given{{"selector", l.Selector != ""}, {"role", l.Role != ""}, {"label", l.Label != ""}, {"text", l.Text != ""}} {
		if form.set {
			forms = append(forms, prefix+form.name)
		}
	}
	switch {
	case len(forms) > 1:
		return invalid("%s cannot be sent together: a locator has one form", strings.Join(forms, " and "))
	case l.Name != "" && l.Role == "":
		return invalid("%sname goes with role", prefix)
	case len(forms) == 0 && required:
		return invalid("a locator is required: %sselector, role, label or text", prefix)
	}
	return nil
}

func (a Action) checkOwnFields() error {
	switch a.Verb {
	case Open, Navigate:
		return a.needs(given{"url", strings.TrimSpace(a.URL) != ""})
	case FillForm:
		return a.Fields.check()
	case Fill, Select:
		if a.Checked != nil && a.Value == nil {
			return nil
		}
		return checkValue("value", a.Value)
	case Press:
		return a.needs(given{"key", a.Key != ""})
	case Drag:
		return a.needs(given{"from_x", a.FromX != nil}, given{"from_y", a.FromY != nil}, given{"to_x", a.ToX != nil}, given{"to_y", a.ToY != nil})
	case Wait:
		return oneOf("state", a.State, "", "visible", "hidden", "attached", "detached")
	case SwitchTab:
		return a.needs(given{"tab_id", a.TabID != ""})
	case Evaluate:
		return a.needs(given{"expression", strings.TrimSpace(a.Expression) != ""})
	case DialogPolicy:
		if a.Agent() || a.DialogMode != "" {
			return oneOf("dialog_mode", a.DialogMode, "accept", "dismiss")
		}
		return oneOf("mode", a.Mode, "accept", "dismiss")
	case Upload:
		return a.needs(given{"file_id", a.FileID != ""})
	case SaveProfile, DeleteProfile:
		return a.needs(given{"profile", a.Profile != ""})
	case FillCredential:
		return first(a.needs(given{"name (or credential, beside a role)", a.CredentialName() != ""}),
			oneOf("part", a.Part, "username", "password", "totp"))
	case Extract:
		return a.needs(given{"as", a.As != ""})
	case GoogleRequest:
		return first(a.needs(given{"url", a.URL != ""}),
			oneOf("method", strings.ToUpper(a.Method), "", "GET", "POST", "PUT", "PATCH", "DELETE"))
	}
	return nil
}

func (a Action) needs(fields ...given) error {
	for _, f := range fields {
		if !f.set {
			return invalid("%s is required for %s", f.name, a.Verb)
		}
	}
	return nil
}

func oneOf(name, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return invalid("%s must be one of %s", name, strings.TrimPrefix(strings.Join(allowed, ", "), ", "))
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
