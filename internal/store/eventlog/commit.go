// Package eventlog is the only way into the streams that hold the truth. It
// appends signed, hash-chained commits under a guard, and reads them back.
package eventlog

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Version is the format of the commits that this release writes.
const Version = 1

// The headers that carry a commit's signature.
const (
	KeyHeader       = "Ram-Key"
	SignatureHeader = "Ram-Signature"
)

// Record is a commit as a stream holds it, not yet decoded.
type Record struct {
	Subject   string
	Seq       uint64
	Body      []byte
	KeyID     string
	Signature string
}

func newRecord(subject string, seq uint64, header nats.Header, body []byte) Record {
	return Record{Subject: subject, Seq: seq, Body: body, KeyID: header.Get(KeyHeader), Signature: header.Get(SignatureHeader)}
}

// Hash is what the subject's next commit names as its predecessor.
func (r Record) Hash() string {
	sum := sha256.Sum256(r.Body)
	return hex.EncodeToString(sum[:])
}

// SignedBy reports whether the signature covers this subject and this exact body.
func (r Record) SignedBy(key ed25519.PublicKey) bool {
	signature, err := base64.StdEncoding.DecodeString(r.Signature)
	return err == nil && len(key) == ed25519.PublicKeySize && ed25519.Verify(key, signed(r.Subject, r.Body), signature)
}

func signed(subject string, body []byte) []byte {
	return append(append(append(make([]byte, 0, len(subject)+1+len(body)), subject...), '\n'), body...)
}

// Envelope is the body of a commit.
type Envelope struct {
	Version int        `json:"v"`
	ID      string     `json:"id"`
	At      time.Time  `json:"at"`
	Actor   fact.Actor `json:"actor"`
	// Prev is the hash of the subject's previous commit. The first has none.
	Prev string `json:"prev,omitempty"`
	// First is the position of this commit's first fact in the subject, from 1.
	First int          `json:"first"`
	Facts []StoredFact `json:"facts,omitempty"`
	// Blob names the blob that holds Facts when they are too large to stand here.
	Blob string `json:"blob,omitempty"`
}

// StoredFact is a fact in a commit. Data is public to the account; Sealed is not.
type StoredFact struct {
	Type   string          `json:"type"`
	Data   json.RawMessage `json:"data"`
	Sealed string          `json:"sealed,omitempty"`
	// Original is set for a copy of an earlier fact.
	Original *Stamp `json:"original,omitempty"`
}

// Stamp is when a fact was stated, and by whom.
type Stamp struct {
	At    time.Time  `json:"at"`
	Actor fact.Actor `json:"actor"`
}

// Stamp is that of one of the commit's facts.
func (e Envelope) Stamp(f StoredFact) Stamp {
	if f.Original != nil {
		return *f.Original
	}
	return Stamp{e.At, e.Actor}
}

// entry is the commit's fact at an index.
func (e Envelope) entry(i int, f fact.Fact) fact.Entry {
	stamp := e.Stamp(e.Facts[i])
	return fact.Entry{ID: e.First + i, At: stamp.At, Actor: stamp.Actor, Fact: f}
}

// Commit is the facts of one decision. Entries and Facts correspond one to one.
type Commit struct {
	Record
	Envelope
	Entries []fact.Entry
	// Unknown names a fact of a later release in it, or a field of a policy that this release would not enforce.
	Unknown string
}

// Head is how far a reader has come in a subject, and the guard of its next
// append. The zero Head is an empty subject.
type Head struct {
	Seq   uint64
	Hash  string
	Facts int
}

// Head is the subject's head once this commit is read.
func (c Commit) Head() Head {
	return Head{Seq: c.Seq, Hash: c.Hash(), Facts: c.First + len(c.Entries) - 1}
}

// Tombstone returns the commit's tombstone, if it begins with one.
func (c Commit) Tombstone() (fact.Tombstone, bool) {
	if len(c.Entries) == 0 {
		return nil, false
	}
	t, ok := c.Entries[0].Fact.(fact.Tombstone)
	return t, ok
}

// Follows returns fault.HistoryBroken unless the commit is the very next after
// head. A tombstone follows anything, since what preceded it may be gone.
func (c Commit) Follows(head Head) error {
	if _, erased := c.Tombstone(); erased || (c.Prev == head.Hash && c.First == head.Facts+1) {
		return nil
	}
	return fault.New(fault.HistoryBroken,
		"the history of %s is broken: commit %d does not follow commit %d", c.Subject, c.Seq, head.Seq)
}
