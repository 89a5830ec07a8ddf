package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// roles are those of WAI-ARIA 1.2 that an element can have.
const roles = "alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox " +
	"complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid gridcell group " +
	"heading image img insertion link list listbox listitem log main mark marquee math menu menubar menuitem menuitemcheckbox " +
	"menuitemradio meter navigation note option paragraph progressbar radio radiogroup region row rowgroup rowheader scrollbar " +
	"search searchbox separator slider spinbutton status strong subscript superscript switch tab table tablist tabpanel term " +
	"textbox time timer toolbar tooltip tree treegrid treeitem"

// Respell writes the verbs and roles of steps as the browser spells them, whatever their letter case.
func Respell(steps []browser.Action) {
	Walk(steps, func(_ Position, step *browser.Action) {
		step.Verb = browser.Verb(strings.ToLower(strings.TrimSpace(string(step.Verb))))
		for _, l := range Locators(step) {
			l.Role = strings.ToLower(strings.TrimSpace(l.Role))
		}
	})
}

// CheckRoles refuses a role that no element has. A page may make one up, so only a recipe that is written by hand is held to it.
func CheckRoles(steps []browser.Action) (err *StepError) {
	known := strings.Fields(roles)
	Walk(steps, func(at Position, step *browser.Action) {
		for _, l := range Locators(step) {
			extension := strings.HasPrefix(l.Role, "doc-") || strings.HasPrefix(l.Role, "graphics-")
			if err == nil && l.Role != "" && !extension && !slices.Contains(known, l.Role) {
				err = &StepError{At: at, Err: fmt.Errorf("role %.40q is no ARIA role; use one such as button, link, textbox, checkbox or row", l.Role)}
			}
		}
	})
	return err
}

// Locators lists every locator of a step, to be changed in place.
func Locators(step *browser.Action) []*browser.Locator {
	all := slices.DeleteFunc([]*browser.Locator{&step.Locator, step.IfVisible, step.Next}, func(l *browser.Locator) bool { return l == nil })
	for _, end := range []*browser.Spot{step.From, step.To} {
		if end != nil {
			all = append(all, &end.Locator)
		}
	}
	for _, l := range all {
		for i := 0; l.Or != nil && i < len(*l.Or); i++ {
			all = append(all, &(*l.Or)[i])
		}
	}
	return all
}
