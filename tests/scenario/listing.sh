#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# show --listing: each line's runs, cycles and stalls. Cycles are from the timing tables.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# list MACHINE TIME-OPTION...: times it, and leaves the job's JSON with its listings in `out`.
list() {
	expect_status 0 busrig time --json -m "$@"
	job=$(jq '.jobs[0].id' out)
	expect_status 0 busrig show "$job" --listing --json
}

snippet loop.s 'moveq #2,d1' 'again: add.w (a0),d0  ; sum' 'dbra d1,again' 'bra.s over' 'swap d0' 'over:'
list megadrive loop.s
expect_results '.listing.lines | map(.[1:])' \
	'[[["7202","loop.s",1,"moveq #2,d1",1,4],["D050","loop.s",2,"again: add.w (a0),d0  ; sum",3,24],["51C9FFFC","loop.s",3,"dbra d1,again",3,34],["6002","loop.s",4,"bra.s over",1,10],["4840","loop.s",5,"swap d0",0,0]]]'
expect_results '([.listing.stalls[][1]] | add) + .cycles.mean - .elapsed.mean | fabs < 0.01' '[true]'
expect_status 0 busrig show "$job" --listing
expect_text '51C9FFFC +3 +34 .*loop.s:3 +dbra d1,again'
expect_text '^total +72 '
expect_status 0 busrig show "$job" --json
expect_results 'has("listing")' '[false]'

# A stall is charged to the instruction that causes it.
snippet sprites.s 'lda #2' "sta \$4014" nop
list nes sprites.s
expect_results '[(.listing.lines | map(.[6])), (.listing.stalls | map([.[0], (.[1] | floor)]))]' '[[[2,4,2],[[1,513]]]]'
snippet via.s nop 'lda &FE62' nop
list bbc via.s
expect_results .listing.stalls '[[[1,1.5]]]'

# A sweep is listed at its slowest input, and code with no source is disassembled.
snippet multiply.s "dc.w \$C0C1"
list amiga multiply.s --sweep d1=0..9 --place rom
expect_json '.jobs[0].sweeps[0].listing | [.input, (.lines | map(.[4:]))]' '[{"d1":7},[["mulu.w d1,d0",1,44]]]'

# The replay cannot know the beam, so it parts from the capture, and says where.
snippet beam.s nop 'again:' "cmp.b #\$80,\$DFF006" 'bne.s again'
list amiga beam.s --varying --passes 2
expect_results '.listing.note | test("part in the instruction at .80(02|0A)")' '[true]'
expect_results '.cycles.max > 30' '[true]'
