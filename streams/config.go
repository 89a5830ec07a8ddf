package streams

import (
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// The buckets.
const (
	// Blobs is the object store of screenshots, files, profiles and large commits.
	Blobs = "BLOBS"
	// Presence is the key-value bucket of the processes that are alive.
	Presence = "PRESENCE"
)

// Restoring is a stream that exists only until a restore is complete. Nothing serves while it does.
const Restoring = "RESTORING"

// PresenceTTL is how long a process counts as alive after its last sign of life.
const PresenceTTL = 10 * time.Second

// duplicates is the least that NATS allows. No message has an id, since guards do that
// job, and a server that starts reads again every message within this window.
const duplicates = 100 * time.Millisecond

// Truth lists the streams from which everything else is derived.
func Truth() []string { return []string{Accounts, Computers, Runs, Actions} }

// Configs defines the six streams.
func Configs(replicas int) []jetstream.StreamConfig {
	truth := func(name, description string, subjects ...string) jetstream.StreamConfig {
		return jetstream.StreamConfig{
			Name: name, Description: description, Subjects: subjects,
			Storage: jetstream.FileStorage, Replicas: replicas, Duplicates: duplicates,
			DenyDelete: true, AllowAtomicPublish: true,
			// Direct gets stay off: they may be answered by a replica that lags.
			AllowDirect: false,
			RePublish:   &jetstream.RePublish{Source: "ram.>", Destination: Stored("ram.>")},
		}
	}
	feed := func(name, description, subject string) jetstream.StreamConfig {
		c := jetstream.StreamConfig{
			Name: name, Description: description, Subjects: []string{subject},
			Storage: jetstream.FileStorage, Replicas: replicas, Duplicates: duplicates,
		}
		if replicas == 1 {
			// A feed can be derived again from its own tail, so it need not wait for the disk.
			c.PersistMode = jetstream.AsyncPersistMode
		}
		return c
	}
	// These hold the text of pages. NATS compresses each of a stream's files once it is full, and readers see no difference.
	// A replica must not: one of NATS 2.15 that restarts after a crash compresses its last file, appends to it, and cannot read it again.
	compressed := func(c jetstream.StreamConfig) jetstream.StreamConfig {
		if replicas == 1 {
			c.Compression = jetstream.S2Compression
		}
		return c
	}
	return []jetstream.StreamConfig{
		compressed(truth(Runs, "Each run's whole story", Run("*", "*"))),
		compressed(truth(Actions, "Browser actions and writes, as they happen", Action("*", "*", "*"))),
		truth(Accounts, "Keys, computers, credentials, credits and webhook attempts",
			Account("*"), Credit("*"), Notice("*", "*"), Recipe("*", "*"), Batch("*", "*"), Schedule("*", "*"), Installation, Upkeep),
		truth(Computers, "Who holds each computer", Computer("*")),
		compressed(feed(Events, "Public events, derived from RUNS", Event("*", "*"))),
		feed(Interventions, "Pauses and what people did, derived from RUNS", Intervention("*", "*")),
	}
}

// BlobsConfig defines the object store.
func BlobsConfig(replicas int) jetstream.ObjectStoreConfig {
	return jetstream.ObjectStoreConfig{Bucket: Blobs, Storage: jetstream.FileStorage, Replicas: replicas}
}

// PresenceConfig defines the presence bucket. It lives in memory, so an
// embedded server that starts anew knows at once that its old process is gone.
func PresenceConfig(replicas int) jetstream.KeyValueConfig {
	return jetstream.KeyValueConfig{Bucket: Presence, TTL: PresenceTTL, Storage: jetstream.MemoryStorage, Replicas: replicas}
}
