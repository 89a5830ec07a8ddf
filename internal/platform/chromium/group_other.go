//go:build !unix

package chromium

import "os/exec"

func isolate(*exec.Cmd) {}
