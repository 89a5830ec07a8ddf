package cli

import (
	"runtime"

	"github.com/ramtrail/ramtrail/internal/platform/release"
)

type versionCommand struct{ format }

func (c versionCommand) Run(env Env) error {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	if c.JSON {
		return printJSON(env.Stdout, map[string]string{
			"version": release.Version(), "commit": release.Commit(), "go": runtime.Version(), "platform": platform,
		})
	}
	sayf(env.Stdout, "ramtrail %s (%s, %s)", release.Version(), runtime.Version(), platform)
	return nil
}
