package scriptfile_test

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ramtrail/ramtrail/internal/domain/scriptfile"
)

const (
	inJSON = `{"allow_mutations": true, "variables": {"price": 1.10, "country": "NO"}, "gaps": [], "steps": [
	{"action": "fill", "label": "Código postal", "value": "01234"},
	{"action": "scroll", "y": 400},
	{"action": "select", "label": "Year", "value": ["2024", "no"]},
	{"action": "click", "text": "42", "exact": true}]}`
	inYAML = `# An order
allow_mutations: yes
variables: {price: 1.10, country: NO}
steps:
  - action: fill
    label: Código postal # on the second page
    value: 01234

  - {action: scroll, y: 400}
  - action: select
    label: Year
    value: [2024, no]
  - action: click
    text: 42
    exact: True
`
	want = `{"runtime":"","computer_id":"","idempotency_key":"","allow_mutations":true,"steps":[` +
		`{"action":"fill","label":"Código postal","value":"01234"},{"action":"scroll","y":400},` +
		`{"action":"select","label":"Year","value":["2024","no"]},{"action":"click","text":"42","exact":true}],` +
		`"variables":{"country":"NO","price":"1.10"}}`
)

func TestEverySpellingReadsTheSame(t *testing.T) {
	for _, source := range []string{inJSON, inYAML, "---\n" + inYAML + "---\n", strings.Replace(inJSON, "true}]", "true},]", 1)} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{source, "\ufeff" + source, strings.ReplaceAll(source, "\n", "\r\n"), "\n\n" + source + "\n\n", utf16} {
			script, err := scriptfile.Read(strings.NewReader(file))
			if got, _ := json.Marshal(script.RunRequest); err != nil || string(got) != want {
				t.Errorf("%q\ngave %s, %v", file, got, err)
			}
		}
	}
}

func TestABareListIsTheSteps(t *testing.T) {
	for _, file := range []string{`[{"action": "back"}, {"action": "reload"}]`, "- action: back\n- Action: ' Reload'"} {
		if script, err := scriptfile.Read(strings.NewReader(file)); err != nil || len(script.Steps) != 2 || script.Steps[1].Verb != "reload" {
			t.Errorf("%q gave %+v, %v", file, script.Steps, err)
		}
	}
}

func TestAFaultIsNamed(t *testing.T) {
	laughs := "metadata:\n  a: &a [" + strings.Repeat("lol,", 99) + "lol]\n"
	for _, pair := range []string{"ba", "cb", "dc", "ed"} {
		laughs += "  " + pair[:1] + ": &" + pair[:1] + " [" + strings.Repeat("*"+pair[1:]+",", 99) + "lol]\n"
	}
	for file, cause := range map[string]string{
		"":                                       "no steps",
		"click the button":                       "no steps",
		`[{"action": "back"}`:                    "line 1 is not JSON",
		"a: b: c":                                "neither JSON nor YAML",
		"```yaml\n- action: back\n```":           "line 1: remove the Markdown fence",
		"[\n\t// a: b: c\n\t{}]":                 "line 2: remove the comment",
		"steps:\n\t- action: back":               "line 2: indent with spaces",
		"- action:\u00a0snapshot":                "line 1: replace the no-break",
		"steps:\n  -\u00a0action: snapshot":      "line 2: replace the no-break",
		"steps:\n\u00a0\u00a0- action: snapshot": "line 2: replace the no-break",
		"- action: navigate\n  \u00a0url: x":     "line 2: replace the no-break",
		"start_url:\u00a0x\nsteps: []":           "line 1: replace the no-break",
		`[{"url": "a", "url": "b"}]`:             "line 1: url is given twice",
		"policy: {allowed_origins: []}\nsteps: [{action: back}]": "allowed_origins is empty",
		"- back":                                `step 1: it must be an object`,
		"- action: back\n- action: clik":        `step 2: action "clik"`,
		"- action: back\n  lable: x":            `step 1: unknown field "lable"`,
		"- action: scroll\n  y: far":            "step 1: y cannot be",
		"polcy: {}\nsteps: [{action: back}]":    `unknown field "polcy"`,
		"- action: click\n  selector: #buy":     "line 2: selector has no value",
		"- action: click\n  selector: a #buy":   "line 2: #buy may be part of selector",
		"- action: fill\n  value: {{name}}":     "line 2: put value in quotes",
		"- action: back\n  action: reload":      "line 2: action is given twice",
		"- action: back\n---\n- action: reload": "line 2: a second document",
		"- action: click\n  text: caf\xe9 x":    "line 2 is not UTF-8",
		"allow_mutations: maybe":                "line 1: allow_mutations must be true or false",
		"metadata: &a [*a]":                     "nests deeper",
		laughs:                                  "larger than 4 MB",
	} {
		if _, err := scriptfile.Read(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.80q gave %v, want %q", file, err, cause)
		}
	}
}
