-- Times are Unix milliseconds.

CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL UNIQUE, -- the run's id in reports, and its folder's name
    kind        TEXT NOT NULL,
    started_at  INTEGER NOT NULL,
    duration_ms INTEGER NOT NULL DEFAULT 0,
    git_commit  TEXT NOT NULL,
    branch      TEXT NOT NULL,
    shard       TEXT NOT NULL,
    exit_code   INTEGER,              -- null while it runs, and after it was killed
    error       TEXT NOT NULL DEFAULT '',
    packed      BLOB                  -- a cache of its results, a few bytes each; null when stale
);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_unpacked ON runs (id) WHERE packed IS NULL;

CREATE TABLE tests (
    id       INTEGER PRIMARY KEY,
    identity TEXT NOT NULL,
    device   TEXT NOT NULL,
    browser  TEXT NOT NULL,           -- empty when only JUnit files have named the test
    file     TEXT NOT NULL,
    suite    TEXT NOT NULL,           -- titles, joined by U+001F
    name     TEXT NOT NULL,
    first_at INTEGER NOT NULL,        -- no earlier run holds this test
    UNIQUE (identity, device, browser)
);

-- There is no index by test: it would cost each run one page write for each of its tests.
CREATE TABLE results (
    run           INTEGER NOT NULL REFERENCES runs,
    test          INTEGER NOT NULL REFERENCES tests,
    repeat        INTEGER NOT NULL,
    verdict       TEXT NOT NULL,
    attempts      INTEGER NOT NULL,
    retry_attempt INTEGER NOT NULL,
    first_failed  INTEGER NOT NULL,
    started_at    INTEGER NOT NULL,   -- 0 when unknown
    duration_ms   INTEGER NOT NULL,
    signature     TEXT NOT NULL,
    message       TEXT NOT NULL,
    evidence      TEXT NOT NULL,      -- relative to the state folder when it lies inside
    PRIMARY KEY (run, test, repeat)
) WITHOUT ROWID;

CREATE TRIGGER result_added AFTER INSERT ON results BEGIN
    UPDATE runs SET packed = NULL WHERE id = new.run AND packed IS NOT NULL;
END;
CREATE TRIGGER result_changed AFTER UPDATE ON results BEGIN
    UPDATE runs SET packed = NULL WHERE id IN (old.run, new.run) AND packed IS NOT NULL;
END;
CREATE TRIGGER result_removed AFTER DELETE ON results BEGIN
    UPDATE runs SET packed = NULL WHERE id = old.run AND packed IS NOT NULL;
END;

-- The JUnit files that were imported, by a digest of their results.
CREATE TABLE imports (digest TEXT PRIMARY KEY) WITHOUT ROWID;

-- The runs, mostly shards, whose results are now those of a merged run.
CREATE TABLE merged (name TEXT PRIMARY KEY, into_name TEXT NOT NULL) WITHOUT ROWID;
