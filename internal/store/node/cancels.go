package node

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// The file of cancels has its blocks from the start, so that writing to it needs no room. It holds about 5,000.
const (
	cancelsFile = "cancels"
	cancelsSize = 1 << 20
)

// cancels is the file that keeps cancels while the log cannot be written: lines of JSON, and then zeros.
type cancels struct {
	mu     sync.Mutex
	mapped []byte
}

type keptCancel struct {
	Account string     `json:"account_id"`
	Run     string     `json:"run_id"`
	Actor   fact.Actor `json:"actor"`
}

func (c *cancels) open(folder string) error {
	file, err := os.OpenFile(filepath.Join(folder, cancelsFile), os.O_RDWR|os.O_CREATE, 0o600) //nolint:gosec // the operator's own folder
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && info.Size() < cancelsSize {
		_, err = file.WriteAt(make([]byte, cancelsSize-info.Size()), info.Size())
	}
	if err == nil {
		c.mapped, err = unix.Mmap(int(file.Fd()), 0, cancelsSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED) //nolint:gosec // a descriptor is small
	}
	return err
}

func (c *cancels) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.mapped != nil {
		_ = unix.Munmap(c.mapped)
		c.mapped = nil
	}
}

func (c *cancels) lines() []byte {
	lines, _, _ := bytes.Cut(c.mapped, []byte{0})
	return lines
}

// KeepCancel makes a cancel hold that the embedded log has just refused for want of room. From
// now on this node commits nothing, so the run cannot act; the next one commits the cancel before it serves.
func (n *Node) KeepCancel(actor fact.Actor, account, id string) error {
	n.cancels.mu.Lock()
	defer n.cancels.mu.Unlock()
	line, err := json.Marshal(keptCancel{account, id, actor})
	kept := n.cancels.lines()
	if err != nil || len(kept)+len(line) >= len(n.cancels.mapped) {
		return errors.Join(fault.New(fault.StorageFull, "the log cannot be written, and no room is left for cancels"), err)
	}
	n.stall()
	if !bytes.Contains(kept, line) {
		copy(n.cancels.mapped[len(kept):], append(line, '\n'))
	}
	return unix.Msync(n.cancels.mapped, unix.MS_SYNC)
}

// commitKeptCancels must succeed before any service starts.
func (n *Node) commitKeptCancels(ctx context.Context) error {
	if !n.Embedded() {
		return nil
	}
	if err := n.cancels.open(n.Folder); err != nil {
		return fmt.Errorf("keep room for cancels: %w", err)
	}
	kept := n.cancels.lines()
	for line := range bytes.Lines(kept) {
		var c keptCancel
		if json.Unmarshal(line, &c) != nil {
			// It was cut short, so its request got no answer.
			continue
		}
		s, err := eventlog.Load(ctx, n.Log, streams.Run(c.Account, c.Run), run.New(c.Account, c.Run))
		if err == nil && s.State.Exists() {
			err = s.Decide(ctx, c.Actor, func(r *run.Run) ([]fact.Fact, error) { return r.Cancel(), nil })
		}
		if err != nil && !fault.Is(err, fault.HistoryBroken) {
			return fmt.Errorf("commit the cancel of %s: %w", c.Run, err)
		}
	}
	clear(kept)
	return nil
}
