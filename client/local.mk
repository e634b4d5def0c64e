libclient_a_SOURCES += \
	client/batch.c client/batch.h \
	client/capture_export.c client/capture_export.h \
	client/comparison.c client/comparison.h \
	client/connection.c client/connection.h \
	client/experiment.c client/experiment.h \
	client/export_file.c client/export_file.h \
	client/follow.c client/follow.h \
	client/line_parser.c client/line_parser.h \
	client/manifest.c client/manifest.h \
	client/manifest_rom.c \
	client/manifest_scope.c client/manifest_scope.h \
	client/manifest_search.c \
	client/output_file.c client/output_file.h \
	client/remote.c client/remote.h \
	client/setting.c client/setting.h \
	client/snippets.c client/snippets.h \
	client/status.h \
	client/submission.c client/submission.h \
	client/command/backup.c \
	client/command/benches.c \
	client/command/bisect.c \
	client/command/build.c \
	client/command/cancel.c \
	client/command/capture.c \
	client/command/changes.c \
	client/command/command.c client/command/command.h \
	client/command/compare.c \
	client/command/export.c \
	client/command/history.c \
	client/command/hold.c \
	client/command/import.c \
	client/command/jobs.c \
	client/command/new.c client/command/run.c \
	client/command/relay.c \
	client/command/show.c \
	client/command/status.c \
	client/command/stop.c \
	client/command/submit.c \
	client/command/time.c \
	client/command/wait.c \
	client/view/chart.c client/view/chart.h \
	client/view/comparison.c client/view/comparison.h \
	client/view/differences.c client/view/differences.h \
	client/view/distribution.c \
	client/view/frame.c \
	client/view/history.c client/view/history.h \
	client/view/input_lines.c client/view/input_lines.h \
	client/view/job.c client/view/job.h \
	client/view/lab.c client/view/lab.h \
	client/view/json.c client/view/json.h \
	client/view/listing.c client/view/listing.h client/view/notes.c client/view/reading.c \
	client/view/progress.c client/view/progress.h \
	client/view/regions.c client/view/regions.h \
	client/view/result.c client/view/result.h \
	client/view/sweeps.c \
	client/view/table.c client/view/table.h \
	client/view/text.c client/view/text.h

check_PROGRAMS += tests/unit/conf_test tests/unit/manifest_test tests/unit/comparison_test tests/unit/line_parser_test
TESTS += tests/unit/conf_test tests/unit/manifest_test tests/unit/comparison_test tests/unit/line_parser_test

CLIENT_SCENARIOS = tests/scenario/usage.sh tests/scenario/time_command.sh tests/scenario/run_command.sh
TESTS += $(CLIENT_SCENARIOS)
EXTRA_DIST += $(CLIENT_SCENARIOS)

bin_PROGRAMS += busrig
busrig_SOURCES = client/main.c
busrig_LDADD = libclient.a libshared.a $(CLIENT_LIBS) $(COMMON_LIBS)

TEMPLATES = $(addprefix client/templates/,experiment.conf m68k-before.s m68k-after.s m6502-before.s m6502-after.s)
EXTRA_DIST += client/templates
client/command/new.$(OBJEXT): $(TEMPLATES)
