package console_test

import (
	"context"
	"fmt"
	"os"
	"path"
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

// person is someone in front of the console, who works it by keyboard. A script's error, or a breach of the content policy, fails their test.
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
	// Playwright takes a moment to begin catching file choosers, and would miss one that opens at once.
	p.OnFileChooser(func(playwright.FileChooser) {})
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
