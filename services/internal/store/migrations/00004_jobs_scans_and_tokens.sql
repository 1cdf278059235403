-- +goose Up

-- `job` is a larmor.v1.Job. The columns before it are copies of its fields, for listing.
-- `scan` is the name of the scan that the job is a point of. Times are microseconds since 1970.
CREATE TABLE jobs (
    serial        INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT    NOT NULL UNIQUE,
    state         INTEGER NOT NULL,
    owner         TEXT    NOT NULL,
    display_name  TEXT    NOT NULL,
    nonlinear     INTEGER NOT NULL,
    create_time   INTEGER NOT NULL,
    update_time   INTEGER NOT NULL,
    request_id    TEXT,
    request_hash  BLOB,
    queue_order   INTEGER NOT NULL,
    not_before    INTEGER NOT NULL,
    failures      INTEGER NOT NULL,
    events_offset INTEGER NOT NULL,
    launch        TEXT    NOT NULL,
    job           BLOB    NOT NULL,
    scan          TEXT    NOT NULL DEFAULT '',
    UNIQUE (owner, request_id)
) STRICT;

CREATE INDEX jobs_by_state ON jobs (state, update_time);
CREATE INDEX jobs_by_scan ON jobs (scan, state) WHERE scan != '';

CREATE TABLE tokens (
    id          TEXT    PRIMARY KEY,
    hash        BLOB    NOT NULL UNIQUE,
    username    TEXT    NOT NULL,
    role        INTEGER NOT NULL,
    create_time INTEGER NOT NULL
) STRICT;

-- `scan` is a larmor.v1.Scan, whose points' states are those of their jobs and are not kept here.
-- `jobs` is a JSON object from a point's label to its job's id. `deck` is a larmor.v1.Deck.
CREATE TABLE scans (
    serial       INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT    NOT NULL UNIQUE,
    owner        TEXT    NOT NULL,
    request_id   TEXT,
    request_hash BLOB,
    fingerprint  BLOB    NOT NULL,
    jobs         TEXT    NOT NULL,
    scan         BLOB    NOT NULL,
    deck         BLOB    NOT NULL,
    UNIQUE (owner, request_id)
) STRICT;

CREATE INDEX scans_by_deck ON scans (owner, fingerprint);

-- Every database of version 4 lists the numbers before it.
INSERT INTO goose_db_version (version_id, is_applied) VALUES (1, 1), (2, 1), (3, 1);
