libdaemon_a_SOURCES += \
	daemon/virtual/console.c daemon/virtual/console.h \
	daemon/virtual/dice.h \
	daemon/virtual/model.h \
	daemon/virtual/needs.h \
	daemon/virtual/sampler.c daemon/virtual/sampler.h \
	daemon/virtual/sampler_6502.c daemon/virtual/sampler_6502.h \
	daemon/virtual/sampler_68000.c daemon/virtual/sampler_68000.h \
	daemon/virtual/trial.c daemon/virtual/trial.h \
	daemon/virtual/truth.c daemon/virtual/truth.h

VIRTUAL_TESTS = \
	tests/unit/virtual_6502_test \
	tests/unit/virtual_amiga_test \
	tests/unit/virtual_beam_test \
	tests/unit/virtual_console_test \
	tests/unit/virtual_megadrive_test \
	tests/unit/virtual_samples_test
check_PROGRAMS += $(VIRTUAL_TESTS)
TESTS += $(VIRTUAL_TESTS)

RECORDING = tests/unit/recording.c tests/unit/recording.h
tests_unit_virtual_6502_test_SOURCES = tests/unit/virtual_6502_test.c $(RECORDING)
tests_unit_virtual_amiga_test_SOURCES = tests/unit/virtual_amiga_test.c $(RECORDING)
tests_unit_virtual_beam_test_SOURCES = tests/unit/virtual_beam_test.c $(RECORDING)
tests_unit_virtual_console_test_SOURCES = tests/unit/virtual_console_test.c $(RECORDING)
tests_unit_virtual_megadrive_test_SOURCES = tests/unit/virtual_megadrive_test.c $(RECORDING)
tests_unit_virtual_samples_test_SOURCES = tests/unit/virtual_samples_test.c $(RECORDING)

check_PROGRAMS += tests/fs-uae/virtual_samples tests/fs-uae/virtual_serial
tests_fs_uae_virtual_samples_SOURCES = tests/fs-uae/virtual_samples.c
tests_fs_uae_virtual_serial_SOURCES = tests/fs-uae/virtual_serial.c

FS_UAE_TESTS = tests/scenario/amiga_survey.sh tests/scenario/chip_contention.sh
TESTS += $(FS_UAE_TESTS)
EXTRA_DIST += $(FS_UAE_TESTS) tests/fs-uae/lib.sh tests/fs-uae/stopwatch.s tests/fs-uae/survey.s
