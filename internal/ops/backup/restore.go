package backup

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/nats-io/jsm.go"
	"github.com/nats-io/jsm.go/api"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/streams"
)

// snapshotConfig is a stream's configFile.
type snapshotConfig struct {
	Config api.StreamConfig `json:"config"`
	State  api.StreamState  `json:"state"`
}

// Outcome is what a restore did besides bringing the streams back.
type Outcome struct {
	PausedRuns         int `json:"paused_runs"`
	InterruptedActions int `json:"interrupted_actions"`
}

// Restore fills a NATS that has none of an installation's streams, and stops
// whatever was under way. The store's master key must fit. A restore that is
// cut short leaves a mark that keeps servers from starting, and can be run again.
func (a *Archive) Restore(ctx context.Context, store *node.Store, replicas int) (Outcome, error) {
	if err := claim(ctx, store.JS, replicas); err != nil {
		return Outcome{}, err
	}
	for _, stream := range order() {
		if err := a.restoreStream(ctx, store, stream, replicas); err != nil {
			return Outcome{}, fmt.Errorf("restore stream %s: %w", stream, err)
		}
	}
	if err := store.OpenLog(ctx); err != nil {
		return Outcome{}, err
	}
	for i, name := range a.Profiles {
		sealed, err := a.read(profileFile(i))
		if err == nil {
			err = store.Blobs.PutProfile(ctx, name.Account, name.ID, sealed)
		}
		if err != nil {
			return Outcome{}, err
		}
	}
	outcome, err := halt(ctx, store, a.At)
	if err != nil {
		return Outcome{}, fmt.Errorf("stop what was under way: %w", err)
	}
	return outcome, drop(ctx, store.JS, streams.Restoring)
}

// claim marks the place as being restored, and clears what an unfinished restore left.
func claim(ctx context.Context, js jetstream.JetStream, replicas int) error {
	var present []string
	err := natsclient.Persist(ctx, func(ctx context.Context) error {
		names := js.StreamNames(ctx)
		for present = nil; ; {
			name, more := <-names.Name()
			if !more {
				return names.Err()
			}
			present = append(present, name)
		}
	})
	if err != nil {
		return fmt.Errorf("list the streams: %w", err)
	}
	unfinished := slices.Contains(present, streams.Restoring)
	for _, name := range append(order(), streams.Events, streams.Interventions) {
		if !slices.Contains(present, name) {
			continue
		}
		if !unfinished {
			return fmt.Errorf("there is an installation here already, with the stream %s; restore into a new RAM_DATA, or a NATS with no ramtrail streams", name)
		}
		if err := drop(ctx, js, name); err != nil {
			return err
		}
	}
	return natsclient.Persist(ctx, func(ctx context.Context) error {
		_, err := js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{Name: streams.Restoring, Storage: jetstream.FileStorage, Replicas: replicas})
		return err
	})
}

func drop(ctx context.Context, js jetstream.JetStream, stream string) error {
	return natsclient.Persist(ctx, func(ctx context.Context) error {
		if err := js.DeleteStream(ctx, stream); !errors.Is(err, jetstream.ErrStreamNotFound) {
			return err
		}
		return nil
	})
}

func (a *Archive) restoreStream(ctx context.Context, store *node.Store, name string, replicas int) error {
	text, err := a.read(configFile(name))
	if err != nil {
		return err
	}
	var saved snapshotConfig
	if err := json.Unmarshal(text, &saved); err != nil {
		return err
	}
	saved.Config.Replicas, saved.Config.Placement = replicas, nil
	manager, err := jsm.New(store.Conn, jsm.WithTimeout(requestTimeout))
	if err != nil {
		return err
	}
	data, err := a.files.Open(dataFile(name))
	if err != nil {
		return err
	}
	defer data.Close()
	state, err := manager.RestoreSnapshotFromBuffer(ctx, name, io.NopCloser(lateEOF{data}), io.NopCloser(bytes.NewReader(text)), jsm.RestoreConfiguration(saved.Config))
	if err == nil && slices.Contains(streams.Truth(), name) && state.LastSeq != saved.State.LastSeq {
		return fmt.Errorf("it ends at sequence %d, and should at %d", state.LastSeq, saved.State.LastSeq)
	}
	return err
}

// lateEOF never gives bytes together with io.EOF, since jsm drops those.
type lateEOF struct{ io.Reader }

func (r lateEOF) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if n > 0 && errors.Is(err, io.EOF) {
		return n, nil
	}
	return n, err
}
