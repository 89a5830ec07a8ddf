package settings_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

var update = flag.Bool("update", false, "write the tables of docs/settings.md anew")

const (
	page   = "../../../docs/settings.md"
	marker = "<!-- `make generate` writes what follows from internal/platform/settings. -->\n"
)

// flags is every setting, as the parser of `ramtrail serve` sees it.
func flags() []*kong.Flag { return kong.Must(&settings.Settings{}, kong.NoDefaultHelp()).Model.Flags }

func TestEachVariableIsNamedAfterItsFlag(t *testing.T) {
	for _, f := range flags() {
		if want := "RAM_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_")); strings.Join(f.Envs, ",") != want || f.Help == "" {
			t.Errorf("--%s has the variables %v and the help %q; want %s, and some help", f.Name, f.Envs, f.Help, want)
		}
	}
}

func TestThePageListsEverySetting(t *testing.T) {
	stored, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(stored), marker)
	want := written + marker + tables()
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(stored) != want {
		t.Errorf("%s is stale: run 'go test ./internal/platform/settings -update'", page)
	}
}

func tables() string {
	var groups []string
	rows := map[string]string{}
	for _, f := range flags() {
		group := "Process"
		if f.Group != nil {
			group = f.Group.Title
		}
		if rows[group] == "" {
			groups = append(groups, group)
		}
		rows[group] += row(f)
	}
	var text strings.Builder
	for _, group := range groups {
		fmt.Fprintf(&text, "\n## %s\n\n| Variable | Default | Meaning |\n|---|---|---|\n%s", group, rows[group])
	}
	return text.String()
}

func row(f *kong.Flag) string {
	meaning, usual, _ := strings.Cut(strings.NewReplacer("|", `\|`, "*", `\*`).Replace(f.Help), " Default: ")
	if usual = strings.TrimSuffix(usual, "."); f.Default != "" {
		usual = "`" + strings.ReplaceAll(f.Default, ",", "`, `") + "`"
	}
	if f.Enum != "" {
		meaning += " One of `" + strings.ReplaceAll(f.Enum, ",", "`, `") + "`."
	}
	return fmt.Sprintf("| `%s` | %s | %s |\n", strings.Join(f.Envs, ", "), usual, meaning)
}
