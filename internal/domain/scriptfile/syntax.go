package scriptfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	noBreakSpace  = "\u00a0"
	noBreakAdvice = "replace the no-break space with a plain one"
)

// slips are what people paste or type that a parser's own message does not name.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
	// inJSON says that it is a slip in JSON too.
	inJSON bool
}{
	{regexp.MustCompile("(?m)^```"), "remove the Markdown fence", true},
	{regexp.MustCompile(`(?m)^[ \t]*/[/*]`), "remove the comment, or begin it with #", true},
	{regexp.MustCompile(`(?m)(^ *|[:-])\x{a0}`), noBreakAdvice, true},
	{regexp.MustCompile(`(?m)^ *\t`), "indent with spaces, since YAML takes no tabs", false},
}

// unreadable explains a file that is neither JSON nor YAML.
func unreadable(source []byte, asYAML error) error {
	likeJSON := regexp.MustCompile(`^\s*[\[{]`).Match(source)
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(source); at != nil && (slip.inJSON || !likeJSON) {
			return fmt.Errorf("line %d: %s", lineAt(source, int64(at[0])), slip.advice)
		}
	}
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(source, new(any))); ok && likeJSON {
		return fmt.Errorf("line %d is not JSON: %w", lineAt(source, broken.Offset), broken)
	}
	return fmt.Errorf("it is neither JSON nor YAML: %s", strings.TrimPrefix(asYAML.Error(), "yaml: "))
}

func lineAt(source []byte, offset int64) int { return bytes.Count(source[:offset], []byte("\n")) + 1 }

// checkKeys refuses valid JSON in which an object has a key twice, of which a decoder would keep only the last.
func checkKeys(source []byte, tokens *json.Decoder) error {
	opening, err := tokens.Token()
	if _, nested := opening.(json.Delim); !nested {
		return err
	}
	for seen := map[json.Token]bool{}; tokens.More(); {
		if opening == json.Delim('{') {
			key, _ := tokens.Token() // the JSON is valid
			if seen[key] {
				return fmt.Errorf("line %d: %s is given twice", lineAt(source, tokens.InputOffset()), key)
			}
			seen[key] = true
		}
		if err := checkKeys(source, tokens); err != nil {
			return err
		}
	}
	_, err = tokens.Token()
	return err
}
