package chromium

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
)

const zygoteCheck = time.Second

// watchZygotes ends a Chromium that has lost a process from which it forks the others, as it does on Linux.
// It would live on, and never open another page.
func (p *Process) watchZygotes(zygotes []*process.Process) {
	for len(zygotes) > 0 && sleep.For(p.Life(), zygoteCheck) {
		if slices.ContainsFunc(zygotes, hasEnded) {
			p.pipe.end(errZygoteGone)
		}
	}
}

// zygotesUnder leaves out a zygote's own children, which have its command line just after their fork.
func zygotesUnder(pid int) (zygotes []*process.Process) {
	children, _ := (&process.Process{Pid: int32(pid)}).Children() //nolint:gosec // It is a pid.
	for _, child := range children {
		if command, _ := child.Cmdline(); strings.Contains(command, "--type=zygote") {
			zygotes = append(zygotes, child)
		} else {
			zygotes = append(zygotes, zygotesUnder(int(child.Pid))...)
		}
	}
	return zygotes
}

func hasEnded(p *process.Process) bool {
	status, err := p.Status()
	return errors.Is(err, fs.ErrNotExist) || slices.Contains(status, process.Zombie)
}
