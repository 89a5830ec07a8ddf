package node

import (
	"context"
	"errors"
	"os"
	"time"
)

const (
	lookAtDisk = 500 * time.Millisecond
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
	for n.Stalled() == nil || n.Room() != nil || n.tryDisk() != nil {
		select {
		case <-ctx.Done():
			return false
		case <-tick.C:
		}
		if n.embedded.Stalled() {
			n.stall()
		}
	}
	return true
}

func (n *Node) stall() {
	if n.Stalled() == nil {
		n.Log.Halt()
		n.Health.Add("streams", func(context.Context) error { return n.Stalled() })
		n.Logger.Error("the log cannot be written, so no write leaves a browser; work goes on by itself once the disk has room")
	}
}

// Stalled returns fault.StorageFull from a failed write on, until a new node takes this one's place.
func (n *Node) Stalled() error { return n.Log.Halted() }

func (n *Node) tryDisk() error {
	probe, err := os.CreateTemp(n.Folder, "probe-*")
	if err != nil {
		return err
	}
	_, err = probe.Write(make([]byte, probeSize))
	return errors.Join(err, probe.Sync(), probe.Close(), os.Remove(probe.Name()))
}
