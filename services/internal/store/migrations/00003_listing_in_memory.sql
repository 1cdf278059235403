-- +goose Up

-- Lists are filtered in memory.
DROP INDEX jobs_listing;
ALTER TABLE jobs DROP COLUMN search_text;
ALTER TABLE jobs DROP COLUMN folded_name;
