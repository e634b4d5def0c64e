/* SPDX-License-Identifier: MIT */
#pragma once

/*
 * A job's results are a JSON array with one object for each series, variant by variant in the
 * manifest's order. A FIGURE is {"min": integer, "mean": number, "max": integer}, or null when
 * there is no number to give. An INPUT is {"d0": 127}.
 *
 *   variant, case    names
 *   verdict          ok, wrong, crash, hang, over-budget or skipped; a sweep's worst
 *   broken           the manifest declares that this must fail
 *   passed           the verdict is as declared: ok, or a failure where it is broken
 *   confirmed        the passes agreed in `cycles`
 *   reference        this is the variant that the others are compared with
 *   weight           the case's, or null
 *   code_hash        of the variant, linked alone
 *   inputs_hash      of the case's settings and setup, or null
 *   bytes, ram, zero_page   sizes; the last two may be null
 *   exit             the name of the exit reached, or null if there was none or several
 *   note             why the verdict is not ok, or why a figure is missing, or null
 *   passes           for each input
 *   cycles, elapsed, accesses   FIGUREs over every pass of every input
 *   histogram        [[cycles or null, elapsed or null, passes], ...]
 *   details          an object with what only some kinds of job report; may be absent or null
 *   listing          absent, or where the cycles of one input go; only sent when asked for:
 *     input          an INPUT, or null without a sweep
 *     lines          [[address, bytes in hex, file, line, text, runs, cycles], ...]
 *     stalls         [[index of a line, mean stalls], ...] for those that have any; or null
 *     note           why it is incomplete, or null
 *   sweep            null, or an object:
 *     axes           [{"name", "first", "step", "count"}, ...]; the last changes fastest
 *     inputs, failed how many there are, and how many are not ok
 *     best_input, worst_input, first_failed_input   INPUTs or null
 *     outcomes       a string of JSON: an array with one row an input, and one row a line:
 *                    [verdict, exit, note, cycles min, mean, max, accesses min, mean, max]
 *     timings        the same, with rows of [elapsed min, mean, max]. They are kept apart
 *                    because they vary from night to night, and the outcomes do not.
 *
 * In both strings the first line is "[", the last is "]", and every row but the last ends with ",".
 */

enum verdict {
	VERDICT_OK,
	VERDICT_SKIPPED,
	VERDICT_OVER_BUDGET,
	VERDICT_WRONG,
	VERDICT_CRASH,
	VERDICT_HANG,
};

const char *verdict_name(enum verdict verdict);
