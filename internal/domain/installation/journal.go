package installation

import (
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
)

// Why history is removed.
const (
	ByRequest        = "request"
	RunRetention     = "run_retention"
	ActionRetention  = "action_retention"
	SecretsDestroyed = "secrets_destroyed" //nolint:gosec // a reason, not a secret
	// Resumed is an erasure that a crash, a backup or a restore left unfinished.
	Resumed = "resumed"
)

// RunName names a run.
type RunName struct {
	Account string `json:"account_id"`
	Run     string `json:"run_id"`
}

// Journal is the state of the upkeep subject. Each of its facts states it
// whole, so the newest commit is all that a decision needs.
type Journal struct {
	// Erasing are the runs whose erasure has begun and not ended.
	Erasing []RunName `json:"erasing,omitempty"`
	// Purges counts the Purged facts. A backup during which it stays the same has no unexplained gap.
	Purges int `json:"purges"`
}

// ErasureBegun precedes tombstones, so that an erasure is finished after a crash.
type ErasureBegun struct {
	Runs    []RunName `json:"runs"`
	Reason  string    `json:"reason"`
	Journal Journal   `json:"journal"`
}

// Purged precedes every removal of commits or blobs, and explains the gaps that it leaves.
type Purged struct {
	Reason   string    `json:"reason"`
	Subjects []Removal `json:"subjects,omitempty"`
	Journal  Journal   `json:"journal"`
}

// Removal is what one subject loses: commits, by stream sequence, and the blobs that they name.
type Removal struct {
	Subject   string   `json:"subject"`
	Sequences []uint64 `json:"sequences,omitempty"`
	// Prints has the Print of each commit, so that a checkpoint from before the removal still holds.
	Prints []string `json:"prints,omitempty"`
	Blobs  []string `json:"blobs,omitempty"`
}

// Print is what outlasts a commit that is removed: the first half of its hash.
func Print(hash string) string { return hash[:len(hash)/2] }

// ErasureEnded says that nothing is left to do about these runs.
type ErasureEnded struct {
	Runs    []RunName `json:"runs"`
	Journal Journal   `json:"journal"`
}

// Restored says that the installation was restored from a backup, and has lost whatever followed it.
type Restored struct {
	BackupAt time.Time `json:"backup_at"`
	Journal  Journal   `json:"journal"`
}

func (ErasureBegun) Type() string { return "erasure.begun" }
func (Purged) Type() string       { return "history.purged" }
func (ErasureEnded) Type() string { return "erasure.ended" }
func (Restored) Type() string     { return "installation.restored" }

// Apply implements eventlog.State.
func (j *Journal) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case ErasureBegun:
		*j = f.Journal
	case Purged:
		*j = f.Journal
	case ErasureEnded:
		*j = f.Journal
	case Restored:
		*j = f.Journal
	}
}

func (j *Journal) without(runs []RunName) Journal {
	rest := slices.DeleteFunc(slices.Clone(j.Erasing), func(r RunName) bool { return slices.Contains(runs, r) })
	return Journal{Erasing: rest, Purges: j.Purges}
}

// Begin notes runs that are about to be erased.
func (j *Journal) Begin(runs []RunName, reason string) []fact.Fact {
	next := j.without(runs)
	if next.Erasing = append(next.Erasing, runs...); len(next.Erasing) == len(j.Erasing) {
		return nil
	}
	return fact.List(ErasureBegun{Runs: runs, Reason: reason, Journal: next})
}

// Purge notes what is about to be removed.
func (j *Journal) Purge(removals []Removal, reason string) []fact.Fact {
	return fact.List(Purged{Reason: reason, Subjects: removals, Journal: Journal{Erasing: j.Erasing, Purges: j.Purges + 1}})
}

// End notes runs that need nothing more.
func (j *Journal) End(runs []RunName) []fact.Fact {
	next := j.without(runs)
	if len(next.Erasing) == len(j.Erasing) {
		return nil
	}
	return fact.List(ErasureEnded{Runs: runs, Journal: next})
}

// Restore notes a restore from a backup that was begun at this time.
func (j *Journal) Restore(backupAt time.Time) []fact.Fact {
	return fact.List(Restored{BackupAt: backupAt, Journal: *j})
}
