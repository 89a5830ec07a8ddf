package prompt

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

func extends(before, after chat.Request) bool {
	return strings.HasPrefix(textOf(after), textOf(before))
}

func TestALongRunStaysSmallAndKeepsWhatMatters(t *testing.T) {
	for _, textBytes := range []int{300, 3000, 8000, 11400} {
		s := begin(t, api.RunRequest{Prompt: "Read it all."})
		s.ask()
		s.add(run.Noted{Call: s.reply(`note {"text":"The code is 4711."}`)[0], Text: "The code is 4711."})
		s.add(run.WriteRecorded{Write: action.Write{ID: 1, State: action.Answered, Status: 201,
			WriteSent: action.WriteSent{Request: action.Request{Method: "POST", URL: "https://example.com/orders"}}}})
		requests, rewrites := []chat.Request{{}, {}, s.ask()}, 0
		for n := 3; n <= 400; n++ {
			requests = append(requests, s.visit(pageOf(n, textBytes, textBytes/200)))
			if !extends(requests[n-1], requests[n]) {
				rewrites++
			}
			if size, early := sizeOf(requests[n]), sizeOf(requests[min(n, 20)]); size >= 2*early {
				t.Fatalf("pages of %d: request %d has %d bytes, and request 20 has %d", textBytes, n, size, early)
			}
		}
		wantIn(t, textOf(requests[400]), "The code is 4711.", "Read it all.", "POST https://example.com/orders", "Text of page 400.")
		wantNotIn(t, textOf(requests[400]), "Text of page 300.")
		t.Logf("pages of %d bytes: %d of 398 requests rewrite what came before", textBytes, rewrites)
		if rewrites > 398*2/5 {
			t.Errorf("pages of %d: %d requests do not begin with the one before", textBytes, rewrites)
		}
	}
}

func TestEachOverflowShortensTheRequest(t *testing.T) {
	s := begin(t, api.RunRequest{Prompt: "Read."})
	var last chat.Request
	for n := range 4 {
		last = s.visit(pageOf(n, 8000, 40))
	}
	for s.squeeze = 1; s.squeeze <= 3; s.squeeze++ {
		next := s.ask()
		if len(textOf(next)) > len(textOf(last))*3/4 {
			t.Fatalf("overflow %d takes the messages from %d bytes to %d", s.squeeze, len(textOf(last)), len(textOf(next)))
		}
		wantIn(t, textOf(next), "Text of page 3.", `[link-1] "Item 0"`)
		last = next
	}
	wantIn(t, textOf(last), "snapshot with offset")
}

// Whatever happens between two replies, providers must accept the request, and a scheduler that reads the log must arrive at it too.
func TestAnyStoryGivesRequestsThatAreWholeAndFollowFromTheLog(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := begin(t, api.RunRequest{Prompt: "Wander."})
		var notes []string
		request := s.ask()
		for step := range 60 {
			notes = append(notes, s.wander(random, step)...)
			request = s.ask()
			checkWhole(t, request)
			if size := sizeOf(request); size > contextTokens*chat.BytesPerToken*11/10 {
				t.Fatalf("seed %d, step %d: the request has %d bytes", seed, step, size)
			}
		}
		wantIn(t, jsonOf(request.Messages), notes...)
		again := New()
		for _, e := range s.log {
			again.Apply(e)
		}
		if diff := cmp.Diff(request.Messages, again.Request(s.call()).Messages); diff != "" {
			t.Fatalf("seed %d: the log gives another request:\n%s", seed, diff)
		}
	}
}

// wander plays one random turn, and returns the notes that it took.
func (s *story) wander(random *rand.Rand, step int) (notes []string) {
	note := fmt.Sprintf("Note %d.", step)
	page := pageOf(step, random.IntN(16000), random.IntN(150))
	switch random.IntN(9) {
	case 0:
		s.reply()
	case 1:
		s.add(run.CallsDropped{Calls: s.reply("teleport {", "back"), Reason: "an earlier call could not be run"})
	case 2:
		s.reply("back", "back")
		s.add(run.SessionLost{Cause: "a crash", URL: page.URL})
	case 3:
		s.reply(`request_takeover {"reason":"Help"}`, "back")
		s.add(run.Paused{Need: api.Need{Type: api.NeedTakeover, Reason: api.ReasonAgentRequest}}, run.ControlReleased{},
			run.Created{Previous: "before", Message: note}, run.Started{Answer: shows(page)})
		s.squeeze, notes = 0, []string{note}
	case 4:
		s.squeeze = min(s.squeeze+1, 3)
	case 5:
		ids := s.reply(`note {"text":"`+note+`"}`, "back", "back")
		s.add(run.Noted{Call: ids[0], Text: note}, run.ActionFinished{Call: ids[1], Answer: shows(page)},
			run.ActionFinished{Call: ids[2], Answer: shows(pageOf(-step, 16000, 150))})
		notes = []string{note}
	case 6, 7:
		s.act("click", edited(pageOf(0, 6000, 40), "Item 7", note))
	default:
		s.add(run.ActionFinished{Call: s.reply("back")[0], Answer: shows(page)})
	}
	return notes
}

func checkWhole(t *testing.T, r chat.Request) {
	t.Helper()
	var open []chat.ToolCall
	for i, m := range r.Messages {
		switch {
		case !utf8.ValidString(m.Text) || (m.Text == "" && len(m.Calls) == 0):
			t.Fatalf("message %d is empty, or cut inside a character: %q", i, m.Text)
		case m.Role == chat.Result && len(open) > 0 && open[0].ID == m.CallID:
			open = open[1:]
		case m.Role == chat.Result || len(open) > 0:
			t.Fatalf("message %d is %+v while %v await results", i, m, open)
		default:
			open = m.Calls
		}
	}
	if len(open) > 0 || r.Messages[len(r.Messages)-1].Role == chat.Assistant {
		t.Fatalf("the request ends with the model's own turn")
	}
}
