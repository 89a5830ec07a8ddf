package driver

import (
	"strings"
	"testing"
)

func TestWhichFormsSignIn(t *testing.T) {
	text := func(label, value string) fieldFacts { return fieldFacts{Kind: "text", Label: label, Value: value} }
	stored := func(label, value string) fieldFacts {
		return fieldFacts{Kind: "text", Label: label, Value: value, Vault: true, Password: strings.Contains(label, "assword")}
	}
	user, password, digit := stored("User", "ada"), stored("Password", "secret"), text("", "4")
	for name, c := range map[string]struct {
		control, around string
		fields          []fieldFacts
		want            bool
	}{
		"both parts":          {"Go", "", []fieldFacts{user, password}, true},
		"beside a sign-up":    {"Go", "", []fieldFacts{user, password, text("Search", ""), {Kind: "text", Label: "New password", Password: true}}, true},
		"the user first":      {"Next", "Log in", []fieldFacts{user}, true},
		"a box for a digit":   {"Verify", "", []fieldFacts{stored("", "1"), digit, digit, digit, digit, digit}, true},
		"typed by the model":  {"Sign in", "", []fieldFacts{text("User", "ada")}, false},
		"an author's profile": {"Done", "Author", []fieldFacts{user}, false},
		"a profile":           {"Done", "Login details", []fieldFacts{user, text("Town", "Porto")}, false},
		"a new address":       {"Confirm", "", []fieldFacts{text("Email", "a@b"), stored("Current password", "secret")}, false},
		"a new user":          {"Create", "", []fieldFacts{user, password}, false},
	} {
		if got := (facts{Control: c.control, Around: c.around, Fields: c.fields, Activates: true}).signsIn(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
