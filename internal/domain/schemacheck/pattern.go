package schemacheck

import (
	"fmt"
	"regexp"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// longestMatching bounds one match that backtracks, and all of a check's together.
const longestMatching = 2 * time.Second

// backtracking is a pattern that needs more than Go's engine has, such as a lookahead. Its time is not linear.
type backtracking struct {
	pattern *regexp2.Regexp
	meter   *meter
}

func (m *meter) compilePattern(pattern string) (jsonschema.Regexp, error) {
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear, nil
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = longestMatching
	return backtracking{compiled, m}, nil
}

func (b backtracking) String() string { return b.pattern.String() }

//nolint:forbidigo // The clock decides no match: it only gives up on a check that would not end.
func (b backtracking) MatchString(text string) bool {
	m := b.meter
	if m.on && m.spent != nil {
		return false
	}
	began := time.Now()
	matches, err := b.pattern.MatchString(text)
	if m.on {
		if m.matching += time.Since(began); err != nil || m.matching > longestMatching {
			m.spent = fmt.Errorf("the pattern %.100q takes more than %s on this data; simplify it", b.String(), longestMatching)
		}
	}
	return matches
}
