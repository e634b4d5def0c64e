/* SPDX-License-Identifier: MIT */
/*
 * Preloaded into everything that runs in the lab. umockdev names a process's hotplug socket after
 * its descriptor alone, so of two workers only the later would hear that a device has come back.
 */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
int bind(int fd, __CONST_SOCKADDR_ARG address, socklen_t length)
{
	int (*next_bind)(int, const void *, socklen_t) = dlsym(RTLD_NEXT, "bind");
	struct sockaddr_un unique = { .sun_family = AF_UNIX };
	const char *testbed = getenv("UMOCKDEV_DIR");
	socklen_t size = sizeof(int);
	int domain = 0;

	getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &size);
	if (!testbed || domain != AF_UNIX || address.__sockaddr__->sa_family != AF_NETLINK)
		return next_bind(fd, address.__sockaddr__, length);
	snprintf(unique.sun_path, sizeof(unique.sun_path), "%s/event%d-%d", testbed, fd, getpid());
	unlink(unique.sun_path);
	return next_bind(fd, &unique, sizeof(unique));
}
