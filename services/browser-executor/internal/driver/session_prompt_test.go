package driver

import (
	"context"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/live"
)

// attend gives a person control, and the account one file.
func (v *visit) attend() {
	v.picture(JPEG) // A person clicks what has been painted.
	v.session.Attend(&Attendant{File: func(id string) (File, error) { return File{Name: id, Data: []byte("figures")}, nil }})
}

// prompted waits for a prompt of a kind.
func (v *visit) prompted(kind live.PromptKind) live.Prompt {
	v.Helper()
	s := v.session
	_ = s.waitFor(v.Context(), 30*time.Second, func() bool { return s.shownPrompt() != nil })
	if p := read(s, s.shownPrompt); p != nil && p.Kind == kind {
		return *p
	}
	v.Fatalf("want a prompt of the kind %s, got %+v", kind, read(s, s.shownPrompt))
	return live.Prompt{}
}

func (v *visit) answers(kind live.PromptKind, a live.Answer) live.Prompt {
	v.Helper()
	p := v.prompted(kind)
	a.Prompt = p.ID
	v.person(live.Input{Kind: live.Reply, Answer: a})
	return p
}

const stacked = `<style>body {margin: 0} body > * {display: block; width: 300px; height: 40px; box-sizing: border-box; margin: 0; border: 0}</style>`

func TestAPersonAnswersThePagesDialogs(t *testing.T) {
	v := open(t, stacked+`<button onclick="said.append(confirm('Sure?') + ' ')">Delete</button>
		<button onclick="said.append(prompt('Name?', 'Ann') + ' ')">Rename</button><p id=said></p>`)
	v.attend()
	v.personClicks(20, 20)
	v.personClicks(20, 60) // The page is stopped, so this is lost.
	if p := v.answers(live.Confirm, live.Answer{Accept: true}); p.Message != "Sure?" {
		t.Errorf("the dialog is %+v", p)
	}
	v.low(`{"action":"wait","text":"true"}`)
	v.personClicks(20, 60)
	if p := v.answers(live.Question, live.Answer{Accept: true, Value: "Bo"}); p.Value != "Ann" {
		t.Errorf("the dialog is %+v", p)
	}
	v.low(`{"action":"wait","text":"Bo"}`)
	v.personClicks(20, 20)
	v.prompted(live.Confirm)
	v.session.Attend(nil)
	v.low(`{"action":"wait","text":"false"}`).shows("true Bo false")
}

func TestAPersonChoosesOptionsDatesAndFiles(t *testing.T) {
	const controls = stacked + `<select aria-label=Size><option>Small<option disabled>Gone<option>Large</select><input type=date min=2030-01-01><input type=file><input>
		<p id=said></p><script>onchange = (e) => said.append("[" + (e.target.files?.[0].name ?? e.target.value) + "]"); onkeydown = (e) => void (e.key === "Escape" && said.append("escaped"))</script>`
	v := newVisit(t)
	v.serve("/plain", controls)
	v.serve("/framed", `<body style="margin:0"><iframe src="OTHER/plain" width=600 height=400 style="border:0"></iframe>`)
	for _, page := range []string{"/plain", "/framed"} {
		v.goTo(page)
		v.attend()
		v.personClicks(20, 20)
		if p := v.answers(live.ChooseOption, live.Answer{Accept: true, Value: "2"}); p.Message != "Size" || len(p.Options) != 3 || !p.Options[1].Disabled {
			t.Errorf("the list is %+v", p)
		}
		v.personPresses(" ", 0)
		v.answers(live.ChooseOption, live.Answer{Accept: true, Value: "0"})
		v.personClicks(20, 60)
		if p := v.answers(live.Pick, live.Answer{Accept: true, Value: "2030-02-03"}); p.Type != "date" || p.Min != "2030-01-01" {
			t.Errorf("the picker is %+v", p)
		}
		v.personClicks(20, 100)
		v.answers(live.ChooseFiles, live.Answer{Accept: true, FileIDs: []string{"may.csv"}})
		v.personClicks(20, 140)
		v.personPresses("x", 0)
		v.personClicks(500, 300)
		v.low(`{"action":"snapshot"}`).shows("[Large][Small][2030-02-03][may.csv][x]").hides("escaped")
	}
}

func TestAPopUpsFramesHaveItsOwnSize(t *testing.T) {
	v := open(t, stacked+`<button onclick="window.open('/small', '', 'width=500,height=400')">Open</button>`, "/small", `<title>Small</title><p>A pop-up`)
	v.attend()
	v.personClicks(20, 20)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var last live.Frame
	_ = v.session.Watch(ctx, func(f live.Frame) {
		if last = f; f.Width == 500 && f.Height == 400 {
			cancel()
		}
	})
	if last.Width != 500 || last.Height != 400 {
		t.Errorf("the frames are %d by %d", last.Width, last.Height)
	}
}
