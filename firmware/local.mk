# Each harness is linked twice, with its workspace one page apart. The bytes that differ are the
# ones to change when the client moves the workspace out of a user's way.
HARNESSES = $(foreach machine,megadrive nes amiga bbc,$(foreach page,0 1,firmware/$(machine)-$(page).bin))

link_m68k_harness = $(MKDIR_P) firmware && \
	$(M68K_AS) -m68000 --register-prefix-optional -I $(srcdir)/firmware -o $@.o $< && \
	$(M68K_LD) -Ttext=$(1) --defsym workspace=$(2) --oformat binary -o $@ $@.o

firmware/megadrive-%.bin: firmware/megadrive/harness.s firmware/m68k/harness.inc
	$(AM_V_GEN)$(call link_m68k_harness,0,0xff0$*00)

firmware/amiga-%.bin: firmware/amiga/harness.s firmware/m68k/harness.inc
	$(AM_V_GEN)$(call link_m68k_harness,0xfc0000,0x$*00)

M6502_HARNESS = firmware/m6502/harness.inc firmware/m6502/harness.cfg
link_m6502_harness = $(MKDIR_P) firmware && $(CA65) -I $(srcdir)/firmware -o $@.o $< && \
	$(LD65) -C $(srcdir)/firmware/m6502/harness.cfg -S $(1) -o $@ $@.o

firmware/nes-%.bin: firmware/nes/harness.s $(M6502_HARNESS)
	$(AM_V_GEN)$(call link_m6502_harness,0x7$*00)

firmware/bbc-%.bin: firmware/bbc/harness.s $(M6502_HARNESS)
	$(AM_V_GEN)$(call link_m6502_harness,0x7$*00)

EXTRA_DIST += firmware/amiga/harness.s firmware/bbc/harness.s firmware/megadrive/harness.s firmware/nes/harness.s \
	firmware/m68k/harness.inc $(M6502_HARNESS)
CLEANFILES += $(HARNESSES) $(HARNESSES:=.o)

# What runs with the Amiga's OS alive. Its harness is linked at two addresses, which shows the
# client where the relocations are.
AMIGA_INCLUDES = firmware/amiga/chips.inc firmware/amiga/loader_crash.inc \
	firmware/amiga/loader_hunks.inc firmware/amiga/loader_serial.inc
BOOT_DISK_PARTS = firmware/boot_block.bin firmware/loader.bin
OS_HARNESSES = firmware/os-0.bin firmware/os-1.bin

$(BOOT_DISK_PARTS): firmware/%.bin: firmware/amiga/%.s $(AMIGA_INCLUDES)
	$(AM_V_GEN)$(call link_m68k_harness,0,0)

$(OS_HARNESSES): firmware/os-%.bin: firmware/amiga/os_harness.s $(AMIGA_INCLUDES)
	$(AM_V_GEN)$(call link_m68k_harness,0x2$*0000,0)

EXTRA_DIST += firmware/amiga/boot_block.s firmware/amiga/loader.s firmware/amiga/os_harness.s $(AMIGA_INCLUDES)
CLEANFILES += $(BOOT_DISK_PARTS) $(BOOT_DISK_PARTS:=.o) $(OS_HARNESSES) $(OS_HARNESSES:=.o)
lib/rom/boot_disk.$(OBJEXT): $(BOOT_DISK_PARTS)
client/build/os/target.$(OBJEXT): $(OS_HARNESSES)

# For users' own programs.
marksdir = $(pkgdatadir)/marks
dist_marks_DATA = firmware/marks/acme.a firmware/marks/as.asm firmware/marks/asm68k.asm \
	firmware/marks/beebasm.asm firmware/marks/busrig.h firmware/marks/ca65.inc \
	firmware/marks/gnu.inc firmware/marks/vasm.i
