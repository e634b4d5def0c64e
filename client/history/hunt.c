/* SPDX-License-Identifier: MIT */
#include "client/history/hunt.h"

#include "client/compare/git.h"
#include "client/history/bisection.h"
#include "client/history/lookup.h"
#include "client/history/past.h"
#include "client/jobs/follow.h"
#include "client/view/differences.h"

struct hunt {
	const struct hunt_request *request;
	/* Once the two ends have been compared, these name the one series that is followed. */
	struct filter filter;
	const char *bench;
	bool follows_verdict;
	struct side *good, *bad;
	json_t *report;
};

static bool collect(const struct hunt *hunt, const json_t *jobs, struct side *side,
		    struct error *err)
{
	struct connection *connection = hunt->request->connection;

	for (size_t i = 0; i < json_array_size(jobs); i++) {
		const json_t *job = json_array_get(jobs, i);

		if (!follow_wait(connection, job, err) ||
		    !lookup_job(connection, record_integer(job, "id"), &hunt->filter, side, err))
			return false;
	}
	return side->samples->len > 0 ||
	       error_set(err, ERROR_INPUT, "it has no such %s",
			 json_array_size(jobs) ? "variant and case" : "experiment");
}

/* Stored results will not do: the rig may have changed since, and a commit would get the blame. */
static struct side *measure(const struct hunt *hunt, const char *commit, struct error *err)
{
	const struct hunt_request *request = hunt->request;
	struct past past = { 0 };
	g_autoptr(side_t) side = side_new(commit);
	g_autoptr(json_t) jobs = past_queue(&past, request->connection, request->experiment, commit,
					    NULL, hunt->bench, request->priority, err);

	past_clear(&past);
	if (json_array_size(jobs))
		json_object_set_new(hunt->report, "runs",
				    json_integer(record_integer(hunt->report, "runs") + 1));
	return jobs && collect(hunt, jobs, side, err) ? g_steal_pointer(&side) : NULL;
}

/* `result` is NULL if the commit gave none. */
static void note_step(const struct hunt *hunt, const char *commit, enum finding finding,
		      const json_t *result, const char *note)
{
	static const char *const names[] = {
		[FINDING_GOOD] = "good", [FINDING_BAD] = "bad", [FINDING_SKIPPED] = "skipped"
	};
	g_autofree char *text = g_utf8_make_valid(note, -1);
	json_t *step = json_pack("{ss ss sO? ss}", "commit", commit, "finding", names[finding],
				 "job", json_object_get(result, "job"), "note", text);

	json_array_append_new(json_object_get(hunt->report, "steps"), step);
	if (hunt->request->on_step)
		hunt->request->on_step(step);
}

static const struct difference *worst_of(const GArray *differences)
{
	const struct difference *worst = NULL;

	for (unsigned i = 0; i < differences->len; i++) {
		const struct difference *each = &g_array_index(differences, struct difference, i);

		if (each->old && each->new &&
		    (!worst || pair_compare(each->worst, worst->worst) < 0))
			worst = each;
	}
	return worst;
}

static enum finding judge(const struct hunt *hunt, const struct difference *difference)
{
	const struct pair *pair = difference->worst;

	if (pair->standing != STANDING_REGRESSED)
		return FINDING_GOOD;
	if ((pair->measure == MEASURE_VERDICT) == hunt->follows_verdict)
		return FINDING_BAD;
	/* Code that fails has no time worth judging, and slow code has not failed. */
	return hunt->follows_verdict ? FINDING_GOOD : FINDING_SKIPPED;
}

static enum finding note_difference(const struct hunt *hunt, const char *commit,
				    const struct difference *difference)
{
	enum finding finding = judge(hunt, difference);
	enum standing standing = difference->worst->standing;
	g_autofree char *text =
		standing >= STANDING_BETTER ? pair_text(difference, difference->worst) : NULL;

	note_step(hunt, commit, finding, difference->new->result, text ? text : "");
	if (finding == FINDING_BAD)
		json_object_set_new(hunt->report, "regression",
				    pair_json(difference, difference->worst));
	return finding;
}

static bool try_commit(struct hunt *hunt, const char *commit, enum finding *finding,
		       struct error *err)
{
	g_autoptr(side_t) side = measure(hunt, commit, err);

	if (!side && err->class != ERROR_INPUT)
		return error_prefix(err, "at commit %.7s", commit);

	g_autoptr(GArray) differences =
		side ? differences_find(hunt->good, side, hunt->request->gate) : NULL;

	if (side && differences_have_pair(differences)) {
		*finding = note_difference(hunt, commit, worst_of(differences));
		return true;
	}
	*finding = FINDING_SKIPPED;
	note_step(hunt, commit, *finding, NULL,
		  side ? "its inputs are all different" : err->message);
	return true;
}

/* Settles on the worst regression between the ends. False if there is none. */
static bool choose_series(struct hunt *hunt, const char *good, const char *bad)
{
	g_autoptr(GArray) differences =
		differences_find(hunt->good, hunt->bad, hunt->request->gate);
	const struct difference *worst = worst_of(differences);

	if (!worst)
		return false;
	hunt->filter.variant = record_text(worst->new->result, "variant");
	hunt->filter.test_case = record_text(worst->new->result, "case");
	hunt->bench = record_text(worst->new->result, "bench");
	hunt->follows_verdict = worst->worst->measure == MEASURE_VERDICT;
	note_step(hunt, good, FINDING_GOOD, worst->old->result, "");
	return note_difference(hunt, bad, worst) == FINDING_BAD;
}

static bool narrow(struct hunt *hunt, struct bisection *bisection, struct error *err)
{
	json_t *suspects = json_object_get(hunt->report, "suspects");
	enum finding finding;

	for (const char *commit; (commit = bisection_next(bisection));)
		if (!try_commit(hunt, commit, &finding, err) ||
		    !bisection_mark(bisection, commit, finding, err))
			return false;
	for (char **suspect = bisection_suspects(bisection); *suspect; suspect++)
		json_array_append_new(suspects, json_string(*suspect));
	if (json_array_size(suspects) == 1)
		json_object_set(hunt->report, "commit", json_array_get(suspects, 0));
	return true;
}

static struct side *measure_end(const struct hunt *hunt, const char *commit, struct error *err)
{
	struct side *side = measure(hunt, commit, err);

	if (!side)
		error_prefix(err, "at commit %.7s", commit);
	return side;
}

json_t *hunt_run(const struct hunt_request *request, struct error *err)
{
	const char *folder = request->experiment->folder;
	g_autofree char *good = git_resolve(folder, request->good, err);
	g_autofree char *bad = good ? git_resolve(folder, request->bad, err) : NULL;
	struct bisection *bisection = bad ? bisection_new(folder, good, bad, err) : NULL;

	if (!bisection)
		return NULL;

	g_autoptr(json_t) report = json_pack("{sn s[] sn si s[]}", "commit", "suspects",
					     "regression", "runs", 0, "steps");
	struct hunt hunt = { request, request->filter, request->bench, .report = report };

	hunt.good = measure_end(&hunt, good, err);
	hunt.bad = hunt.good ? measure_end(&hunt, bad, err) : NULL;

	bool has_ended =
		hunt.bad && (!choose_series(&hunt, good, bad) || narrow(&hunt, bisection, err));

	side_free(hunt.good);
	side_free(hunt.bad);
	bisection_free(bisection);
	return has_ended ? g_steal_pointer(&report) : NULL;
}
