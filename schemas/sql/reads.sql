-- name: Checkpoint :one
SELECT * FROM ramtrail_checkpoints WHERE stream = $1;

-- One statement, so that the runs are those of the checkpoint.
-- name: ActiveRuns :many
SELECT c.seq AS checkpoint, r.account, r.id
FROM ramtrail_checkpoints c LEFT JOIN ramtrail_runs r ON r.active
WHERE c.stream = $1 ORDER BY r.seq;

-- name: Run :one
SELECT account, seq, head, status, document, required_action FROM ramtrail_runs WHERE id = $1;

-- Each filter has a query of its own, so that it has an index of its own.
-- name: Runs :many
SELECT seq, document, required_action FROM ramtrail_runs
WHERE account = @account AND document IS NOT NULL
  AND created_at >= @since AND created_at <= @until AND (created_at < @until OR seq < @before)
ORDER BY created_at DESC, seq DESC LIMIT @most;

-- name: RunsByStatus :many
SELECT seq, document, required_action FROM ramtrail_runs
WHERE account = @account AND status = @status
  AND created_at >= @since AND created_at <= @until AND (created_at < @until OR seq < @before)
ORDER BY created_at DESC, seq DESC LIMIT @most;

-- name: RunsByComputer :many
SELECT seq, document, required_action FROM ramtrail_runs
WHERE computer = @computer AND document IS NOT NULL
  AND created_at >= @since AND created_at <= @until AND (created_at < @until OR seq < @before)
ORDER BY created_at DESC, seq DESC LIMIT @most;

-- name: RunsByBoth :many
SELECT seq, document, required_action FROM ramtrail_runs
WHERE computer = @computer AND status = @status
  AND created_at >= @since AND created_at <= @until AND (created_at < @until OR seq < @before)
ORDER BY created_at DESC, seq DESC LIMIT @most;

-- name: Events :many
SELECT events FROM ramtrail_commits
WHERE run = @run AND last_event > @after ORDER BY last_event LIMIT @most;

-- name: Commits :many
SELECT seq, account, run_id, last_event, events FROM ramtrail_commits
WHERE seq >= @first ORDER BY seq LIMIT @most;

-- name: Interventions :many
SELECT seq, account, run_id, last_event, events FROM ramtrail_commits
WHERE intervention AND seq >= @first ORDER BY seq LIMIT @most;

-- name: Items :many
SELECT document FROM ramtrail_items WHERE run = $1 AND kind = $2 ORDER BY position;

-- name: Head :one
SELECT * FROM ramtrail_heads WHERE subject = $1;

-- name: Accounts :many
SELECT * FROM ramtrail_accounts ORDER BY created_at, id;

-- name: KeyAccount :one
SELECT account FROM ramtrail_keys WHERE id = $1;

-- name: Credits :many
SELECT at, amount, balance, run_id FROM ramtrail_credits
WHERE account = @account ORDER BY position DESC LIMIT @most;

-- name: Granted :one
SELECT amount FROM ramtrail_credits WHERE account = $1 AND grant_key = $2;

-- name: CountQueued :one
SELECT count(*) FROM ramtrail_runs WHERE account = $1 AND status = 'queued';
