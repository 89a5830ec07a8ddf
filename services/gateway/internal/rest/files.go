package rest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// formRoom is what a multipart body may hold beside its file.
const formRoom = 64 << 10

func (r router) upload(c call) error {
	limit := r.Core.MaxFile()
	tooLarge := fmt.Sprintf("the file is larger than %d MB (RAM_MAX_UPLOAD_MB)", limit>>20)
	if c.Request().ContentLength > limit+formRoom {
		return fault.New(fault.TooLarge, "%s", tooLarge)
	}
	c.Request().Body = http.MaxBytesReader(c.Response().Writer, c.Request().Body, limit+formRoom)
	form, err := c.Request().MultipartReader()
	if err != nil {
		return fault.New(fault.InvalidRequest, "the body must be multipart/form-data, as 'curl -F file=@report.pdf' sends it")
	}
	var name, mediaType string
	var data []byte
	for {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF) && name == "":
			return fault.New(fault.InvalidRequest, "the form has no file")
		case errors.Is(err, io.EOF):
			return c.created(r.Core.PutFile(c.ctx, c.who, name, mediaType, data))
		case err != nil:
			return unread(err, tooLarge)
		case part.FileName() == "":
			continue
		case name != "":
			return fault.New(fault.InvalidRequest, "the form has several files; send one in each request")
		}
		name, mediaType = part.FileName(), part.Header.Get("Content-Type")
		if data, err = io.ReadAll(part); err != nil {
			return unread(err, tooLarge)
		}
	}
}

// artifact sends bytes that a page chose, so no browser may run them on the console's origin.
func (r router) artifact(c call) error {
	b, data, err := r.Core.NamedArtifact(c.ctx, c.who, c.id(), c.QueryParam("name"))
	if err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set("Content-Disposition", cmp.Or(mime.FormatMediaType("attachment", map[string]string{"filename": b.Name}), "attachment"))
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	header.Set("Content-Length", strconv.Itoa(len(data)))
	c.allowWriting()
	return c.Blob(http.StatusOK, cmp.Or(b.MediaType, "application/octet-stream"), data)
}
