libshared_a_SOURCES += \
	lib/job/profile_plan.c lib/job/profile_plan.h \
	lib/trace/attempt.c lib/trace/attempt.h \
	lib/trace/calls.c lib/trace/calls.h \
	lib/trace/config.c lib/trace/config.h \
	lib/trace/follower.c lib/trace/follower.h \
	lib/trace/instruction.c lib/trace/instruction.h \
	lib/trace/intake.c lib/trace/intake.h \
	lib/trace/latch.c lib/trace/latch.h \
	lib/trace/nes_dma.c lib/trace/nes_dma.h \
	lib/trace/profile.c lib/trace/profile.h \
	lib/trace/reading.c lib/trace/reading.h \
	lib/trace/registers.h \
	lib/trace/routines.c lib/trace/routines.h \
	lib/trace/search.c lib/trace/search.h \
	lib/trace/sprint.c lib/trace/sprint.h \
	lib/trace/stream.c lib/trace/stream.h \
	lib/trace/trace.h \
	lib/trace/tracer.c lib/trace/tracer.h

check_PROGRAMS += tests/unit/tracer_test
TESTS += tests/unit/tracer_test
tests_unit_tracer_test_SOURCES = tests/unit/tracer_test.c \
	tests/unit/recording.c tests/unit/recording.h \
	tests/unit/trace_program.c tests/unit/trace_program.h
