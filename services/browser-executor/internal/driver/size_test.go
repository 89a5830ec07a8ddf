package driver

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// The protocol spells a zero in six bytes, so these are more than Playwright takes in one message.
const zeros = `"\0".repeat(45e6)`

// withZeros sets no deadline, since Chromium takes many seconds to spell them.
func withZeros(v *visit, expression string) outcome {
	a := browser.Action{Verb: browser.Evaluate, Expression: fmt.Sprintf(expression, zeros)}
	return outcome{v.session.Do(v.Context(), a, v.hooks), v.T}
}

func TestWhateverAPageMakesLargeCostsNoSession(t *testing.T) {
	bystander := open(t, `alive`)
	for name, use := range map[string]func(v *visit){
		"a request": func(v *visit) {
			withZeros(v, `fetch("/count", {method: "POST", body: %s}).then(r => r.text()).then(t => void document.write(t))`).succeeds()
			v.snapshot("").shows("45000000 bytes")
		},
		"a form": func(v *visit) {
			v.meddle(`document.forms[0].text.value = "x".repeat(20e6)`)
			v.click("Send").shows("20000005 bytes")
		},
		"the console": func(v *visit) { withZeros(v, `console.log(%s)`).succeeds() },
		"a result":    func(v *visit) { withZeros(v, `%s`).fails(fault.TooLarge, "limit of 96 MB") },
		"its storage": func(v *visit) {
			withZeros(v, `new Promise(done => {
				const opening = indexedDB.open("large");
				opening.onupgradeneeded = () => opening.result.createObjectStore("all").put(%s, 1);
				opening.onsuccess = () => done();
			})`).succeeds()
			if _, err := v.session.State(v.Context()); !fault.Is(err, fault.TooLarge) {
				v.Errorf("got %.200v", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, `<form method=post action=/count><input type=hidden name=text><button>Send</button></form>`)
			v.site.HandleFunc("/count", func(w http.ResponseWriter, r *http.Request) {
				size, _ := io.Copy(io.Discard, r.Body)
				_, _ = fmt.Fprintf(w, "%d bytes", size)
			})
			use(v)
			// A new tab is Playwright's work, which comes after all that it was sent.
			if _, err := v.session.openTab(t.Context()); err != nil {
				t.Fatal(err)
			}
		})
	}
	bystander.snapshot("").shows("alive")
}

func TestLittleOfALongURLIsRemembered(t *testing.T) {
	var e requestEvent
	e.Request.URL = "data:," + strings.Repeat("x", 1<<20)
	if size := len(e.likeness()); size > 2*compared {
		t.Errorf("%d bytes are remembered", size)
	}
}
