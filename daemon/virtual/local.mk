libdaemon_a_SOURCES += \
	daemon/virtual/bbc.c \
	daemon/virtual/console.c daemon/virtual/console.h \
	daemon/virtual/dice.h \
	daemon/virtual/megadrive.c \
	daemon/virtual/megadrive_devices.c daemon/virtual/megadrive_devices.h \
	daemon/virtual/model.h \
	daemon/virtual/nes.c \
	daemon/virtual/nes_devices.c daemon/virtual/nes_devices.h \
	daemon/virtual/sampler.c daemon/virtual/sampler.h \
	daemon/virtual/sampler_6502.c daemon/virtual/sampler_6502.h \
	daemon/virtual/sampler_68000.c daemon/virtual/sampler_68000.h \
	daemon/virtual/truth.c daemon/virtual/truth.h
