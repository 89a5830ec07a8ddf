-- Every row is derived from the streams. A change to this file rebuilds them all,
-- so raise this number when rows are derived differently: 2
--
-- Times are microseconds since 1970. Documents are json, since jsonb would
-- reorder a caller's keys and refuse a page's \u0000.

-- How far each stream is projected, and by whom.
CREATE TABLE ramtrail_checkpoints (
    stream  text    PRIMARY KEY,
    version text    NOT NULL,
    -- Is new each time that the tables are made.
    build   text    NOT NULL,
    -- The boot id of the one projector that may write.
    owner   text    NOT NULL,
    seq     bigint  NOT NULL,
    -- The hash of the commit at seq. It ties these rows to one history.
    hash    text    NOT NULL,
    -- Asks the owner to empty the feeds and fill them again.
    refeed  boolean NOT NULL
);

CREATE TABLE ramtrail_runs (
    id              text    PRIMARY KEY,
    account         text    NOT NULL,
    -- The sequences of the run's first and newest commits.
    seq             bigint  NOT NULL,
    head            bigint  NOT NULL,
    computer        text    NOT NULL,
    created_at      bigint  NOT NULL,
    -- A status of the API, or else 'erased' or 'broken', which have no document.
    status          text    NOT NULL,
    active          boolean NOT NULL,
    document        json,
    required_action json
);
CREATE INDEX ramtrail_runs_by_time ON ramtrail_runs (account, created_at, seq);
CREATE INDEX ramtrail_runs_by_status ON ramtrail_runs (account, status, created_at, seq);
CREATE INDEX ramtrail_runs_by_computer ON ramtrail_runs (computer, created_at, seq);
CREATE INDEX ramtrail_runs_by_both ON ramtrail_runs (computer, status, created_at, seq);
CREATE INDEX ramtrail_runs_active ON ramtrail_runs (seq) WHERE active;

-- The public events of each commit of RUNS, as lines of JSON. Long ones are compressed with zstd.
CREATE TABLE ramtrail_commits (
    seq          bigint  PRIMARY KEY,
    -- The seq of the run's row.
    run          bigint  NOT NULL,
    last_event   bigint  NOT NULL,
    account      text    NOT NULL,
    run_id       text    NOT NULL,
    intervention boolean NOT NULL,
    events       bytea   NOT NULL
);
CREATE INDEX ramtrail_commits_by_run ON ramtrail_commits (run, last_event);
CREATE INDEX ramtrail_commits_interventions ON ramtrail_commits (seq) WHERE intervention;

-- A run's effects and artifacts.
CREATE TABLE ramtrail_items (
    run      bigint NOT NULL,
    kind     text   NOT NULL,
    position bigint NOT NULL,
    document json   NOT NULL,
    PRIMARY KEY (run, kind, position)
);

-- Where the chain of each account and credit ledger stands.
CREATE TABLE ramtrail_heads (
    subject text    PRIMARY KEY,
    seq     bigint  NOT NULL,
    hash    text    NOT NULL,
    facts   bigint  NOT NULL,
    broken  boolean NOT NULL
);

CREATE TABLE ramtrail_accounts (
    id             text   PRIMARY KEY,
    name           text   NOT NULL,
    created_at     bigint NOT NULL,
    signed_in_at   bigint NOT NULL,
    signed_in_from inet
);

CREATE TABLE ramtrail_keys (
    id      text PRIMARY KEY,
    account text NOT NULL
);

-- Grants, which have a key, and charges, which have a run.
CREATE TABLE ramtrail_credits (
    account   text   NOT NULL,
    position  bigint NOT NULL,
    at        bigint NOT NULL,
    amount    bigint NOT NULL,
    balance   bigint NOT NULL,
    run_id    text   NOT NULL,
    grant_key text   NOT NULL,
    PRIMARY KEY (account, position)
);
CREATE INDEX ramtrail_credits_by_key ON ramtrail_credits (account, grant_key);
