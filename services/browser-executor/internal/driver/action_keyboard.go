package driver

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/keys"
)

// longestTyped is the most characters that are sent key by key.
const longestTyped = 200

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// fieldPiece is a key that may leave a field, or the text up to one.
	fieldPiece = regexp.MustCompile(`^(?:[\n\t]|[^\n\t]+)`)
)

// cursor describes the text field that has the focus.
type cursor struct{ Code, Secret, ReadOnly bool }

func (j *job) press(ctx context.Context) error {
	key, err := keys.Parse(j.a.Key)
	if err != nil {
		return err
	}
	for nth := range max(j.a.Times, 1) {
		var h handle
		var at aimed
		if nth == 0 && j.targeted() {
			h, at, err = j.aimAt(ctx, "aimKey", params{"key": key})
		} else {
			h, at, err = j.aimFocus(ctx, key)
		}
		if err == nil {
			err = j.permit(ctx, h.place, at.Facts)
		}
		if err != nil {
			return err
		}
		if j.frames = 1; nth == 0 {
			j.operatedIfAny(h, at.Target)
		}
		if err := j.pressKey(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// aimFocus looks at what has the focus. Earlier keys of the action may have taken the tab to another page.
func (j *job) aimFocus(ctx context.Context, key string) (handle, aimed, error) {
	h, at, err := j.aimLoose(ctx, nil, key)
	if err != nil && unlessLeft(err) == nil && j.result.Dispatched {
		err = fault.New(fault.ActionFailed, "a key took the tab to another page, so the rest were not sent")
	}
	return h, at, err
}

func (j *job) pressKey(ctx context.Context, key string) error {
	keyboard := j.tab.page.Keyboard()
	if utf8.RuneCountInString(key) == 1 {
		return j.input(ctx, func() error { return keyboard.Type(key) })
	}
	return j.input(ctx, func() error { return keyboard.Press(key) })
}

// typeText types at the cursor. Each key that could set a control off is judged as a press of it is.
func (j *job) typeText(ctx context.Context) error {
	if j.targeted() {
		if err := j.focusToType(ctx); err != nil {
			return err
		}
	}
	for rest := lineEnds.Replace(j.a.Text); rest != ""; {
		h, at, err := j.aimFocus(ctx, string([]rune(rest[:min(len(rest), utf8.UTFMax)])[0]))
		if err != nil {
			return err
		}
		if at.Cursor != nil && at.Cursor.ReadOnly {
			return fault.New(fault.ValueRefused, "the field that has the focus is read-only")
		}
		if len(j.result.Targets) == 0 {
			j.operatedIfAny(h, at.Target)
		}
		piece := nextPiece(rest, at.Cursor)
		if err := j.typePiece(ctx, h, at, piece); err != nil {
			return err
		}
		rest = rest[len(piece):]
	}
	return nil
}

func (j *job) focusToType(ctx context.Context) error {
	whole := j.a
	defer func() { j.a = whole }()
	j.a.Locator = j.a.Aim()
	h, at, err := j.aimAt(ctx, "aimType", params{})
	if err != nil {
		return err
	}
	if j.operated(h, at.Target); !at.ToEnd {
		return nil
	}
	j.dispatch(h.path...)
	return j.pressKey(ctx, "ControlOrMeta+End")
}

// nextPiece is as much of a text as can go where the focus is now. Outside a field, any key may be a command.
func nextPiece(text string, at *cursor) string {
	_, first := utf8.DecodeRuneInString(text)
	switch lines := strings.TrimRight(text, "\n"); {
	case at == nil:
		return text[:first]
	case at.Code && lines != "":
		return lines
	}
	return fieldPiece.FindString(text)
}

func (j *job) typePiece(ctx context.Context, h handle, at aimed, piece string) (err error) {
	if len(piece) > 1 && strings.Contains(piece, "\n") {
		if h, at, err = j.aimFocus(ctx, "Enter"); err != nil {
			return err
		}
	}
	if err := j.permit(ctx, h.place, at.Facts); err != nil {
		return err
	}
	j.frames = 1
	switch c := at.Cursor; {
	case piece == "\n":
		return j.pressKey(ctx, "Enter")
	case piece == "\t":
		return j.pressKey(ctx, "Tab")
	case c == nil:
		j.note("No text field had the focus, so the keys went to the page.")
	case c.Code:
		return j.paste(ctx, h.world(), piece)
	case c.Secret:
		j.s.secrets.Add(piece)
	}
	if utf8.RuneCountInString(piece) > longestTyped {
		return j.insertThenType(ctx, piece)
	}
	return j.input(ctx, func() error { return j.tab.page.Keyboard().Type(piece) })
}

func (j *job) insert(ctx context.Context, text string) error {
	return unlessLeft(j.tab.send(ctx, "Input.insertText", params{"text": text}, nil))
}

// insertThenType puts a text in at once but for its last character, whose key wakes whatever listens for typing.
func (j *job) insertThenType(ctx context.Context, text string) error {
	last, size := utf8.DecodeLastRuneInString(text)
	if last >= utf8.RuneSelf {
		// No key of the keyboard's layout gives it.
		if err := j.insert(ctx, text); err != nil {
			return err
		}
		return j.pressKey(ctx, "Shift")
	}
	if head := text[:len(text)-size]; head != "" {
		if err := j.insert(ctx, head); err != nil {
			return err
		}
	}
	return j.pressKey(ctx, string(last))
}

// paste gives a code editor a text as it is. One that takes no Paste has it inserted.
func (j *job) paste(ctx context.Context, w *world, text string) error {
	var taken bool
	if err := w.call(ctx, "pasteText", text, &taken); err != nil || taken {
		return unlessLeft(err)
	}
	return j.insert(ctx, text)
}
