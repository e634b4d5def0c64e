/* SPDX-License-Identifier: MIT */
#include "tests/devices/gadget.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/socket.h>
#include <sys/un.h>

#define MESSAGE_SIZE 4200
#define REFUSED "refused"

struct gadget {
	struct station *station;
	enum station_line line;
	GByteArray *rom;
	/* Returns the answer, or NULL for a request that it does not know. */
	const char *(*serve)(struct gadget *gadget, const char *request);
};

static const char *serve_relay(struct gadget *relay, const char *request)
{
	struct station *station = relay->station;

	if (g_str_equal(request, "state"))
		return station->held_lines & relay->line ? "on\n" : "off\n";
	if (g_str_equal(request, "off"))
		station_set_line(station, relay->line, false);
	else if (!g_str_equal(request, "on"))
		return NULL;
	else if (!lab_strikes(station->lab, station->name, FAULT_DEAF_RELAY))
		station_set_line(station, relay->line, true);
	return "";
}

static const char *serve_loader(struct gadget *loader, const char *request)
{
	g_autofree char *rom = NULL;
	size_t size;

	if (g_str_has_prefix(request, "start ") || g_str_equal(request, "release")) {
		station_set_line(loader->station, loader->line, false);
		return "";
	}
	if (!g_str_has_prefix(request, "load ") ||
	    !g_file_get_contents(request + strlen("load "), &rom, &size, NULL))
		return NULL;
	station_set_line(loader->station, loader->line, true);
	lab_trace(loader->station->lab, loader->station->name, "stores a ROM");
	g_byte_array_set_size(loader->rom, 0);
	g_byte_array_append(loader->rom, (uint8_t *)rom, (unsigned)size);
	return "";
}

static void on_boot(void *context, enum station_line line G_GNUC_UNUSED)
{
	struct gadget *loader = context;

	station_run(loader->station, loader->rom->data, loader->rom->len);
}

static gboolean on_request(int fd, GIOCondition condition G_GNUC_UNUSED, void *context)
{
	struct gadget *gadget = context;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gadget->station->lab->lock);
	char request[MESSAGE_SIZE] = "";
	struct sockaddr_un sender;
	socklen_t size = sizeof(sender);
	const char *answer;

	if (recvfrom(fd, request, sizeof(request) - 1, 0, (struct sockaddr *)&sender, &size) < 0)
		return G_SOURCE_CONTINUE;
	answer = gadget->serve(gadget, request);
	if (!answer) {
		lab_violation(gadget->station->lab, gadget->station->name,
			      "a command was asked to '%s'", request);
		answer = REFUSED;
	}
	sendto(fd, answer, strlen(answer) + 1, 0, (struct sockaddr *)&sender, size);
	return G_SOURCE_CONTINUE;
}

static struct gadget *gadget_new(const char *socket_path, struct station *station,
				 enum station_line line)
{
	struct gadget *gadget = lab_alloc(station->lab, sizeof(*gadget));
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	g_strlcpy(address.sun_path, socket_path, sizeof(address.sun_path));
	if (bind(fd, (struct sockaddr *)&address, sizeof(address)) < 0)
		g_error("cannot listen on %s: %s", socket_path, g_strerror(errno));
	g_unix_fd_add(fd, G_IO_IN, on_request, gadget);
	gadget->station = station;
	gadget->line = line;
	return gadget;
}

void gadget_add_loader(const char *socket_path, struct station *station)
{
	struct gadget *loader = gadget_new(socket_path, station, LINE_LOADER_RESET);

	loader->serve = serve_loader;
	loader->rom = lab_bytes(station->lab);
	station->boot = on_boot;
	station->loader = loader;
}

void gadget_add_relay(const char *socket_path, struct station *station, enum station_line line)
{
	gadget_new(socket_path, station, line)->serve = serve_relay;
}

char *gadget_operate(const char *socket_path, char **words, struct error *err)
{
	g_autofree char *request = g_strjoinv(" ", words);
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	char answer[MESSAGE_SIZE] = REFUSED;
	bool has_answer;

	g_strlcpy(address.sun_path, socket_path, sizeof(address.sun_path));
	/* Binding to the family alone has the kernel choose an address for the answer. */
	has_answer = bind(fd, (struct sockaddr *)&address, sizeof(sa_family_t)) == 0 &&
		     connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0 &&
		     send(fd, request, strlen(request), 0) >= 0 &&
		     recv(fd, answer, sizeof(answer) - 1, 0) > 0;
	if (!has_answer || g_str_equal(answer, REFUSED))
		error_set(err, ERROR_RIG, "%s: %s", request,
			  has_answer ? REFUSED : g_strerror(errno));
	close(fd);
	return g_str_equal(answer, REFUSED) ? NULL : g_strdup(answer);
}
