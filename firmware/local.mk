# Each harness is linked twice, with its workspace one page apart. The bytes that differ are the
# ones to change when the client moves the workspace out of a user's way.
HARNESSES = $(foreach machine,megadrive nes bbc,$(foreach page,0 1,firmware/$(machine)-$(page).bin))

firmware/megadrive-%.bin: firmware/megadrive/harness.s firmware/m68k/harness.inc
	$(AM_V_GEN)$(MKDIR_P) firmware
	$(AM_V_at)$(M68K_AS) -m68000 --register-prefix-optional \
		-I $(srcdir)/firmware -o $@.o $<
	$(AM_V_at)$(M68K_LD) -Ttext=0 --defsym workspace=0xff0$*00 --oformat binary -o $@ $@.o

M6502_HARNESS = firmware/m6502/harness.inc firmware/m6502/harness.cfg
link_m6502_harness = $(MKDIR_P) firmware && $(CA65) -I $(srcdir)/firmware -o $@.o $< && \
	$(LD65) -C $(srcdir)/firmware/m6502/harness.cfg -S $(1) -o $@ $@.o

firmware/nes-%.bin: firmware/nes/harness.s $(M6502_HARNESS)
	$(AM_V_GEN)$(call link_m6502_harness,0x7$*00)

firmware/bbc-%.bin: firmware/bbc/harness.s $(M6502_HARNESS)
	$(AM_V_GEN)$(call link_m6502_harness,0x7$*00)

EXTRA_DIST += firmware/bbc/harness.s firmware/megadrive/harness.s firmware/nes/harness.s \
	firmware/m68k/harness.inc $(M6502_HARNESS)
CLEANFILES += $(HARNESSES) $(HARNESSES:=.o)
