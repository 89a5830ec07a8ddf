// Package audit checks and retells history. It reads the streams alone, needs
// no master key except to sign what it hands out, and changes nothing.
package audit

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/streams"
)

// PublicKey is an installation's first public key, which vouches for the later ones.
type PublicKey []byte

// ParseKey reads a public key as String writes it.
func ParseKey(text string) (PublicKey, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")))
	if err != nil || len(key) != ed25519.PublicKeySize {
		return nil, errors.New(`that is not a public key; "ramtrail audit key" prints one`)
	}
	return key, nil
}

func (k PublicKey) String() string { return base64.StdEncoding.EncodeToString(k) }

// ring is the keys that may sign an installation's commits.
type ring struct {
	root PublicKey
	keys map[string]ed25519.PublicKey
	// retired has, for each key that was, the last sequence of each stream that it may have signed.
	retired map[string]map[string]uint64
}

// newRing trusts the given key, or failing that the first that the installation's
// subject names, and then each key that a trusted one added.
func newRing(signers []eventlog.Record, root PublicKey) ring {
	r := ring{keys: map[string]ed25519.PublicKey{}, retired: map[string]map[string]uint64{}}
	if root != nil {
		r.trust(ed25519.PublicKey(root))
	}
	for _, record := range signers {
		var envelope eventlog.Envelope
		if json.Unmarshal(record.Body, &envelope) != nil || (r.root != nil && r.check(record) != nil) {
			continue
		}
		for _, f := range envelope.Facts {
			var added installation.SignerAdded
			if f.Type == added.Type() && json.Unmarshal(f.Data, &added) == nil {
				r.trust(added.PublicKey)
			}
			var retired installation.SignerRetired
			if f.Type == retired.Type() && json.Unmarshal(f.Data, &retired) == nil {
				r.retired[retired.KeyID] = retired.Through
			}
		}
	}
	return r
}

func (r *ring) trust(key ed25519.PublicKey) {
	if r.root == nil {
		r.root = PublicKey(key)
	}
	r.keys[vault.KeyID(key)] = key
}

// check says what is wrong with a record's signature, if anything is.
func (r *ring) check(record eventlog.Record) error {
	key, known := r.keys[record.KeyID]
	switch {
	case record.Signature == "":
		return errors.New("it is not signed")
	case !known:
		return fmt.Errorf("it names the key %.16q, which is not this installation's", record.KeyID)
	case r.retired[record.KeyID] != nil && record.Seq > r.retired[record.KeyID][streams.Parse(record.Subject).Stream()]:
		return fmt.Errorf("it names the key %.16q, which had been retired", record.KeyID)
	case !record.SignedBy(key):
		return errors.New("its signature does not match: it was forged or changed")
	}
	return nil
}

// Seal is the installation's signature on a document. The document's kind
// stands where a commit's subject does, so neither can pass for the other.
type Seal struct {
	KeyID     string `json:"key_id"`
	Signature string `json:"signature"`
}

func seal(v *vault.Vault, kind string, document any) (*Seal, error) {
	body, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	id, signature := v.Sign(append([]byte(kind+"\n"), body...))
	return &Seal{KeyID: id, Signature: base64.StdEncoding.EncodeToString(signature)}, nil
}

func (r *ring) checkSeal(s *Seal, kind string, document any) error {
	body, err := json.Marshal(document)
	if err != nil {
		return err
	}
	record := eventlog.Record{Subject: kind, Body: body}
	if s != nil {
		record.KeyID, record.Signature = s.KeyID, s.Signature
	}
	return r.check(record)
}
