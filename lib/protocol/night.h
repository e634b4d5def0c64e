/* SPDX-License-Identifier: MIT */
#pragma once

/* The record of `busrig nightly`. The client does a night's work, and the daemon keeps this. */

#include "lib/protocol/limits.h"
#include "lib/record/record.h"

/* In the order in which they are told. */
enum news_kind {
	NEWS_FAILS,
	NEWS_SLOWER,
	NEWS_LARGER,
	NEWS_OTHER,	/* A figure became known or unknown, or one failure became another. */
	NEWS_DIFFERENT, /* One of those below, but in a game that went another way. */
	NEWS_PASSES,
	NEWS_FASTER,
	NEWS_SMALLER,
};
CHOICE(news_kind, "fails", "slower", "larger", "other", "different play", "passes", "faster",
       "smaller")

/* A step as a night tells it. It holds all its words, since a report may have no checkout. */
#define NEWS_FIELDS(FIELD)                                                                   \
	FIELD(CHOICE(news_kind), kind, .is_required = true)                                  \
	FIELD(NUMBER, percent) /* Of the figure that gives it its kind. */                   \
	FIELD(FLAG, alert)     /* Otherwise it is too small to matter. */                    \
	FIELD(ID, change)                                                                    \
	FIELD(ID, series)                                                                    \
	FIELD(ID, job)                                                                       \
	FIELD(TEXT, experiment, .is_required = true)                                         \
	FIELD(TEXT, variant, .is_required = true)                                            \
	FIELD(TEXT, case_name, .name = "case", .is_required = true)                          \
	FIELD(TEXT, bench, .is_required = true)                                              \
	FIELD(TEXT, lead, .is_required = true) /* That figure, and any verdict, in words. */ \
	FIELD(TEXT, figures, .is_required = true)                                            \
	FIELD(TEXT, why, .is_required = true)                                                \
	FIELD(TEXT, previous_commit)                                                         \
	FIELD(TEXT, commit)                                                                  \
	FIELD(FLAG, has_local_changes)                                                       \
	FIELD(ID, commit_count) /* After the one and up to the other, if git could tell. */  \
	FIELD(LIST(text), commits, .most = NEWS_MAX_COMMITS) /* "HASH SUBJECT", newest first. */
RECORD(news, NEWS_FIELDS)

#define NIGHT_FAILURES_FIELDS(FIELD) FIELD(LIST(text), sentences)
VALUE_RECORD(night_failures, NIGHT_FAILURES_FIELDS)

/* What only the daemon knows of a night. */
#define NIGHT_STORED (1U << 30)
/* What `status` leaves out. */
#define NIGHT_NEWS (1U << 29)

/* The counts and the lists are unknown until it has finished. */
#define NIGHT_REPORT_FIELDS(FIELD)                                                         \
	FIELD(ID, id, .parts = NIGHT_STORED)                                               \
	FIELD(TEXT, configuration)                                                         \
	FIELD(TEXT, started)                                                               \
	FIELD(TEXT, finished, .parts = NIGHT_STORED)                                       \
	FIELD(TEXT, outcome) /* running, interrupted, failed, changed, incomplete or ok */ \
	FIELD(NUMBER, jobs)                                                                \
	FIELD(NUMBER, changes)                                                             \
	FIELD(NUMBER, compared) /* How many series. */                                     \
	FIELD(NUMBER, new_series)                                                          \
	FIELD(POINTER(night_failures), failures)                                           \
	FIELD(LIST(text), not_measured)                                                    \
	FIELD(LIST(news), news, .parts = NIGHT_NEWS, .is_optional = true)                  \
	FIELD(FLAG, overdue, .column = "is_overdue", .parts = NIGHT_STORED)
RECORD(night_report, NIGHT_REPORT_FIELDS)

/* An experiment that a configuration's last night ran. */
#define NIGHT_WATCH_FIELDS(FIELD) \
	FIELD(TEXT, experiment)   \
	FIELD(TEXT, identity)     \
	FIELD(TEXT, bench)
RECORD(night_watch, NIGHT_WATCH_FIELDS)

/* How a job's series stand to those before. */
#define NIGHT_COVERAGE_FIELDS(FIELD) \
	FIELD(INTEGER, compared)     \
	FIELD(INTEGER, new_series)   \
	FIELD(INTEGER, gone) /* Those of the configuration's last job that this one lacks. */
RECORD(night_coverage, NIGHT_COVERAGE_FIELDS)

/* Where a figure stood before some steps that were too small for an alert. No steps ends it. */
#define DRIFT_FIELDS(FIELD)                         \
	FIELD(ID, series, .is_required = true)      \
	FIELD(TEXT, figure, .is_required = true)    \
	FIELD(NUMBER, level, .is_required = true)   \
	FIELD(TEXT, commit, .column = "git_commit") \
	FIELD(INTEGER, steps, .most = INT32_MAX)
RECORD(drift, DRIFT_FIELDS)

static inline const char *night_outcome(size_t failures, size_t changes, size_t not_measured)
{
	return failures ? "failed" : changes ? "changed" : not_measured ? "incomplete" : "ok";
}
