package mcp

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// maxArtifact is about what models take as one image.
const maxArtifact = 5 << 20

type artifactArguments struct {
	ArtifactID string `json:"artifact_id"`
	// ID is the name in the HTTP route.
	ID string `json:"id"`
}

// artifactAnswer describes the bytes that go with it.
type artifactAnswer struct {
	api.File
	MediaType string `json:"media_type"`
	// URL gives the bytes to the same key.
	URL string `json:"url"`
}

func (s *Server) artifact(ctx context.Context, c *call, a artifactArguments) (answer artifactAnswer, err error) {
	id := cmp.Or(a.ArtifactID, a.ID)
	if id == "" {
		return answer, fault.New(fault.InvalidRequest, "artifact_id is required")
	}
	stored, data, err := s.core.Artifact(ctx, c.who, id)
	if err != nil {
		return answer, err
	}
	url := s.core.PublicURL + "/api/artifacts/" + stored.ID
	if len(data) > maxArtifact {
		return answer, fault.New(fault.TooLarge, "the artifact has %d bytes, and this tool returns up to %d", len(data), maxArtifact).
			Advise("Fetch %s with the same key.", url)
	}
	// A site names its download's type, and a host fails on an image that is none.
	seen := http.DetectContentType(data)
	answer = artifactAnswer{api.File{ID: stored.ID, Name: stored.Name, Size: stored.Size, SHA256: blob.SHA256(stored.ID)}, cmp.Or(stored.MediaType, seen), url}
	switch {
	case slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, seen):
		c.extra = append(c.extra, &sdk.ImageContent{MIMEType: seen, Data: data})
		c.attach("base64", data)
	case len(data) == 0:
	case strings.HasPrefix(seen, "text/") && utf8.Valid(data):
		c.extra = append(c.extra, &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: url, MIMEType: answer.MediaType, Text: string(data)}})
		c.attach("text", string(data))
	default:
		c.extra = append(c.extra, &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: url, MIMEType: answer.MediaType, Blob: data}})
		c.attach("base64", data)
	}
	return answer, nil
}
