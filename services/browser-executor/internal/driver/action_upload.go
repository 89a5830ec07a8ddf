package driver

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const chooserPatience = 3 * time.Second

type fileChooser struct {
	cdp           *chromium.Channel
	BackendNodeID int
	Mode          string
}

func (t *tab) followChoosers(cdp *chromium.Channel) {
	devtools.On(cdp, "Page.fileChooserOpened", func(e fileChooser) {
		e.cdp = cdp
		select {
		case read(t.s, func() chan fileChooser { return t.chooser }) <- e:
		default:
			t.askFiles(e)
		}
	})
}

// upload attaches files to a file input, or to the chooser that a click on the target opens.
func (j *job) upload(ctx context.Context) error {
	if j.hooks.File == nil {
		return fault.New(fault.InvalidRequest, "there are no files to upload here")
	}
	var aimed struct {
		Target   browser.Target
		Multiple bool
	}
	h, err := j.aim(ctx, func(h handle) error { return h.call(ctx, "aimUpload", j.at(h), &aimed) })
	if err != nil {
		return err
	}
	if err := takesFiles(h, len(j.a.Files()), aimed.Multiple || aimed.Target.Kind != "file"); err != nil {
		return err
	}
	var paths []string
	for _, id := range j.a.Files() {
		file, err := j.hooks.File(id)
		if err != nil {
			return err
		}
		path, err := j.s.stage(file)
		if err != nil {
			return err
		}
		paths = append(paths, path)
	}
	if aimed.Target.Kind != "file" {
		return j.uploadByChooser(ctx, h, paths)
	}
	input, err := h.world().run(ctx, params{"functionDeclaration": "() => ramtrail.fileInput()"})
	if err != nil {
		return err
	}
	j.dispatch(h.path...)
	j.operated(h, aimed.Target)
	err = h.world().send(ctx, "DOM.setFileInputFiles", params{"objectId": input.Result.ObjectID, "files": paths}, nil)
	return unlessLeft(err)
}

func takesFiles(h handle, count int, several bool) error {
	if count > 1 && !several {
		return fault.New(fault.ValueRefused, "%s takes one file at a time, and %d were given", h.name, count)
	}
	return nil
}

func (j *job) uploadByChooser(ctx context.Context, h handle, paths []string) error {
	t, opened := j.tab, make(chan fileChooser, 1)
	j.s.update(func() { t.chooser = opened })
	defer j.s.update(func() { t.chooser = nil })
	if err := h.world().send(ctx, "Page.setInterceptFileChooserDialog", params{"enabled": true}, nil); err != nil {
		return err
	}
	if err := j.click(ctx); err != nil {
		return err
	}
	select {
	case chooser := <-opened:
		if err := takesFiles(h, len(paths), chooser.Mode == "selectMultiple"); err != nil {
			return err
		}
		return devtools.Send(ctx, t.life, chooser.cdp, "DOM.setFileInputFiles", params{"backendNodeId": chooser.BackendNodeID, "files": paths}, nil)
	case <-time.After(chooserPatience):
		return fault.New(fault.ActionFailed, "%s was clicked, but is no file input and asked for no file", h.name)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// stage writes a file where Chromium can read it for as long as the session
// lasts: a form reads its files only when it is sent.
func (s *Session) stage(file File) (string, error) {
	var root string
	var err error
	s.update(func() {
		if err = context.Cause(s.life); err == nil && s.uploads == "" {
			s.uploads, err = os.MkdirTemp("", "ramtrail-uploads-")
		}
		root = s.uploads
	})
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(root, "")
	if err != nil {
		return "", err
	}
	name := filepath.Base(file.Name)
	if !filepath.IsLocal(name) || name == "." {
		name = "upload"
	}
	path := filepath.Join(dir, name)
	return path, os.WriteFile(path, file.Data, 0o600)
}
