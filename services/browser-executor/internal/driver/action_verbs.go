package driver

import (
	"context"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// verbs has the implementation of each verb of the verb table that a page carries out.
func (j *job) verbs() map[browser.Verb]func(context.Context) error {
	nothing := func(context.Context) error { return nil }
	return map[browser.Verb]func(context.Context) error{
		browser.Open:           j.open,
		browser.Create:         j.open,
		browser.Navigate:       j.navigate,
		browser.Back:           j.travel,
		browser.Forward:        j.travel,
		browser.Reload:         j.reload,
		browser.Snapshot:       nothing,
		browser.Tabs:           nothing,
		browser.SwitchTab:      nothing,
		browser.NewTab:         j.newTab,
		browser.CloseTab:       j.closeTab,
		browser.Click:          j.click,
		browser.Follow:         j.click,
		browser.Hover:          j.hover,
		browser.Scroll:         j.scroll,
		browser.Drag:           j.drag,
		browser.Press:          j.press,
		browser.Type:           j.typeText,
		browser.Fill:           j.fill,
		browser.Select:         j.fill,
		browser.Check:          j.fill,
		browser.FillForm:       j.fillForm,
		browser.FillCredential: j.fillCredential,
		browser.Upload:         j.upload,
		browser.Wait:           j.wait,
		browser.Extract:        j.extractValue,
		browser.ExtractTable:   j.extractTable,
		browser.Expect:         j.expect,
		browser.ReadFile:       j.readFile,
		browser.SavePDF:        j.savePDF,
		browser.Evaluate:       j.evaluate,
		browser.Screenshot:     j.screenshot,
		browser.DialogPolicy:   j.dialogPolicy,
	}
}
