package google

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const sendMail = "https://g.example/gmail/v1/users/me/messages/send"

func aCall(method, address, body string, files ...File) (Call, error) {
	return NewCall(method, must(ParseURL(address)), []byte(body), files)
}

func TestAnAddressIsReadAsItWasMeant(t *testing.T) {
	for written, want := range map[string]string{
		"q=name contains 'tax'&pageSize=5":         "name contains 'tax'",
		"q=name%20contains+%27tax%27":              "name contains 'tax'",
		"q=name = 'R&D #4' and x='a&b'&pageSize=5": "name = 'R&D #4' and x='a&b'",
		`q=from:o'brien "50% für"&x=it's`:          `from:o'brien "50% für"`,
		"q=2030-01-31T09:00:00+02:00":              "2030-01-31T09:00:00+02:00",
	} {
		u := must(ParseURL("https://g.example/a b#c/files?" + written))
		if got := u.Query().Get("q"); got != want || u.Path != "/a b#c/files" || strings.ContainsAny(u.RequestURI(), ` "ü#`) {
			t.Errorf("%s becomes %s, which asks for %q", written, u, got)
		}
	}
}

func TestAMailIsShownAsItWillBeSent(t *testing.T) {
	raw := base64.RawURLEncoding.EncodeToString([]byte("To: a@example.com\r\nBcc: b@example.com\r\nBcc: c@example.com\r\n" +
		"Subject: =?iso-8859-1?q?Gr=FC=DFe?=\r\nContent-Type: text/html; charset=iso-8859-1\r\n\r\n<p>Sch\xf6n</p>"))
	for _, c := range []struct{ url, body, want string }{
		{sendMail, `{"to": ["Åsa <a@example.com>", "b@example.com"], "subject": "Grüße", "text": "One\nTwo €"}`,
			`[{To Åsa <a@example.com>, <b@example.com>} {Subject Grüße} {Text One` + "\n" + `Two €}]`},
		{sendMail, `{"to": "a@example.com", "subject": "Hi\r\nBcc: b@example.com"}`, "[{To <a@example.com>} {Subject Hi\r\nBcc: b@example.com}]"},
		{sendMail, `{"raw": "` + raw + `"}`, `{Bcc b@example.com, c@example.com} {Subject Grüße} {Text of its HTML Schön`},
		{strings.Replace(sendMail, "messages/send", "drafts", 1), `{"message": {"to": "a@example.com"}}`, `[{To <a@example.com>}]`},
		{sendMail, `{"to": "a@example.com\r\nBcc: b@example.com"}`, "to is not a list of addresses"},
		{sendMail, `{"to": "a@example.com", "body": "Hi"}`, `unknown field "body"`},
		{sendMail, `{"raw": "To: a@example.com"}`, "raw is not a mail"},
	} {
		call, err := aCall("POST", c.url, c.body)
		var shown []string
		for _, v := range call.Shown {
			shown = append(shown, "{"+v.Label+" "+v.Value+"}")
		}
		if got := fmt.Sprint(shown, err); !strings.Contains(got, c.want) {
			t.Errorf("%s gives %s", c.body, got)
		}
	}
}

func TestASavedDraftIsShownBeforeItIsSent(t *testing.T) {
	gmail := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI == "/gmail/v1/users/me/drafts/r-1?format=raw" {
			_, _ = fmt.Fprintf(w, `{"id": "r-1", "message": {"raw": %q}}`, base64.URLEncoding.EncodeToString([]byte("To: a@example.com\r\n\r\nHi")))
		}
	}))
	defer gmail.Close()
	for id, want := range map[string]string{"r-1": "To=a%40example.com&Text=Hi&", "gone": "gone"} {
		call := must(aCall("POST", gmail.URL+"/gmail/v1/users/me/drafts/send", `{"id": "`+id+`"}`))
		if got := string((&Client{}).WithDraft(t.Context(), call, "token").AsForm("")); !strings.Contains(got, want) {
			t.Errorf("the draft %s is shown as %s", id, got)
		}
	}
}

func TestTheSameCallHasTheSameBytes(t *testing.T) {
	file := File{Name: "März.pdf", Data: []byte("%PDF-\xff\x00")}
	for address, body := range map[string]string{sendMail: `{"to": "a@example.com"}`, "https://g.example/drive/v3/files": `{"parents": ["p"]}`} {
		first, second := must(aCall("POST", address, body, file)), must(aCall("POST", address, body, file))
		if string(first.Body) != string(second.Body) || first.Shown[len(first.Shown)-1].Value != "März.pdf (7 bytes)" {
			t.Errorf("%s gives %+v and %+v", address, first, second)
		}
	}
}

func TestACallThatGoogleWouldMisreadIsRefused(t *testing.T) {
	for _, empty := range []string{``, `{}`, `null`, `""`, `"{}"`} {
		if call, err := aCall("GET", "https://g.example/drive/v3/files", empty); err != nil || call.Body != nil {
			t.Errorf("a GET with the body %s gives %+v, %v", empty, call, err)
		}
	}
	if _, err := aCall("GET", "https://g.example/drive/v3/files", `{"q": "x"}`); err == nil {
		t.Error("a GET's parameters were dropped")
	}
	if _, err := aCall("POST", "https://g.example/upload/drive/v3/files?uploadType=multipart", `{"name": "a.pdf"}`); err == nil {
		t.Error("an upload with no file was let through")
	}
}

func answered(status int, body string, header http.Header) *http.Response {
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}
}

//nolint:bodyclose // The answers are strings in memory.
func TestAThreadIsReadAsText(t *testing.T) {
	data := func(text string) string { return base64.URLEncoding.EncodeToString([]byte(text)) }
	thread := `{"messages": [{"id": "1", "payload": {"headers": [{"name": "Subject", "value": "Bill"}], "parts": [
		{"mimeType": "text/plain", "headers": [{"name": "Content-Type", "value": "text/plain; charset=iso-8859-1"}], "body": {"data": "` + data("Sch\xf6n") + `"}},
		{"mimeType": "application/pdf", "filename": "bill.pdf", "body": {"attachmentId": "a1", "size": 9}}]}},
		{"id": "2", "payload": {"mimeType": "text/html", "body": {"data": "` + data("<style>p{}</style><b>Paid</b> &amp; done") + `"}}}]}`
	call := must(aCall("GET", "https://g.example/gmail/v1/users/me/threads/1", ""))
	const want = `{"messages":[{"id":"1","mail":{"subject":"Bill","text":"Schön","attachments":[{"name":"bill.pdf","size":9,"attachmentId":"a1"}]}},` +
		`{"id":"2","mail":{"text":"Paid & done"}}]}`
	if got := string(must(call.Read(answered(200, thread, nil), false)).Body); got != want {
		t.Errorf("a model gets %s", got)
	}
	if got := string(must(call.Read(answered(200, thread, nil), true)).Body); !strings.Contains(got, `"payload"`) || !strings.Contains(got, "Schön") {
		t.Errorf("a script gets %s", got)
	}
	call = must(aCall("GET", "https://g.example/gmail/v1/users/me/messages/1/attachments/a1", ""))
	if got := must(call.Read(answered(200, `{"data": "`+data("%PDF-\xff")+`"}`, nil), false)); got.Body != nil || got.File.Name != "attachment.pdf" {
		t.Errorf("an attachment gives %+v", got)
	}
}

//nolint:bodyclose // The answers are strings in memory.
func TestTheNarrowestScopeIsAskedFor(t *testing.T) {
	for request, want := range map[string]string{
		"POST /calendar/v3/freeBusy": "calendar.freebusy", "POST /calendar/v3/calendars/primary/events": "calendar.events",
		"POST /gmail/v1/users/me/messages/send": "gmail.send", "POST /gmail/v1/users/me/drafts": "gmail.compose",
		"GET /v1/presentations/1": "presentations.readonly", "POST /v1/forms/1:batchUpdate": "forms.body",
		"GET /v1/forms/1/responses": "forms.responses.readonly", "GET /books/v1/mylibrary": "books.readonly",
	} {
		method, route, _ := strings.Cut(request, " ")
		challenge := http.Header{"Www-Authenticate": {`Bearer error="insufficient_scope", scope="` + scopePrefix + "all " + scopePrefix + want + `"`}}
		call := Call{Method: method, URL: must(ParseURL("https://g.example" + route))}
		if got := call.ScopeLacking(answered(403, "", challenge), nil); got != scopePrefix+want {
			t.Errorf("%s lacks %s", request, got)
		}
		if own := ScopesFor(method, call.URL); !strings.Contains(route, "books") && own[0] != scopePrefix+want {
			t.Errorf("%s asks for %s", request, own)
		}
		if got := call.ScopeLacking(answered(403, "", nil), []byte(`{"reason": "accessNotConfigured"}`)); got != "" {
			t.Errorf("an API that is not enabled asks for %s", got)
		}
	}
}

func FuzzCall(f *testing.F) {
	f.Add("q=name contains 'a&b'", `{"to": "a@example.com", "subject": "x"}`)
	f.Add("%", `{"raw": "VG86IGFAYi5jDQoNCkhp"}`)
	f.Fuzz(func(t *testing.T, query, body string) {
		inPlainWords([]byte(body), false)
		u, err := ParseURL(sendMail + "?" + query)
		if err != nil || u.Host != "g.example" || strings.ContainsAny(u.RequestURI(), " \r\n") {
			t.Fatalf("%q gives %v, %v", query, u, err)
		}
		_, _ = NewCall("POST", u, []byte(body), nil)
	})
}
