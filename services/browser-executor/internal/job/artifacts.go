package job

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"
	"path"
	"time"

	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/session"
)

// pictureTimeout bounds a screenshot that nobody waits for.
const pictureTimeout = 5 * time.Second

// keepFiles stores the action's downloads, and for a run a picture of its outcome.
func (j *job) keepFiles(ctx context.Context, downloads []driver.File) {
	a := &j.finished.Answer
	for _, file := range downloads {
		mediaType := cmp.Or(mime.TypeByExtension(path.Ext(file.Name)), http.DetectContentType(file.Data))
		artifact, err := j.keep("download", file.Name, mediaType, file.Data)
		if err != nil {
			j.fail(err)
			continue
		}
		a.Downloads = append(a.Downloads, browser.Download{ID: artifact.ID, Name: artifact.Name, Size: artifact.Size, SHA256: artifact.SHA256})
	}
	j.noteDownloads()
	switch need := j.finished.Need; {
	case j.owner.Direct:
	case a.Screenshot != nil:
		if _, err := j.keep("screenshot", j.pictureName("png"), "image/png", a.Screenshot); err != nil {
			j.fail(err)
		}
		a.Screenshot = nil
	case need != nil && need.Type == api.NeedApproval:
		need.Details.Screenshot = j.keepQuestionPicture(ctx)
	case j.request.Picture:
		j.picture(ctx)
	}
}

// keepQuestionPicture stores the page as it was when its control was operated, or else as it is, and returns its id.
func (j *job) keepQuestionPicture(ctx context.Context) string {
	image := j.session.Question.Picture
	if image == nil {
		image = j.wholePicture(ctx, false)
	}
	if image == nil {
		return ""
	}
	artifact, _ := j.keep("screenshot", j.pictureName("jpg"), "image/jpeg", image)
	return artifact.ID
}

// picture stores a screenshot. An action does not fail for the lack of one.
func (j *job) picture(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, pictureTimeout)
	defer cancel()
	image, err := j.session.Page.Screenshot(ctx, driver.JPEG)
	if err != nil {
		return
	}
	last, now := j.session.Picture, session.Picture{SHA256: sha256.Sum256(image), Run: j.scope}
	if j.finished.Answer.ActionOK {
		// A run stores equal bytes once. Its continuation has no need of them either.
		if now.SHA256 == last.SHA256 && now.Run != last.Run {
			return
		}
		image = shrink(image)
	}
	j.session.Picture = now
	_, _ = j.keep("screenshot", j.pictureName("jpg"), "image/jpeg", image)
}

func (j *job) pictureName(extension string) string {
	return fmt.Sprintf("%03d-%s.%s", j.request.N, j.action.Verb, extension)
}

func (j *job) keep(kind, name, mediaType string, data []byte) (api.Artifact, error) {
	if err := j.host.Room(); err != nil {
		return api.Artifact{}, err
	}
	b, err := j.host.Blobs.Put(j.host.Life, j.owner.Account, j.scope, name, mediaType, data)
	if err != nil {
		j.host.Logger.Error("an artifact could not be stored", "owner", j.scope, "error", err)
		return api.Artifact{}, fault.New(fault.Unavailable, "the %s %q could not be stored", kind, name)
	}
	artifact := api.Artifact{ID: b.ID, Kind: kind, Name: name, Size: b.Size, SHA256: blob.SHA256(b.ID)}
	j.finished.Artifacts = append(j.finished.Artifacts, artifact)
	return artifact, nil
}
