package console_test

import (
	"os"
	"path/filepath"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const findFaults = `async () => [
	...(await axe.run()).violations.map(v => v.impact + " " + v.id + ": " + v.nodes.map(n => n.target).join(", ")),
	...(document.documentElement.scrollWidth > innerWidth ? ["the page is wider than the screen"] : []),
	...[...document.querySelectorAll(".whole-page img")].filter(i => i.naturalWidth && Math.abs(i.width / i.height - i.naturalWidth / i.naturalHeight) > 0.05)
		.map(() => "the picture of the page is cropped"),
].join("\n")`

// inspect has axe judge the page on a phone by night and on a laptop by day. With SCREENSHOTS set to a folder,
// it saves those two there, and the phone by day and the laptop by night.
func (p person) inspect(name string) {
	p.t.Helper()
	tools := filepath.Join(rig.Root(p.t), "scripts", "tools", "js")
	axe := must(os.ReadFile(filepath.Join(tools, "node_modules", "axe-core", "axe.min.js")))(p.t)
	must(p.Evaluate(string(axe) + "; 0"))(p.t)
	dir := os.Getenv("SCREENSHOTS")
	for _, screen := range []struct {
		name   string
		width  int
		scheme *playwright.ColorScheme
		judged bool
	}{
		{"phone-light", 375, playwright.ColorSchemeLight, false}, {"phone-dark", 375, playwright.ColorSchemeDark, true},
		{"laptop-dark", 1280, playwright.ColorSchemeDark, false}, {"laptop-light", 1280, playwright.ColorSchemeLight, true},
	} {
		p.check(p.SetViewportSize(screen.width, 860))
		p.check(p.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: screen.scheme}))
		if screen.judged {
			if faults := must(p.Evaluate(findFaults))(p.t); faults != "" {
				p.t.Errorf("%s, %s:\n%s", name, screen.name, faults)
			}
		}
		if dir != "" {
			file := filepath.Join(dir, name+"."+screen.name+".png")
			must(p.Screenshot(playwright.PageScreenshotOptions{Path: &file, Caret: playwright.ScreenshotCaretInitial, FullPage: new(true)}))(p.t)
		}
	}
}
