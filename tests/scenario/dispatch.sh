#!/usr/bin/env bash
# SPDX-License-Identifier: MIT
# The dispatch experiments give the figures of Motorola's timing tables.
# shellcheck source=lib.sh
. "$BUSRIG_SOURCE/tests/scenario/lib.sh"

# expect_variant EXPERIMENT VARIANT BYTES '[CYCLES BY CASE]' '[READS BY CASE]' '[EXIT BY CASE]'
expect_variant() {
	local results="[.jobs[] | select(.experiment == \"dispatch/$1\").results[] | select(.variant == \"$2\")]"

	expect_json "$results | [.[0].bytes, map(.cycles.min), map(.cycles.max), map(.accesses.max), map(.exit)]" \
		"[$3,$4,$4,$5,$6]"
}

check_figures() {
	expect_status 0 busrig run "$BUSRIG_SOURCE/experiments/dispatch" --bench "$1" --json

	two='["Init","Solid"]' swapped='["Solid","Init"]'
	expect_variant two table 18 '[44,44]' '[9,9]' "$two"
	expect_variant two bne-solid 6 '[20,22]' '[4,5]' "$two"
	expect_variant two bne-w-solid 8 '[24,22]' '[5,5]' "$two"
	expect_variant two bne-init 6 '[20,22]' '[4,5]' "$swapped"
	expect_variant two bne-w-init 8 '[24,22]' '[5,5]' "$swapped"
	expect_variant two beq-init 6 '[22,20]' '[5,4]' "$two"
	expect_variant two beq-w-init 8 '[22,24]' '[5,5]' "$two"
	expect_variant two pointer 4 '[20,20]' '[5,5]' "$two"

	three='["Init","Action","Delete"]'
	expect_variant three table 20 '[44,44,44]' '[9,9,9]' "$three"
	expect_variant three cmpi 16 '[44,30,42]' '[9,7,9]' "$three"
	expect_variant three subq 12 '[36,26,34]' '[7,6,7]' "$three"
	expect_variant three bpl 10 '[22,22,30]' '[5,5,6]' '["Action","Action","Delete"]'
	expect_variant three bgt 10 '[32,22,30]' '[6,5,6]' "$three"
	expect_variant three bra-s 16 '[40,40,40]' '[8,8,8]' "$three"
	expect_variant three bra-mixed-6 20 '[40,40,40]' '[8,8,8]' "$three"
	expect_variant three bra-w-add 24 '[44,44,44]' '[9,9,9]' "$three"

	five='["Init","Walk","Jump","Fall","Delete"]'
	expect_variant five table 24 '[44,44,44,44,44]' '[9,9,9,9,9]' "$five"
	expect_variant five bra-w 30 '[40,40,40,40,40]' '[8,8,8,8,8]' "$five"
	expect_variant five bra-w-word 28 '[36,36,36,36,36]' '[7,7,7,7,7]' "$five"

	expect_json '[.jobs[].results[] | select(.verdict != "ok") | "\(.variant) \(.case)"] | sort | join(", ")' \
		'"bne-init init, bne-init solid, bne-w-init init, bne-w-init solid, bpl init, bra-mixed-2 delete, bra-mixed-4 action, bra-mixed-4 delete"'
}

check_figures virtual-amiga
check_figures virtual-megadrive

# Refresh takes 2 or 3 clocks at a time, and there are two of them.
expect_json '[.jobs[].results[] | select(.cycles) | .elapsed.max - .cycles.max] | min >= 0 and max >= 2 and max <= 10' true
