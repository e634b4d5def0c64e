libshared_a_SOURCES += \
	lib/capture/channels.c lib/capture/channels.h \
	lib/capture/csv.c lib/capture/csv.h \
	lib/capture/csv_header.c \
	lib/capture/format.h \
	lib/capture/layout.c lib/capture/layout.h \
	lib/capture/output.h \
	lib/capture/packing.c lib/capture/packing.h \
	lib/capture/raw.c lib/capture/raw_output.c \
	lib/capture/read_ahead.c lib/capture/read_ahead.h \
	lib/capture/reader.c lib/capture/reader.h \
	lib/capture/sample_grid.c lib/capture/sample_grid.h \
	lib/capture/signal_names.c lib/capture/signal_names.h \
	lib/capture/signals.c lib/capture/signals.h \
	lib/capture/byte_source.c lib/capture/byte_source.h \
	lib/capture/sr.c lib/capture/sr_output.c \
	lib/capture/timeline.c lib/capture/timeline.h \
	lib/capture/vcd.c lib/capture/vcd.h lib/capture/vcd_header.c lib/capture/vcd_output.c \
	lib/capture/writer.c lib/capture/writer.h

check_PROGRAMS += tests/unit/capture_test
TESTS += tests/unit/capture_test tests/scenario/capture_corpus.sh tests/scenario/capture_export.sh \
	tests/scenario/capture_files.sh
if HAVE_UMOCKDEV
TESTS += tests/scenario/lab-captures.sh
endif
