//go:build unix

package chromium

import (
	"os/exec"
	"syscall"
)

// isolate gives Chromium a process group of its own. Ctrl-C then reaches only
// us, who let actions finish first, and cancelling reaches all of its processes.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
