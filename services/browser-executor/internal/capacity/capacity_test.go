package capacity

import (
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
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
	if got, _ := Measure(shell.Process.Pid); got.Threads != 3 {
		t.Errorf("a shell and two children have %d threads, want 3", got.Threads)
	}
	if got, _ := Measure(os.Getpid()); got.MemoryMB == 0 {
		t.Error("the test itself uses no memory")
	}
}

func TestOnlyThePagesToBlameArePicked(t *testing.T) {
	small, large, largest := Page{PID: 1, MemoryMB: 90}, Page{PID: 2, MemoryMB: 400}, Page{PID: 3, MemoryMB: 900, CPU: 5 * time.Second}
	pages := []Page{small, largest, large}
	for _, c := range []struct {
		excess, limit int
		want          []Page
	}{{-1, 1000, nil}, {-1, 0, nil}, {-1, 800, []Page{largest}}, {900, 1000, []Page{largest}}, {5000, 1000, []Page{largest, large}}} {
		if got := TooLarge(pages, c.excess, c.limit); !slices.Equal(got, c.want) {
			t.Errorf("%d MB over, with a limit of %d: got %v", c.excess, c.limit, got)
		}
	}
	for before, want := range map[time.Duration]int{time.Second: 1, 3 * time.Second: 0} {
		if got := Spinning([]Page{{PID: 3, CPU: before}}, pages, 2*time.Second); len(got) != want {
			t.Errorf("from %v on: got %v", before, got)
		}
	}
}
