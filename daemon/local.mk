libdaemon_a_SOURCES += \
	daemon/capture/keeper.c daemon/capture/keeper.h \
	daemon/capture/playback.c daemon/capture/playback.h \
	daemon/capture/sample_block.c daemon/capture/sample_block.h \
	daemon/capture/shelf.c daemon/capture/shelf.h \
	daemon/change/exact.c daemon/change/exact.h \
	daemon/change/step.c daemon/change/step.h \
	daemon/channel.c daemon/channel.h \
	daemon/daemon.c daemon/daemon.h \
	daemon/instance.c daemon/instance.h \
	daemon/log.c daemon/log.h \
	daemon/pool.c daemon/pool.h \
	daemon/queue/queue.c daemon/queue/queue.h \
	daemon/queue/runner.c daemon/queue/runner.h \
	daemon/queue/worker.c daemon/queue/worker.h \
	daemon/queue/worker_main.c daemon/queue/worker_main.h \
	daemon/server/backup.c \
	daemon/server/cancel.c \
	daemon/server/capture.c \
	daemon/server/config_check.c daemon/server/config_check.h \
	daemon/server/history.c \
	daemon/server/holds.c \
	daemon/server/lab.c \
	daemon/server/listings.c \
	daemon/server/members.c daemon/server/members.h \
	daemon/server/nights.c \
	daemon/server/overview.c \
	daemon/server/request.c daemon/server/request.h \
	daemon/server/server.c daemon/server/server.h \
	daemon/server/submit.c \
	daemon/server/transfer.c \
	daemon/server/wait.c \
	daemon/store/changes.c daemon/store/changes.h \
	daemon/store/content.c daemon/store/content.h \
	daemon/store/detection.c \
	daemon/store/export.c daemon/store/export.h \
	daemon/store/history.c daemon/store/history.h \
	daemon/store/holds.c daemon/store/holds.h \
	daemon/store/import.c daemon/store/import.h \
	daemon/store/jobs.c daemon/store/jobs.h \
	daemon/store/nights.c daemon/store/nights.h \
	daemon/store/outages.c daemon/store/outages.h \
	daemon/store/overview.c daemon/store/overview.h \
	daemon/store/query.c daemon/store/query.h \
	daemon/store/result_text.c daemon/store/result_text.h \
	daemon/store/results.c daemon/store/results.h \
	daemon/store/snapshot.c daemon/store/snapshot.h \
	daemon/store/sql.c daemon/store/sql.h \
	daemon/store/store.c daemon/store/store.h

MIGRATIONS = schema/001-initial.sql
EXTRA_DIST += $(MIGRATIONS)
daemon/store/store.$(OBJEXT): $(MIGRATIONS)

bin_PROGRAMS += busrigd
busrigd_SOURCES = daemon/main.c
busrigd_LDADD = libdaemon.a libshared.a $(DAEMON_LIBS) $(COMMON_LIBS)

DAEMON_TESTS = tests/unit/protocol_test tests/unit/server_test tests/unit/store_test
check_PROGRAMS += $(DAEMON_TESTS)
TESTS += $(DAEMON_TESTS)

SAMPLE_JOB = tests/unit/sample_job.c tests/unit/sample_job.h
tests_unit_protocol_test_SOURCES = tests/unit/protocol_test.c $(SAMPLE_JOB)
tests_unit_server_test_SOURCES = tests/unit/server_test.c $(SAMPLE_JOB)
tests_unit_store_test_SOURCES = tests/unit/store_test.c $(SAMPLE_JOB)

DAEMON_SCENARIOS = \
	tests/scenario/daemon_kills.sh \
	tests/scenario/daemon_queue.sh \
	tests/scenario/daemon_release.sh \
	tests/scenario/daemon_start.sh \
	tests/scenario/daemon_views.sh
TESTS += $(DAEMON_SCENARIOS)
EXTRA_DIST += $(DAEMON_SCENARIOS) tests/scenario/daemon_lib.sh
