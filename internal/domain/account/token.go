package account

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

const idPrefix = "acc"

// The kinds of token.
const (
	KeyToken     = "ram"
	LinkToken    = "ramlink"
	SessionToken = "ramsession"
)

// Token makes a secret from random letters and digits. It names its account,
// so that checking it takes one subject and no index.
func Token(kind, accountID, random string) string {
	return kind + "_" + strings.TrimPrefix(accountID, idPrefix+"_") + "_" + random
}

var tokenForm = regexp.MustCompile(`^([a-z]+)_([0-9a-f]{32})_[A-Za-z0-9]{16,64}$`)

// Issuer is the id of the account that a token of this kind claims to be from.
func Issuer(kind, token string) (accountID string, ok bool) {
	parts := tokenForm.FindStringSubmatch(token)
	if parts == nil || parts[1] != kind {
		return "", false
	}
	return idPrefix + "_" + parts[2], true
}

// Digest is what the log keeps of a token. Tokens are random, so a fast hash is safe.
func Digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
