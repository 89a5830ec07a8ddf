package capacity

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
)

const usualThreads = 8192

// Ceiling completes the operator's ceilings with those that fit this machine.
func Ceiling(set Use) (Use, error) {
	machine, err := mem.VirtualMemory()
	if err != nil {
		return Use{}, fmt.Errorf("measure this machine's memory: %w", err)
	}
	memory := min(machine.Total, containerLimit("memory.max"), containerLimit("memory/memory.limit_in_bytes")) >> 20
	threads := min(containerLimit("pids.max"), containerLimit("pids/pids.max")) / 4 * 3
	return Use{ //nolint:gosec // Both are small by now.
		MemoryMB: cmp.Or(set.MemoryMB, int(memory/4*3)), Threads: cmp.Or(set.Threads, int(min(threads, usualThreads))),
	}, nil
}

func containerLimit(name string) uint64 {
	text, _ := os.ReadFile("/sys/fs/cgroup/" + name) //nolint:gosec // The names are fixed.
	limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64)
	if err != nil {
		return math.MaxUint64
	}
	return limit
}

// Measure adds up processes and all that descend from them, and lists those that run pages. One that ends meanwhile counts as nothing.
func Measure(roots ...int) (use Use, pages []Page) {
	var queue []int32
	for _, root := range roots {
		queue = append(queue, int32(root)) //nolint:gosec // It is a pid.
	}
	pids, _ := process.Pids()
	children := map[int32][]int32{}
	for _, pid := range pids {
		if parent, err := parentOf(pid); err == nil {
			children[parent] = append(children[parent], pid)
		}
	}
	var memory uint64
	for ; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		p := &process.Process{Pid: queue[0]}
		threads, _ := p.NumThreads()
		own := ownMemory(p)
		use.Threads, memory = use.Threads+int(threads), memory+own
		if command, _ := p.Cmdline(); strings.Contains(command, "--type=renderer") {
			if cpu, err := p.Times(); err == nil {
				pages = append(pages, Page{PID: p.Pid, MemoryMB: int(own >> 20), CPU: time.Duration((cpu.User + cpu.System) * float64(time.Second))}) //nolint:gosec // It is small by now.
			}
		}
	}
	use.MemoryMB = int(memory >> 20) //nolint:gosec // It is small by now.
	return use, pages
}
