package chromium

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"
)

// readFirst reads the messages in these parts, and returns the first that is passed on.
func readFirst(t *testing.T, parts ...string) (m message) {
	t.Helper()
	var readers []io.Reader
	for _, part := range append(parts, "\x00") {
		readers = append(readers, strings.NewReader(part))
	}
	data, err := readMessage(bufio.NewReaderSize(io.MultiReader(readers...), readSize))
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestALongEventKeepsItsShapeAndItsShortStrings(t *testing.T) {
	const unit = `a\"\\\u0000`
	long := strings.Repeat(unit, (wholeEvent+readSize)/len(unit))
	// Each shift puts the cut at another byte of an escape sequence.
	for shift := range len(unit) {
		m := readFirst(t, `{"method":"Fetch.requestPaused","params":{"body":"`, strings.Repeat("-", shift), long,
			`","again":"`, long, `","url":"/\"end\""},"sessionId":"AB12"}`)
		var got struct{ Body, Again, URL string }
		if err := json.Unmarshal(m.Params, &got); err != nil {
			t.Fatal(err)
		}
		if m.SessionID != "AB12" || got.URL != `/"end"` || len(got.Again) != clippedString || len(m.Params) > wholeEvent+6*clippedString {
			t.Errorf("shift %d: session %q, URL %q, a second string of %d, %d bytes", shift, m.SessionID, got.URL, len(got.Again), len(m.Params))
		}
	}
}

func TestAMessageWithinItsLimitIsWhole(t *testing.T) {
	for _, size := range []int{0, readSize - 30, readSize - 20, readSize - 19, readSize, wholeEvent - 100} {
		value := `"` + strings.Repeat("x", size) + `"`
		if m := readFirst(t, `{"method":"Page.screencastFrame","params":`, value, `}`); string(m.Params) != value {
			t.Errorf("an event's %d bytes became %d", len(value), len(m.Params))
		}
	}
	value := `"` + strings.Repeat("x", 2*wholeEvent) + `"`
	if m := readFirst(t, `{"id":7,"result":`, value, `}`); string(m.Result) != value {
		t.Errorf("a reply's %d bytes became %d", len(value), len(m.Result))
	}
}

func TestPastTheLimitAReplyIsRefusedAndAnEventPassedOver(t *testing.T) {
	digits := strings.Repeat("1", largestMessage)
	if m := readFirst(t, `{"id":1073741830,"result":`, digits, `,"sessionId":"AB12"}`); m.ID != 1073741830 || m.SessionID != "AB12" || !TooLarge(m.Error) {
		t.Errorf("our reply: %+v", m)
	}
	if m := readFirst(t, `{"id":7,"result":`, digits, `,"sessionId":"AB12"}`); m.ID != 7 || m.SessionID != "AB12" || !strings.Contains(string(m.Result), "limit of 96 MB") {
		t.Errorf("Playwright's reply: %+v", m)
	}
	if m := readFirst(t, `{"method":"Large","params":`, digits, "}\x00", `{"method":"Next"}`); m.Method != "Next" {
		t.Errorf("got %s", m.Method)
	}
}

// A message that arrives in pieces is the one that was sent, and clipping leaves its JSON whole.
func FuzzReadMessage(f *testing.F) {
	for _, seed := range []string{`{"id":7,"result":{}}`, `{"method":"A","params":{"a":"x\"\\\u0000y"}}`, `"\u12`, ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\x00", "")
		got, err := readMessage(bufio.NewReaderSize(strings.NewReader(text+"\x00"), 16))
		if err != nil || string(got) != text {
			t.Fatalf("%q became %q, %v", text, got, err)
		}
		g := gathering{kept: make([]byte, wholeEvent, wholeEvent+len(text))}
		for _, b := range []byte(text) {
			// Each string is three characters short of its limit as it opens.
			if g.add([]byte{b}); g.quoted && g.length == 0 {
				g.length = clippedString - 3
			}
		}
		if clipped := g.kept[wholeEvent:]; json.Valid([]byte(text)) && !json.Valid(clipped) {
			t.Fatalf("%q was clipped to %q", text, clipped)
		}
	})
}
