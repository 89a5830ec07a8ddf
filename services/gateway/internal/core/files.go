package core

import (
	"cmp"
	"context"
	"mime"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const maxFileName = 255

var blobID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,128}\.[0-9a-f]{64}$`)

// MaxFile is the size in bytes of the largest file that may be uploaded.
func (c *Core) MaxFile() int64 { return c.node.Settings.Gateway.MaxUploadMB << 20 }

// PutFile stores a file that a run or a session may attach.
func (c *Core) PutFile(ctx context.Context, who Caller, name, mediaType string, data []byte) (api.FileAnswer, error) {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	err := first(who.May(Operate), checkLine("the file's name", strings.Trim(name, "./"), maxFileName), c.node.Room())
	if len(mediaType) > maxFileName {
		err = first(err, invalid("the file's Content-Type is longer than %d bytes", maxFileName))
	}
	if int64(len(data)) > c.MaxFile() {
		err = first(err, fault.New(fault.TooLarge, "the file is larger than %d MB (RAM_MAX_UPLOAD_MB)", c.MaxFile()>>20))
	}
	if err != nil {
		return api.FileAnswer{}, err
	}
	b, err := c.node.Blobs.Put(ctx, who.Account, node.RandomID("file"), name, cmp.Or(mediaType, "application/octet-stream"), data)
	return api.FileAnswer{File: api.File{ID: b.ID, Name: b.Name, Size: b.Size, SHA256: blob.SHA256(b.ID)}}, err
}

// Artifact is one of the account's screenshots, downloads or uploads. Its name, type and bytes are untrusted.
func (c *Core) Artifact(ctx context.Context, who Caller, id string) (blob.Blob, []byte, error) {
	if err := who.May(Read); err != nil {
		return blob.Blob{}, nil, err
	}
	if !blobID.MatchString(id) {
		return blob.Blob{}, nil, noSuch("artifact", id)
	}
	b, data, err := c.node.Blobs.Get(ctx, who.Account, id)
	if fault.Is(err, fault.NotFound) {
		err = noSuch("artifact", id)
	}
	return b, data, err
}

// NamedArtifact is Artifact under another of its names. A run's files with the same bytes have one id.
// A name that the run does not list for it is ignored, so that a link cannot choose what a file is called.
func (c *Core) NamedArtifact(ctx context.Context, who Caller, id, name string) (blob.Blob, []byte, error) {
	b, data, err := c.Artifact(ctx, who, id)
	if err != nil || name == "" || name == b.Name {
		return b, data, err
	}
	listed, _ := c.Artifacts(ctx, who, blob.Owner(id)) // what no run owns has no other name
	if slices.ContainsFunc(listed.Artifacts, func(a api.Artifact) bool { return a.ID == id && a.Name == name }) {
		b.Name, b.MediaType = name, cmp.Or(mime.TypeByExtension(path.Ext(name)), b.MediaType)
	}
	return b, data, nil
}
