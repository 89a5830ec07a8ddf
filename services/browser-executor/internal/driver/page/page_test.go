package page

import (
	"regexp"
	"testing"
)

// A second function of one name would silently replace the first.
func TestNoTwoModulesDeclareOneName(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^(?:async function|function\*?|const|let|class) (\w+)`)
	for _, entry := range []string{"world.js", "hooks.js", "handoff.js"} {
		declared := map[string]bool{}
		for _, match := range declaration.FindAllStringSubmatch(link(entry, map[string]bool{}), -1) {
			if declared[match[1]] {
				t.Errorf("%s is declared twice, and the modules share one scope", match[1])
			}
			declared[match[1]] = true
		}
		if len(declared) == 0 {
			t.Error("a script declares nothing")
		}
	}
}
