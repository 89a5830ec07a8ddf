package job

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"path"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/internal/platform/upstream"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
)

const (
	longestShownValue = 20_000
	// largestGoogleFiles bounds the files of one request together.
	largestGoogleFiles = 64 << 20
)

// googleRequest calls one of Google's APIs with the account's token, which
// nothing else sees. It is judged and recorded as a page's request would be.
func (j *job) googleRequest(ctx context.Context) {
	call, err := j.googleCall(ctx)
	if err != nil {
		j.reject(err)
		return
	}
	origin, _ := account.ParseOrigin(call.URL.String())
	judged := policy.Request{Method: call.Method, URL: origin + call.URL.RequestURI(), Origin: origin, ContentType: call.ContentType}
	if call.OnlyAsks() {
		judged.Method = http.MethodGet
	}
	write, refused := j.session.Enforcer.Screen(judged)
	if refused != nil {
		j.reject(refused)
		return
	}
	scopes := google.ScopesFor(call.Method, call.URL)
	token, err := j.google.Token(ctx, j.host.Actor, j.owner.Account, scopes)
	if err != nil {
		j.reject(err)
		j.needConnection(err, scopes)
		return
	}
	answered := func(int, string) {}
	if write {
		receipt, ok := j.admitGoogle(ctx, judged, j.google.WithDraft(ctx, call, token))
		if !ok {
			return
		}
		if write = receipt != nil; write {
			answered = receipt.Answered
		}
	}
	status := j.sendToGoogle(ctx, call, token, answered)
	j.finished.Answer.Uncertain = write && (status == 0 || status >= http.StatusInternalServerError)
}

func (j *job) googleCall(ctx context.Context) (google.Call, error) {
	u, err := google.ParseURL(j.action.URL)
	if err != nil || !j.google.Allows(u) {
		return google.Call{}, fault.New(fault.DestinationBlocked, "google_request reaches Google's API hosts alone").Advise("Use navigate for other sites.")
	}
	action, err := j.withLastDownload(j.action)
	if err != nil {
		return google.Call{}, err
	}
	var files []google.File
	size := 0
	for _, id := range action.Files() {
		stored, data, err := j.host.Blobs.Get(ctx, j.owner.Account, id)
		if fault.Is(err, fault.NotFound) {
			err = fault.New(fault.NotFound, "%.80q names no file of this account", id).Advise("Use the id of a download, or of a file from POST /api/files.")
		} else if size += len(data); size > largestGoogleFiles {
			err = fault.New(fault.TooLarge, "the files have more than %d MB together", largestGoogleFiles>>20)
		}
		if err != nil {
			return google.Call{}, err
		}
		files = append(files, google.File{Name: stored.Name, MediaType: stored.MediaType, Data: data})
	}
	return google.NewCall(j.action.Method, u, j.action.Body, files)
}

func (j *job) needConnection(err error, scopes []string) {
	if fault.Is(err, fault.ConnectionMissing) {
		j.finished.Need = &api.Need{
			Type: api.NeedConnection, Reason: api.ReasonConnectionMissing, Details: api.Details{Provider: account.Google, Scopes: scopes},
		}
	}
}

func (j *job) admitGoogle(ctx context.Context, r policy.Request, call google.Call) (gate.Receipt, bool) {
	s := j.session
	w := s.Enforcer.Describe(r, call.Body)
	if call.Encoded {
		// The person sees what the bytes say. Their digest holds the yes to the bytes themselves.
		digest := w.Record.BodySHA256
		r.ContentType = "application/x-www-form-urlencoded"
		w = s.Enforcer.Describe(r, call.AsForm(digest))
		w.Record.BodySHA256 = digest
	}
	w.Call, w.Effect = true, googleEffect(call)
	receipt, refused := s.Enforcer.AdmitWrite(ctx, w)
	if refused == nil {
		return receipt, true
	}
	if j.reject(refused); j.ask() {
		d := &j.finished.Need.Details
		d.Form = nil
		for _, v := range call.Shown {
			d.Form = append(d.Form, browser.FormValue{Label: v.Label, Value: shorten(request.MaskCards(s.Page.Mask(v.Value)), longestShownValue)})
		}
	}
	return nil, false
}

// googleEffect names what a write does, where its method or its path says so.
func googleEffect(call google.Call) browser.Effect {
	switch last := strings.ToLower(path.Base(call.URL.Path)); {
	case call.Method == http.MethodDelete, last == "trash", last == "batchdelete":
		return browser.Delete
	case last == "send":
		return browser.Send
	}
	return ""
}

// sendToGoogle sends a request once, on a new connection, and follows no redirect. It returns Google's status, or 0.
func (j *job) sendToGoogle(ctx context.Context, call google.Call, token string, answered func(int, string)) int {
	response, err := j.google.Send(ctx, call, token)
	if err != nil {
		cause, _ := upstream.Explain(err)
		answered(0, cause)
		j.fail(fault.New(fault.ActionFailed, "Google did not answer: %s", cause).Advise("Check whether it took effect before you send it again."))
		return 0
	}
	defer func() { _ = response.Body.Close() }()
	answered(response.StatusCode, "")
	answer, err := call.Read(response, !j.action.Agent())
	answer.Body = bytes.ReplaceAll(answer.Body, []byte(token), []byte(browser.Mask))
	scopes := google.ScopesFor(call.Method, call.URL)
	if response.StatusCode == http.StatusUnauthorized {
		j.google.Forget(token)
		_, err = j.google.Token(ctx, j.host.Actor, j.owner.Account, scopes)
	} else if scope := call.ScopeLacking(response, answer.Body); scope != "" && !j.google.Granted(ctx, j.owner.Account, scope) {
		scopes, err = []string{scope}, fault.New(fault.ConnectionMissing, "the Google connection lacks the scope %.200s", scope)
	}
	j.needConnection(err, scopes)
	if err == nil {
		err = j.answerGoogle(response.StatusCode, answer)
	}
	if err != nil {
		j.fail(err)
	} else {
		j.succeed()
	}
	j.noteDownloads()
	return response.StatusCode
}

// answerGoogle gives the status and the body, which stays JSON if it is. A file becomes an artifact.
func (j *job) answerGoogle(status int, answer google.Answer) (err error) {
	a, page := &j.finished.Answer, j.session.Page
	result := struct {
		Status int    `json:"status"`
		Body   any    `json:"body"`
		FileID string `json:"file_id,omitempty"`
	}{Status: status, Body: page.Mask(string(answer.Body))}
	if masked := page.MaskBytes(answer.Body); json.Valid(masked) {
		result.Body = json.RawMessage(masked)
	}
	if file := answer.File; file != nil {
		artifact, err := j.keep("download", file.Name, file.MediaType, file.Data)
		if err != nil {
			return err
		}
		result.FileID = artifact.ID
		a.Downloads = append(a.Downloads, browser.Download{ID: artifact.ID, Name: artifact.Name, Size: artifact.Size, SHA256: artifact.SHA256})
	}
	if a.Result, err = json.Marshal(result); err != nil || status < http.StatusMultipleChoices {
		return err
	}
	const longestQuote = 500
	return fault.New(fault.ActionFailed, "Google answered %d: %s", status, shorten(page.Mask(string(answer.Body)), longestQuote)).
		Advise("Read Google's answer before you send another request.")
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
