package cli

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

type envCommand struct {
	format
	Data string `env:"RAM_DATA" placeholder:"DIR" help:"The data folder, which holds client.json."`
}

func (envCommand) Help() string {
	return `Prints RAM_URL, RAM_API_KEY and RAM_COMPUTER from client.json, for curl and other clients.

    eval "$(ramtrail env)"
    curl -H "Authorization: Bearer $RAM_API_KEY" "$RAM_URL/api/runs"`
}

func (c envCommand) Run(env Env) error {
	// What an earlier call exported may be out of date, so only the file counts.
	config, err := remote{Data: c.Data}.config()
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(env.Stdout, map[string]string{"RAM_URL": config.URL, "RAM_API_KEY": config.Keys.Runner, "RAM_COMPUTER": config.ComputerID})
	}
	sayf(env.Stdout, "export RAM_URL=%s\nexport RAM_API_KEY=%s\nexport RAM_COMPUTER=%s",
		shellWord(config.URL), shellWord(config.Keys.Runner), shellWord(config.ComputerID))
	return nil
}

var bareWord = regexp.MustCompile(`^[\w./:@+-]+$`)

// shellWord quotes text so that a shell takes it as one word.
func shellWord(text string) string {
	if bareWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// program is how to call this binary from the current folder, for commands that are printed to be pasted.
func program() string {
	self, _ := os.Executable()
	onPath, _ := exec.LookPath("ramtrail")
	if resolved, err := filepath.EvalSymlinks(onPath); err == nil && resolved == self {
		return "ramtrail"
	}
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, self); err == nil && filepath.IsLocal(relative) {
		self = "./" + relative
	}
	return shellWord(cmp.Or(self, "ramtrail"))
}
