package rig

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// Output is what a command left behind.
type Output struct {
	Code           int
	Stdout, Stderr string
}

// Command prepares a command of the binary with this server's settings, for a
// test that needs its pipes. It is killed at the end, or once Patience is spent.
func (s *Server) Command(t T, args ...string) *exec.Cmd {
	t.Helper()
	return Command(t, s.Env, args...)
}

// CLI runs a command of the binary with this server's settings.
func (s *Server) CLI(t T, args ...string) Output {
	t.Helper()
	return Run(t, s.Command(t, args...))
}

// Command prepares a command of the binary with these settings alone. Without RAM_DATA it gets an empty folder.
func Command(t T, settings map[string]string, args ...string) *exec.Cmd {
	t.Helper()
	program := Binary(t)
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Env, command.SysProcAttr, command.WaitDelay = environment(settings), dieWithParent(), 5*time.Second
	if settings["RAM_DATA"] == "" {
		command.Env = append(command.Env, "RAM_DATA="+TempDir(t))
	}
	return command
}

// Run runs a command to its end.
func Run(t T, command *exec.Cmd) Output {
	t.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	must(t, command.Start())
	_ = command.Wait() // the exit code says it all
	return Output{Code: command.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
}

// Want fails unless the command exited with this code.
func (o Output) Want(t T, code int) Output {
	t.Helper()
	if o.Code != code {
		t.Fatalf("want exit %d, got %s", code, o)
	}
	return o
}

// JSON decodes what the command printed.
func (o Output) JSON(t T) JSON {
	t.Helper()
	value, err := ParseJSON([]byte(o.Stdout))
	if err != nil {
		t.Fatalf("the output is not JSON (%v): %s", err, o)
	}
	return value
}

func (o Output) String() string {
	return fmt.Sprintf("exit %d\n--- stdout:\n%s--- stderr:\n%s", o.Code, o.Stdout, o.Stderr)
}
