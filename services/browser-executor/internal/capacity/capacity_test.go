package capacity

import (
	"os"
	"os/exec"
	"testing"
)

func TestNewWorkStopsShortOfTheCeiling(t *testing.T) {
	ceiling := Use{MemoryMB: 1000, Threads: 100}
	for use, want := range map[Use][2]bool{
		{850, 85}: {true, false}, {851, 1}: {false, false}, {1, 86}: {false, false},
		{1000, 100}: {false, false}, {1001, 1}: {false, true}, {1, 101}: {false, true},
	} {
		if got := [2]bool{use.Fits(ceiling), use.Exceeds(ceiling)}; got != want {
			t.Errorf("%v: fits and exceeds are %v, want %v", use, got, want)
		}
	}
}

func TestMeasureCountsDescendants(t *testing.T) {
	shell := exec.Command("sh", "-c", "exec 3<&0; cat <&3 & cat <&3 & echo; wait")
	stdin, _ := shell.StdinPipe()
	stdout, _ := shell.StdoutPipe()
	if err := shell.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = stdin.Close(), shell.Wait() }()
	if _, err := stdout.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if got := Measure(shell.Process.Pid); got.Threads != 3 {
		t.Errorf("a shell and two children have %d threads, want 3", got.Threads)
	}
	if got := Measure(os.Getpid()); got.MemoryMB == 0 {
		t.Error("the test itself uses no memory")
	}
}
