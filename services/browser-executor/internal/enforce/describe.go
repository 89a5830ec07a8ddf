package enforce

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// record is a request as it may be stored, less its body.
func (e *Enforcer) record(r policy.Request) action.Request {
	url := request.MaskURL(r.URL, e.Page.Mask)
	return action.Request{
		Method: r.Method, URL: strings.ToValidUTF8(url[:min(len(url), browser.MaxURL)], ""), Origin: r.Origin, Channel: r.Channel, Navigation: r.Top,
	}
}

// Describe decodes a write, once, for the policy and for the record.
func (e *Enforcer) Describe(r policy.Request, body []byte) policy.Write {
	w := policy.Write{Request: r, Decoded: r.Decode(body), Record: e.record(r)}
	w.Record.Content = w.Decoded.Record(e.Page.MaskField, e.Key)
	if len(body) > 0 {
		// A hash of a secret would let it be guessed.
		masked := e.Page.MaskBytes(body)
		if w.Secret = !bytes.Equal(masked, body); len(masked) <= request.MaxText {
			masked = []byte(request.MaskCards(string(masked)))
		}
		sum := sha256.Sum256(masked)
		w.Record.BodySHA256 = hex.EncodeToString(sum[:])
	}
	return w
}
