MARKS ?= ../../../firmware/marks

all: plain.md unrolled.md

plain.o: UNROLL = 1
unrolled.o: UNROLL = 4

plain.o unrolled.o: game.s
	m68k-linux-gnu-as -m68000 --register-prefix-optional -I $(MARKS) \
		--defsym BUSRIG_MEGADRIVE=1 --defsym UNROLL=$(UNROLL) -o $@ $<

%.md: %.o
	m68k-linux-gnu-ld -Ttext=0 --oformat binary -o $@ $<
