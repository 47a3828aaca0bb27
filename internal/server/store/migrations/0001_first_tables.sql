-- One schema for SQLite and PostgreSQL; migrate.go fills in the few types that differ.
-- Times are microseconds since 1970 on the database's clock. Columns named sealed_* are encrypted.
{{if .Postgres}}
CREATE FUNCTION now_us() RETURNS bigint LANGUAGE sql VOLATILE
    AS 'SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint';
{{end}}

-- The keys that stored values may be sealed with. A server that lacks one does not start.
CREATE TABLE encryption_keys (
    id TEXT PRIMARY KEY
);

CREATE TABLE archives (
    digest         TEXT PRIMARY KEY,
    sealed_archive {{.Blob}} NOT NULL,
    provider_locks TEXT NOT NULL -- .terraform.lock.hcl as publishing left it, so that replicas agree
);

CREATE TABLE templates (
    name       {{.Name}} NOT NULL,
    version    INTEGER NOT NULL,
    digest     TEXT NOT NULL REFERENCES archives,
    variables  TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (name, version)
);

CREATE TABLE clusters (
    id               {{.ID}},
    name             {{.Name}} NOT NULL UNIQUE,
    template         {{.Name}} NOT NULL,
    template_version INTEGER NOT NULL,
    sealed_variables {{.Blob}} NOT NULL,
    require_approval BOOLEAN NOT NULL,
    held_by          TEXT NOT NULL DEFAULT '',
    state_id         BIGINT,
    last_run         BIGINT,
    drift_interval   BIGINT NOT NULL DEFAULT 0,
    drift_due_at     BIGINT,
    drift_checked_at BIGINT,
    drift_result     TEXT NOT NULL DEFAULT '',
    created_by       TEXT NOT NULL,
    created_at       BIGINT NOT NULL,
    FOREIGN KEY (template, template_version) REFERENCES templates
);
CREATE INDEX clusters_drift_due ON clusters (drift_due_at) WHERE drift_due_at IS NOT NULL;
CREATE INDEX clusters_held ON clusters (id) WHERE held_by <> '';

CREATE TABLE owed_hooks (
    cluster_id BIGINT NOT NULL REFERENCES clusters ON DELETE CASCADE,
    name       TEXT NOT NULL,
    PRIMARY KEY (cluster_id, name)
);

CREATE TABLE runs (
    seq               {{.ID}},
    id                TEXT NOT NULL UNIQUE,
    cluster_id        BIGINT NOT NULL REFERENCES clusters ON DELETE CASCADE,
    operation         TEXT NOT NULL,
    status            TEXT NOT NULL,
    user_name         TEXT NOT NULL,
    idempotency_key   TEXT,
    request_version   INTEGER NOT NULL,
    may_pick_older    BOOLEAN NOT NULL,
    allow_destroy     TEXT NOT NULL,
    has_turn          BOOLEAN NOT NULL DEFAULT FALSE,
    job_id            BIGINT NOT NULL DEFAULT 0,
    attempt           INTEGER NOT NULL DEFAULT 0, -- counts claims; the fence against a worker that lost the run
    template_version  INTEGER NOT NULL,
    approved_by       TEXT NOT NULL DEFAULT '',
    canceled_by       TEXT NOT NULL DEFAULT '',
    log_size          BIGINT NOT NULL DEFAULT 0,
    created_at        BIGINT NOT NULL,
    started_at        BIGINT,
    finished_at       BIGINT,
    touched_at        BIGINT NOT NULL, -- the last heartbeat or change of status
    error             TEXT NOT NULL DEFAULT '',
    report            TEXT NOT NULL DEFAULT '',
    sealed_variables  {{.Blob}} NOT NULL
);
CREATE UNIQUE INDEX runs_turn ON runs (cluster_id) WHERE has_turn;
CREATE UNIQUE INDEX runs_idempotency ON runs (cluster_id, user_name, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX runs_by_cluster ON runs (cluster_id, seq);
CREATE INDEX runs_by_status ON runs (status, seq);
-- Without finished_at among its columns, SQLite would prefer runs_by_cluster.
CREATE INDEX runs_unfinished ON runs (cluster_id, finished_at, seq) WHERE finished_at IS NULL;

-- The plan that an approver was shown. It goes when its run ends.
CREATE TABLE saved_plans (
    run_id      TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    sealed_plan {{.Blob}} NOT NULL
);

CREATE TABLE run_logs (
    run_id      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    end_offset  BIGINT NOT NULL,
    sealed_text {{.Blob}} NOT NULL, -- whole lines
    PRIMARY KEY (run_id, end_offset)
);

CREATE TABLE state_versions (
    id           {{.ID}},
    cluster_id   BIGINT NOT NULL REFERENCES clusters ON DELETE CASCADE,
    serial       BIGINT NOT NULL,
    lineage      TEXT NOT NULL,
    objects      INTEGER NOT NULL,
    size         BIGINT NOT NULL,
    checksum     TEXT NOT NULL,
    kept_aside   BOOLEAN NOT NULL,
    reason       TEXT NOT NULL, -- empty for a version that was ever current
    run_id       TEXT NOT NULL,
    user_name    TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    sealed_state {{.Blob}} NOT NULL -- gzip, then sealed
);
CREATE INDEX state_versions_by_cluster ON state_versions (cluster_id, id);
CREATE INDEX state_versions_aside ON state_versions (cluster_id) WHERE kept_aside;

CREATE TABLE tokens (
    seq        {{.ID}},
    id         TEXT NOT NULL UNIQUE,
    hash       TEXT NOT NULL UNIQUE,
    user_name  TEXT NOT NULL,
    role       TEXT NOT NULL,
    clusters   TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT,
    revoked_at BIGINT
);

CREATE TABLE audit (
    id         {{.ID}},
    created_at BIGINT NOT NULL,
    user_name  TEXT NOT NULL,
    action     TEXT NOT NULL,
    cluster    {{.Name}} NOT NULL,
    run_id     TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    detail     TEXT NOT NULL
);
CREATE INDEX audit_by_cluster ON audit (cluster, id);
{{if .Postgres}}
CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'the audit trail is append-only'; END $$;
CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_audit_change();
{{else}}
CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END;
{{end}}
