package rig

import "github.com/shirou/gopsutil/v4/process"

// Descendants are the programs that a process has started, and those that they have: the driver and all of Chromium.
func (p *Process) Descendants() []*process.Process {
	all, _ := process.Processes() // it fails only where no test runs
	children := map[int][]*process.Process{}
	for _, one := range all {
		if parent, err := one.Ppid(); err == nil {
			children[int(parent)] = append(children[int(parent)], one)
		}
	}
	found := children[p.PID()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[int(found[i].Pid)]...)
	}
	return found
}
