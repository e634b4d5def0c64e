/* SPDX-License-Identifier: MIT */
#include "tests/devices/usbfs.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/usbdevice_fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_interface(const struct usbfs *node, unsigned interface)
{
	return interface < node->identity.interface_count;
}

static int claim(struct usbfs *node, void *client, unsigned interface)
{
	if (!has_interface(node, interface))
		return -ENOENT;
	if (node->has_kernel_driver[interface] ||
	    (node->claimants[interface] && node->claimants[interface] != client))
		return -EBUSY;
	node->claimants[interface] = client;
	return 0;
}

static int release(struct usbfs *node, void *client, unsigned interface)
{
	if (!has_interface(node, interface) || node->claimants[interface] != client)
		return -EINVAL;
	node->claimants[interface] = NULL;
	urb_kill(node, client, -ENOENT);
	return 0;
}

static int name_driver(const struct usbfs *node, struct usbdevfs_getdriver *query)
{
	unsigned interface = query->interface;

	if (!has_interface(node, interface) ||
	    !(node->has_kernel_driver[interface] || node->claimants[interface]))
		return -ENODATA;
	g_strlcpy(query->driver,
		  node->claimants[interface] ? "usbfs" : node->identity.kernel_driver,
		  sizeof(query->driver));
	return 0;
}

/* The only driver here with two interfaces, cdc_acm, takes and leaves them together. */
static void bind_kernel_driver(struct usbfs *node, bool is_bound)
{
	for (unsigned i = 0; i < USB_MAX_INTERFACES; i++)
		node->has_kernel_driver[i] = is_bound && node->identity.kernel_driver &&
					     i >= node->identity.first_bound_interface;
}

static int switch_driver(struct usbfs *node, const struct usbdevfs_ioctl *command)
{
	unsigned interface = (unsigned)command->ifno;

	if (!has_interface(node, interface))
		return -EINVAL;
	if (command->ioctl_code == USBDEVFS_DISCONNECT) {
		if (!node->has_kernel_driver[interface])
			return -ENODATA;
		bind_kernel_driver(node, false);
		return 0;
	}
	if (node->has_kernel_driver[interface] || node->claimants[interface])
		return -EBUSY;
	bind_kernel_driver(node, !node->claimants[0] && !node->claimants[1]);
	return node->has_kernel_driver[interface];
}

static int detach_and_claim(struct usbfs *node, void *client, unsigned interface)
{
	if (has_interface(node, interface) && node->has_kernel_driver[interface])
		bind_kernel_driver(node, false);
	return claim(node, client, interface);
}

static int set_configuration(const struct usbfs *node, unsigned value)
{
	for (unsigned i = 0; has_interface(node, i); i++)
		if (node->has_kernel_driver[i] || node->claimants[i])
			return -EBUSY;
	return value == 1 ? 0 : -EINVAL;
}

static int serve_setting(struct usbfs *node, UMockdevIoctlClient *client, unsigned long request)
{
	g_autoptr(UMockdevIoctlData) argument = umockdev_ioctl_data_resolve(
		umockdev_ioctl_client_get_arg(client), 0, _IOC_SIZE(request), NULL);
	unsigned *words = argument ? (unsigned *)argument->data : NULL;

	if (!words)
		return request == USBDEVFS_RESET ? 0 : -EFAULT;
	switch (request) {
	case USBDEVFS_GET_CAPABILITIES: /* With these, libusb makes each transfer one URB. */
		words[0] = USBDEVFS_CAP_ZERO_PACKET | USBDEVFS_CAP_BULK_CONTINUATION |
			   USBDEVFS_CAP_NO_PACKET_SIZE_LIM | USBDEVFS_CAP_BULK_SCATTER_GATHER |
			   USBDEVFS_CAP_REAP_AFTER_DISCONNECT;
		return 0;
	case USBDEVFS_GETDRIVER:
		return name_driver(node, (struct usbdevfs_getdriver *)words);
	case USBDEVFS_IOCTL:
		return switch_driver(node, (struct usbdevfs_ioctl *)words);
	case USBDEVFS_DISCONNECT_CLAIM:
		return detach_and_claim(node, client, words[0]);
	case USBDEVFS_CLAIMINTERFACE:
		return claim(node, client, words[0]);
	case USBDEVFS_RELEASEINTERFACE:
		return release(node, client, words[0]);
	case USBDEVFS_SETCONFIGURATION:
		return set_configuration(node, words[0]);
	case USBDEVFS_SETINTERFACE:
		return has_interface(node, words[0]) && words[1] == 0 ? 0 : -EINVAL;
	case USBDEVFS_CLEAR_HALT:
		if (node->device->model->halt_cleared)
			node->device->model->halt_cleared(node->device->context, (uint8_t)words[0]);
		return 0;
	default:
		lab_violation(node->device->host->lab, node->device->port,
			      "ioctl %#lx is not modelled", request);
		return -ENOTTY;
	}
}

static int serve(struct usbfs *node, UMockdevIoctlClient *client, unsigned long request)
{
	if (request == USBDEVFS_REAPURBNDELAY)
		return urb_reap(node, client);
	if (node->is_gone)
		return -ENODEV;
	if (request == USBDEVFS_SUBMITURB)
		return urb_submit(node, client);
	if (request == USBDEVFS_DISCARDURB)
		return urb_discard(node, client);
	return serve_setting(node, client, request);
}

static gboolean on_ioctl(UMockdevIoctlBase *base G_GNUC_UNUSED, UMockdevIoctlClient *client,
			 struct usbfs *node)
{
	unsigned long request = umockdev_ioctl_client_get_request(client);
	struct usb_device *device = node->device;
	int result;

	g_mutex_lock(&device->host->lab->lock);
	result = serve(node, client, request);
	if (!device->model->is_paced_by_host)
		urb_serve_reads(node);
	else if (request == USBDEVFS_SUBMITURB || result == -EAGAIN)
		usb_wake(device, 0); /* The main thread fills while the host works. */
	urb_update_poll(node);
	g_mutex_unlock(&device->host->lab->lock);
	umockdev_ioctl_client_complete(client, MAX(result, -1), MAX(-result, 0));
	return TRUE;
}

static void on_close(void *context, GObject *client)
{
	struct usbfs *node = context;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&node->device->host->lab->lock);

	for (unsigned i = 0; i < USB_MAX_INTERFACES; i++)
		if (node->claimants[i] == client)
			node->claimants[i] = NULL;
	urb_forget(node, client);
	if (--node->handle_count == 0 && node->device->model->open_changed)
		node->device->model->open_changed(node->device->context, false);
}

static void on_open(UMockdevIoctlBase *base G_GNUC_UNUSED, UMockdevIoctlClient *client,
		    struct usbfs *node)
{
	struct usb_device *device = node->device;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&device->host->lab->lock);

	/* umockdev 0.17 never sends "client-vanished", but it does drop the client. */
	g_object_weak_ref(G_OBJECT(client), on_close, node);
	if (node->handle_count++ == 0 && device->model->open_changed)
		device->model->open_changed(device->context, true);
}

static char *path_in_testbed(const struct usbfs *node)
{
	g_autofree char *root = umockdev_testbed_get_root_dir(node->device->host->testbed);

	return g_strconcat(root, node->path, NULL);
}

/* umockdev does not emulate poll(), so the node is a pipe of one page: see urb_update_poll. */
static void create_gate(struct usbfs *node)
{
	g_autofree char *path = path_in_testbed(node);
	g_autofree char *directory = g_path_get_dirname(path);

	if (g_mkdir_with_parents(directory, 0700) < 0 || mkfifo(path, 0600) < 0)
		g_error("cannot create %s: %s", path, g_strerror(errno));
	node->gate_fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (node->gate_fd < 0 || fcntl(node->gate_fd, F_SETPIPE_SZ, 1) < 0)
		g_error("cannot set up %s: %s", path, g_strerror(errno));
	node->is_gate_open = true;
	urb_update_poll(node);
}

struct usbfs *usbfs_new(struct usb_device *device, const char *path)
{
	struct usbfs *node = lab_alloc(device->host->lab, sizeof(*node));
	g_autoptr(UMockdevIoctlBase) base = umockdev_ioctl_base_new();

	node->device = device;
	node->identity = device->identity;
	g_strlcpy(node->path, path, sizeof(node->path));
	bind_kernel_driver(node, true);
	g_signal_connect(base, "handle-ioctl", G_CALLBACK(on_ioctl), node);
	g_signal_connect(base, "client-connected", G_CALLBACK(on_open), node);
	umockdev_testbed_attach_ioctl(device->host->testbed, path, base, NULL);
	create_gate(node);
	return node;
}

void usbfs_disconnect(struct usbfs *node)
{
	g_autofree char *path = path_in_testbed(node);

	node->is_gone = true;
	unlink(path);
	umockdev_testbed_detach_ioctl(node->device->host->testbed, node->path, NULL);
	urb_kill(node, NULL, -ESHUTDOWN);
}
