-- A browser that is signed in. One that came with a token lasts only while the token does.
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    token_id   TEXT REFERENCES tokens (id),
    grants     TEXT NOT NULL, -- for single sign-on: the digest of the settings that gave the role
    user_name  TEXT NOT NULL,
    subject    TEXT NOT NULL,
    role       TEXT NOT NULL,
    clusters   TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

-- The account at an issuer that asked for a run. It cannot approve the run, whatever its name is by then.
CREATE TABLE run_subjects (
    run_id  TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    subject TEXT NOT NULL
);
