package driver

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// entry is what to put in a field.
type entry struct {
	Values []string `json:"values"`
	// Indexes says which observed option a value is the label of, by the value's place.
	Indexes map[int]int `json:"indexes,omitempty"`
	Checked *bool       `json:"checked,omitempty"`
}

// plan is the input that a checked and prepared field wants.
type plan struct {
	point
	By      string
	Keys    []string
	Option  string
	Options *[]string
	Slider  slider
	Target  browser.Target
	// Password tells a password from a part of a card, which the page reports for itself.
	Password bool
}

// field is a control and what it is to hold.
type field struct {
	handle
	entry entry
	vault bool
}

// filledField is a field that has had its input. The page is asked once more,
// when it has settled, whether the value stayed.
type filledField struct {
	world    *world
	id, name string
}

// entryFor reads a value for a control: a string, a number, a boolean, or a list of options.
func entryFor(h handle, value json.RawMessage, checked *bool) (entry, error) {
	e := entry{Checked: checked, Values: []string{}, Indexes: map[int]int{}}
	var text string
	var number json.Number
	switch {
	case checked != nil:
	case len(value) == 0 || string(value) == "null":
		return e, fault.New(fault.InvalidRequest, "%s needs a value", h.name)
	case json.Unmarshal(value, &text) == nil:
		e.Values = []string{text}
	case json.Unmarshal(value, &number) == nil:
		e.Values = []string{number.String()}
	case string(value) == "true" || string(value) == "false":
		e.Checked = new(string(value) == "true")
	case json.Unmarshal(value, &e.Values) != nil:
		return e, fault.New(fault.InvalidRequest, "the value for %s is not a string, a boolean or a list of strings", h.name)
	}
	for i, value := range e.Values {
		if at := slices.IndexFunc(h.choices, func(c choice) bool { return c.id == value }); at >= 0 {
			e.Values[i], e.Indexes[i] = h.choices[at].Label, h.choices[at].Index
		}
	}
	return e, nil
}

func (j *job) fill(ctx context.Context) error {
	checked := j.a.Checked
	if j.a.Verb == browser.Check && checked == nil {
		checked = new(true)
	}
	return j.fillTarget(ctx, func(h handle) (field, error) {
		e, err := entryFor(h, j.a.Value, checked)
		return field{handle: h, entry: e}, err
	})
}

func (j *job) fillCredential(ctx context.Context) error {
	if j.hooks.Secret == nil {
		return fault.New(fault.InvalidRequest, "only a run has credentials")
	}
	return j.fillTarget(ctx, func(h handle) (field, error) {
		// The field's document cannot change its origin, and its world dies with it.
		var origin string
		if err := h.call(ctx, "origin", j.at(h), &origin); err != nil {
			return field{}, err
		}
		secret, err := j.hooks.Secret(origin)
		j.s.update(func() { j.s.vaulted, j.tab.signIn = true, signIn{begun: true} })
		// Sites print the user name all over, in URLs too; only its field hides it.
		if err == nil && j.a.Part != "username" {
			j.s.secrets.Add(secret)
		} else if err == nil {
			j.s.update(func() { j.s.userNames = append(j.s.userNames, secret) })
		}
		if err == nil && j.a.Part == "totp" {
			// A page may draw each digit of a code in a box of its own.
			for _, between := range []string{" ", "\n"} {
				j.s.secrets.Add(strings.Join(strings.Split(secret, ""), between))
			}
		}
		return field{handle: h, entry: entry{Values: []string{secret}}, vault: true}, err
	})
}

func (j *job) fillTarget(ctx context.Context, fieldFor func(handle) (field, error)) error {
	var f field
	var p plan
	_, err := j.aim(ctx, func(h handle) (err error) {
		if f, err = fieldFor(h); err == nil {
			err = j.announceChoice(ctx, f)
		}
		if err == nil {
			p, err = j.prepare(ctx, f)
		}
		return err
	})
	if err == nil {
		_, err = j.enter(ctx, f, p, nil)
	}
	return err
}

// fillForm fills in the order sent, and stops at the first refusal.
func (j *job) fillForm(ctx context.Context) error {
	j.result.Answer.Applied = []string{}
	var prepared *plan
	for i := range j.a.Fields {
		f, err := j.formField(i)
		if err != nil {
			return err
		}
		j.subject = f.name
		if err := j.announceChoice(ctx, f); err != nil {
			return err
		}
		if prepared == nil {
			p, err := j.prepareMidForm(ctx, f)
			if err != nil {
				return err
			}
			prepared = &p
		}
		var next *field
		if i+1 < len(j.a.Fields) {
			if n, err := j.formField(i + 1); err == nil && len(n.path) == 1 && n.world() == f.world() && len(n.choices) == 0 {
				next = &n
			}
		}
		if prepared, err = j.enter(ctx, f, *prepared, next); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) formField(i int) (field, error) {
	h, err := j.observedControl(j.a.Fields[i].ID)
	if err != nil {
		return field{}, err
	}
	e, err := entryFor(h, j.a.Fields[i].Value, nil)
	return field{handle: h, entry: e}, err
}

// prepareMidForm gives the page time to enable a field that depends on the ones before it.
func (j *job) prepareMidForm(ctx context.Context, f field) (plan, error) {
	p, err := j.prepare(ctx, f)
	if _, refused := errors.AsType[*fault.Error](err); !refused || !j.result.Dispatched {
		return p, err
	}
	if _, err := j.settle(ctx, nil); err != nil {
		return p, err
	}
	return j.prepare(ctx, f)
}

func (j *job) fieldParams(f field, midForm bool) params {
	return params{"action": j.number, "ref": f.ref, "entry": f.entry, "vault": f.vault, "midForm": midForm}
}

func (j *job) prepare(ctx context.Context, f field) (p plan, err error) {
	// Preparing may set a value, so the frames around the field are checked first.
	if len(f.path) > 1 {
		var at point
		arg := j.fieldParams(f, len(j.filled) > 0)
		if err := f.call(ctx, "aimField", arg, &at); err != nil {
			return p, err
		}
		if _, err := j.surface(ctx, f.handle, at); err != nil {
			return p, err
		}
	}
	if err := f.call(ctx, "beginFill", j.fieldParams(f, len(j.filled) > 0), &p); err != nil || p.By != "click" {
		return p, err
	}
	p.point, err = j.surface(ctx, f.handle, p.point)
	return p, err
}

// enter sends a field its input and reads the value back. The same round trip
// prepares the next field, if it can.
func (j *job) enter(ctx context.Context, f field, p plan, next *field) (*plan, error) {
	j.filled = append(j.filled, filledField{f.world(), f.id, f.name})
	if err := j.sendEntry(ctx, f, p); err != nil {
		return nil, err
	}
	arg := params{}
	if next != nil {
		arg["next"] = j.fieldParams(*next, true)
	}
	end := struct {
		Held bool
		Next *plan
	}{Held: true} // A field whose input took the page elsewhere has done its job.
	if err := unlessLeft(f.world().call(ctx, "endFill", arg, &end)); err != nil {
		return nil, about(f.name, err)
	}
	if !end.Held {
		// Some pages take a value and show it only after a request or a timer.
		if _, err := j.settle(ctx, nil); err != nil {
			return nil, err
		}
	}
	p.Target.Option, p.Target.Options = p.Option, p.Options
	j.operated(f.handle, p.Target)
	if f.id != "" {
		j.result.Answer.Applied = append(j.result.Answer.Applied, f.id)
	}
	return end.Next, nil
}

func (j *job) sendEntry(ctx context.Context, f field, p plan) error {
	text := strings.Join(f.entry.Values, "")
	if p.Password {
		j.s.secrets.Add(text)
	}
	if p.By == "none" {
		return nil
	}
	if p.By == "slider" {
		return j.setSlider(ctx, f, p)
	}
	j.dispatch(f.path...)
	keyboard := j.tab.page.Keyboard()
	// Another site's frame could take the focus, and with it the secret.
	if (f.vault || p.Target.Secret) && (p.By == "insert" || p.By == "type" || p.By == "insertThenType") && read(j.s, func() bool { return len(j.tab.worlds) > 1 }) {
		if err := f.world().call(ctx, "insertHere", text, nil); err != nil || p.By == "insert" {
			return about(f.name, unlessLeft(err))
		}
		p.By, p.Keys = "keys", []string{"End"} // The field wants to hear a key.
	}
	switch p.By {
	case "insert":
		return j.insert(ctx, text)
	case "insertThenType":
		return j.insertThenType(ctx, text)
	case "editor":
		return j.replaceInEditor(ctx, f, text)
	case "type":
		return j.input(ctx, func() error { return keyboard.Type(text) })
	case "click":
		return j.clickControl(ctx, f.handle, p.point, stroke{})
	}
	for _, key := range p.Keys {
		if err := j.input(ctx, func() error { return keyboard.Press(key) }); err != nil {
			return err
		}
	}
	return nil
}

// checkComplaints turns what a document says of its fields into the action's failure.
func (j *job) checkComplaints(w *world, complaints []string) error {
	for _, f := range j.filled {
		if f.world != w || len(complaints) == 0 {
			continue
		}
		if remark, told := strings.CutPrefix(complaints[0], "note: "); told {
			j.note(f.name + " " + remark)
		} else if complaints[0] != "" {
			j.refused = f.id
			return fault.New(fault.ValueRefused, "%s %s", f.name, complaints[0])
		}
		complaints = complaints[1:]
	}
	return nil
}
