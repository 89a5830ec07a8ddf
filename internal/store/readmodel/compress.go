package readmodel

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// compressedFrom is the size from which a commit's events hold a page, and are worth compressing.
const compressedFrom = 2 << 10

// Only a bad option makes either of these fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(256<<10))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil)
		return d
	})
)

// Compress gives the stored form of a commit's events, which are lines of JSON.
func Compress(lines []byte) []byte {
	if len(lines) < compressedFrom {
		return lines
	}
	return encoder().EncodeAll(lines, nil)
}

// Decompress undoes Compress.
func Decompress(stored []byte) ([]byte, error) {
	if len(stored) == 0 || stored[0] == '{' {
		return stored, nil
	}
	return decoder().DecodeAll(stored, nil)
}
