package googletest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/mail"
	"slices"
	"strings"
)

const (
	// Text is that of the one message in the mailbox.
	Text = "Grüße from the depot. It arrives on Friday."
	// Files is the path of Drive's files, of which "1" is a PDF.
	Files = "/drive/v3/files"
	// PDF is that file's bytes, which are not UTF-8.
	PDF = "%PDF-1.4\n\xe2\xe3\xcf\xd3\x00\n"

	scopePrefix = "https://www.googleapis.com/auth/"
)

// Received is what has been sent or uploaded: whole mails, and files' bytes.
func (s *Server) Received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

type object = map[string]any

// routeAPIs serves each route to a token with one of its scopes, as Google's reference lists them.
func (s *Server) routeAPIs(mux *http.ServeMux) {
	route := func(pattern, scopes string, handle http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if s.admits(w, r, strings.Fields(scopes)) {
				handle(w, r)
			}
		})
	}
	const readMail, readDrive = "gmail.modify gmail.readonly", "drive drive.readonly"
	route("GET "+Messages, readMail, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, object{"messages": []object{{"id": "1", "subject": Subject}}})
	})
	route("GET "+Messages+"/1", readMail, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, object{"id": "1", "payload": object{
			"mimeType": "multipart/alternative", "headers": []object{{"name": "Subject", "value": Subject}},
			"parts": []object{{"mimeType": "text/plain", "body": object{"data": base64.URLEncoding.EncodeToString([]byte(Text))}}},
		}})
	})
	route("POST "+Messages+"/send", "gmail.modify gmail.compose gmail.send", s.send)
	route("GET "+Files, readDrive, func(w http.ResponseWriter, r *http.Request) {
		answer(w, http.StatusOK, object{"files": []object{{"id": "1", "name": "found by " + r.Form.Get("q")}}})
	})
	route("GET "+Files+"/1", readDrive, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = io.WriteString(w, PDF)
	})
	route("POST /upload"+Files, "drive drive.file", s.upload)
	route("POST /calendar/v3/freeBusy", "calendar calendar.readonly calendar.freebusy", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, object{"calendars": object{"primary": object{"busy": []object{}}}})
	})
}

func (s *Server) admits(w http.ResponseWriter, r *http.Request, enough []string) bool {
	granted := strings.Fields(s.tokens[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")])
	for i := range enough {
		enough[i] = scopePrefix + enough[i]
	}
	switch {
	case r.Method == http.MethodGet && r.ContentLength != 0:
		http.Error(w, "Your client has issued a malformed or illegal request.", http.StatusBadRequest)
	case len(granted) == 0:
		answer(w, http.StatusUnauthorized, object{"error": object{"status": "UNAUTHENTICATED"}})
	case !slices.ContainsFunc(enough, func(scope string) bool { return slices.Contains(granted, scope) }):
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="`+strings.Join(enough, " ")+`"`)
		answer(w, http.StatusForbidden, object{"error": object{"status": "PERMISSION_DENIED", "message": "Request had insufficient authentication scopes."}})
	default:
		return true
	}
	return false
}

func (s *Server) send(w http.ResponseWriter, r *http.Request) {
	var body struct{ Raw, ThreadID string }
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	unreadable := decoder.Decode(&body)
	raw, _ := base64.URLEncoding.DecodeString(body.Raw) // what cannot be decoded has no recipient
	if m, err := mail.ReadMessage(bytes.NewReader(raw)); unreadable != nil || err != nil || m.Header.Get("To") == "" {
		answer(w, http.StatusBadRequest, object{"error": object{"message": "Recipient address required"}})
		return
	}
	s.counts.Writes++
	s.received = append(s.received, string(raw))
	answer(w, http.StatusOK, object{"id": "sent"})
}

func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	kind, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // any other is refused below
	var parts [][]byte
	for reader := multipart.NewReader(r.Body, params["boundary"]); ; {
		part, err := reader.NextPart()
		if err != nil {
			break
		}
		data, _ := io.ReadAll(part) // a part that breaks off has none after it
		parts = append(parts, data)
	}
	var metadata object
	if r.Form.Get("uploadType") != "multipart" || kind != "multipart/related" || len(parts) != 2 || json.Unmarshal(parts[0], &metadata) != nil {
		answer(w, http.StatusBadRequest, object{"error": object{"message": "Malformed multipart body."}})
		return
	}
	s.counts.Writes++
	s.received = append(s.received, string(parts[1]))
	answer(w, http.StatusOK, metadata)
}
