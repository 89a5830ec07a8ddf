package audit

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"time"
)

const (
	checkpointKind = "ramtrail/checkpoint"
	// format is the version of checkpoints and bundles.
	format = 1
)

// Checkpoint says what the streams held at one time. Kept elsewhere, it shows
// what a chain cannot: that a tail was cut, or that the key's holder rewrote history.
type Checkpoint struct {
	Version   int             `json:"v"`
	At        time.Time       `json:"at"`
	PublicKey PublicKey       `json:"public_key"`
	Streams   map[string]Mark `json:"streams"`
	Seal      *Seal           `json:"seal,omitempty"`
}

// Mark is a stream up to a sequence. Digest covers each commit's sequence, subject and print.
type Mark struct {
	Sequence uint64 `json:"sequence"`
	Digest   string `json:"digest"`
}

// ParseCheckpoint reads a checkpoint. Verify checks its signature.
func ParseCheckpoint(data []byte) (*Checkpoint, error) {
	var c Checkpoint
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &c); err != nil {
		return nil, fmt.Errorf("it is not a checkpoint: %w", err)
	}
	switch {
	case c.Streams == nil || c.PublicKey == nil:
		return nil, errors.New(`it is not a checkpoint; "ramtrail audit verify --write-checkpoint FILE" writes one`)
	case c.Version != format:
		return nil, fmt.Errorf("its format is version %d, and this release reads version %d", c.Version, format)
	}
	return &c, nil
}

func (c Checkpoint) unsealed() Checkpoint {
	c.Seal = nil
	return c
}

// digest sums up a stream from its first sequence on.
type digest struct {
	sum hash.Hash
	seq uint64
	buf []byte
}

func newDigest() *digest { return &digest{sum: sha256.New()} }

func (d *digest) add(seq uint64, r remnant) {
	d.seq, d.buf = seq, binary.BigEndian.AppendUint64(d.buf[:0], seq)
	d.buf = append(append(append(d.buf, r.subject...), '\n'), r.print...)
	d.sum.Write(d.buf)
}

func (d *digest) mark() Mark {
	return Mark{Sequence: d.seq, Digest: hex.EncodeToString(d.sum.Sum(nil))}
}
