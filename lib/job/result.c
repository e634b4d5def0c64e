/* SPDX-License-Identifier: MIT */
#include "lib/job/result.h"

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_OK] = "ok",	   [VERDICT_SKIPPED] = "skipped",
		[VERDICT_WRONG] = "wrong", [VERDICT_OVER_BUDGET] = "over-budget",
		[VERDICT_CRASH] = "crash", [VERDICT_HANG] = "hang",
	};

	return names[verdict];
}
