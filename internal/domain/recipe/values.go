package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	longestName = 40
	// shortestTelling is the length from which a text is not found inside another by chance.
	shortestTelling = 4
)

var onlyPlaceholder = regexp.MustCompile(`^\{\{[^{}]+\}\}$`)

// values are a recipe's variables. One is published only if it is known to be no password.
type values struct {
	all     api.Variables
	cleared map[string]bool
	// given names the script's own variables by their values, and typed those made for a field.
	given, typed map[string]string
	// numbered is the last number that each name was given.
	numbered map[string]int
	// secrets are the texts that went into password fields.
	secrets map[string]bool
	// goal is what the run was told, whose words may name the records that it chose.
	goal string
	// keys are the variables that name rows.
	keys api.Variables
}

func newValues() values {
	return values{api.Variables{}, map[string]bool{}, map[string]string{}, map[string]string{}, map[string]int{}, map[string]bool{}, "", api.Variables{}}
}

func (v *values) adopt(variables api.Variables) {
	maps.Copy(v.all, variables)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		v.given[variables[name]] = cmp.Or(v.given[variables[name]], name)
	}
}

// clear lets the variables of a step be published.
func (v *values) clear(step browser.Action) {
	for _, name := range script.Placeholders(step) {
		v.cleared[name] = true
	}
}

// learn remembers what an action gave to password fields, whether or not it becomes a step.
func (v *values) learn(asked browser.Action, targets []browser.Target) {
	for _, t := range targets {
		value := asked.Value
		if asked.Verb == browser.Type {
			value = encode(asked.Text)
		}
		if i := slices.IndexFunc(asked.Fields, func(f browser.Field) bool { return f.ID == t.ControlID }); i >= 0 {
			value = asked.Fields[i].Value
		}
		if text, _ := textOf(value); t.Secret && text != "" {
			v.secrets[text] = true
		}
	}
}

// declare returns the placeholder for a value, named after its field. An agent
// that types a script's value goes on using the script's variable.
func (v *values) declare(label, value string, public bool) string {
	base := nameFor(label)
	name := base
	if own, ok := v.given[value]; ok && (v.all[base] != value) && !v.cleared[own] {
		name = own
	}
	for {
		if known, taken := v.all[name]; !taken || known == value {
			break
		}
		v.numbered[base] = max(v.numbered[base], 1) + 1
		name = fmt.Sprintf("%s_%d", base, v.numbered[base])
	}
	if v.all[name] = value; public {
		v.cleared[name], v.typed[value] = true, name
	}
	return "{{" + name + "}}"
}

func nameFor(label string) string {
	name := []rune(script.Name(label))
	return cmp.Or(strings.TrimRight(string(name[:min(len(name), longestName)]), "_"), "value")
}

// literal keeps the words of a page or a model from being taken for a placeholder.
func (v *values) literal(text string) string {
	if len(script.Placeholders(browser.Action{URL: text})) == 0 {
		return text
	}
	return strings.ReplaceAll(text, "{{", v.declare("braces", "{{", true))
}

// publish returns the variables that the steps use, and a gap for each that the caller has to supply.
// It takes passwords out of the steps, wherever else they were repeated.
func (v *values) publish(steps []browser.Action) (api.Variables, []api.Gap) {
	variables, missing, secrets := api.Variables{}, map[string]bool{}, slices.Sorted(maps.Keys(v.secrets))
	script.Walk(steps, func(_ script.Position, step *browser.Action) { v.scrub(step, secrets) })
	var gaps []api.Gap
	for i := range steps {
		for _, name := range script.Needs(steps[i : i+1]) {
			value, given := v.all[name]
			switch {
			case !given: // An earlier step extracts it.
			case v.cleared[name] && !slices.ContainsFunc(secrets, func(secret string) bool { return holds(value, secret) }):
				variables[name] = value
			case !missing[name]:
				missing[name] = true
				gaps = append(gaps, api.Gap{AfterStep: i, Variable: name, Description: fmt.Sprintf(
					"Step %d needs the variable %s, which is left out since it may be a password. Give it, or use fill_credential.", i+1, name)})
			}
		}
	}
	return variables, gaps
}

func (v *values) scrub(step *browser.Action, secrets []string) {
	body := string(step.Body)
	for _, secret := range secrets {
		for _, text := range []*string{&step.URL, &body} {
			if holds(*text, secret) {
				*text = strings.ReplaceAll(*text, secret, v.declare("password", secret, false))
			}
		}
	}
	if step.Body != nil {
		step.Body = []byte(body)
	}
}

func holds(text, secret string) bool {
	return text == secret || (utf8.RuneCountInString(secret) >= shortestTelling && strings.Contains(text, secret))
}
