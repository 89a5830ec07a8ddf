package console_test

import (
	"regexp"
	"testing"

	"github.com/ramtrail/ramtrail/internal/usecase/google/googletest"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func askGoogle(method, path string, more rig.M) standin.Script {
	more["method"], more["url"] = method, google.URL+path
	return standin.Tool("google_request", more)
}

// grantScope meets a pause for one scope, and returns the run that goes on.
func grantScope(t *testing.T, p person, id, scope string) string {
	t.Helper()
	need := awaitNeed(t, p.account, id, "connection")
	rig.Equal(t, "the scopes", need.At("required_action.details.scopes").String(), `["https://www.googleapis.com/auth/`+scope+`"]`)
	p.open("/runs/" + id + "/intervention")
	p.press("Connect Google")
	p.press("Allow")
	p.sees("Google is connected.")
	return proceed(t, p.account, id).OK(t).Str("run.id")
}

// approveShown answers an approval whose page shows these texts, and returns the run that goes on.
func approveShown(t *testing.T, p person, id string, texts ...string) string {
	t.Helper()
	rig.Lacks(t, awaitNeed(t, p.account, id, "approval").At("required_action").String(), `"raw"`)
	p.open("/runs/" + id + "/intervention")
	p.sees(texts...)
	p.account.Console(t).Answer(t, id, "Approve")
	if next := p.account.Run(t, id).Str("continued_by"); next != "" {
		return next
	}
	return proceed(t, p.account, id).OK(t).Str("run.id")
}

func TestMailIsTextForTheModelAndForThePerson(t *testing.T) {
	a := server.NewAccount(t)
	p, before := arrive(t, a, "/connections"), len(google.Received())
	read := askGoogle("GET", googletest.Messages+"/1", rig.M{"body": rig.M{}})
	send := func(to string) standin.Script {
		return askGoogle("POST", googletest.Messages+"/send", rig.M{"body": rig.M{"to": to, "subject": "Re: the parcel", "text": "Friday suits me."}})
	}
	id, part := agent(t, a, rig.M{"allow_mutations": true}, read, read, send("a@example.com"), send("a@example.com"), send("b@example.com"), send("b@example.com"), report)
	id = grantScope(t, p, grantScope(t, p, id, "gmail.readonly"), "gmail.send")
	rig.Contains(t, part.Requests()[2].News(), googletest.Text)
	// The yes to one recipient does not cover another.
	id = approveShown(t, p, id, "a@example.com", "Re: the parcel", "Friday suits me.")
	awaitSuccess(t, a, approveShown(t, p, id, "b@example.com"))
	sent := google.Received()[before:]
	rig.Equal(t, "mails", len(sent), 1)
	rig.Contains(t, sent[0], "To: <b@example.com>\r\n", "Friday suits me.")
}

func TestAFileFromDriveGoesBackByteForByte(t *testing.T) {
	a := server.NewAccount(t)
	p, before := arrive(t, a, "/connections"), len(google.Received())
	search := askGoogle("GET", googletest.Files+"?q=name contains 'tax'", rig.M{})
	upload := func(r *standin.Request) standin.Reply {
		file := regexp.MustCompile(`"file_id": ?"([^"]+)"`).FindStringSubmatch(r.Text())[1]
		return askGoogle("POST", "/upload"+googletest.Files, rig.M{"file_id": file, "body": rig.M{"name": "copy.pdf"}})(r)
	}
	// A recipe names the same file so, and the yes still holds.
	uploadLast := askGoogle("POST", "/upload"+googletest.Files, rig.M{"file_id": "last_download", "body": rig.M{"name": "copy.pdf"}})
	id, part := agent(t, a, rig.M{"allow_mutations": true}, search, search, askGoogle("GET", googletest.Files+"/1?alt=media", rig.M{}), upload, upload, uploadLast, report)
	id = grantScope(t, p, grantScope(t, p, id, "drive.readonly"), "drive")
	rig.Contains(t, part.Requests()[2].News(), "found by name contains 'tax'")
	awaitSuccess(t, a, approveShown(t, p, id, "copy.pdf", "1.pdf (15 bytes)"))
	rig.Equal(t, "the upload", google.Received()[before], googletest.PDF)
}

func TestAScopeThatGoogleMissesIsPausedFor(t *testing.T) {
	a := server.NewAccount(t)
	p := arrive(t, a, "/connections")
	freeBusy := askGoogle("POST", "/calendar/v3/freeBusy", rig.M{"body": rig.M{"items": []rig.M{{"id": "primary"}}}})
	other := standin.Tool("request_connection", rig.M{"provider": "google", "scopes": []string{"https://www.googleapis.com/auth/calendar.settings.readonly"}})
	id, _ := agent(t, a, rig.M{}, other, freeBusy, freeBusy, report)
	id = grantScope(t, p, grantScope(t, p, id, "calendar.settings.readonly"), "calendar.freebusy")
	rig.Contains(t, awaitSuccess(t, a, id).Str("result.summary"), "busy")
}
