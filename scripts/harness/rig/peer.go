package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
)

// Playwright runs a script of scripts/peers/browsers on the Chromium that a server uses. It must succeed.
func Playwright(t T, script string, args ...any) Output {
	t.Helper()
	browser, err := chromium.Find(os.Getenv("RAM_CHROMIUM"))
	must(t, err)
	command := exec.Command("node", filepath.Join(Root(t), "scripts/peers/browsers", script), browser)
	for _, arg := range args {
		command.Args = append(command.Args, fmt.Sprint(arg))
	}
	return Run(t, command).Want(t, 0)
}
