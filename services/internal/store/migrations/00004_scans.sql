-- +goose Up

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

-- The name of the scan that a job is a point of.
ALTER TABLE jobs ADD COLUMN scan TEXT NOT NULL DEFAULT '';
CREATE INDEX jobs_by_scan ON jobs (scan, state) WHERE scan != '';
