MARKS ?= ../../../firmware/marks

all: plain.nes unrolled.nes

plain.o: UNROLL = 1
unrolled.o: UNROLL = 4

plain.o unrolled.o: game.s
	ca65 -I $(MARKS) -D BUSRIG_NES -D UNROLL=$(UNROLL) -o $@ $<

%.nes: %.o game.cfg
	ld65 -C game.cfg -o $@ $<
