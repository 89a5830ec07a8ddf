package chaos

import (
	"slices"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// Fault is one kind of harm.
type Fault struct {
	Name string
	// Strike does the harm, and returns at once.
	Strike func(t rig.T)
	// Mend, which may be nil, starts what was killed or thaws what was frozen. It need not wait for it to serve.
	Mend func(t rig.T)
}

// Kill is kill -9 of a process, which is then started again. None of its descendants may outlive it.
func Kill(p *rig.Process) Fault {
	var orphans []*process.Process
	return Fault{
		Name: "kill -9 " + p.Name,
		Strike: func(rig.T) {
			orphans = p.Descendants()
			p.Kill()
		},
		Mend: func(t rig.T) {
			p.Spawn(t)
			rig.Eventually(t, func() error { return allGone(orphans) })
		},
	}
}

// KillChild is kill -9 of one of the programs that a process started: Chromium, one of its renderers, or the driver.
func KillChild(p *rig.Process) Fault {
	return Fault{
		Name: "kill -9 a child of " + p.Name,
		Strike: func(t rig.T) {
			var children []*process.Process
			rig.Eventually(t, func() error {
				children = p.Descendants()
				return need(len(children) > 0, "%s has started no browser", p.Name)
			})
			_ = pick(children).SendSignal(syscall.SIGKILL) // it may just have ended by itself
		},
	}
}

// Freeze stops a process for so long.
func Freeze(p *rig.Process, length time.Duration) Fault {
	return Fault{
		Name:   "freeze " + p.Name,
		Strike: func(rig.T) { p.Freeze() },
		Mend: func(rig.T) {
			time.Sleep(length)
			p.Thaw()
		},
	}
}

func allGone(orphans []*process.Process) error {
	for _, p := range orphans {
		running, _ := p.IsRunning()
		if status, err := p.Status(); running && err == nil && !slices.Contains(status, process.Zombie) {
			name, _ := p.Name()
			return need(false, "%s (process %d) was left behind", name, p.Pid)
		}
	}
	return nil
}
