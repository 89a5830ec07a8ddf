package console

import (
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// The fields that finish adds to every form.
const (
	// formField says whose page the form stood on, and tells this copy of it from any other.
	formField = "_form"
	// pageField is that page's address below /console.
	pageField = "_page"
)

// maxForm leaves room for a body of the API's largest size, percent-encoded.
const maxForm = 3 * core.MaxBody

// formToken is the value of formField on a page that is shown now.
func (v *visit) formToken() string { return v.who.Person + "." + rand.Text() }

// receiveForm does what a form asks, if it comes from a page of this very person's, and does it once.
func (v *visit) receiveForm() error {
	if v.route.public {
		if err := v.readForm(core.MaxBody); err != nil {
			return err
		}
		return v.attempt()
	}
	denied, limit := v.who.May(v.route.right), maxForm+v.core.MaxFile()
	if denied != nil {
		limit = maxForm
	}
	err := v.readForm(limit)
	if v.r.MultipartForm != nil {
		defer func() { _ = v.r.MultipartForm.RemoveAll() }()
	}
	if person, _, bound := strings.Cut(v.text(formField), "."); bound && person != v.who.Person {
		return fault.New(fault.Conflict, "this form was opened under another sign-in. You are now %s in the account %s, so nothing was changed", v.who.Name, v.name).
			Advise("Open the page again, and check the account before you send it.")
	}
	if denied != nil {
		return denied
	} else if err != nil {
		return err
	} else if err := v.reopenQuestion(); err != nil {
		return err
	}
	return v.sendOnce()
}

// readForm reads a form that may have a file of up to limit bytes.
func (v *visit) readForm(limit int64) (err error) {
	if kind, _, _ := mime.ParseMediaType(v.r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
		err = v.r.ParseMultipartForm(maxForm)
	} else {
		limit = min(limit, maxForm)
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
		err = v.r.ParseForm()
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return fault.New(fault.TooLarge, "the form is larger than %d MB", limit>>20)
	} else if err != nil {
		return fault.New(fault.InvalidRequest, "the form cannot be read")
	}
	return nil
}

// text is a field as the person meant it, without the space around it or a browser's line ends.
func (v *visit) text(field string) string {
	return strings.TrimSpace(strings.ReplaceAll(v.r.PostForm.Get(field), "\r\n", "\n"))
}

func (v *visit) ticked(field string) bool { return v.text(field) != "" }

// given is a field for a change, which is nil if it was left empty. It keeps its spaces, as a password must.
func (v *visit) given(field string) *string {
	if value := v.r.PostForm.Get(field); value != "" {
		return &value
	}
	return nil
}

// number is zero for a field that was left empty.
func (v *visit) number(field, label string) (int, error) {
	if !v.ticked(field) {
		return 0, nil
	}
	n, err := strconv.Atoi(v.text(field))
	if err != nil || n < 1 {
		return 0, fault.New(fault.InvalidRequest, "%s must be a whole number above zero", label)
	}
	return n, nil
}

// file is the file that was chosen in a field of a multipart form. Its name is empty if none was.
func (v *visit) file(field string) (name string, data []byte, err error) {
	if v.r.MultipartForm == nil || len(v.r.MultipartForm.File[field]) == 0 {
		return "", nil, nil
	}
	header := v.r.MultipartForm.File[field][0]
	content, err := header.Open()
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = content.Close() }()
	data, err = io.ReadAll(content)
	return header.Filename, data, err
}
