libshared_a_SOURCES += machines/megadrive/facts.c machines/megadrive/decoder.c machines/megadrive/rom.c
libclient_a_SOURCES += machines/megadrive/target.c
libdaemon_a_SOURCES += machines/megadrive/model.c \
	machines/megadrive/model_beam.c machines/megadrive/model_beam.h \
	machines/megadrive/model_devices.c machines/megadrive/model_devices.h
EXTRA_DIST += machines/megadrive/harness.s machines/megadrive/probe.s

machines/megadrive/target.$(OBJEXT): machines/megadrive/probe.s $(call harnesses,megadrive)
machines/megadrive/harness-%.bin: machines/megadrive/harness.s $(M68K_HARNESS)
	$(AM_V_GEN)$(call link_m68k_harness,0,0xff0$*00)
