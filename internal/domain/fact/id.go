package fact

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// DeriveID makes an id that depends on its parts alone, so that repeating a
// request finds the same subject with no index.
func DeriveID(prefix string, parts ...string) string {
	var input []byte
	for _, part := range parts {
		input = append(binary.BigEndian.AppendUint32(input, uint32(len(part))), part...) //nolint:gosec // parts are far below 4 GB
	}
	sum := sha256.Sum256(input)
	return prefix + "_" + hex.EncodeToString(sum[:16])
}
