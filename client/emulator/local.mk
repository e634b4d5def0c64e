libclient_a_SOURCES += \
	client/emulator/cases.c client/emulator/regions.c client/emulator/tally.h \
	client/emulator/decode.c client/emulator/decode.h \
	client/emulator/log.c client/emulator/log.h \
	client/emulator/marks_file.c client/emulator/marks_file.h

mamedir = $(pkgdatadir)/mame
dist_mame_SCRIPTS = emulators/mame/run.sh
dist_mame_DATA = emulators/mame/marks.lua

check_PROGRAMS += tests/unit/regions_property_test
TESTS += tests/unit/regions_property_test tests/scenario/emulator_log.sh
tests_unit_regions_property_test_SOURCES = tests/unit/regions_property_test.c $(RECORDING)
