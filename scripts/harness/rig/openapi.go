package rig

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/ramtrail/ramtrail/schemas"
)

// Lenient is a header for a request that a test knows to be outside the OpenAPI
// document, and expects the server to accept anyway. Its answer is still checked.
const Lenient = "Rig-Lenient"

// breached makes Main fail, also where a test took the error for a server that was down.
var breached atomic.Bool

// documented holds a test's traffic to the OpenAPI document. It stays out of the way of benchmarks.
type documented struct{ next http.RoundTripper }

func (d documented) RoundTrip(request *http.Request) (*http.Response, error) {
	answer, err := d.next.RoundTrip(request)
	if bench := flag.Lookup("test.bench"); err != nil || !testing.Testing() || (bench != nil && bench.Value.String() != "") {
		return answer, err
	}
	err = Conforms(request, answer)
	if errors.Is(err, ErrUndocumented) {
		breached.Store(true)
		fmt.Fprintln(os.Stderr, err)
	}
	if err != nil {
		_ = answer.Body.Close()
		return nil, err
	}
	return answer, nil
}

// ErrUndocumented marks traffic that the OpenAPI document does not allow.
var ErrUndocumented = errors.New("not as schemas/openapi/*.yaml says")

// Conforms checks an exchange with the API against the OpenAPI document: every
// answer, and every request that was accepted. It leaves the answer's body readable.
func Conforms(request *http.Request, answer *http.Response) error {
	path := request.URL.Path
	if !strings.HasPrefix(path, "/api/") && !slices.Contains([]string{"/healthz", "/readyz", "/metrics"}, path) {
		return nil
	}
	var body []byte
	if isJSON(answer.Header) && request.Method != http.MethodHead {
		var err error
		if body, err = io.ReadAll(answer.Body); err != nil {
			return err
		}
		_ = answer.Body.Close()
		answer.Body = io.NopCloser(bytes.NewReader(body))
	}
	if err := check(request, answer, body); err != nil {
		return fmt.Errorf("%d from %s %s is %w: %.1500s\n%.1000s", answer.StatusCode, request.Method, path, ErrUndocumented, err.Error(), body)
	}
	return nil
}

func check(request *http.Request, answer *http.Response, body []byte) error {
	input := &openapi3filter.RequestValidationInput{Request: request.Clone(request.Context()), Options: &openapi3filter.Options{
		AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true, IncludeResponseStatus: true,
		ExcludeRequestBody:  !isJSON(request.Header) || request.GetBody == nil,
		ExcludeResponseBody: body == nil && answer.StatusCode < http.StatusBadRequest,
	}}
	if input.Route, input.PathParams = find(request); input.Route == nil {
		if answer.StatusCode >= http.StatusMultipleChoices {
			return nil
		}
		return errors.New("the document lacks this route")
	}
	if answer.StatusCode < http.StatusMultipleChoices && request.Header.Get(Lenient) == "" {
		if input.Request.Body = http.NoBody; request.GetBody != nil {
			input.Request.Body, _ = request.GetBody() // it reads from memory
		}
		input.Options.ExcludeRequestBody = input.Options.ExcludeRequestBody || input.Route.Operation.RequestBody == nil
		if err := openapi3filter.ValidateRequest(request.Context(), input); err != nil {
			return err
		}
	}
	return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Options: input.Options,
		Status: answer.StatusCode, Header: answer.Header, Body: io.NopCloser(bytes.NewReader(body)),
	})
}

func isJSON(header http.Header) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "application/json")
}

// OpenAPI is the document that the binary serves.
var OpenAPI = sync.OnceValue(func() *openapi3.T {
	document, err := openapi3.NewLoader().LoadFromData(schemas.OpenAPI)
	if err != nil {
		panic(err)
	}
	return document
})

// find returns a request's operation, and the values in its path.
func find(request *http.Request) (*routers.Route, map[string]string) {
	segments := strings.Split(request.URL.EscapedPath(), "/")
	for template, item := range OpenAPI().Paths.Map() {
		values := map[string]string{}
		fits := slices.EqualFunc(strings.Split(template, "/"), segments, func(want, got string) bool {
			if name, varies := strings.CutPrefix(want, "{"); varies {
				values[strings.TrimSuffix(name, "}")] = got
				return got != ""
			}
			return want == got
		})
		if operation := item.Operations()[request.Method]; fits && operation != nil {
			return &routers.Route{Spec: OpenAPI(), Path: template, PathItem: item, Method: request.Method, Operation: operation}, values
		}
	}
	return nil, nil
}
