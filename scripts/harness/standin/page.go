package standin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	observation = regexp.MustCompile(`(?ms)^(What changed on the page:\n)?<untrusted-\w+>\n(.*?)\n</untrusted-\w+>$`)
	control     = regexp.MustCompile(`\[([a-z]+-\d+)\] ("(?:[^"\\]|\\.)*")`)
	controlID   = regexp.MustCompile(`\[([a-z]+-\d+)\]`)
)

// Page is the page as the model knows it: the newest whole one, with the changes since. It is "" if there is none.
func (r *Request) Page() string {
	var page []string
	for _, m := range r.Messages {
		for _, match := range observation.FindAllStringSubmatch(m.Text, -1) {
			switch lines := strings.Split(match[2], "\n"); {
			case match[1] != "":
				page = changed(page, lines)
			case strings.HasPrefix(match[2], "URL: "):
				page = lines
			}
		}
	}
	return strings.Join(page, "\n")
}

// changed applies the lines that tell a page's changes.
func changed(page, changes []string) []string {
	// A page's own lines begin after its address and title.
	at, through := min(2, len(page)), false
	find := func(cut string) int {
		matches := func(line string) bool {
			line, cut := bare(line), bare(cut)
			return line == cut || (strings.HasSuffix(cut, "…") && strings.HasPrefix(line, strings.TrimSuffix(cut, "…")))
		}
		if i := slices.IndexFunc(page[at:], matches); i >= 0 {
			return at + i
		}
		return slices.IndexFunc(page, matches)
	}
	for _, change := range changes {
		sign, line := change[:min(2, len(change))], change[min(2, len(change)):]
		switch i := find(line); {
		case sign == "  " && i >= 0:
			at = i + 1
		case sign == "- " && strings.HasPrefix(line, "… and "):
			through = true
		case sign == "- " && i >= 0:
			if !through || i < at {
				at = i
			}
			page, through = slices.Delete(page, at, i+1), false
		case sign == "+ ":
			id := controlID.FindString(line)
			if old := slices.IndexFunc(page, func(each string) bool { return id != "" && controlID.FindString(each) == id }); old >= 0 {
				page[old], at = line, old+1
			} else {
				page, at = slices.Insert(page, at, line), at+1
			}
		case strings.HasPrefix(change, "Title: ") && len(page) > 1:
			page[1] = change
		case sign != "  " && sign != "- ":
			page = append(page, change)
		}
	}
	return page
}

func bare(line string) string {
	return strings.NewReplacer(" (new)", "", "[", "(", "]", ")").Replace(line)
}

// ID is the id of the page's first control or option with this label, else
// of the first whose label begins with it, else "".
func (r *Request) ID(label string) string { return IDIn(r.Page(), label) }

// IDIn is ID for a part of a page, such as a row.
func IDIn(text, label string) string {
	var near string
	for _, match := range control.FindAllStringSubmatch(text, -1) {
		switch seen, _ := strconv.Unquote(match[2]); {
		case seen == label:
			return match[1]
		case near == "" && strings.HasPrefix(seen, label):
			near = match[1]
		}
	}
	return near
}
