package vault

import (
	"slices"

	"golang.org/x/crypto/chacha20poly1305"
)

func openerPlace(keyID string) string { return "opener/" + keyID }

// Has reports whether the vault can sign with a key.
func (v *Vault) Has(keyID string) bool { return v.index(keyID) >= 0 }

// Opens reports whether the vault opens what a key sealed.
func (v *Vault) Opens(keyID string) bool {
	return v.Has(keyID) || slices.ContainsFunc(v.openers, func(k key) bool { return k.id == keyID })
}

func (v *Vault) index(keyID string) int {
	return slices.IndexFunc(v.keys, func(k key) bool { return k.id == keyID })
}

// Until returns the vault as it was when one of its keys was the newest. With a key that it lacks, that is its first.
func (v *Vault) Until(keyID string) *Vault {
	return &Vault{keys: v.keys[:max(v.index(keyID), 0)+1], openers: v.openers}
}

// Opener is the part of one of its keys that opens and cannot sign, sealed with the newest.
func (v *Vault) Opener(keyID string) string {
	return v.Seal(openerPlace(keyID), derive(v.keys[v.index(keyID)].master, "seal"))
}

// WithOpener returns a vault that also opens what a retired key sealed.
func (v *Vault) WithOpener(keyID, opener string) (*Vault, error) {
	secret, err := v.Open(openerPlace(keyID), opener)
	if err != nil {
		return nil, err
	}
	aead, err := chacha20poly1305.NewX(secret)
	return &Vault{keys: v.keys, openers: append(slices.Clip(v.openers), key{id: keyID, aead: aead})}, err
}
