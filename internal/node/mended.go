package node

import (
	"context"
	"errors"
	"os"
	"time"
)

const (
	lookAtDisk = time.Second
	probeSize  = 1 << 20
)

// AwaitMending returns true once the embedded streams have stalled on a write
// error and the disk takes writes again, and false once ctx ends. Only a new
// node can then write.
func (n *Node) AwaitMending(ctx context.Context) bool {
	if !n.Embedded() {
		<-ctx.Done()
		return false
	}
	tick := time.NewTicker(lookAtDisk)
	defer tick.Stop()
	for stalled := false; !stalled || n.Room() != nil || n.tryDisk() != nil; {
		select {
		case <-ctx.Done():
			return false
		case <-tick.C:
		}
		if !stalled && n.embedded.Stalled() {
			stalled = true
			n.Health.Add("streams", func(context.Context) error { return errors.New("a write failed: the disk is full or failing") })
			n.Logger.Error("the log cannot be written, so no write leaves a browser; work goes on by itself once the disk has room")
		}
	}
	return true
}

func (n *Node) tryDisk() error {
	probe, err := os.CreateTemp(n.Folder, "probe-*")
	if err != nil {
		return err
	}
	_, err = probe.Write(make([]byte, probeSize))
	return errors.Join(err, probe.Sync(), probe.Close(), os.Remove(probe.Name()))
}
