package secret

import (
	"strings"
)

// Box is a left, top, right and bottom edge.
type Box = [4]float64

// TextRun is a piece of text on the screen. Secret says that it is one whatever it reads.
type TextRun struct {
	Text   string
	Box    Box
	Secret bool
}

// Boxes gives the places that show a secret. It reads the runs as one text, since markup may
// split a secret, and also each alone, since a neighbour may hide where a short one ends.
func (s *Set) Boxes(runs []TextRun) []Box {
	forms, cards := s.known(), s.knownCards()
	var whole strings.Builder
	for _, run := range runs {
		whole.WriteString(run.Text)
	}
	spans := findSecrets(whole.String(), forms)
	var boxes []Box
	from := 0
	for _, run := range runs {
		to := from + len(run.Text)
		for len(spans) > 0 && spans[0].to <= from {
			spans = spans[1:]
		}
		if run.Secret || (len(spans) > 0 && spans[0].from < to) || len(findSecrets(run.Text, forms)) > 0 || cards.mask(run.Text) != run.Text {
			boxes = append(boxes, run.Box)
		}
		from = to
	}
	return boxes
}
