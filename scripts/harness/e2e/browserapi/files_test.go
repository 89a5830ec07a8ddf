package browserapi_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestADownloadBecomesAnArtifactOfTheAccount(t *testing.T) {
	c := newCaller(t, server)
	answer := c.do(aim(t, c.open("/files.html"), "follow", "link_id", "Catalogue"))
	wantFields(t, answer, rig.M{
		"downloads.0.name": "catalogue.csv", "downloads.0.size": len(catalogue), "downloads.1": nil,
		"downloads.0.sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(catalogue))),
	})
	path := "/api/artifacts/" + answer.Str("downloads.0.id")
	if got := c.Get(t, path).OK(t).Body; string(got) != catalogue {
		t.Errorf("the artifact holds %q", got)
	}
	server.NewAccount(t).Get(t, path).WantError(t, http.StatusNotFound, "not_found")
}

func TestAnUploadReachesTheSite(t *testing.T) {
	c := newCaller(t, server)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", "memoir.txt")
	_, _ = io.WriteString(part, "Chapter one")
	_ = form.Close()
	file := rig.M{"file_id": c.With("Content-Type", form.FormDataContentType()).Post(t, "/api/files", body.Bytes()).OK(t).Str("file.id")}

	page := c.do(aim(t, c.open("/files.html"), "upload", "field_id", "Your book", file))
	wantText(t, c.do(aim(t, page, "click", "target_id", "Hand in")), "page.text", "Received memoir.txt: Chapter one")

	byLabel := rig.M{"label": "Your book"}
	s := c.create("/files.html")
	c.do(s.action("upload", byLabel, file))
	wantText(t, c.do(s.action("click", rig.M{"text": "Hand in"})), "text", "Received memoir.txt: Chapter one")

	stranger := newCaller(t, server)
	wantRefusal(t, stranger.send(stranger.create("/files.html").action("upload", byLabel, file)), http.StatusNotFound, "not_found")
}
