libdaemon_a_SOURCES += \
	daemon/measure/cases.c daemon/measure/kind.h \
	daemon/measure/executable.c daemon/measure/executable.h \
	daemon/measure/frame_tally.c daemon/measure/frame_tally.h \
	daemon/measure/game_watch.c daemon/measure/game_watch.h \
	daemon/measure/profile.c \
	daemon/measure/regions.c \
	daemon/measure/run.c daemon/measure/run.h \
	daemon/measure/measure.c daemon/measure/measure.h \
	daemon/measure/listing.c daemon/measure/listing.h \
	daemon/measure/os.c \
	daemon/measure/os_report.c daemon/measure/os_report.h \
	daemon/measure/stopwatch.c daemon/measure/stopwatch.h \
	daemon/measure/witness.c daemon/measure/witness.h \
	daemon/measure/replay.c daemon/measure/replay.h

OS_TESTS = tests/unit/frame_test tests/unit/os_marks_test tests/unit/stopwatch_test
check_PROGRAMS += $(OS_TESTS)
TESTS += $(OS_TESTS) tests/scenario/os_boot.sh tests/scenario/os_failures.sh tests/scenario/os_timing.sh
tests_unit_frame_test_SOURCES = tests/unit/frame_test.c $(RECORDING)
tests_unit_os_marks_test_SOURCES = tests/unit/os_marks_test.c $(RECORDING)
tests_unit_stopwatch_test_SOURCES = tests/unit/stopwatch_test.c $(RECORDING)
