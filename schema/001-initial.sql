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

-- Tells this database from every other, in exports.
CREATE TABLE lab (global_id TEXT NOT NULL) STRICT;
INSERT INTO lab VALUES (lower(hex(randomblob(16))));

-- Where imported jobs ran. Their benches are called BENCH@name here.
CREATE TABLE origins (
	id INTEGER PRIMARY KEY,
	global_id TEXT NOT NULL UNIQUE, -- of a database and a host, since a database can be copied
	name TEXT NOT NULL UNIQUE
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
	origin_id INTEGER REFERENCES origins, -- null unless it was imported
	kind TEXT NOT NULL, -- of its plan
	experiment TEXT NOT NULL,
	machine TEXT NOT NULL,
	bench TEXT NOT NULL,
	source TEXT NOT NULL, -- hardware, simulated or emulated
	priority INTEGER NOT NULL,
	times_passed INTEGER NOT NULL DEFAULT 0, -- by people's jobs, while the first nightly one in line
	plan_id INTEGER NOT NULL REFERENCES documents,
	git_commit TEXT,
	has_local_changes INTEGER NOT NULL,
	aside INTEGER NOT NULL DEFAULT 0, -- it measures an old commit, for bisect or a gate
	calls_per_frame REAL,
	tools TEXT, -- JSON: the versions of what built the ROMs
	state TEXT NOT NULL DEFAULT 'queued', -- queued, running, done, fault or cancelled
	finished TEXT,
	error_class TEXT, -- input, rig or system
	error_message TEXT,
	CHECK ((finished IS NULL) = (state IN ('queued', 'running')))
) STRICT;
CREATE INDEX jobs_by_submission ON jobs (submission_id);
CREATE INDEX jobs_by_commit ON jobs (git_commit) WHERE git_commit IS NOT NULL;
CREATE INDEX jobs_unfinished ON jobs (bench, state, priority DESC, id) WHERE finished IS NULL;

CREATE TABLE job_roms (
	job_id INTEGER NOT NULL REFERENCES jobs,
	position INTEGER NOT NULL,
	rom_id INTEGER NOT NULL REFERENCES roms,
	PRIMARY KEY (job_id, position)
) STRICT, WITHOUT ROWID;

-- Each try at a job, and the rig as it was then.
CREATE TABLE attempts (
	id INTEGER PRIMARY KEY, -- about its start in Unix microseconds, so that imports fall into order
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
CREATE INDEX attempts_by_time ON attempts (started);

CREATE TABLE series (
	id INTEGER PRIMARY KEY,
	experiment TEXT NOT NULL,
	variant TEXT NOT NULL,
	case_name TEXT NOT NULL,
	bench TEXT NOT NULL,
	machine TEXT NOT NULL,
	source TEXT NOT NULL,
	aside INTEGER NOT NULL DEFAULT 0, -- so that old commits make no steps in the true series
	UNIQUE (experiment, variant, case_name, bench, machine, source, aside)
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
	inputs_hash TEXT,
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
	UNIQUE (attempt_id, series_id)
) STRICT;
-- A series has about one row to a page of the table, so its past is read from this alone.
CREATE INDEX results_by_series ON results (series_id, attempt_id, cycles_mean, elapsed_mean, passed);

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

-- A step in a series, found when the result that showed it was stored.
CREATE TABLE changes (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	series_id INTEGER NOT NULL REFERENCES series,
	result_id INTEGER NOT NULL UNIQUE REFERENCES results, -- the first at the new level
	previous_id INTEGER NOT NULL REFERENCES results,
	found_job_id INTEGER NOT NULL REFERENCES jobs, -- in a noisy series, a later job
	found TEXT NOT NULL, -- when that job started
	measure TEXT NOT NULL, -- verdict, cycles, elapsed, bytes, ram or zero_page
	"before" ANY,
	"after" ANY,
	input TEXT, -- JSON: the input of a sweep that those two are from
	inputs_changed INTEGER,
	exact INTEGER NOT NULL,
	worse INTEGER NOT NULL,
	also TEXT NOT NULL -- JSON: the other measures that stepped with it
) STRICT;
CREATE INDEX changes_by_series ON changes (series_id);
CREATE INDEX changes_by_job ON changes (found_job_id);
CREATE INDEX changes_by_time ON changes (found);

-- Where one input's cycles go. The lines repeat from night to night, and the stalls do not.
CREATE TABLE listings (
	result_id INTEGER PRIMARY KEY REFERENCES results,
	lines_id INTEGER NOT NULL REFERENCES documents,
	input TEXT, -- JSON, as are the stalls
	stalls TEXT,
	note TEXT
) STRICT;

-- A bench starts no job before `expires`.
CREATE TABLE holds (
	bench TEXT PRIMARY KEY,
	owner_uid INTEGER NOT NULL,
	owner TEXT NOT NULL,
	reason TEXT NOT NULL,
	expires TEXT NOT NULL
) STRICT;

-- Benches that are down: a job has used up its attempts there, and no health check has passed since.
CREATE TABLE outages (
	bench TEXT PRIMARY KEY,
	job_id INTEGER NOT NULL REFERENCES jobs, -- whose ROM the checks run
	reason TEXT NOT NULL,
	since TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
	failed_checks INTEGER NOT NULL DEFAULT 0,
	next_check INTEGER NOT NULL DEFAULT 0 -- in seconds since 1970
) STRICT;

CREATE TABLE nights (
	id INTEGER PRIMARY KEY,
	key TEXT NOT NULL UNIQUE,
	runner TEXT NOT NULL, -- the host and work folder, whose lock admits one night at a time
	started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
	deadline TEXT NOT NULL, -- after which an unfinished night counts as interrupted
	overdue TEXT NOT NULL, -- when the next should have started at the latest
	finished TEXT,
	jobs INTEGER,
	changes INTEGER,
	failures TEXT -- JSON: a list of sentences
) STRICT;

-- The newest change that an alert has told of.
CREATE TABLE alerted (
	experiment TEXT NOT NULL,
	bench TEXT NOT NULL,
	change_id INTEGER NOT NULL,
	PRIMARY KEY (experiment, bench)
) STRICT, WITHOUT ROWID;

-- The views are for people and their scripts. Later versions only add columns to them.

-- What the latest jobs of `busrig doctor` brought back.
CREATE TABLE reports (
	id INTEGER PRIMARY KEY,
	job_id INTEGER NOT NULL UNIQUE REFERENCES jobs,
	json TEXT NOT NULL
) STRICT;

CREATE VIEW job_list AS
SELECT j.id AS job, j.state, j.kind, j.experiment, j.machine, j.bench, j.source, j.priority,
	(SELECT count(*) FROM attempts WHERE job_id = j.id AND outcome != 'interrupted') AS attempts,
	s.owner_uid, s.submitted, a.started, j.finished, j.error_class, j.error_message,
	j.git_commit, j.has_local_changes, j.calls_per_frame, j.tools,
	a.unit, a.region, a.model_version, j.aside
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
	a.host, a.unit, a.region, a.model_version, a.daemon_version, r.inputs_hash, s.aside
FROM series s
JOIN results r ON r.series_id = s.id
JOIN attempts a ON a.id = r.attempt_id
JOIN jobs j ON j.id = a.job_id;

CREATE VIEW latest AS
SELECT h.* FROM series s
CROSS JOIN history h
	ON h.result = (SELECT id FROM results WHERE series_id = s.id ORDER BY attempt_id DESC LIMIT 1)
WHERE NOT s.aside;

-- json_patch leaves out the null members, which are the parts of the rig that stayed as they were.
CREATE VIEW change_list AS
SELECT *, CASE WHEN code_changed THEN 'code' WHEN case_changed THEN 'inputs'
	WHEN rom_changed THEN 'rom' ELSE 'rig' END AS cause
FROM (SELECT c.id AS change, s.experiment, s.variant, s.case_name, s.bench, s.machine, s.source,
	j.id AS job, a.started, j.git_commit, j.has_local_changes,
	pj.id AS previous_job, pj.git_commit AS previous_commit, c.found_job_id AS found_job, c.found,
	c.measure, c."before", c."after", c.input, c.inputs_changed, c.exact, c.worse, c.also,
	r.code_hash IS NOT p.code_hash AS code_changed,
	r.inputs_hash IS NOT p.inputs_hash AS case_changed,
	(SELECT json_group_array(rom_id) FROM job_roms WHERE job_id = j.id) !=
		(SELECT json_group_array(rom_id) FROM job_roms WHERE job_id = pj.id) AS rom_changed,
	json_patch('{}', json_object(
		'host', json(iif(a.host IS pa.host, NULL, json_array(pa.host, a.host))),
		'unit', json(iif(a.unit IS pa.unit, NULL, json_array(pa.unit, a.unit))),
		'region', json(iif(a.region IS pa.region, NULL, json_array(pa.region, a.region))),
		'loader', json(iif(a.loader IS pa.loader, NULL, json_array(pa.loader, a.loader))),
		'analyzer', json(iif(a.analyzer IS pa.analyzer, NULL, json_array(pa.analyzer, a.analyzer))),
		'model_version', json(iif(a.model_version IS pa.model_version, NULL,
			json_array(pa.model_version, a.model_version))),
		'daemon_version', json(iif(a.daemon_version IS pa.daemon_version, NULL,
			json_array(pa.daemon_version, a.daemon_version)))
	)) AS rig_changes
	FROM changes c
	JOIN series s ON s.id = c.series_id
	JOIN results r ON r.id = c.result_id
	JOIN attempts a ON a.id = r.attempt_id
	JOIN jobs j ON j.id = a.job_id
	JOIN results p ON p.id = c.previous_id
	JOIN attempts pa ON pa.id = p.attempt_id
	JOIN jobs pj ON pj.id = pa.job_id);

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
