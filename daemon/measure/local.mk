libdaemon_a_SOURCES += \
	daemon/measure/cases.c daemon/measure/kind.h \
	daemon/measure/run.c daemon/measure/run.h \
	daemon/measure/exception.c daemon/measure/exception.h \
	daemon/measure/judge.c daemon/measure/judge.h \
	daemon/measure/measure.c daemon/measure/measure.h \
	daemon/measure/listing.c daemon/measure/listing.h \
	daemon/measure/replay.c daemon/measure/replay.h \
	daemon/measure/reader.c daemon/measure/reader.h \
	daemon/measure/summary.c daemon/measure/summary.h \
	daemon/measure/tally.c daemon/measure/tally.h
