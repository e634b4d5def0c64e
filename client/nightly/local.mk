libclient_a_SOURCES += \
	client/command/nightly.c \
	client/nightly/config.c client/nightly/config.h \
	client/nightly/jobs.c \
	client/nightly/night.c client/nightly/night.h \
	client/nightly/suite.c \
	client/nightly/summary.c

TESTS += tests/scenario/backup.sh tests/scenario/holds.sh tests/scenario/import.sh \
	tests/scenario/nightly.sh tests/scenario/nightly_year.sh tests/scenario/ssh.sh \
	tests/scenario/units.sh
