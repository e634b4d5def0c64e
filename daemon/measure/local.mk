libdaemon_a_SOURCES += \
	daemon/measure/cases.c daemon/measure/kind.h \
	daemon/measure/run.c daemon/measure/run.h \
	daemon/measure/measure.c daemon/measure/measure.h \
	daemon/measure/listing.c daemon/measure/listing.h \
	daemon/measure/replay.c daemon/measure/replay.h
