/* SPDX-License-Identifier: MIT */
#pragma once

/* Chapter 9 of the USB specification: what every device says about itself. */

#include "tests/devices/usb.h"

/* The device descriptor and then the whole configuration, as sysfs holds them. */
GByteArray *descriptors_build(const struct usb_identity *identity);
/* Returns the length of the reply, or -EPIPE. */
int descriptors_serve(const struct usb_identity *identity, const struct usb_request *request);
