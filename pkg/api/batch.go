package api

import (
	"encoding/json"
	"time"
)

// The limits of a batch.
const (
	MaxBatchRows    = 100_000
	MaxBatchBytes   = 50 << 20
	MaxBatchColumns = 500
	MaxConcurrency  = 32
	// DefaultPauseAfter is how many rows may fail in a row before a batch pauses.
	DefaultPauseAfter = 5
	DefaultRowsLimit  = 1000
	MaxRowsLimit      = 10_000
)

// BatchRequest is the body of POST /api/batches.
type BatchRequest struct {
	IdempotencyKey string `json:"idempotency_key"`
	// Run is what each row does. It has no idempotency key, and columns fill its {{variables}}.
	Run RunRequest `json:"run"`
	BatchSpec
	// Paused stores the batch, and starts no row until it is resumed.
	Paused bool `json:"paused,omitempty"`
	// DryRun checks everything and answers with a preview. It starts nothing.
	DryRun bool `json:"dry_run,omitempty"`
}

// BatchSpec is a batch's rows, and how they are to be worked through.
type BatchSpec struct {
	// Name is a label for people.
	Name string `json:"name,omitempty"`
	// Rows is a list of objects, or a list of lists whose first is the header. Give it or FileID.
	Rows json.RawMessage `json:"rows,omitempty"`
	// FileID is an uploaded CSV, XLSX or JSON lines file.
	FileID string `json:"file_id,omitempty"`
	// Sheet picks one of a workbook's sheets.
	Sheet string `json:"sheet,omitempty"`
	// DateFormat spells the cells of a workbook that Excel shows by its reader's locale. Default: yyyy-mm-dd.
	DateFormat string `json:"date_format,omitempty"`
	// Key is the column that names a row. No two rows may share its value. Default: the row's number.
	Key string `json:"key,omitempty"`
	Pace
	// TryFirst runs the first row alone, and then pauses until the batch is resumed.
	TryFirst bool `json:"try_first,omitempty"`
	// WebhookURL is told of the batch's end, and when it pauses by itself. Default: that of Run.
	WebhookURL string `json:"webhook_url,omitempty"`
}

// Pace is how hard a batch may press a site.
type Pace struct {
	// Concurrency is how many rows run side by side. Default: 1.
	Concurrency int `json:"concurrency,omitempty"`
	// Rate is the most rows that start in a minute, evenly spaced. Default: no limit.
	Rate float64 `json:"rate,omitempty"`
	// PauseAfter is how many failures in a row pause the batch. Default: 5.
	PauseAfter int `json:"pause_after_failures,omitempty"`
}

// ResumeRequest is the body of POST /api/batches/{id}/resume. The fields of its pace that are set replace the batch's.
type ResumeRequest struct {
	Pace
	// TryFirst runs only the first row, and then pauses again.
	TryFirst bool `json:"try_first,omitempty"`
}

// BatchStatus is where a batch stands.
type BatchStatus string

// The statuses of a batch. A waiting one can go no further until a person has dealt with its waiting rows.
const (
	BatchRunning   BatchStatus = "running"
	BatchPaused    BatchStatus = "paused"
	BatchWaiting   BatchStatus = "waiting"
	BatchCompleted BatchStatus = "completed"
	BatchCancelled BatchStatus = "cancelled"
)

// Ended reports whether every row has its last state, unless someone retries it.
func (s BatchStatus) Ended() bool { return s == BatchCompleted || s == BatchCancelled }

// RowState is where one row of a batch stands.
type RowState string

// The states of a row.
const (
	RowQueued    RowState = "queued"
	RowRunning   RowState = "running"
	RowWaiting   RowState = "waiting"
	RowSucceeded RowState = "succeeded"
	RowFailed    RowState = "failed"
	RowCancelled RowState = "cancelled"
)

// BatchCounts is how many rows are in each state.
type BatchCounts struct {
	Total     int `json:"total"`
	Queued    int `json:"queued"`
	Running   int `json:"running"`
	Waiting   int `json:"waiting"`
	Succeeded int `json:"succeeded"`
	Failed    int `json:"failed"`
	Cancelled int `json:"cancelled"`
}

// The reasons for which a batch or a schedule pauses, beside ReasonRestored. Clients must expect others.
const (
	ReasonRequested       = "requested"
	ReasonFailures        = "failures"
	ReasonSignInFailed    = "sign_in_failed"
	ReasonFirstRow        = "first_row"
	ReasonRightsWithdrawn = "rights_withdrawn"
)

// ReasonSignInTurn pauses a row that must sign in while others run. Its batch ends the run, and starts the row again alone.
const ReasonSignInTurn = "sign_in_turn"

// Halt is why a batch or a schedule is paused.
type Halt struct {
	Reason string `json:"reason"`
	// Message says what happened and what to do. It may quote a page.
	Message string `json:"message"`
}

// BatchProgress is the part of a batch that changes.
type BatchProgress struct {
	Status BatchStatus `json:"status"`
	Counts BatchCounts `json:"counts"`
	Pace
	// Pause is set while the batch is paused.
	Pause *Halt `json:"pause,omitempty"`
	// Erased says that the rows' cells have been removed.
	Erased bool `json:"erased,omitempty"`
	// BackoffUntil is when rows start again, after the site answered 429.
	BackoffUntil time.Time `json:"backoff_until,omitzero"`
}

// Batch is a batch as clients see it.
type Batch struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	IdempotencyKey string `json:"idempotency_key"`
	BatchProgress
	ComputerID string `json:"computer_id"`
	// Recipe is the version that every row runs, as name@version.
	Recipe string `json:"recipe,omitempty"`
	// Schedule names the schedule that started the batch.
	Schedule  string    `json:"schedule,omitempty"`
	Columns   []string  `json:"columns"`
	Key       string    `json:"key,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Stopped reports whether no row runs, and none will start unless a person acts. A wait returns at this.
func (p BatchProgress) Stopped() bool { return p.Status != BatchRunning && p.Counts.Running == 0 }

// BatchAnswer is the answer of every route that gives one batch.
type BatchAnswer struct {
	// Batch is left out by a dry run, which gives Preview.
	Batch   *Batch        `json:"batch,omitempty"`
	Preview *BatchPreview `json:"preview,omitempty"`
	// Duplicate says that the idempotency key had been used, and nothing new was made.
	Duplicate bool `json:"duplicate,omitempty"`
	// Retried is how many rows a retry has queued again.
	Retried int `json:"retried,omitempty"`
}

// BatchPreview is a batch's rows as they were understood.
type BatchPreview struct {
	Total int `json:"total"`
	// Columns are the headers. One that fills a variable is given that variable's name.
	Columns []string `json:"columns"`
	// Rows are the first rows. A column of passwords is masked.
	Rows [][]string `json:"rows"`
	// Unused are the columns that fill no variable. Defaults are the variables that no column fills.
	Unused   []string `json:"unused_columns"`
	Defaults []string `json:"default_variables"`
}

// PageQuery asks for a page of batches, or of firings.
type PageQuery struct {
	Limit int `json:"limit,omitempty"`
	// Before is the NextBefore of the previous page.
	Before string `json:"before,omitempty"`
}

// BatchList is a page of batches, newest first. NextBefore is null on the last page.
type BatchList struct {
	Batches    []Batch `json:"batches"`
	NextBefore *string `json:"next_before"`
}

// BatchRow is one row of a batch, and what came of it.
type BatchRow struct {
	// Number counts the batch's rows from 1.
	Number int      `json:"number"`
	Key    string   `json:"key"`
	State  RowState `json:"state"`
	// RunID is the row's newest run. It is null until the row starts.
	RunID *string `json:"run_id"`
	// Data is the run's result.data.
	Data json.RawMessage `json:"data"`
	// Error says why the row failed or waits. It may quote a page.
	Error string `json:"error,omitempty"`
	// Reason is why a row waits: uncertain_effect, or another reason of a run's pause.
	Reason string `json:"reason,omitempty"`
	// Sent says that a write may have reached the site, so that a retry leaves the row alone.
	Sent     bool `json:"sent"`
	Attempts int  `json:"attempts"`
	// SettledBy is who said whether the row took effect.
	SettledBy string `json:"settled_by,omitempty"`
	// Input is the row's cells by column. A column of passwords is masked.
	Input          map[string]string `json:"input"`
	RequiredAction *RequiredAction   `json:"required_action,omitempty"`
}

// RowQuery is the query of GET /api/batches/{id}/rows.
type RowQuery struct {
	Limit int `json:"limit,omitempty"`
	// Before is the NextBefore of the previous page.
	Before string   `json:"before,omitempty"`
	State  RowState `json:"state,omitempty"`
}

// RowList is a page of rows, in the order of the input. NextBefore is null on the last page.
type RowList struct {
	Rows       []BatchRow `json:"rows"`
	NextBefore *string    `json:"next_before"`
}

// RowSettlement is the body of POST /api/batches/{id}/rows/{number}/settle.
type RowSettlement struct {
	// Happened says whether the site has the row. If not, a retry may send it again.
	Happened *bool `json:"happened"`
}

// BatchNotice is the body of a batch's webhook. Its event is batch.ended or batch.paused.
type BatchNotice struct {
	BatchID string `json:"batch_id"`
	Event   Event  `json:"event"`
	// Metadata is that of the batch's run request.
	Metadata json.RawMessage `json:"metadata"`
}
