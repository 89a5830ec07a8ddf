package recovery

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// capMemory makes a process die if it maps so many bytes more than it has now.
func capMemory(t *testing.T, p *rig.Process, more uint64) {
	t.Helper()
	now, err := (&process.Process{Pid: int32(p.PID())}).MemoryInfoEx()
	if err == nil {
		err = unix.Prlimit(p.PID(), unix.RLIMIT_DATA, &unix.Rlimit{Cur: now.Data + more, Max: unix.RLIM_INFINITY}, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestADoublingSchemaAndAHugeReplyFitUnderACapOnMemory(t *testing.T) {
	t.Parallel()
	levels := rig.M{"d24": rig.M{"type": "boolean"}}
	for i := range 24 {
		next := rig.M{"$ref": fmt.Sprint("#/$defs/d", i+1)}
		levels[fmt.Sprint("d", i)] = rig.M{"anyOf": []rig.M{next, next}}
	}
	model := standin.Start(t)
	server := rig.Start(t, model.Brain(standin.OpenAI))
	capMemory(t, server.Process, 400<<20)
	goal := rig.Unique("goal")
	part := model.Play(goal, standin.Steps(
		func(*standin.Request) standin.Reply { return standin.Reply{Text: strings.Repeat("x", 50<<20)} },
		standin.Tool("finish", rig.M{"outcome": "success", "summary": "Read.", "data": rig.M{"a": 1}}),
		standin.GiveUp("The schema cannot be met."),
	))
	schema := rig.M{"type": "object", "properties": rig.M{"a": rig.M{"$ref": "#/$defs/d0"}}, "$defs": levels}
	id := server.Owner.StartRun(t, rig.M{"runtime": "agent", "prompt": goal, "result_schema": schema})
	rig.Equal(t, "the summary", server.Owner.Await(t, id).Str("result.summary"), "The schema cannot be met.")
	rig.Contains(t, part.Requests()[2].News(), "too much work")
}
