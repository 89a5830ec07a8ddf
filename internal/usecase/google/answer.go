package google

import (
	"cmp"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// largestText bounds what is given as text, and largestFile what is read at all.
	largestText = 1 << 20
	largestFile = 48 << 20
)

var attachmentRoute = regexp.MustCompile(`^/gmail/v1/users/[^/]+/messages/[^/]+/attachments/[^/]+$`)

// Answer is what Google said, in the form that its asker can use.
type Answer struct {
	// Body is JSON or text. It is empty for a file that is neither, or is too long.
	Body []byte
	// File is set for a download or an attachment.
	File *File
}

// Read reads Google's answer to a call. For a script, which may pick any of Google's fields, it only adds to them.
func (c Call) Read(response *http.Response, forScript bool) (Answer, error) {
	data, err := io.ReadAll(io.LimitReader(response.Body, largestFile+1))
	if err != nil {
		return Answer{}, fault.New(fault.ActionFailed, "Google's answer broke off")
	} else if len(data) > largestFile {
		return Answer{}, fault.New(fault.TooLarge, "Google's answer is over %d MB", largestFile>>20)
	}
	answer := Answer{Body: data}
	var attached struct{ Data string }
	switch route := c.URL.Path; {
	case response.StatusCode >= http.StatusMultipleChoices:
	case attachmentRoute.MatchString(route) && json.Unmarshal(data, &attached) == nil:
		content, _ := decodeBase64(attached.Data) // Gmail wrote it
		if answer.File = namedFile("attachment", "", content); !forScript {
			answer.Body = nil
		}
	case c.URL.Query().Get("alt") == "media" || strings.HasSuffix(route, "/export") || !utf8.Valid(data):
		_, params, _ := mime.ParseMediaType(response.Header.Get("Content-Disposition")) // Drive often names no file
		answer.File = namedFile(cmp.Or(params["filename"], path.Base(strings.TrimSuffix(route, "/export"))), response.Header.Get("Content-Type"), data)
		if !utf8.Valid(data) || !strings.HasPrefix(http.DetectContentType(data), "text/") {
			answer.Body = nil
		}
	case strings.HasPrefix(route, "/gmail/"):
		answer.Body = inPlainWords(data, forScript)
	}
	if len(answer.Body) <= largestText {
		return answer, nil
	} else if answer.File != nil {
		return Answer{File: answer.File}, nil
	}
	return Answer{}, fault.New(fault.TooLarge, "Google's answer is over %d bytes", largestText).Advise("Ask for fewer results, or fewer fields.")
}

// extensions are those of what Drive exports. A machine's own table may lack them, or offer several.
var extensions = map[string]string{
	"application/pdf": ".pdf", "text/csv": ".csv", "text/plain": ".txt", "text/html": ".html", "application/json": ".json",
	"image/png": ".png", "image/jpeg": ".jpg", "application/zip": ".zip",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":         ".xlsx",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document":   ".docx",
	"application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
}

func namedFile(name, contentType string, data []byte) *File {
	mediaType, _, _ := mime.ParseMediaType(cmp.Or(contentType, http.DetectContentType(data))) // an odd one adds no extension
	if name = path.Base(name); path.Ext(name) == "" {
		name += extensions[mediaType]
	}
	return &File{Name: name, MediaType: mediaType, Data: data}
}

// mediaType is safe in a header, whatever the file's own says.
func (f File) mediaType() string {
	stated, _, err := mime.ParseMediaType(f.MediaType)
	if err == nil && stated != "application/octet-stream" && stated != "application/x-www-form-urlencoded" {
		return stated
	}
	for mediaType, extension := range extensions {
		if strings.EqualFold(path.Ext(f.Name), extension) {
			return mediaType
		}
	}
	return http.DetectContentType(f.Data)
}
