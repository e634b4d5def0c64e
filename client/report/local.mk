libclient_a_SOURCES += \
	client/command/report.c \
	client/report/chart.c \
	client/report/experiment.c \
	client/report/html.c \
	client/report/lab.c \
	client/report/listing.c \
	client/report/parts.h \
	client/report/report.c client/report/report.h

EXTRA_DIST += client/report/style.css
client/report/report.$(OBJEXT): client/report/style.css

TESTS += tests/scenario/report.sh
