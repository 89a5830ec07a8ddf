package console_test

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// browser is the people's own, apart from the one that the server drives.
var browser playwright.Browser

func must[V any](value V, err error) func(rig.T) V {
	return func(t rig.T) V {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

func launchBrowser(t rig.T) {
	dir := must(chromium.EnsureDriver(context.Background(), nil))(t)
	driver := must(playwright.Run(&playwright.RunOptions{DriverDirectory: dir, SkipInstallBrowsers: true}))(t)
	t.Cleanup(func() { _ = driver.Stop() })
	program := must(chromium.Find(os.Getenv("RAM_CHROMIUM")))(t)
	browser = must(driver.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &program}))(t)
}

// person is someone in front of the console. A script's error, or a breach of the content policy, fails their test.
type person struct {
	playwright.Page
	t       *testing.T
	account rig.Account
}

func stranger(t *testing.T, a rig.Account) person {
	t.Helper()
	window := must(browser.NewContext(playwright.BrowserNewContextOptions{Viewport: &playwright.Size{Width: 1280, Height: 860}, IgnoreHttpsErrors: new(true)}))(t)
	t.Cleanup(func() { _ = window.Close() })
	window.SetDefaultTimeout(float64(rig.Patience.Milliseconds()))
	p := person{must(window.NewPage())(t), t, a}
	p.OnPageError(func(err error) { t.Errorf("a script failed: %v", err) })
	p.OnConsole(func(m playwright.ConsoleMessage) {
		if strings.Contains(m.Text(), "Content Security Policy") {
			t.Errorf("%s", m.Text())
		}
	})
	p.OnDialog(func(d playwright.Dialog) {
		if d.Type() != "confirm" {
			t.Errorf("a page raised %s %q", d.Type(), d.Message())
		}
		_ = d.Accept()
	})
	return p
}

// arrive is someone who follows a link, and signs in on the way.
func arrive(t *testing.T, a rig.Account, address string) person {
	t.Helper()
	p := stranger(t, a)
	p.open(address)
	p.fill("Account", a.Name, "Password", a.Password)
	p.press("Sign in")
	p.sees("Computers")
	return p
}

// invited is a new person of the account, who has signed in by their link.
func invited(t *testing.T, a rig.Account, name, role string) person {
	t.Helper()
	p := stranger(t, a)
	p.open(a.Invite(t, name, role).Str("link"))
	p.press("Sign in")
	p.sees("Computers")
	return p
}

func (p person) check(err error) {
	p.t.Helper()
	if err != nil {
		text, _ := p.Locator("body").InnerText()
		p.t.Fatalf("%v\nat %s:\n%s", err, p.URL(), text)
	}
}

// open takes a whole address, or a path below /console.
func (p person) open(address string) {
	p.t.Helper()
	if !strings.HasPrefix(address, "http") {
		address = p.account.URL + "/console" + address
	}
	_, err := p.Goto(address)
	p.check(err)
}

// fill takes pairs of a label and a value.
func (p person) fill(pairs ...string) {
	p.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		p.check(p.GetByLabel(pairs[i]).First().Fill(pairs[i+1]))
	}
}

func (p person) press(name string) {
	p.t.Helper()
	named := playwright.PageGetByRoleOptions{Name: name}
	p.check(p.GetByRole("button", named).Or(p.GetByRole("link", named)).First().Click())
}

func (p person) sees(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.check(p.GetByText(text).Filter(playwright.LocatorFilterOptions{Visible: new(true)}).First().WaitFor())
	}
}

// run is the id of the run whose timeline the person has come to.
func (p person) run() string {
	p.t.Helper()
	p.sees("Timeline")
	return path.Base(p.URL())
}

func (p person) takeControl() {
	p.t.Helper()
	p.press("Take control")
	p.check(p.Locator("#viewer.held").WaitFor())
}

// showsTab waits until the live view has a tab with this title.
func (p person) showsTab(title string) {
	p.t.Helper()
	p.check(p.Locator("#tabs").GetByText(title).WaitFor())
}

// clickRemote clicks a point of the page in the live view.
func (p person) clickRemote(x, y float64) {
	p.t.Helper()
	screen := p.Locator("#screen")
	var scale float64
	_, err := fmt.Sscan(must(screen.Evaluate("picture => String(picture.clientWidth / picture.naturalWidth)", nil))(p.t).(string), &scale)
	p.check(err)
	p.check(screen.Click(playwright.LocatorClickOptions{Position: &playwright.Position{X: x * scale, Y: y * scale}}))
}

const findFaults = `async () => [
	...(await axe.run()).violations.map(v => v.impact + " " + v.id + ": " + v.nodes.map(n => n.target).join(", ")),
	...(document.documentElement.scrollWidth > innerWidth ? ["the page is wider than the screen"] : []),
].join("\n")`

// inspect has axe judge the page on a laptop by day and on a phone by night. With SCREENSHOTS set to a folder, it saves both.
func (p person) inspect(name string) {
	p.t.Helper()
	tools := filepath.Join(rig.Root(p.t), "scripts", "tools", "js")
	axe := must(os.ReadFile(filepath.Join(tools, "node_modules", "axe-core", "axe.min.js")))(p.t)
	must(p.Evaluate(string(axe) + "; 0"))(p.t)
	for _, screen := range []struct {
		name   string
		width  int
		scheme *playwright.ColorScheme
	}{{"phone", 375, playwright.ColorSchemeDark}, {"laptop", 1280, playwright.ColorSchemeLight}} {
		p.check(p.SetViewportSize(screen.width, 860))
		p.check(p.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: screen.scheme}))
		if faults := must(p.Evaluate(findFaults))(p.t); faults != "" {
			p.t.Errorf("%s on a %s:\n%s", name, screen.name, faults)
		}
		if dir := os.Getenv("SCREENSHOTS"); dir != "" {
			file := filepath.Join(dir, name+"-"+screen.name+".png")
			must(p.Screenshot(playwright.PageScreenshotOptions{Path: &file, Caret: playwright.ScreenshotCaretInitial, FullPage: new(true)}))(p.t)
		}
	}
}

func (p person) unfold(summary string) {
	p.t.Helper()
	p.check(p.Locator("summary").Filter(playwright.LocatorFilterOptions{HasText: summary}).Click())
}
