libshared_a_SOURCES += \
	lib/base/conf.c lib/base/conf.h \
	lib/base/conf_scan.c lib/base/conf_scan.h \
	lib/base/spelling.c lib/base/spelling.h

check_PROGRAMS += tests/unit/conf_test
TESTS += tests/unit/conf_test
