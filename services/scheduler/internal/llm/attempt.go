package llm

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
)

// quirk is something that only some servers need. A server says so by refusing a request, which is then sent again.
type quirk uint32

const (
	// newLimit is max_completion_tokens. OpenAI's reasoning models refuse max_tokens, and other servers silently ignore its successor.
	newLimit quirk = 1 << iota
	// turnAfterTool is an assistant's turn between a tool's result and a user's message, for Mistral.
	turnAfterTool
	// shortIDs is call ids of nine letters and digits, for Mistral and for servers that find another's ids too long.
	shortIDs
	// alwaysReasoning is reasoning_content on every assistant's turn, even one that another model wrote, for DeepSeek.
	alwaysReasoning
	// noEncryptedReasoning is for the Responses API's models that do not reason.
	noEncryptedReasoning
	// noPictures and noReasoning leave those out. They last for one call, since one picture or one signature may be at fault.
	noPictures
	noReasoning

	forOneCall = noPictures | noReasoning
)

// quirks has the words by which a server asks for each.
var quirks = []struct {
	quirk
	words *regexp.Regexp
}{
	{newLimit, regexp.MustCompile(`(?i)use .?max_completion_tokens`)},
	{turnAfterTool, regexp.MustCompile(`(?i)role .{0,2}user.{0,2} after role .{0,2}tool|roles must alternate`)},
	{shortIDs, regexp.MustCompile(`(?i)tool call id.*length (of )?9|(call_id|tool_calls\S*\.id).{0,4}string too long`)},
	{alwaysReasoning, regexp.MustCompile(`(?i)reasoning_content.{0,60}(passed back|is missing)|missing .?reasoning_content`)},
	{noEncryptedReasoning, regexp.MustCompile(`(?i)encrypted content is not supported`)},
	{noReasoning, regexp.MustCompile(`(?i)signature.{0,12}thinking|invalid_encrypted_content|items are not persisted|without its required`)},
	{noPictures, aboutImages},
}

// attempt is one request to a server, and what is known of its reply so far.
type attempt struct {
	chat.Request
	pictures gallery
	quirks   quirk
	// server stands for the server and the model. prefixes[i] stands for those and all that comes before message i.
	// Reasoning goes back only where its signature still holds.
	server   string
	prefixes []string

	size     int
	progress func()
}

func (a *attempt) needs(q quirk) bool { return a.quirks&q != 0 }

// grew counts more of a streamed reply's text.
func (a *attempt) grew(bytes int) error {
	if bytes > 0 {
		a.progress()
	}
	if a.size += bytes; a.size > largestReply {
		return errTooLong
	}
	return nil
}

// whole stands for the whole request, to which the reply's thinking is bound.
func (a *attempt) whole() string { return a.prefixes[len(a.Messages)] }

// try sends a request once. It gives up on a server that only ever says that it is still there.
func (c *Client) try(ctx context.Context, request chat.Request, pictures gallery, known quirk) (chat.Reply, error) {
	const keepAliveFactor = 3
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := keepAliveFactor * c.brain.Timeout
	stalled := time.AfterFunc(patience, func() {
		cancel(fmt.Errorf("it sent only keep-alives for %s (three times RAM_BRAIN_TIMEOUT)", patience))
	})
	defer stalled.Stop()
	a := &attempt{Request: request, pictures: pictures, quirks: known, progress: func() { stalled.Reset(patience) }}
	if a.needs(noPictures) {
		a.pictures = nil
	}
	a.bind(c.brain.URL)
	reply, err := c.provider.ask(ctx, a)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return reply, err
}

func (a *attempt) bind(url string) {
	const digestBytes = 8
	hash := sha256.New()
	add := func(parts ...any) string {
		_ = json.NewEncoder(hash).Encode(parts) // its raw parts are valid, and a hash takes any write
		return hex.EncodeToString(hash.Sum(nil)[:digestBytes])
	}
	a.server = add(url, a.Model)
	a.prefixes = append(a.prefixes, add(a.System, a.Tools))
	for _, m := range a.Messages {
		_, shown := a.pictures[m.Image]
		a.prefixes = append(a.prefixes, add(m, shown))
	}
}

// askedFor is the quirk that an error asks for and that the attempt lacked, or 0.
func askedFor(err error, known quirk) quirk {
	for _, q := range quirks {
		if known&q.quirk == 0 && complains(err, q.words) {
			return q.quirk
		}
	}
	return 0
}
