libclient_a_SOURCES += \
	client/command/decode.c \
	client/command/profile.c \
	client/view/profile.c client/view/profile.h \
	client/trace/buttons.c client/trace/buttons.h \
	client/trace/callgrind.c client/trace/callgrind.h \
	client/trace/chrome.c client/trace/chrome.h \
	client/trace/decoding.c client/trace/decoding.h \
	client/trace/names.c client/trace/names.h \
	client/trace/printer.c client/trace/printer.h \
	client/trace/report.c client/trace/report_export.c client/trace/report.h

TESTS += tests/scenario/decode.sh tests/scenario/decode_corpus.sh tests/scenario/profile.sh
EXTRA_PROGRAMS += tests/bench/oversample
