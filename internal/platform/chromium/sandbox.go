package chromium

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// sandboxRemedy says why this machine denies Chromium its sandbox, and what allows it there. Root is the machine's files.
func sandboxRemedy(root fs.FS, executable string) string {
	read := func(path string) string {
		text, _ := fs.ReadFile(root, path) // what is absent is no cause
		return strings.TrimSpace(string(text))
	}
	exists := func(path string) bool {
		_, err := fs.Stat(root, path)
		return err == nil
	}
	switch {
	case read("proc/sys/user/max_user_namespaces") == "0":
		return "user namespaces are turned off. Turn them on: sudo sysctl -w user.max_user_namespaces=15000"
	case read("proc/sys/kernel/unprivileged_userns_clone") == "0":
		return "user namespaces are for root alone. Allow them: sudo sysctl -w kernel.unprivileged_userns_clone=1"
	case exists(".dockerenv") || exists("run/.containerenv"):
		return "the container may not make user namespaces. Start it with --cap-add SYS_ADMIN, or with a seccomp profile that permits them"
	case read("proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1":
		const file = "/etc/apparmor.d/ramtrail-chromium"
		profile := fmt.Sprintf(`abi <abi/4.0>, profile ramtrail-chromium "%s" flags=(unconfined) { userns, }`, executable)
		return fmt.Sprintf("AppArmor denies user namespaces to a program that has no profile, as Ubuntu does since 23.10. Give it one: "+
			"echo '%s' | sudo tee %s && sudo apparmor_parser -r %[2]s", strings.ReplaceAll(profile, "'", `'\''`), file)
	}
	return "allow unprivileged user namespaces (in a container, with a seccomp profile that permits them), or on Debian install the package chromium-sandbox"
}

// resolved is the file that a path leads to, which is what AppArmor matches.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// whyNotSnap is why a snap cannot serve.
const whyNotSnap = "is a snap, whose /tmp is private, so downloads and uploads would be lost"

// isSnap reports whether a program is a snap, a link to the snap launcher, or a script that starts one, as Ubuntu's chromium-browser is.
func isSnap(path string) bool {
	const longestScript = 16 << 10
	if target := resolved(path); strings.Contains(path, "/snap/bin/") || strings.HasPrefix(target, "/snap/") || filepath.Base(target) == "snap" {
		return true
	}
	file, err := os.Open(path) //nolint:gosec // a program on PATH
	if err != nil {
		return false
	}
	defer closeAll(file)
	script, _ := io.ReadAll(io.LimitReader(file, longestScript)) // one that cannot be read fails when it is started
	return bytes.HasPrefix(script, []byte("#!")) && (bytes.Contains(script, []byte("/snap/bin/")) || bytes.Contains(script, []byte("snap run ")))
}
