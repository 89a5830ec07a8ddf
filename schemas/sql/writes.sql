-- name: PutCheckpoint :exec
INSERT INTO ramtrail_checkpoints (stream, version, build, owner, seq, hash, refeed) VALUES ($1, $2, $3, '', 0, '', $4);

-- name: Claim :execrows
UPDATE ramtrail_checkpoints SET owner = @owner
WHERE stream = @stream AND build = @build AND owner = @previous AND seq = @seq;

-- The guard of every batch: it fails for a projector that was ousted, or whose tables were replaced.
-- name: Advance :execrows
UPDATE ramtrail_checkpoints SET seq = @seq, hash = @hash
WHERE stream = @stream AND build = @build AND owner = @owner AND seq = @previous;

-- name: Refed :exec
UPDATE ramtrail_checkpoints SET refeed = false WHERE stream = $1 AND build = $2;

-- name: PutRun :exec
INSERT INTO ramtrail_runs (id, account, seq, head, computer, created_at, status, active, document, required_action)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
ON CONFLICT (id) DO UPDATE SET head = excluded.head, status = excluded.status, active = excluded.active,
    document = excluded.document, required_action = excluded.required_action;

-- name: DeleteRun :exec
DELETE FROM ramtrail_runs WHERE id = $1;

-- name: PutCommit :exec
INSERT INTO ramtrail_commits (seq, run, last_event, account, run_id, intervention, events) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: DeleteCommits :exec
DELETE FROM ramtrail_commits WHERE run = $1;

-- name: PutItem :exec
INSERT INTO ramtrail_items (run, kind, position, document) VALUES ($1, $2, $3, $4)
ON CONFLICT (run, kind, position) DO UPDATE SET document = excluded.document;

-- name: DeleteItems :exec
DELETE FROM ramtrail_items WHERE run = $1;

-- name: PutHead :exec
INSERT INTO ramtrail_heads (subject, seq, hash, facts, broken) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (subject) DO UPDATE SET seq = excluded.seq, hash = excluded.hash, facts = excluded.facts, broken = excluded.broken;

-- name: PutAccount :exec
INSERT INTO ramtrail_accounts (id, name, created_at, signed_in_at) VALUES ($1, $2, $3, 0) ON CONFLICT DO NOTHING;

-- name: SignIn :exec
UPDATE ramtrail_accounts SET signed_in_at = $2, signed_in_from = $3 WHERE id = $1;

-- name: PutKey :exec
INSERT INTO ramtrail_keys (id, account) VALUES ($1, $2) ON CONFLICT DO NOTHING;

-- name: PutCredit :exec
INSERT INTO ramtrail_credits (account, position, at, amount, balance, run_id, grant_key) VALUES ($1, $2, $3, $4, $5, $6, $7);
