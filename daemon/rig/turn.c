/* SPDX-License-Identifier: MIT */
#include "daemon/rig/turn.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define POLLS_PER_SECOND 50

int turn_take(const char *state_dir, const char *port, void (*on_wait)(void *context),
	      void *context, struct error *err)
{
	g_autofree char *path =
		g_strdup_printf("%s/usb-bus-%.*s.lock", state_dir, (int)strcspn(port, "-"), port);
	int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (lock < 0) {
		error_set(err, ERROR_SYSTEM, "cannot create %s: %s", path, g_strerror(errno));
		return -1;
	}
	for (unsigned polls = 0; flock(lock, LOCK_EX | LOCK_NB) != 0; polls++) {
		if (errno != EWOULDBLOCK) {
			error_set(err, ERROR_SYSTEM, "cannot lock %s: %s", path, g_strerror(errno));
			close(lock);
			return -1;
		}
		if (on_wait && polls % POLLS_PER_SECOND == 0)
			on_wait(context);
		g_usleep(G_USEC_PER_SEC / POLLS_PER_SECOND);
	}
	return lock;
}
