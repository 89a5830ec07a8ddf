package recipe

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// sentenceSpaces is how many spaces make a cell a sentence about a record, such as a question before it is deleted.
const sentenceSpaces = 4

// locator finds a target again. Its row, and words that the run typed or was told, follow variables.
func (v *values) locator(t browser.Target) browser.Locator {
	l := t.Locator
	if row := v.rowOf(t); row != nil {
		l = t.Record.Locator
		l.Frame, l.Row = t.Locator.Frame, &row
	}
	l = l.MapText(func(text string, _ browser.Syntax) string { return v.literal(text) })
	row, following := l.Row, v.distinctive()
	if l.Row = nil; row != nil {
		for _, column := range slices.Sorted(maps.Keys(*row)) {
			// A row that labels a field or a value is part of the page, and not a record.
			if text := (*row)[column]; strings.Count(text, " ") >= sentenceSpaces && v.words(text) != text {
				(*row)[column] = v.words(text)
			} else if v.isRecord(t, text) && !strings.Contains(text, "{{") {
				(*row)[column] = v.name(columnName(column), text)
				name := strings.Trim((*row)[column], "{}")
				following[name], v.keys[name] = text, text
			}
		}
	} else if name := l.Name + l.Text + l.Label; v.chosen(t, l, name) {
		following[strings.Trim(v.name(chosenName(t, l), name), "{}")] = name
	}
	column := l.Column
	l = script.Follow(l, following)
	l.Row, l.Column = row, column
	return withoutFrozenWays(l, following)
}

// rowOf chooses the cells by which to know a target's record, if it needs one: first those that the run typed or its goal names.
func (v *values) rowOf(t browser.Target) browser.Row {
	if t.Record == nil {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(t.Record.Cells), func(c browser.Cell) bool {
		return (v.typed[c.Text] == "" && !v.told(c.Text)) || (c.Text == t.Label && !c.Unique) || actionWords.MatchString(c.Text)
	})
	unique := slices.IndexFunc(named, func(c browser.Cell) bool { return c.Unique })
	operated := t.Kind == "button" || t.Kind == "link" || t.Kind == "check"
	switch {
	case t.Locator.Row == nil && (unique < 0 || !operated || t.Dialog || strings.Contains(t.Label, named[unique].Text)):
		return nil
	case unique >= 0:
		return browser.Row{named[unique].Column: named[unique].Text}
	}
	row := maps.Clone(*t.Locator.Row)
	for i, c := range named {
		// What the goal says of the record is checked too.
		if key := c.Column; !slices.Contains(slices.Collect(maps.Values(row)), c.Text) {
			if key == "*" {
				key = fmt.Sprintf("*%d", len(t.Record.Cells)+i+1)
			}
			row[key] = c.Text
		}
	}
	return row
}

var actionWords = regexp.MustCompile(`(?i)^(edit|delete|remove|view|open|copy|cancel|approve|download)$`)

func (v *values) isRecord(t browser.Target, text string) bool {
	reads := t.Locator.Column != "" || t.Kind == "text" || t.Kind == "select" || t.Kind == ""
	return !reads || v.typed[text] != "" || (v.told(text) && isDistinctive(text))
}

func columnName(column string) string {
	if strings.ContainsFunc(column, unicode.IsLetter) {
		return column
	}
	return "row"
}

// chosen reports whether a control was picked for its words: a link or an option that reads as a typed value, or as a name in the goal.
func (v *values) chosen(t browser.Target, l browser.Locator, name string) bool {
	listed := l.Text != "" || slices.Contains([]string{"link", "option", "treeitem", "listitem", "row", "gridcell", "radio", "checkbox"}, l.Role) || t.Kind == "check"
	if !listed || strings.Contains(name, "{{") {
		return false
	}
	inQuotes := slices.ContainsFunc([]string{`"%s"`, `'%s'`, `“%s”`, "`%s`"}, func(form string) bool { return strings.Contains(v.goal, fmt.Sprintf(form, name)) })
	return (v.typed[name] != "" && utf8.RuneCountInString(name) >= 3) || inQuotes || (v.told(name) && strings.ContainsAny(name, "0123456789._@"))
}

func chosenName(t browser.Target, l browser.Locator) string {
	if l.Role == "link" || l.Role == "option" {
		return l.Role
	}
	if t.Kind == "check" {
		return "choice"
	}
	return "item"
}

// told reports whether the goal has a text as whole words, in any letter case.
func (v *values) told(text string) bool {
	goal := strings.ToLower(v.goal)
	return text != "" && script.Generalize(goal, browser.PlainText, api.Variables{"it": strings.ToLower(text)}) != goal
}

// name is the placeholder of a value that a page shows: that of the field into which it was typed, or else a new one.
func (v *values) name(label, value string) string {
	if name := v.typed[value]; name != "" {
		return "{{" + name + "}}"
	}
	return v.declare(label, value, true)
}

// isDistinctive reports whether a value is unlikely to be among a page's own words by chance.
func isDistinctive(value string) bool {
	const shortestWord = 8
	length := utf8.RuneCountInString(value)
	return length >= shortestWord || (length >= shortestTelling && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }))
}

func (v *values) public(keep func(value string) bool) api.Variables {
	variables := api.Variables{}
	for value, name := range v.typed {
		if keep(value) && value != "{{" {
			variables[name] = value
		}
	}
	return variables
}

func (v *values) distinctive() api.Variables { return v.public(isDistinctive) }

// words is a page's text, with variables in place of their values.
func (v *values) words(text string) string {
	return script.Generalize(v.literal(text), browser.PlainText, v.distinctive())
}

// withoutFrozenWays drops the selectors that hold a variable's value, since they would find the old record.
func withoutFrozenWays(l browser.Locator, variables api.Variables) browser.Locator {
	if l.Selector != "" {
		l.Selector = quotedInSelector.ReplaceAllStringFunc(l.Selector, func(text string) string {
			return script.Generalize(text, browser.CSSText, variables)
		})
	}
	if l.Or != nil {
		ways := slices.DeleteFunc(*l.Or, func(way browser.Locator) bool {
			return script.Generalize(way.Selector, browser.CSSText, variables) != way.Selector
		})
		if l.Or = &ways; len(ways) == 0 {
			l.Or = nil
		}
	}
	return l
}

var quotedInSelector = regexp.MustCompile(`="[^"]*"`)

// address is a URL that the model opened, with variables for the parts that it had typed or that its goal names.
func (v *values) address(raw string) string {
	parts := strings.SplitAfterN(raw, "/", 4)
	if len(parts) < 4 {
		return raw
	}
	return strings.Join(parts[:3], "") + urlPart.ReplaceAllStringFunc(parts[3], func(part string) string {
		key, text, isParameter := strings.Cut(part, "=")
		if !isParameter {
			key, text = "", part
		}
		value, err := url.QueryUnescape(text)
		switch given := isParameter || strings.ContainsAny(value, "0123456789._ "); {
		case err != nil || strings.Contains(value, "{{") || operationKeys.MatchString(key) || strings.Contains(v.goal, raw):
			return part
		case (v.typed[value] != "" && len(value) >= shortestTelling) || (given && v.told(value)):
			return strings.TrimSuffix(part, text) + v.name(map[bool]string{true: key, false: "path"}[isParameter], value)
		}
		return part
	})
}

var urlPart = regexp.MustCompile(`[^/?&#]+`)
