package eventlog

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestARecordThatArrivesAgainIsHandedOnOnce(t *testing.T) {
	arrived := make(chan Record, 10)
	arrive := func(sequences ...uint64) {
		for _, seq := range sequences {
			arrived <- Record{Seq: seq}
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var handed []uint64
	arrive(5, 6, 8, 6, 8, 9)
	err := inBatches(ctx, arrived, func(batch []Record) error {
		if handed == nil {
			arrive(8, 9, 10)
		} else {
			stop()
		}
		for _, r := range batch {
			handed = append(handed, r.Seq)
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) || !slices.Equal(handed, []uint64{5, 6, 8, 9, 10}) {
		t.Errorf("handed on %v, and ended with %v", handed, err)
	}
}
