package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	longestExpectation = 120
	// fewLines is how many new lines a page may have for any of them to be taken for its answer.
	fewLines = 3
)

var (
	successWords = regexp.MustCompile(`(?i)\b(success\w*|thanks?|saved|created|added|updated|deleted|removed|sent|published|placed|submitted|uploaded|` +
		`moved|complete|completed|confirmed|received|booked|paid|done|affected|ordered|registered|approved|sucesso|salvo|criado|enviado|guardado|creado|gespeichert|enregistré)\b|成功|已`)
	// Words that tell of a fault, or of something still under way, show no success.
	doubtfulWords = regexp.MustCompile(`(?i)\b(error|fail\w*|invalid|cannot|could not|not saved|denied|warning|loading|saving|sending|uploading|please wait|just now|^now$|ago)\b|…$|\.\.\.$`)
	firstSentence = regexp.MustCompile(`^.+?[.!。](\s|$)`)
	// volatile is a word with a digit in it, and the noun that a count would put in the plural, a file's name, or a word of a date.
	volatile = regexp.MustCompile(`(^|\s)\d+ \pL+(\(s\))?|\S*\d\S*|\S+\.(txt|csv|pdf|xlsx?|docx?|png|jpe?g|zip|json|xml)\b|\b(Jan|Febr?)(uary)?\b|\b(Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|(Sept?|Nov|Dec)(ember)?|Oct(ober)?|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b`)
	// numbered is a record's number, as against a count of something.
	numbered = regexp.MustCompile(`(\pL |#)\d+( (was|is|has)\b|[.!]?$)`)
	// fileName is the last segment of an address that names a document, and no page of the site's own.
	fileName     = regexp.MustCompile(`(//.*)/[^/?]+\.(txt|csv|pdf|xlsx?|docx?|md|ipynb|ya?ml)($|\?)`)
	placeholders = regexp.MustCompile(`\{\{[^{}]*\}\}`)
)

// expectation is what the page showed when a step's write had worked: the most telling of its new words, or else its new address.
func (d *draft) expectation(s *step) *browser.Action {
	var best *browser.Action
	bestScore, lines := 0, newLines(s.before.text, s.after)
	for i, line := range lines {
		text, exact := d.lasting(line)
		if text == "" || doubtfulWords.MatchString(line) || (!exact && containsFold(s.before.text, placeholders.ReplaceAllString(text, "\x00"))) {
			continue
		}
		own := strings.TrimSpace(placeholders.ReplaceAllString(text, ""))
		if s.Verb == browser.Upload && !successWords.MatchString(own) {
			continue // What is new is the file, under a name that the next one will not have.
		}
		score := 0
		for _, sign := range []struct {
			there  bool
			weight int
		}{
			// One word, such as a column's "Published", is on many pages.
			{successWords.MatchString(own), 4}, {successWords.MatchString(own) && strings.Contains(text, " "), 4},
			{successWords.MatchString(own) && strings.ContainsAny(line, ".!"), 2},
			{own != text, 3}, {len(own) > shortestTelling && (len(lines) <= fewLines || (i == 0 && exact)), 1},
		} {
			if sign.there {
				score += sign.weight
			}
		}
		if score > bestScore {
			best, bestScore = &browser.Action{Verb: browser.Expect, Locator: browser.Locator{Text: text, Exact: exact}}, score
		}
	}
	if to := d.pattern(withoutFragment(s.after.url)); bestScore <= 1 && s.after.url != "" && to != d.pattern(withoutFragment(s.before.url)) &&
		!slices.ContainsFunc(s.during, func(w *sent) bool { return d.pattern(w.URL) == to }) {
		return &browser.Action{Verb: browser.Expect, URL: fileName.ReplaceAllString(to, "$1/*$3")}
	}
	return best
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// newLines lists a page's messages, and its lines and cells that the page before did not have.
func newLines(before string, after page) (lines []string) {
	split := func(text string) []string {
		return strings.FieldsFunc(strings.ReplaceAll(text, " | ", "\n"), func(r rune) bool { return r == '\n' || r == '\t' })
	}
	seen := map[string]bool{"": true}
	for _, line := range split(before) {
		seen[strings.TrimSpace(line)] = true
	}
	for _, line := range split(strings.Join(after.messages, "\n") + "\n" + after.text) {
		if line = strings.TrimSpace(line); !seen[line] && !strings.Contains(line, browser.Mask) {
			seen[line], lines = true, append(lines, line)
		}
	}
	return lines
}

// lasting is as much of a line as will read the same next time, with variables in place. Exact says that it is the whole line, or its first sentence.
func (d *draft) lasting(line string) (text string, exact bool) {
	if strings.Contains(line, "{{") {
		return "", false
	}
	// A short value, such as a count, is among a page's words by chance too often to be followed. It is cut out with the other numbers.
	line = script.Generalize(line, browser.PlainText, d.values.public(func(value string) bool { return utf8.RuneCountInString(value) >= 3 }))
	line = numbered.ReplaceAllStringFunc(line, func(words string) string { return script.Generalize(words, browser.PlainText, d.values.keys) })
	if sentence := strings.TrimSpace(firstSentence.FindString(line)); successWords.MatchString(sentence) {
		line = sentence
	}
	// The digits of a placeholder's name are not the page's.
	hidden := placeholders.ReplaceAllStringFunc(line, func(p string) string { return strings.Repeat("x", len(p)) })
	cuts := volatile.FindAllStringIndex(hidden, -1)
	if len(cuts) == 0 && len(line) <= longestExpectation {
		return line, true
	}
	from := 0
	for _, cut := range append(cuts, []int{len(line), len(line)}) {
		piece := strings.Trim(line[from:cut[0]], " :#,(")
		telling := successWords.MatchString(piece)
		if len(piece) >= shortestTelling && len(piece) <= longestExpectation && (telling || strings.Contains(piece, " ")) &&
			((telling && !successWords.MatchString(text)) || (telling == successWords.MatchString(text) && len(piece) > len(text))) {
			text = piece
		}
		from = cut[1]
	}
	return text, false
}

func gapAt(afterStep int, format string, args ...any) api.Gap {
	return api.Gap{AfterStep: afterStep, Description: fmt.Sprintf(format, args...)}
}
