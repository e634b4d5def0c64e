libshared_a_SOURCES += \
	lib/bus/clock_fault.c lib/bus/clock_fault.h \
	lib/bus/decoder.c lib/bus/decoder.h \
	lib/bus/dmc_fetch.h \
	lib/bus/grid.c lib/bus/grid.h \
	lib/bus/m6502_bus.c lib/bus/m6502_bus.h \
	lib/bus/m68k_bus.c lib/bus/m68k_bus.h \
	lib/bus/m68k_calibration.c lib/bus/m68k_calibration.h \
	lib/bus/m68k_decoder.c lib/bus/m68k_decoder.h \
	lib/bus/m68k_gap.c lib/bus/m68k_gap.h \
	lib/bus/m68k_span.c lib/bus/m68k_span.h \
	lib/bus/phasor.c lib/bus/phasor.h \
	lib/bus/plane.h \
	lib/bus/probe.c lib/bus/probe.h \
	lib/bus/scan.h lib/bus/scan_avx2.c lib/bus/scan_portable.c \
	lib/bus/span_state.h

DECODER_TESTS = \
	tests/unit/decoder_console_test \
	tests/unit/decoder_scan_test \
	tests/unit/decoder_signal_test
check_PROGRAMS += $(DECODER_TESTS)
TESTS += $(DECODER_TESTS)

DECODER_LOG = tests/unit/decoder_log.c tests/unit/decoder_log.h
tests_unit_decoder_console_test_SOURCES = tests/unit/decoder_console_test.c $(DECODER_LOG) \
	tests/unit/decoder_roms.c tests/unit/decoder_roms.h
tests_unit_decoder_signal_test_SOURCES = tests/unit/decoder_signal_test.c $(DECODER_LOG) \
	tests/unit/m68k_signal.c tests/unit/m68k_signal.h
tests_unit_decoder_scan_test_SOURCES = tests/unit/decoder_scan_test.c $(DECODER_LOG)
