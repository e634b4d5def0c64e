# The rig, and the drivers of everything that is plugged into it.
libdaemon_a_SOURCES += \
	daemon/analyzer/analyzer.c daemon/analyzer/analyzer.h \
	daemon/loader/command.c \
	daemon/loader/loader.c daemon/loader/loader.h \
	daemon/relay/command.c \
	daemon/relay/relay.c daemon/relay/relay.h \
	daemon/rig/bench.c daemon/rig/bench.h \
	daemon/rig/command.c daemon/rig/command.h \
	daemon/rig/config.c daemon/rig/config.h \
	daemon/rig/config_device.c daemon/rig/config_device.h \
	daemon/rig/driver.c daemon/rig/driver.h \
	daemon/rig/pins.c daemon/rig/pins.h \
	daemon/rig/turn.c daemon/rig/turn.h \
	daemon/virtual/bench.c
