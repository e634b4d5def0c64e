libshared_a_SOURCES += \
	lib/measure/exception.c lib/measure/exception.h \
	lib/measure/figure.c lib/measure/figure.h \
	lib/measure/judge.c lib/measure/judge.h \
	lib/measure/macro.c lib/measure/macro.h \
	lib/measure/program_reader.c lib/measure/program_reader.h \
	lib/measure/region.c lib/measure/region.h \
	lib/measure/reader.c lib/measure/reader.h \
	lib/measure/summary.c lib/measure/summary.h \
	lib/measure/tally.c lib/measure/tally.h
