// Package vault holds the master keys, and does everything that needs them:
// sealing, signing and deriving secrets.
package vault

import (
	"crypto/cipher"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/chacha20poly1305"
)

const keySize = 32

// Vault seals and signs with its newest key, and opens with any of them.
type Vault struct {
	keys []key
	// openers are retired keys, which only open.
	openers []key
}

type key struct {
	id     string
	master []byte
	aead   cipher.AEAD
	signer ed25519.PrivateKey
}

// NewKey returns a random master key, as one line of a key file.
func NewKey() string {
	master := make([]byte, keySize)
	_, _ = rand.Read(master) // never fails
	return base64.StdEncoding.EncodeToString(master)
}

// Parse reads master keys in base64, oldest first, parted by white space.
func Parse(text string) (*Vault, error) {
	v := &Vault{}
	for i, line := range strings.Fields(strings.TrimPrefix(text, "\ufeff")) {
		master, err := base64.StdEncoding.DecodeString(line)
		if err != nil || len(master) != keySize {
			return nil, fmt.Errorf("master key %d is not %d bytes in base64", i+1, keySize)
		}
		k := key{master: master, signer: ed25519.NewKeyFromSeed(derive(master, "sign"))}
		if k.aead, err = chacha20poly1305.NewX(derive(master, "seal")); err != nil {
			return nil, err
		}
		k.id = KeyID(k.public())
		v.keys = append(v.keys, k)
	}
	if len(v.keys) == 0 {
		return nil, errors.New("the master key is empty")
	}
	return v, nil
}

func derive(master []byte, purpose string) []byte {
	out, _ := hkdf.Key(sha256.New, master, nil, "ramtrail/"+purpose, keySize) // fails only for huge lengths
	return out
}

func (k key) public() ed25519.PublicKey { return ed25519.PublicKey(k.signer[ed25519.SeedSize:]) }

func (v *Vault) newest() key { return v.keys[len(v.keys)-1] }

// KeyID names a key by its public half.
func KeyID(public ed25519.PublicKey) string {
	sum := sha256.Sum256(public)
	return hex.EncodeToString(sum[:8])
}

// PublicKeys lists the public half of each key, oldest first.
func (v *Vault) PublicKeys() []ed25519.PublicKey {
	var out []ed25519.PublicKey
	for _, k := range v.keys {
		out = append(out, k.public())
	}
	return out
}

// NewestID is the id of the key that it seals and signs with.
func (v *Vault) NewestID() string { return v.newest().id }

// Oldest returns the vault as it was with its first key alone.
func (v *Vault) Oldest() *Vault { return v.Until(v.keys[0].id) }

// Sign signs a message, and names the key that did.
func (v *Vault) Sign(message []byte) (keyID string, signature []byte) {
	k := v.newest()
	return k.id, ed25519.Sign(k.signer, message)
}

// Secret derives a 32-byte secret for one purpose. It changes when a key is added.
func (v *Vault) Secret(purpose string) []byte { return derive(v.newest().master, "secret/"+purpose) }

// Seal encrypts a value for one place, such as a subject. It opens nowhere else.
func (v *Vault) Seal(place string, plain []byte) string {
	k := v.newest()
	nonce := make([]byte, k.aead.NonceSize())
	_, _ = rand.Read(nonce) // never fails
	return k.id + ":" + base64.StdEncoding.EncodeToString(k.aead.Seal(nonce, nonce, plain, []byte(place)))
}

// Open decrypts what Seal made for the same place.
func (v *Vault) Open(place, sealed string) ([]byte, error) {
	id, text, _ := strings.Cut(sealed, ":")
	for _, k := range slices.Concat(v.keys, v.openers) {
		if k.id != id {
			continue
		}
		box, err := base64.StdEncoding.DecodeString(text)
		n := k.aead.NonceSize()
		if err != nil || len(box) < n {
			return nil, fmt.Errorf("a sealed value of %s is damaged", place)
		}
		plain, err := k.aead.Open(nil, box[:n], box[n:], []byte(place))
		if err != nil {
			return nil, fmt.Errorf("a sealed value of %s is damaged: %w", place, err)
		}
		return plain, nil
	}
	return nil, fmt.Errorf("a value of %s was sealed with key %.16q, which is not among the master keys", place, id)
}
