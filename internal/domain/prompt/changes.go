package prompt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	// Two views with more differing lines than this, multiplied, are not compared.
	mostCompared = 1 << 20
	// A line that is only there to be recognised is cut to longestReminder, and a run of them to its ends.
	longestReminder = 100
	mostGoneInARow  = 4
)

var controlID = regexp.MustCompile(`\[([a-z]+-\d+)\]`)

// hunk is a place where two views differ: the lines that went and came, and the line before them.
type hunk struct {
	after      string
	gone, came []string
}

// changes tells how one view of a page differs from the one before. It gives
// "" for none, and false if they have too little in common to be compared.
func changes(before, now string) (string, bool) {
	hunks, ok := compare(strings.Split(unmarked(before), "\n"), strings.Split(now, "\n"))
	var out strings.Builder
	for _, h := range hunks {
		// A control that is still there needs no farewell: its new line says it all.
		gone := slices.DeleteFunc(slices.Clone(h.gone), func(line string) bool {
			id := controlID.FindString(line)
			return id != "" && strings.Contains(now, id)
		})
		if inPlace := len(gone) == 0 && len(h.gone) == len(h.came); !inPlace && len(gone)+len(h.came) > 0 && h.after != "" {
			out.WriteString("\n  " + clip(h.after, longestReminder))
		}
		for i, line := range gone {
			switch {
			case len(gone) <= mostGoneInARow || i == 0 || i == len(gone)-1:
				out.WriteString("\n- " + clip(controlID.ReplaceAllString(line, "($1)"), longestReminder))
			case i == 1:
				fmt.Fprintf(&out, "\n- … and %d lines, down to:", len(gone)-2)
			}
		}
		for _, line := range h.came {
			out.WriteString("\n+ " + line)
		}
	}
	return out.String(), ok
}

func unmarked(view string) string { return strings.ReplaceAll(view, browser.NewMark, "") }

// compare finds the fewest lines that must go and come. It is written out here
// because a request must be derived the same in every later release.
func compare(old, marked []string) (hunks []hunk, ok bool) {
	now := make([]string, len(marked))
	for i, line := range marked {
		now[i] = unmarked(line)
	}
	from := 0
	for from < min(len(old), len(now)) && old[from] == now[from] {
		from++
	}
	for len(old) > from && len(now) > from && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	width := len(now) - from + 1
	if width*(len(old)-from+1) > mostCompared {
		return nil, false
	}
	// shared has, for each pair of places, how many lines the two have in common from there on.
	shared := make([]uint16, width*(len(old)-from+1))
	at := func(i, j int) *uint16 { return &shared[(i-from)*width+j-from] }
	for i := len(old) - 1; i >= from; i-- {
		for j := len(now) - 1; j >= from; j-- {
			if *at(i, j) = max(*at(i+1, j), *at(i, j+1)); old[i] == now[j] {
				*at(i, j) = *at(i+1, j+1) + 1
			}
		}
	}
	var open *hunk
	for i, j := from, from; i < len(old) || j < len(now); {
		if i < len(old) && j < len(now) && old[i] == now[j] {
			i, j, open = i+1, j+1, nil
			continue
		}
		if open == nil {
			hunks = append(hunks, hunk{})
			if open = &hunks[len(hunks)-1]; j > 0 {
				open.after = now[j-1]
			}
		}
		if j == len(now) || (i < len(old) && *at(i+1, j) >= *at(i, j+1)) {
			open.gone, i = append(open.gone, old[i]), i+1
		} else {
			open.came, j = append(open.came, marked[j]), j+1
		}
	}
	return hunks, true
}
