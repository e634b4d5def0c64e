libdaemon_a_SOURCES += \
	daemon/measure/cases.c daemon/measure/kind.h \
	daemon/measure/run.c daemon/measure/run.h \
	daemon/measure/measure.c daemon/measure/measure.h \
	daemon/measure/listing.c daemon/measure/listing.h \
	daemon/measure/os.c \
	daemon/measure/os_report.c daemon/measure/os_report.h \
	daemon/measure/stopwatch.c daemon/measure/stopwatch.h \
	daemon/measure/witness.c daemon/measure/witness.h \
	daemon/measure/replay.c daemon/measure/replay.h
