//go:build !linux

package capacity

import "github.com/shirou/gopsutil/v4/process"

func ownMemory(p *process.Process) uint64 {
	m, err := p.MemoryInfo()
	if err != nil {
		return 0
	}
	return m.RSS
}

func parentOf(pid int32) (int32, error) { return (&process.Process{Pid: pid}).Ppid() }
