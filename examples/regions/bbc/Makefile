MARKS ?= ../../../firmware/marks

all: plain.rom unrolled.rom

plain.rom: UNROLL = 1
unrolled.rom: UNROLL = 4

%.rom: game.asm
	acme -I $(MARKS) -DBUSRIG_BBC=1 -DUNROLL=$(UNROLL) -f plain -o $@ $<
