libclient_a_SOURCES += \
	client/export/differences.c client/export/format.h \
	client/export/junit.c client/export/junit.h \
	client/export/results.c client/export/results.h \
	client/export/sheet.c client/export/sheet.h \
	client/history/baseline.c client/history/baseline.h \
	client/history/bisection.c client/history/bisection.h \
	client/history/change_text.c client/history/change_text.h \
	client/history/difference.c client/history/difference.h \
	client/history/filter.c client/history/filter.h \
	client/history/gate.c client/history/gate.h \
	client/history/git.c client/history/git.h \
	client/history/hunt.c client/history/hunt.h \
	client/history/lookup.c client/history/lookup.h \
	client/history/past.c client/history/past.h \
	client/history/result_stream.c client/history/result_stream.h \
	client/history/side.c client/history/side.h

HISTORY_TESTS = tests/unit/changes_test tests/unit/step_test
check_PROGRAMS += $(HISTORY_TESTS)
tests_unit_changes_test_SOURCES = tests/unit/changes_test.c tests/unit/seeded.h $(SAMPLE_JOB)

TESTS += $(HISTORY_TESTS) tests/scenario/history_changes.sh tests/scenario/history_exports.sh \
	tests/scenario/history_gate.sh
