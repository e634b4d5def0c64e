libshared_a_SOURCES += machines/nes/facts.c machines/nes/decoder.c machines/nes/rom.c
libclient_a_SOURCES += machines/nes/target.c
libdaemon_a_SOURCES += machines/nes/model.c \
	machines/nes/model_apu.c machines/nes/model_apu.h \
	machines/nes/model_cart.c machines/nes/model_cart.h \
	machines/nes/model_ppu.c machines/nes/model_ppu.h
EXTRA_DIST += machines/nes/harness.s machines/nes/probe.s

machines/nes/target.$(OBJEXT): machines/nes/probe.s $(call harnesses,nes)
machines/nes/harness-%.bin: machines/nes/harness.s $(M6502_HARNESS)
	$(AM_V_GEN)$(call link_m6502_harness,0x7$*00)
