// Package release says which build of ramtrail this is.
package release

import "runtime/debug"

// stamped is set by the linker in `make dist`.
var stamped string

// Version is the release's name, or else what Go recorded of the checkout.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && stamped == "" {
		return info.Main.Version
	}
	return stamped
}

// Commit is the revision that was built. It is empty for a build from outside a repository.
func Commit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return ""
}
