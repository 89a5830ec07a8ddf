//go:build !linux

package capacity

import (
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

func ownMemory(p *process.Process) uint64 {
	m, err := p.MemoryInfo()
	if err != nil {
		return 0
	}
	return m.RSS
}

func parentOf(pid int32) (int32, error) { return (&process.Process{Pid: pid}).Ppid() }

// Yield gives the process the lowest priority, so that it runs only on what other pages leave.
func (p Page) Yield() { _ = syscall.Setpriority(syscall.PRIO_PROCESS, int(p.PID), lowestPriority) }
