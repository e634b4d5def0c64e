/* SPDX-License-Identifier: MIT */
#include "daemon/analyzer/analyzer.h"

extern const struct analyzer_driver analyzer_fx2lafw, analyzer_virtual;

const struct driver *const analyzer_drivers[] = {
	&analyzer_fx2lafw.driver,
	&analyzer_virtual.driver,
	NULL,
};

const struct analyzer_driver *analyzer_driver_find(const char *name)
{
	return (const struct analyzer_driver *)driver_find(analyzer_drivers, name);
}
