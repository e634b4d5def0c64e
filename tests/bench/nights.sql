-- SPDX-License-Identifier: MIT
-- Replaces the one night that a database holds with :nights copies of it, ending yesterday.
-- A night's commit starts with its age in hexadecimal. One series in 200 gets a change each night.

PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -400000;
BEGIN;

CREATE TEMP TABLE nights (night INTEGER PRIMARY KEY, age, time);
INSERT INTO nights SELECT value, :nights + 1 - value,
	strftime('%Y-%m-%dT%H:%M:%fZ', 'now', (value - :nights - 1) || ' days')
FROM generate_series(1, :nights);

CREATE TEMP TABLE model AS
SELECT results.*, job_id FROM results JOIN attempts ON attempts.id = attempt_id ORDER BY results.id;
CREATE TEMP TABLE model_attempts AS SELECT * FROM attempts;
CREATE TEMP TABLE model_jobs AS SELECT * FROM jobs;
CREATE TEMP TABLE model_roms AS SELECT * FROM job_roms;
DELETE FROM listings;
DELETE FROM results;
DELETE FROM attempts;
DELETE FROM job_roms;
DELETE FROM jobs;

INSERT INTO jobs (id, submission_id, kind, experiment, machine, bench, source, priority, plan_id,
	git_commit, has_local_changes, tools, state, finished)
SELECT (night - 1) * 50 + id, submission_id, kind, experiment, machine, bench, source, priority,
	plan_id, printf('%08x%032d', age, 0), 0, tools, state, time
FROM nights CROSS JOIN model_jobs;

INSERT INTO job_roms SELECT (night - 1) * 50 + job_id, position, rom_id FROM nights CROSS JOIN model_roms;

INSERT INTO attempts (id, job_id, number, host, region, loader, analyzer, model_version,
	daemon_version, started, outcome, finished)
SELECT unixepoch(time) * 1000000 + job_id, (night - 1) * 50 + job_id, 1, host, region, loader,
	analyzer, model_version, daemon_version, time, outcome, time
FROM nights CROSS JOIN model_attempts;

INSERT INTO results (series_id, attempt_id, verdict, broken, passed, confirmed, reference, code_hash,
	inputs_hash, bytes, ram, exit, passes, cycles_min, cycles_mean, cycles_max, elapsed_min,
	elapsed_mean, elapsed_max, accesses_min, accesses_mean, accesses_max, histogram, details)
SELECT series_id, unixepoch(time) * 1000000 + job_id, verdict, broken, passed, confirmed, reference,
	code_hash, inputs_hash, bytes, ram, exit, passes, cycles_min, cycles_mean, cycles_max,
	elapsed_min, elapsed_mean + (random() % 8) / 32.0, elapsed_max, accesses_min, accesses_mean,
	accesses_max, histogram, details
FROM nights CROSS JOIN model;

INSERT INTO changes (series_id, result_id, previous_id, found_job_id, found, measure, "before",
	"after", exact, worse, also)
SELECT series_id, (night - 1) * 1000 + id, (night - 2) * 1000 + id, (night - 1) * 50 + job_id, time,
	'elapsed', elapsed_mean, elapsed_mean + 1, 0, 1, '{}'
FROM nights CROSS JOIN model WHERE night > 1 AND (id + night) % 200 = 0;

COMMIT;
