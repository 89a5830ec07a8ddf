package console_test

import (
	"github.com/mxschmitt/playwright-go"
)

// mostKeys is how many keys a person presses to reach one control.
const mostKeys = 400

// nextKeys says which keys bring the focus nearer to a control: none once it is there.
const nextKeys = `control => {
	const at = document.activeElement;
	if (at === control) return "";
	if (at.id === "keys") return "Escape+Escape";
	if (at.type === "radio" && at.name === control.name && at.form === control.form) return "ArrowDown";
	return at !== document.body && at.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING ? "Shift+Tab" : "Tab";
}`

// reach moves the focus to a control by keyboard, once a mouse could use it too.
func (p person) reach(control playwright.Locator) {
	p.t.Helper()
	p.check(control.Click(playwright.LocatorClickOptions{Trial: new(true)}))
	for range mostKeys {
		keys := must(control.Evaluate(nextKeys, nil))(p.t).(string)
		if keys == "" {
			return
		}
		p.check(p.Keyboard().Press(keys))
	}
	p.t.Fatalf("at %s the keyboard does not reach %s", p.URL(), must(control.Evaluate("control => control.outerHTML", nil))(p.t))
}

// use presses a key on a control, and waits for a page that this opens.
func (p person) use(control playwright.Locator, key string) {
	p.t.Helper()
	p.reach(control)
	p.check(control.Press(key))
}

func (p person) press(name string) {
	p.t.Helper()
	named := playwright.PageGetByRoleOptions{Name: name}
	p.use(p.GetByRole("button", named).Or(p.GetByRole("link", named)).First(), "Enter")
}

func (p person) unfold(summary string) {
	p.t.Helper()
	p.use(p.Locator("summary").Filter(playwright.LocatorFilterOptions{HasText: summary}), "Enter")
}

func (p person) write(field playwright.Locator, text string) {
	p.t.Helper()
	p.reach(field)
	p.check(field.Fill(text))
}

// fill takes pairs of a label and a value.
func (p person) fill(pairs ...string) {
	p.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		p.write(p.GetByLabel(pairs[i]).First(), pairs[i+1])
	}
}

func (p person) tick(label string) {
	p.t.Helper()
	box := p.GetByLabel(label).First()
	if p.reach(box); !must(box.IsChecked())(p.t) {
		p.check(p.Keyboard().Press("Space"))
	}
}

func (p person) choose(label, option string) {
	p.t.Helper()
	list := p.GetByLabel(label).First()
	p.use(list, "Home")
	for range mostKeys {
		if must(list.Evaluate("list => list.selectedOptions[0].label", nil))(p.t) == option {
			return
		}
		p.check(p.Keyboard().Press("ArrowDown"))
	}
	p.t.Fatalf("%s has no option %q", label, option)
}

func (p person) attach(field playwright.Locator, name, text string) {
	p.t.Helper()
	p.reach(field)
	chooser := must(p.ExpectFileChooser(func() error { return field.Press("Space") }))(p.t)
	p.check(chooser.SetFiles([]playwright.InputFile{{Name: name, MimeType: "text/plain", Buffer: []byte(text)}}))
}
