package capacity

import (
	"bytes"
	"fmt"
	"os"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// ownMemory leaves out the program's code, which all of Chromium's processes share.
func ownMemory(p *process.Process) uint64 {
	m, err := p.MemoryInfoEx()
	if err != nil {
		return 0
	}
	return m.RSS - min(m.Shared, m.RSS)
}

// parentOf is asked of every process on the machine, so it reads one file and one field.
func parentOf(pid int32) (parent int32, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err == nil {
		_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), new(string), &parent)
	}
	return parent, err
}

// Yield gives the process's threads the lowest priority, so that it runs only on what other pages leave.
func (p Page) Yield() {
	threads, _ := (&process.Process{Pid: p.PID}).Threads()
	for id := range threads {
		_ = syscall.Setpriority(syscall.PRIO_PROCESS, int(id), lowestPriority) // It may have ended.
	}
}
