-- RunOptions as JSON. A preview also leaves a row in saved_plans, which holds its plan's digest and stays.
ALTER TABLE runs ADD COLUMN options TEXT NOT NULL DEFAULT '';
