package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

const logTail = 80

// Process is a program that can be killed, frozen and started again. Its output, over all its lives, is one log.
type Process struct {
	Name string

	logPath string
	command func() *exec.Cmd
	mu      sync.Mutex
	life    *life
}

type life struct {
	process *os.Process
	ended   chan struct{}
	code    int
}

// NewProcess prepares a program without starting it. At the end it is stopped, and its log is shown if t failed.
func NewProcess(t T, name string, command func() *exec.Cmd) *Process {
	t.Helper()
	p := &Process{Name: name, logPath: filepath.Join(TempDir(t), "log"), command: command}
	t.Cleanup(func() {
		p.showLogIfFailed(t, 0)
		p.Thaw()
		p.stop(10 * time.Second)
	})
	return p
}

// Spawn starts the program, unless it is running, and does not wait for it to be ready.
func (p *Process) Spawn(t T) {
	t.Helper()
	if p.Running() {
		return
	}
	log, err := os.OpenFile(p.logPath, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	must(t, err)
	defer log.Close()
	command := p.command()
	command.Stdout, command.Stderr = log, log
	if command.SysProcAttr == nil {
		command.SysProcAttr = dieWithParent()
	}
	must(t, command.Start())
	l := &life{process: command.Process, ended: make(chan struct{})}
	go func() {
		_ = command.Wait() // the exit code says it all
		l.code = command.ProcessState.ExitCode()
		close(l.ended)
	}()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.life = l
}

func (p *Process) current() *life {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.life
}

// Running reports whether the process exists. A frozen one does.
func (p *Process) Running() bool {
	l := p.current()
	if l == nil {
		return false
	}
	select {
	case <-l.ended:
		return false
	default:
		return true
	}
}

// PID is the id of the latest process.
func (p *Process) PID() int { return p.current().process.Pid }

// Signal signals the process, if it is running.
func (p *Process) Signal(signal syscall.Signal) {
	if l := p.current(); l != nil {
		_ = l.process.Signal(signal) // fails only once it has ended
	}
}

// Wait returns the exit code once the process has ended, or -1 if a signal ended it.
func (p *Process) Wait() int {
	l := p.current()
	if l == nil {
		return 0
	}
	<-l.ended
	return l.code
}

// Kill is kill -9. It returns once the process is gone.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	p.Wait()
}

// Stop sends SIGTERM and returns the exit code. A process that outlasts Patience is killed, which gives -1.
func (p *Process) Stop() int { return p.stop(Patience) }

func (p *Process) stop(patience time.Duration) int {
	p.Signal(syscall.SIGTERM)
	defer time.AfterFunc(patience, p.Kill).Stop()
	return p.Wait()
}

// Freeze stops the process where it is. Its children run on.
func (p *Process) Freeze() { p.Signal(syscall.SIGSTOP) }

// Thaw lets a frozen process go on.
func (p *Process) Thaw() { p.Signal(syscall.SIGCONT) }

// Log is all that the program has printed.
func (p *Process) Log() string {
	log, _ := os.ReadFile(p.logPath) // there is none before the first start
	return string(log)
}

// LogFile is where the program's output is kept.
func (p *Process) LogFile() string { return p.logPath }

// Watch shows what the program prints from now on, if t fails. It is for a test that shares a server.
func (p *Process) Watch(t T) {
	from := len(p.Log())
	t.Cleanup(func() { p.showLogIfFailed(t, from) })
}

func (p *Process) showLogIfFailed(t T, from int) {
	if !t.Failed() {
		return
	}
	if log := strings.TrimSpace(p.Log()[from:]); log != "" {
		lines := strings.Split(log, "\n")
		t.Logf("--- the end of the log of %s:\n%s", p.Name, strings.Join(lines[max(0, len(lines)-logTail):], "\n"))
	}
}
