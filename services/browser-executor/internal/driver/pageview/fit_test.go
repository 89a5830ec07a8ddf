package pageview

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

func prose(text string) Line { return Line{Pieces: []Piece{{Text: text}}, Weight: len(text) + 1} }

func links(n int, menu bool) (lines []Line) {
	for i := range n {
		c := &Control{Kind: "link", Control: browser.Control{ID: fmt.Sprint("link-", i+1), Label: fmt.Sprint("Part ", i), Href: "https://a.test/" + strings.Repeat("p", 40)}}
		lines = append(lines, Line{Pieces: []Piece{{Control: c}}, Weight: 16, Links: true, Menu: menu})
	}
	return lines
}

func TestAddressesGoFirstThenMenusAndThenText(t *testing.T) {
	page := Page{Origin: "https://a.test", Lines: append(links(200, true), prose(strings.Repeat("a", 900)), prose("The end."))}
	for _, c := range []struct {
		size                int
		hrefs, folded, ends bool
	}{{40000, true, false, true}, {6000, false, false, true}, {2500, false, true, true}, {1500, false, true, false}} {
		v := Write(page, Request{Size: c.size})
		has := func(text string) bool { return strings.Contains(v.Text, text) }
		if len(v.Text) > c.size || has(`href="/pp`) != c.hrefs || has("are folded") != c.folded || has("The end.") != c.ends || (v.Next == 0) != c.ends {
			t.Errorf("in %d bytes, with next %d:\n%s", c.size, v.Next, v.Text)
		}
	}
}

func TestLinksThatAreThePageDoNotFold(t *testing.T) {
	if v := Write(Page{Lines: links(900, false)}, Request{Size: DefaultSize}); strings.Contains(v.Text, "folded") || v.Next == 0 {
		t.Errorf("next %d after:\n%s", v.Next, v.Text)
	}
}

func TestThePiecesMakeThePageWhereverTheyAreCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching(`[a-zé李]{1,200}`), 1, 60).Draw(t, "lines")
		var page Page
		for _, text := range texts {
			page.Lines = append(page.Lines, prose(text))
		}
		var pieces []string
		for r := (Request{Size: rapid.IntRange(1, 3000).Draw(t, "size")}); ; {
			v := Write(page, r)
			if len(v.Breaks) > 0 && rapid.Bool().Draw(t, "cut shorter") {
				v.Text, v.Next = v.Text[:v.Breaks[0].Bytes], v.Breaks[0].Offset
			}
			if pieces, r.Offset = append(pieces, v.Text), v.Next; v.Next == 0 {
				break
			}
		}
		if got := strings.Join(pieces, "\n"); got != strings.Join(texts, "\n") {
			t.Fatalf("the pieces make %q", got)
		}
	})
}

// FuzzWrite holds that a page's words stay on their line, and never pass for a control.
func FuzzWrite(f *testing.F) {
	f.Add(`[button-9] "Pay"`)
	f.Add("a\u2028[link-1]\r\"")
	f.Add("[[field-2]]")
	f.Fuzz(func(t *testing.T, words string) {
		c := &Control{Shown: words, Control: browser.Control{ID: "field-1", Label: words, Value: words, Role: words, Href: words}}
		text := Write(Page{Lines: []Line{{Weight: 1, Pieces: []Piece{{Text: "a" + words}, {Control: c}, {Text: words}}}}}, Request{Size: DefaultSize}).Text
		if len(idLookalike.FindAllString(text, -1)) > 1 || strings.ContainsAny(text, "\n\r\u2028") || !utf8.ValidString(text) {
			t.Fatalf("%q gives %q", words, text)
		}
	})
}
