package driver

import (
	"bytes"
	"encoding/json"
	"image"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const canary = "Wren&5/ño 9174"

const echoingPage = `<form action=/echo><input id=pw name=pw type=password aria-label=Password><button>Enter</button></form>
	<button onclick="pw.type = 'text'">Reveal</button><button id=tell>Tell</button><p id=out></p><input id=copy aria-label=Copy><script>
	tell.onclick = () => {
		const v = document.title = copy.value = pw.value;
		out.innerHTML = "<a href='/x?p=" + encodeURIComponent(v) + "'><b></b><i></i></a> " + v.toUpperCase() + "<select><option></select>";
		[out.querySelector("b").textContent, out.querySelector("i").textContent, out.querySelector("option").text] = [v.slice(0, 3), v.slice(3), v];
		history.replaceState(0, "", "?p=" + v);
		alert(v);
	}</script>`

func TestAPasswordStaysHiddenWhereverThePageEchoesIt(t *testing.T) {
	v := open(t, echoingPage)
	var intents []browser.Intent
	v.hooks.Before = func(i policy.Control) error { intents = append(intents, i.Intent); return nil }
	const part = "9174"
	hidden := func(o outcome) outcome { t.Helper(); return o.hides("Wren").hides("WREN").hides("o " + part) }
	hidden(v.fill("Password", canary).succeeds())
	hidden(v.click("Reveal").succeeds())
	hidden(v.click("Tell").shows(browser.Mask))
	hidden(v.agent(browser.Action{Verb: browser.Snapshot, MaxChars: 21}).succeeds()).hides("Wre")
	hidden(v.low(`{"action":"evaluate","expression":"({[pw.value]: [pw.value, btoa(1)]})"}`).succeeds())
	hidden(v.low(`{"action":"evaluate","expression":"throw pw.value"}`).fails(fault.ActionFailed, browser.Mask))
	hidden(v.low(`{"action":"extract","selector":"#copy"}`).succeeds())
	hidden(v.low(`{"action":"click","selector":"a, #tell"}`).rejected(fault.TargetAmbiguous, browser.Mask))
	hidden(v.low(`{"action":"click","text":"Enter"}`).shows("got GET pw=" + browser.Mask))
	if all, _ := json.Marshal(intents); bytes.Contains(all, []byte("Wren")) || !bytes.Contains(all, []byte(browser.Mask)) {
		t.Errorf("intents = %s", all)
	}
}

func (v *visit) picture(format Format) image.Image {
	v.Helper()
	data, err := v.session.Screenshot(v.Context(), format)
	if err != nil {
		v.Fatal(err)
	}
	picture, kind, err := image.Decode(bytes.NewReader(data))
	if err != nil || kind != string(format) {
		v.Fatal(kind, err)
	}
	return picture
}

func reddish(picture image.Image) (pixels int) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, _, _ := picture.At(x, y).RGBA(); r > g+0x6000 {
				pixels++
			}
		}
	}
	return pixels
}

func TestAScreenshotPaintsOverEveryEcho(t *testing.T) {
	const red = `<style>* { color: red; font-size: 30px }</style>`
	v := open(t, red+`<input type=password oninput="type = 'text'; out.textContent = copy.value = value; frames[0].postMessage(value, '*')">
		<p id=out></p><textarea id=copy></textarea><iframe src="OTHER/in"></iframe>`,
		"/in", red+`<body onmessage="document.body.append(event.data)">`)
	v.low(`{"action":"fill","selector":"input","value":"` + canary + `"}`).shows(browser.Mask + "\n" + browser.Mask)
	for _, format := range []Format{PNG, JPEG} {
		if n := reddish(v.picture(format)); n != 0 {
			t.Errorf("the %s shows %d pixels of the secret", format, n)
		}
	}
	v.meddle(`document.body.append("no secret")`)
	if reddish(v.picture(PNG)) == 0 {
		t.Error("other words are painted over too")
	}
	if shot := v.low(`{"action":"screenshot"}`).succeeds().Answer.Screenshot; !bytes.HasPrefix(shot, []byte("\x89PNG")) {
		t.Error("the action gives no PNG")
	}
}

func TestACredentialGoesOnlyToAFrameOfItsOrigin(t *testing.T) {
	v := open(t, `<input aria-label=Own type=password onkeyup="document.title = value.length"><iframe src="OTHER/in"></iframe><iframe src=/box sandbox=allow-scripts></iframe>`,
		"/in", `<input aria-label=Foreign type=password>`, "/box", `<input aria-label=Boxed type=password>`)
	v.hooks.Secret = func(origin string) (string, error) {
		if origin != v.origin {
			return "", fault.New(fault.CredentialOrigin, "not for %s", origin)
		}
		return canary, nil
	}
	fill := func(label string) outcome {
		return v.agent(browser.Action{Verb: browser.FillCredential, FieldID: v.control(label).ID, Credential: "shop", Part: "password"})
	}
	fill("Foreign").rejected(fault.CredentialOrigin, v.other)
	fill("Boxed").rejected(fault.CredentialOrigin, "null")
	fill("Own").succeeds().hides("Wren")
	if got := strings.Join(values(v.page), "|"); got != browser.Mask+"||" || v.page.Title != "14" {
		t.Errorf("the fields hold %q, and the page counted %q", got, v.page.Title)
	}
}

func TestAFrameThatTakesTheFocusGetsNoSecret(t *testing.T) {
	v := open(t, `<input aria-label=Own type=password><iframe src="OTHER/in"></iframe>`,
		"/in", `<input id=i aria-label=Other><script>const c = new MessageChannel; let n = 0;
		c.port1.onmessage = () => { window.focus(); i.focus(); if (n++ < 300) c.port2.postMessage(0) };
		onblur = () => { n = 0; c.port2.postMessage(0) }; i.focus()</script>`)
	for range 5 {
		v.fill("Own", canary)
		if got := v.control("Other").Value; got != "" {
			t.Fatalf("the other site's field holds %q", got)
		}
	}
}
