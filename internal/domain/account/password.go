package account

import (
	"crypto/subtle"
	"fmt"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// A hash states its own costs, so that they can rise without voiding stored ones.
const (
	hashForm   = "argon2id m=%d t=%d %x %x"
	hashMemory = 19 << 10
	hashPasses = 2
	hashSize   = 32
)

// HashPassword hashes a password with a random salt.
func HashPassword(password string, salt []byte) string {
	return fmt.Sprintf(hashForm, hashMemory, hashPasses, salt, stretch(password, salt, hashMemory, hashPasses))
}

// HasPassword reports whether this is the person's password. It takes as long
// for someone who has none, so that timing does not tell which names exist.
func (p Person) HasPassword(password string) bool {
	var memory, passes uint32
	var salt, want []byte
	if _, err := fmt.Sscanf(p.PasswordHash, hashForm, &memory, &passes, &salt, &want); err != nil {
		memory, passes, want = hashMemory, hashPasses, nil
	}
	return subtle.ConstantTimeCompare(stretch(password, salt, memory, passes), want) == 1
}

// Keyboards differ in how they encode an accented letter, hence the normal form.
func stretch(password string, salt []byte, memory, passes uint32) []byte {
	return argon2.IDKey([]byte(norm.NFC.String(password)), salt, passes, memory, 1, hashSize)
}
