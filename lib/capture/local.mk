libshared_a_SOURCES += \
	lib/capture/channels.c lib/capture/channels.h \
	lib/capture/csv.c \
	lib/capture/format.h \
	lib/capture/layout.c lib/capture/layout.h \
	lib/capture/raw.c \
	lib/capture/reader.c lib/capture/reader.h \
	lib/capture/sample_grid.c lib/capture/sample_grid.h \
	lib/capture/signal_names.c lib/capture/signal_names.h \
	lib/capture/signals.c lib/capture/signals.h \
	lib/capture/byte_source.c lib/capture/byte_source.h \
	lib/capture/sr.c \
	lib/capture/timeline.c lib/capture/timeline.h \
	lib/capture/vcd.c lib/capture/vcd.h lib/capture/vcd_header.c
