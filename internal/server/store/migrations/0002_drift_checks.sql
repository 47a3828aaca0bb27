ALTER TABLE runs ADD COLUMN drift_check BOOLEAN NOT NULL DEFAULT FALSE;

-- The state that drift_result was found on: 0 for none, and NULL once an apply has started since.
ALTER TABLE clusters ADD COLUMN drift_state_id BIGINT;
