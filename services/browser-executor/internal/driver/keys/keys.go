// Package keys reads the names of keys and chords.
package keys

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// keyCodes are the named keys, with the Windows codes that Chromium wants on every system.
var keyCodes = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "NumpadEnter": 13, "Shift": 16, "Control": 17, "Alt": 18, "CapsLock": 20,
	"Escape": 27, "Space": 32, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
	"Meta": 91, "ContextMenu": 93, "ControlOrMeta": 17,
}

var keyAliases = map[string]string{
	"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "return": "Enter", "\n": "Enter", "\r": "Enter",
	"\t": "Tab", "esc": "Escape", "del": "Delete", " ": "Space",
	"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
}

var (
	codedKey = regexp.MustCompile(`^(F([1-9]|1[0-2])|Key[A-Z]|(Digit|Numpad)\d|Backquote|Minus|Equal|Backslash|Bracket(Left|Right)|Semicolon|Quote|Comma|Period|Slash)$`)
	// Chromium has one clipboard for all of its sessions, so nothing may read it.
	pasteKeys = regexp.MustCompile(`(Control|Meta).*\+(v|V|KeyV)$|Shift.*\+Insert$`)
)

// Parse turns a key or a chord, however it is spelt, into Playwright's name
// for it. Playwright finds an unknown key only after it has pressed the modifiers.
func Parse(chord string) (string, error) {
	parts := strings.Split(chord, "+")
	if chord == "+" || strings.HasSuffix(chord, "++") {
		parts = append(parts[:len(parts)-2], "+")
	}
	for i, part := range parts {
		name, ok := keyName(part)
		modifier := slices.Contains([]string{"Shift", "Control", "Alt", "Meta", "ControlOrMeta"}, name)
		foreign := len(parts) > 1 && utf8.RuneCountInString(name) < len(name)
		if !ok || foreign || (i < len(parts)-1 && !modifier) {
			return "", fault.New(fault.InvalidRequest, "the key is unknown").
				Advise("Send one character, or a key such as Enter, Tab, ArrowDown or Control+A. Use fill for text.")
		}
		parts[i] = name
	}
	key := strings.Join(parts, "+")
	if pasteKeys.MatchString(key) {
		return "", fault.New(fault.InvalidRequest, "a session has no clipboard to paste from").Advise("Use fill for text.")
	}
	return key, nil
}

func keyName(part string) (string, bool) {
	if name, ok := keyAliases[strings.ToLower(part)]; ok {
		return name, true
	}
	for name := range keyCodes {
		if strings.EqualFold(name, part) {
			return name, true
		}
	}
	r, size := utf8.DecodeRuneInString(part)
	return part, codedKey.MatchString(part) || (part != "" && size == len(part) && unicode.IsGraphic(r))
}

// Code gives the Windows code for a DOM key event's key and code, or 0.
func Code(key, code string) int {
	if n, err := strconv.Atoi(strings.TrimPrefix(key, "F")); err == nil && key[0] == 'F' {
		const beforeF1 = 111
		return beforeF1 + n
	}
	if upper := strings.ToUpper(key); len(key) == 1 && (unicode.IsLetter(rune(key[0])) || unicode.IsDigit(rune(key[0]))) {
		return int(upper[0])
	}
	return max(keyCodes[key], keyCodes[code])
}
