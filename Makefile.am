# One Makefile for the whole tree. Each top folder lists its own files in local.mk.

# Libraries' headers are system headers, so that the strict warnings judge our code alone.
AM_CPPFLAGS = -D_GNU_SOURCE -DSYSCONFDIR='"$(sysconfdir)"' -include config.h -I$(srcdir) \
	$(patsubst -I%,-isystem %,$(COMMON_CFLAGS) $(DAEMON_CFLAGS) $(CLIENT_CFLAGS) $(CHECK_CFLAGS))
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wundef -Wvla -Wwrite-strings $(WERROR)
AM_CFLAGS = -std=c11 -pthread $(WARNINGS) $(SANITIZERS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

noinst_LIBRARIES = libshared.a libdaemon.a libclient.a
libshared_a_SOURCES =
libdaemon_a_SOURCES =
libclient_a_SOURCES =

bin_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
EXTRA_PROGRAMS =
TESTS =
EXTRA_DIST = LICENSE quickstart docs examples experiments
CLEANFILES = $(EXTRA_PROGRAMS)

# What a test program links, unless it says otherwise.
LDADD = tests/libunit.a libclient.a libdaemon.a libshared.a \
	$(CLIENT_LIBS) $(DAEMON_LIBS) $(COMMON_LIBS) $(CHECK_LIBS)

BUSRIG_CORPUS ?= $(abs_srcdir)/../shared/corpus
AM_TESTS_ENVIRONMENT = export XDG_CACHE_HOME=/dev/null BUSRIG_CORPUS='$(BUSRIG_CORPUS)' \
	BUSRIG_SOURCE='$(abs_srcdir)' BUSRIG_BUILD='$(abs_builddir)';

include lib/local.mk
include daemon/local.mk
include client/local.mk
include firmware/local.mk
include machines/local.mk
include dist/local.mk
include tests/local.mk
