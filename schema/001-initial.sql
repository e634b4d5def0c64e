-- SPDX-License-Identifier: MIT
-- A released migration never changes: add the next one. docs/database.md describes the whole.
-- Times are UTC text. Lists of words have no CHECK, since SQLite cannot widen one in place.

-- Large JSON texts that repeat from night to night: plans, and sweeps' per-input values.
CREATE TABLE documents (
	id INTEGER PRIMARY KEY,
	hash TEXT NOT NULL UNIQUE, -- SHA-256 of json
	json TEXT NOT NULL
) STRICT;

CREATE TABLE roms (
	id INTEGER PRIMARY KEY,
	hash TEXT NOT NULL UNIQUE, -- SHA-256 of the image
	size INTEGER NOT NULL,
	data BLOB NOT NULL -- zlib if shorter than size, as in an SQLite archive
) STRICT;

CREATE TABLE submissions (
	id INTEGER PRIMARY KEY,
	owner_uid INTEGER NOT NULL,
	key TEXT NOT NULL,
	submitted TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
	UNIQUE (owner_uid, key)
) STRICT;

CREATE TABLE jobs (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	global_id TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(16)))), -- among all labs
	submission_id INTEGER NOT NULL REFERENCES submissions,
	kind TEXT NOT NULL, -- of its plan
	experiment TEXT NOT NULL,
	machine TEXT NOT NULL,
	bench TEXT NOT NULL,
	source TEXT NOT NULL, -- hardware, simulated or emulated
	priority INTEGER NOT NULL,
	plan_id INTEGER NOT NULL REFERENCES documents,
	git_commit TEXT,
	has_local_changes INTEGER NOT NULL,
	calls_per_frame REAL,
	tools TEXT, -- JSON: the versions of what built the ROMs
	state TEXT NOT NULL DEFAULT 'queued', -- queued, running, done, fault or cancelled
	finished TEXT,
	error_class TEXT, -- input, rig or system
	error_message TEXT,
	CHECK ((finished IS NULL) = (state IN ('queued', 'running')))
) STRICT;
CREATE INDEX jobs_by_submission ON jobs (submission_id);
CREATE INDEX jobs_unfinished ON jobs (bench, state, priority DESC, id) WHERE finished IS NULL;

CREATE TABLE job_roms (
	job_id INTEGER NOT NULL REFERENCES jobs,
	position INTEGER NOT NULL,
	rom_id INTEGER NOT NULL REFERENCES roms,
	PRIMARY KEY (job_id, position)
) STRICT, WITHOUT ROWID;

-- Each try at a job, and the rig as it was then.
CREATE TABLE attempts (
	id INTEGER PRIMARY KEY,
	job_id INTEGER NOT NULL REFERENCES jobs,
	number INTEGER NOT NULL, -- from 1; an interrupted attempt's number is used again
	host TEXT NOT NULL,
	unit TEXT,
	region TEXT NOT NULL,
	loader TEXT,
	analyzer TEXT,
	model_version INTEGER, -- of the console model, if the source is simulated
	daemon_version TEXT NOT NULL,
	started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
	outcome TEXT NOT NULL DEFAULT 'running', -- running, done, fault, cancelled or interrupted
	finished TEXT,
	error_class TEXT,
	error_message TEXT
) STRICT;
CREATE INDEX attempts_by_job ON attempts (job_id);

CREATE TABLE series (
	id INTEGER PRIMARY KEY,
	experiment TEXT NOT NULL,
	variant TEXT NOT NULL,
	case_name TEXT NOT NULL,
	bench TEXT NOT NULL,
	machine TEXT NOT NULL,
	source TEXT NOT NULL,
	UNIQUE (experiment, variant, case_name, bench, machine, source)
) STRICT;

-- Only an attempt that is done has results. Their ids follow the manifest's order.
CREATE TABLE results (
	id INTEGER PRIMARY KEY,
	series_id INTEGER NOT NULL REFERENCES series,
	attempt_id INTEGER NOT NULL REFERENCES attempts,
	verdict TEXT NOT NULL,
	broken INTEGER NOT NULL,
	passed INTEGER NOT NULL,
	confirmed INTEGER NOT NULL,
	reference INTEGER NOT NULL,
	weight REAL,
	code_hash TEXT,
	bytes INTEGER,
	ram INTEGER,
	zero_page INTEGER,
	exit TEXT,
	note TEXT,
	passes INTEGER,
	cycles_min INTEGER, cycles_mean REAL, cycles_max INTEGER,
	elapsed_min INTEGER, elapsed_mean REAL, elapsed_max INTEGER,
	accesses_min INTEGER, accesses_mean REAL, accesses_max INTEGER,
	histogram TEXT, -- JSON: [[cycles, elapsed, passes], ...]
	details TEXT, -- JSON: what only some kinds of job report
	UNIQUE (series_id, attempt_id)
) STRICT;
CREATE INDEX results_by_attempt ON results (attempt_id);

CREATE TABLE sweeps (
	result_id INTEGER PRIMARY KEY REFERENCES results,
	axes TEXT NOT NULL, -- JSON, as are the three single inputs
	inputs INTEGER NOT NULL,
	failed INTEGER NOT NULL,
	best_input TEXT,
	worst_input TEXT,
	first_failed_input TEXT,
	outcomes_id INTEGER NOT NULL REFERENCES documents,
	timings_id INTEGER NOT NULL REFERENCES documents
) STRICT;

-- Where one input's cycles go. The lines repeat from night to night, and the stalls do not.
CREATE TABLE listings (
	result_id INTEGER PRIMARY KEY REFERENCES results,
	lines_id INTEGER NOT NULL REFERENCES documents,
	input TEXT, -- JSON, as are the stalls
	stalls TEXT,
	note TEXT
) STRICT;

-- The views are for people and their scripts. Later versions only add columns to them.

CREATE VIEW job_list AS
SELECT j.id AS job, j.state, j.kind, j.experiment, j.machine, j.bench, j.source, j.priority,
	(SELECT count(*) FROM attempts WHERE job_id = j.id AND outcome != 'interrupted') AS attempts,
	s.owner_uid, s.submitted, a.started, j.finished, j.error_class, j.error_message,
	j.git_commit, j.has_local_changes, j.calls_per_frame, j.tools,
	a.unit, a.region, a.model_version
FROM jobs j
JOIN submissions s ON s.id = j.submission_id
LEFT JOIN attempts a ON a.id = (SELECT max(id) FROM attempts WHERE job_id = j.id);

CREATE VIEW history AS
SELECT r.id AS result, a.job_id AS job, a.id AS attempt, s.id AS series,
	s.experiment, s.variant, s.case_name, s.bench, s.machine, s.source,
	a.started, r.verdict, r.broken, r.passed, r.confirmed, r.reference, r.weight,
	r.code_hash, r.bytes, r.ram, r.zero_page, r.exit, r.note, r.passes,
	r.cycles_min, r.cycles_mean, r.cycles_max, r.elapsed_min, r.elapsed_mean, r.elapsed_max,
	r.accesses_min, r.accesses_mean, r.accesses_max, r.histogram, r.details,
	j.kind, j.git_commit, j.has_local_changes, j.tools,
	a.host, a.unit, a.region, a.model_version, a.daemon_version
FROM series s
JOIN results r ON r.series_id = s.id
JOIN attempts a ON a.id = r.attempt_id
JOIN jobs j ON j.id = a.job_id;

CREATE VIEW latest AS
SELECT h.* FROM series s
CROSS JOIN history h
	ON h.result = (SELECT id FROM results WHERE series_id = s.id ORDER BY attempt_id DESC LIMIT 1);

CREATE VIEW histograms AS
SELECT h.result, h.job, h.experiment, h.variant, h.case_name, h.bench,
	bin.value ->> 0 AS cycles, bin.value ->> 1 AS elapsed, bin.value ->> 2 AS passes
FROM history h, json_each(h.histogram) bin;

-- An axis steps once in as many rows as the product of the later axes' counts. The two lists are
-- paired by grouping, because a join would read one of them again for each row of the other.
CREATE VIEW sweep_inputs AS
SELECT h.result, h.job, h.experiment, h.variant, h.case_name, h.bench, pair.key AS position,
	(SELECT json_group_object(axis.value ->> 'name',
		(axis.value ->> 'first') + (axis.value ->> 'step') * (pair.key /
			(SELECT CAST(round(exp(total(ln(later.value ->> 'count')))) AS INTEGER)
			FROM json_each(w.axes) later WHERE later.key > axis.key)
		% (axis.value ->> 'count')))
	FROM json_each(w.axes) axis) AS input,
	pair.value ->> '$[0][0]' AS verdict,
	pair.value ->> '$[0][1]' AS exit,
	pair.value ->> '$[0][2]' AS note,
	pair.value ->> '$[0][3]' AS cycles_min,
	pair.value ->> '$[0][4]' AS cycles_mean,
	pair.value ->> '$[0][5]' AS cycles_max,
	pair.value ->> '$[1][0]' AS elapsed_min,
	pair.value ->> '$[1][1]' AS elapsed_mean,
	pair.value ->> '$[1][2]' AS elapsed_max,
	pair.value ->> '$[0][6]' AS accesses_min,
	pair.value ->> '$[0][7]' AS accesses_mean,
	pair.value ->> '$[0][8]' AS accesses_max
FROM history h
JOIN sweeps w ON w.result_id = h.result
CROSS JOIN json_each((
	SELECT json_group_array(json_array(json(outcome), json(timing))) FROM (
		SELECT max(outcome) AS outcome, max(timing) AS timing FROM (
			SELECT key, value AS outcome, NULL AS timing
			FROM documents d, json_each(d.json) WHERE d.id = w.outcomes_id
			UNION ALL
			SELECT key, NULL, value
			FROM documents d, json_each(d.json) WHERE d.id = w.timings_id)
		GROUP BY key ORDER BY key))) pair;
