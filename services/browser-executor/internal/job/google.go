package job

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
)

const (
	largestGoogleAnswer = 1 << 20
	longestShownBody    = 2000
)

// googleRequest calls one of Google's APIs with the account's token, which
// nothing else sees. It is judged and recorded as a page's request would be.
func (j *job) googleRequest(ctx context.Context) {
	body := []byte(j.action.Body)
	if text := ""; json.Unmarshal(body, &text) == nil {
		body = []byte(text) // Models often send JSON as a string.
	}
	method := cmp.Or(strings.ToUpper(j.action.Method), http.MethodGet)
	u, err := url.Parse(strings.TrimSpace(j.action.URL))
	if err != nil || !j.google.Allows(u) {
		j.reject(fault.New(fault.DestinationBlocked, "google_request reaches Google's API hosts alone").Advise("Use navigate for other sites."))
		return
	}
	origin, _ := account.ParseOrigin(u.String())
	request := policy.Request{Method: method, URL: origin + u.RequestURI(), Origin: origin, ContentType: "application/json"}
	write, refused := j.session.Enforcer.Screen(request)
	if refused != nil {
		j.reject(refused)
		return
	}
	scopes := google.ScopesFor(method, u)
	token, err := j.google.Token(ctx, j.host.Actor, j.owner.Account, scopes)
	if err != nil {
		j.reject(err)
		j.needConnection(err, scopes)
		return
	}
	answered := func(int, string) {}
	if write {
		receipt, ok := j.admitGoogle(ctx, request, body)
		if !ok {
			return
		}
		if write = receipt != nil; write {
			answered = receipt.Answered
		}
	}
	status, answer, err := callGoogle(ctx, request, token, body, answered)
	if status == http.StatusUnauthorized {
		j.google.Forget(token)
		_, err = j.google.Token(ctx, j.host.Actor, j.owner.Account, scopes)
		j.needConnection(err, scopes)
	}
	j.answerGoogle(status, bytes.ReplaceAll(answer, []byte(token), []byte(browser.Mask)), err)
	j.finished.Answer.Uncertain = write && (status == 0 || status >= http.StatusInternalServerError)
}

func (j *job) needConnection(err error, scopes []string) {
	if fault.Is(err, fault.ConnectionMissing) {
		j.finished.Need = &api.Need{
			Type: api.NeedConnection, Reason: api.ReasonConnectionMissing, Details: api.Details{Provider: account.Google, Scopes: scopes},
		}
	}
}

func (j *job) admitGoogle(ctx context.Context, r policy.Request, body []byte) (gate.Receipt, bool) {
	s := j.session
	w := s.Enforcer.Describe(r, body)
	w.Call, w.Effect = true, googleEffect(r)
	receipt, refused := s.Enforcer.AdmitWrite(ctx, w)
	if refused == nil {
		return receipt, true
	}
	if j.reject(refused); j.ask() {
		j.finished.Need.Details.Form = []browser.FormValue{{Label: "Body", Value: shorten(s.Page.Mask(string(body)), longestShownBody)}}
	}
	return nil, false
}

// googleEffect names what a write does, where its method or its path says so.
func googleEffect(r policy.Request) browser.Effect {
	bare, _, _ := strings.Cut(r.URL, "?")
	switch last := strings.ToLower(path.Base(bare)); {
	case r.Method == http.MethodDelete, last == "trash", last == "batchdelete":
		return browser.Delete
	case last == "send":
		return browser.Send
	}
	return ""
}

// callGoogle sends a request once, on a new connection, and follows no redirect.
func callGoogle(ctx context.Context, r policy.Request, token string, body []byte, answered func(int, string)) (int, []byte, error) {
	var response *http.Response
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(body))
	if err == nil {
		request.Header.Set("Authorization", "Bearer "+token)
		request.Header.Set("Content-Type", "application/json")
		response, err = (&http.Transport{DisableKeepAlives: true, Protocols: onlyHTTP1()}).RoundTrip(request)
	}
	if err != nil {
		cause, _ := gate.Explain(err)
		answered(0, cause)
		return 0, nil, fault.New(fault.ActionFailed, "Google did not answer: %s", cause).Advise("Check whether it took effect before you send it again.")
	}
	defer func() { _ = response.Body.Close() }()
	answered(response.StatusCode, "")
	answer, err := io.ReadAll(io.LimitReader(response.Body, largestGoogleAnswer+1))
	switch {
	case err != nil:
		return response.StatusCode, nil, fault.New(fault.ActionFailed, "Google's answer broke off")
	case len(answer) > largestGoogleAnswer:
		return response.StatusCode, nil, fault.New(fault.TooLarge, "Google's answer is over %d bytes", largestGoogleAnswer).
			Advise("Ask for fewer results, or fewer fields.")
	}
	return response.StatusCode, answer, nil
}

func onlyHTTP1() *http.Protocols {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &protocols
}

// answerGoogle gives the status and the body, which stays JSON if it is.
func (j *job) answerGoogle(status int, body []byte, err error) {
	if err == nil {
		result := struct {
			Status int `json:"status"`
			Body   any `json:"body"`
		}{status, j.session.Page.Mask(string(body))}
		if masked := j.session.Page.MaskBytes(body); json.Valid(masked) {
			result.Body = json.RawMessage(masked)
		}
		j.finished.Answer.Result, err = json.Marshal(result)
	}
	switch {
	case err != nil:
		j.fail(err)
	case status >= http.StatusMultipleChoices:
		j.fail(fault.New(fault.ActionFailed, "Google answered %d: %s", status, shorten(j.session.Page.Mask(string(body)), 500)).
			Advise("Read Google's answer before you send another request."))
	default:
		j.succeed()
	}
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
