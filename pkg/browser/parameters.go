package browser

import (
	"reflect"
	"slices"
	"strings"
)

// checkParameters checks the fields that the verb reads on a surface.
func (a Action) checkParameters(on Surface) error {
	spec := a.Verb.Spec()
	err := first(a.checkRanges(), a.checkTarget(spec.aim))
	if err == nil && spec.check != nil {
		err = spec.check(a)
	}
	for _, p := range spec.Params {
		if err == nil && p.offered(on) {
			err = p.check(&a)
		}
	}
	return err
}

// checkRanges checks what is wrong whatever the verb.
func (a Action) checkRanges() error {
	if a.Profile != "" && !profileName.MatchString(a.Profile) {
		return invalid("profile must be 1 to 80 letters, digits, dots, hyphens or underscores, and begin with a letter or digit")
	}
	for _, p := range named("timeout_ms", "width", "height", "max_chars", "offset") {
		if err := p.check(&a); err != nil {
			return err
		}
	}
	return nil
}

func (p Param) check(a *Action) error {
	field := p.in(a)
	switch empty := field.IsZero() || (field.Kind() == reflect.Slice && field.Len() == 0); {
	case p.Required && p.enum != nil && empty:
		return oneOf(p.Name, "", p.enum...)
	case p.Required && (empty || (p.syntax > PlainText && strings.TrimSpace(field.String()) == "")):
		return a.needs(given{p.Name, false})
	case empty:
		return nil
	}
	switch field = reflect.Indirect(field); field.Kind() {
	case reflect.Int:
		return p.checkNumber(float64(field.Int()))
	case reflect.Float64:
		if p.most > 0 {
			return p.checkNumber(field.Float())
		}
	case reflect.String:
		return p.checkChoice(field.String())
	case reflect.Slice:
		if p.most > 0 && field.Len() > p.most {
			return invalid("%s may hold %d at most, and holds %d", p.Name, p.most, field.Len())
		}
		texts, _ := field.Interface().([]string)
		return p.checkChoice(texts...)
	}
	return nil
}

func (p Param) checkNumber(n float64) error {
	switch {
	case p.most > 0 && (n < float64(p.least) || n > float64(p.most)):
		return invalid("%s must be from %d to %d", p.Name, p.least, p.most)
	case n < 0:
		return invalid("%s must not be negative", p.Name)
	}
	return nil
}

func (p Param) checkChoice(values ...string) error {
	for _, value := range values {
		if p.enum != nil && !slices.Contains(p.enum, value) {
			return oneOf(p.Name, value, p.enum...)
		}
	}
	return nil
}

func (a Action) checkTarget(aim aim) error {
	if !a.Agent() && (a.ControlID() != "" || a.NextID != "") {
		return invalid(`target_id, link_id, field_id and next_id need "mode":"agent"; without it, send a locator`)
	}
	// Beside a control's id, a point is ignored.
	if aim.point && a.ControlID() == "" && (a.X != nil || a.Y != nil) && (a.Verb == Click || !a.Located()) {
		return first(a.needs(given{"x", a.X != nil}, given{"y", a.Y != nil}),
			unwanted("and a locator cannot both say where to "+string(a.Verb), given{"x", a.Located()}))
	}
	required := aim.id != "" && !aim.optional
	switch {
	case !a.Agent():
		return a.Aim().check("", required)
	case required && aim.point:
		return a.needs(given{aim.id + ", or x and y,", a.ControlID() != ""})
	case required:
		return a.needs(given{aim.id, a.ControlID() != ""})
	}
	return nil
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
	case l.Row != nil && (len(*l.Row) == 0 || len(*l.Row) > MaxFields):
		return invalid("%srow must name 1 to %d cells", prefix, MaxFields)
	case l.Column != "" && l.Row == nil:
		return invalid("%scolumn goes with row", prefix)
	case (required || l.Or != nil) && !l.Located():
		return invalid("a locator is required: %sselector, role, label or text", prefix)
	case l.Or == nil:
		return nil
	case len(*l.Or) > MaxWays:
		return invalid("%sor may hold %d locators at most", prefix, MaxWays)
	}
	for _, way := range *l.Or {
		if err := first(unwanted("cannot be nested", given{prefix + "or", way.Or != nil}), way.check(prefix+"or.", true)); err != nil {
			return err
		}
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
	return invalid("%s must be one of %s", name, strings.Join(allowed, ", "))
}
