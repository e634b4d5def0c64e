# One Makefile for the whole tree. A folder that needs rules of its own has them in local.mk.

# Libraries' headers are system headers, so that the strict warnings judge our code alone.
AM_CPPFLAGS = -D_GNU_SOURCE -DSYSCONFDIR='"$(sysconfdir)"' -include config.h -I$(srcdir) \
	$(patsubst -I%,-isystem %,$(COMMON_CFLAGS) $(DAEMON_CFLAGS) $(CLIENT_CFLAGS) $(CHECK_CFLAGS))
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wundef -Wvla -Wwrite-strings $(WERROR)
AM_CFLAGS = -std=c11 -pthread $(WARNINGS) $(SANITIZERS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

# A file's place says which program it is for, so that a new one needs no listing.
CODE := $(sort $(shell cd $(srcdir) && find client daemon kinds lib machines -name '*.[ch]'))
LIBRARY_CODE := $(filter-out client/main.c daemon/main.c,$(filter %.c,$(CODE)))
objects_matching = $(patsubst %.c,%.o,$(shell printf '%s\n' $(LIBRARY_CODE) | grep -E '^($(1))'))
CLIENT_OBJECTS := $(call objects_matching,client/|kinds/\w+/(builder|view|client)|machines/\w+/target)
DAEMON_OBJECTS := $(call objects_matching,daemon/|kinds/\w+/(loader|measure)|machines/\w+/model)
SHARED_OBJECTS := $(filter-out $(CLIENT_OBJECTS) $(DAEMON_OBJECTS),$(LIBRARY_CODE:.c=.o))

noinst_LIBRARIES = libshared.a libdaemon.a libclient.a
libshared_a_SOURCES =
libshared_a_LIBADD = $(SHARED_OBJECTS)
libshared_a_DEPENDENCIES = $(SHARED_OBJECTS) Makefile
libdaemon_a_SOURCES =
libdaemon_a_LIBADD = $(DAEMON_OBJECTS)
libdaemon_a_DEPENDENCIES = $(DAEMON_OBJECTS) Makefile
libclient_a_SOURCES =
libclient_a_LIBADD = $(CLIENT_OBJECTS)
libclient_a_DEPENDENCIES = $(CLIENT_OBJECTS) Makefile

# Reading these headers again for every file would take a quarter of the build.
if PRECOMPILE
PRECOMPILED = precompiled.h.gch
endif
precompiled.h.gch: config.h
	$(AM_V_GEN)printf '#include <%s.h>\n' glib jansson >precompiled.h && \
		$(COMPILE) -MD -MP -MF precompiled.d -MT $@ -o $@ precompiled.h
-include $(wildcard precompiled.d)

FOUND_OBJECTS = $(LIBRARY_CODE:.c=.o) $(UNIT_CODE:.c=.o)
$(FOUND_OBJECTS): %.o: %.c $(PRECOMPILED)
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(PRECOMPILED:%.gch=-include %) $(DEFS) $(DEFAULT_INCLUDES) \
		$(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) -MD -MP -c -o $@ $<
DEPENDENCY_FILES = $(wildcard $(FOUND_OBJECTS:.o=.d))
-include $(DEPENDENCY_FILES)
# Without its list of headers, an object cannot be known to be fresh.
$(filter-out $(patsubst %.d,%.o,$(DEPENDENCY_FILES)),$(FOUND_OBJECTS)): Makefile

bin_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
EXTRA_PROGRAMS =
TESTS =
EXTRA_DIST = $(CODE) LICENSE quickstart docs examples experiments
CLEANFILES = $(EXTRA_PROGRAMS) $(FOUND_OBJECTS) $(FOUND_OBJECTS:.o=.d) precompiled.*

# What a test program links, unless it says otherwise.
LDADD = tests/libunit.a libclient.a libdaemon.a libshared.a \
	$(CLIENT_LIBS) $(DAEMON_LIBS) $(COMMON_LIBS) $(CHECK_LIBS)

BUSRIG_CORPUS ?= $(abs_srcdir)/../shared/corpus
AM_TESTS_ENVIRONMENT = export XDG_CACHE_HOME=/dev/null BUSRIG_CORPUS='$(BUSRIG_CORPUS)' \
	BUSRIG_SOURCE='$(abs_srcdir)' BUSRIG_BUILD='$(abs_builddir)' \
	ASAN_OPTIONS=handle_sigill=1:handle_sigtrap=1:$${ASAN_OPTIONS-};

include daemon/local.mk
include client/local.mk
include firmware/local.mk
include kinds/bbc_os/local.mk
include kinds/programs/view/page/local.mk
include machines/local.mk
include dist/local.mk
include tests/local.mk
