package browserapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// The limits of a request's body and of an answer's.
const (
	maxRequest = 100 << 10
	maxAnswer  = 8 << 20
)

// Serve answers a POST of an action, or a GET with ?health=1.
func (b *API) Serve(w http.ResponseWriter, r *http.Request, caller Caller) {
	var a browser.Action
	var err error
	switch {
	case r.Method == http.MethodPost:
		a, err = decode(http.MaxBytesReader(w, r.Body, maxRequest))
	case !r.URL.Query().Has("health"):
		w.Header().Set("Allow", http.MethodPost)
		err = fault.New(fault.MethodNotAllowed, "send an action with POST, or ask GET ?health=1")
	default:
		if _, ready := b.node.Presence.Pool(api.DefaultPool); ready {
			send(w, http.StatusOK, encode(browser.Health{OK: true, Ready: true, Version: browser.Version}))
			return
		}
		err = noBrowser()
	}
	var answer browser.Answer
	var status int
	if err != nil {
		answer, status = present(refusal(err), a)
	} else {
		answer, status = b.Do(r.Context(), caller, a)
	}
	body := encode(answer)
	if len(body) > maxAnswer {
		answer, status = present(tooLarge(answer, len(body)), a)
		body = encode(answer)
	}
	if answer.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(answer.RetryAfter))
	}
	send(w, status, body)
}

// tooLarge stands in for an answer that cannot be sent, and keeps what it said of the dispatch.
func tooLarge(whole browser.Answer, size int) browser.Answer {
	answer := refusal(fault.New(fault.TooLarge, "the answer is %d bytes, and the limit is 8 MB", size).
		Advise("The action was carried out. Ask for a smaller result or a smaller viewport."))
	answer.Verb, answer.SessionID, answer.Duplicate = whole.Verb, whole.SessionID, whole.Duplicate
	answer.Rejected, answer.Uncertain, answer.Downloads = whole.Rejected, whole.Uncertain, whole.Downloads
	return answer
}

// decode reads an action. Fields that it does not know are ignored, since clients add their own.
func decode(body io.Reader) (a browser.Action, err error) {
	data, err := io.ReadAll(body)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return a, fault.New(fault.TooLarge, "the request is larger than 100 KB")
	} else if err != nil {
		return a, fault.New(fault.InvalidRequest, "the request's body could not be read: %v", err)
	}
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &a)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return a, fault.New(fault.InvalidRequest, "%s must be %s, and is a JSON %s", field, kindName(wrong.Type.Kind()), wrong.Value)
	} else if ok {
		return a, fault.New(fault.InvalidRequest, "the request must be one JSON object, and is a JSON %s", wrong.Value)
	} else if err != nil {
		return a, fault.New(fault.InvalidRequest, "the request cannot be read as JSON: %v", err)
	}
	return a, nil
}

func kindName(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	}
	return "an object"
}

func encode(v any) []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // its only raw JSON has been through the log's decoder
	return body.Bytes()
}

func send(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller has gone, and can repeat the request to get the answer
}
