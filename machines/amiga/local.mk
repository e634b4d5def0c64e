libshared_a_SOURCES += machines/amiga/facts.c machines/amiga/decoder.c machines/amiga/rom.c
libclient_a_SOURCES += machines/amiga/target.c
libdaemon_a_SOURCES += machines/amiga/model.c \
	machines/amiga/model_agnus.c machines/amiga/model_agnus.h \
	machines/amiga/model_blitter.c machines/amiga/model_blitter.h
EXTRA_DIST += machines/amiga/harness.s machines/amiga/probe.s

machines/amiga/target.$(OBJEXT): machines/amiga/probe.s $(call harnesses,amiga)
machines/amiga/harness-%.bin: machines/amiga/harness.s $(M68K_HARNESS)
	$(AM_V_GEN)$(call link_m68k_harness,0xfc0000,0x$*00)
