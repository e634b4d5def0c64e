MARKS ?= ../../../firmware/marks

all: plain.rom unrolled.rom

plain.o: UNROLL = 1
unrolled.o: UNROLL = 4

plain.o unrolled.o: game.s
	m68k-linux-gnu-as -m68000 --register-prefix-optional -I $(MARKS) \
		--defsym BUSRIG_AMIGA=1 --defsym UNROLL=$(UNROLL) -o $@ $<

%.rom: %.o
	m68k-linux-gnu-ld -Ttext=0xfc0000 --oformat binary -o $@ $<
