package driver

import (
	"bytes"
	"context"
	"image/jpeg"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func (v *visit) person(inputs ...live.Input) {
	v.Helper()
	for _, in := range inputs {
		if err := v.session.Input(v.Context(), in); err != nil {
			v.Fatal(err)
		}
	}
}

func (v *visit) personClicks(x, y float64) {
	v.Helper()
	v.person(live.Input{Kind: live.MouseMove, X: x, Y: y}, live.Input{Kind: live.MouseDown, X: x, Y: y}, live.Input{Kind: live.MouseUp, X: x, Y: y})
}

func (v *visit) personPresses(key string, modifiers int) {
	v.Helper()
	v.person(live.Input{Kind: live.KeyDown, Key: key, Modifiers: modifiers}, live.Input{Kind: live.KeyUp, Key: key, Modifiers: modifiers})
}

func TestAPersonSignsInAndThePasswordStaysHidden(t *testing.T) {
	const form = `<form method=post action=/echo target=_top><input name=u value=old><input name=p type=password><button>Go</button></form>`
	v := newVisit(t)
	v.serve("/plain", form)
	v.serve("/framed", `<body style="margin:0"><iframe src="OTHER/plain" width=600 style="border:0"></iframe>`)
	v.serve("/closed", `<div id=h></div><script>onmousemove = () => h.attachShadow({mode: "closed"}).innerHTML = '`+form+`'</script>`)
	v.serve("/written", `<script>onload = () => document.write('`+form+`')</script>`)
	for _, name := range []string{"plain", "framed", "closed", "written"} {
		v.goTo("/" + name)
		v.picture(JPEG) // A person clicks what has been painted.
		v.personClicks(30, 18)
		v.personPresses("a", controlKey)
		for _, key := range []string{"Z", "ë", "x", "Backspace", "Tab", "k", "9", "!"} {
			v.personPresses(key, 0)
		}
		v.person(live.Input{Kind: live.Paste, Text: name + "-key"})
		v.personPresses("Enter", 0)
		v.low(`{"action":"wait","text":"got POST"}`).shows("u=Z%C3%AB&p=" + browser.Mask).hides("-key")
	}
}

func TestAPersonsInputMakesTheAgentsIDsStale(t *testing.T) {
	v := open(t, `<button>Go</button>`)
	v.personClicks(500, 500)
	v.click("Go").rejected(fault.StaleReference, "older")
	if err := v.session.Input(t.Context(), live.Input{Kind: live.Navigate, URL: "chrome://version"}); !fault.Is(err, fault.DestinationBlocked) {
		t.Errorf("a person's navigation gives %v", err)
	}
}

func TestAWatcherSeesTheActiveTab(t *testing.T) {
	v := open(t, `<body style="background:blue;height:3000px" onscroll="document.body.style.background = 'red'"><a href=/green target=_blank>Open</a>`,
		"/green", `<title>Green</title><body style="background:lime">`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	frames, stopped := make(chan live.Frame), make(chan error, 1)
	go func() {
		stopped <- v.session.Watch(ctx, func(f live.Frame) {
			select {
			case frames <- f:
			case <-ctx.Done():
			}
		})
	}()
	sees := func(channel, tabs int) {
		t.Helper()
		for {
			select {
			case err := <-stopped:
				t.Fatalf("no frame of colour %d with %d tabs: %v", channel, tabs, err)
			case f := <-frames:
				picture, err := jpeg.Decode(bytes.NewReader(f.JPEG))
				if err != nil || picture.Bounds().Dx() != f.Width {
					t.Fatal(err, f.Width)
				}
				r, g, b, _ := picture.At(300, 300).RGBA()
				if colour := []uint32{r, g, b}; 2*colour[channel] > r+g+b && len(f.Tabs) == tabs {
					return
				}
			}
		}
	}
	const red, green, blue = 0, 1, 2
	sees(blue, 1)
	v.personClicks(15, 15)
	sees(green, 2)
	v.person(live.Input{Kind: live.SwitchTab, TabID: "tab-1"})
	sees(blue, 2)
	v.person(live.Input{Kind: live.Wheel, X: 50, Y: 50, DeltaY: 200}, live.Input{Kind: live.CloseTab, TabID: "tab-2"})
	sees(red, 1)
	v.person(live.Input{Kind: live.Navigate, URL: v.other + "/green"})
	sees(green, 1)
	v.person(live.Input{Kind: live.Back})
	v.low(`{"action":"wait","text":"Open"}`).succeeds()
	cancel()
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
