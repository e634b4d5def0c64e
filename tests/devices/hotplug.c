/* SPDX-License-Identifier: MIT */

/*
 * Preloaded into everything that runs in the lab, to keep hotplug events from our own programs,
 * which list the bus afresh instead. umockdev names a listener's socket after its descriptor alone,
 * so two workers can race for one name, and it exits if a listener goes while an event is sent.
 */

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>

static bool is_our_program(void)
{
	return strcmp(program_invocation_short_name, "busrigd") == 0 ||
	       strcmp(program_invocation_short_name, "conformance") == 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
int bind(int fd, __CONST_SOCKADDR_ARG address, socklen_t length)
{
	int (*next_bind)(int, const void *, socklen_t) = dlsym(RTLD_NEXT, "bind");

	if (address.__sockaddr__->sa_family == AF_NETLINK && is_our_program())
		return 0;
	return next_bind(fd, address.__sockaddr__, length);
}
