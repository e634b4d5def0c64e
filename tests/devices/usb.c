/* SPDX-License-Identifier: MIT */
#include "tests/devices/usb.h"

#include "tests/devices/descriptors.h"
#include "tests/devices/usbfs.h"

static char *sysfs_path(const struct usb_device *device)
{
	return g_strdup_printf("/sys/devices/usb%c/%s", device->port[0], device->port);
}

/* Like the kernel, goes round all of a bus's addresses before it uses one again. */
static void assign_address(struct usb_device *device, int bus)
{
	bool *taken = device->host->address_taken[bus];

	do
		device->address = device->address >= 127 ? 2 : MAX(device->address + 1, 2);
	while (taken[device->address]);
	taken[device->address] = true;
}

void usb_plug(struct usb_device *device)
{
	g_autoptr(GByteArray) descriptors = descriptors_build(&device->identity);
	g_autoptr(GString) record = g_string_new(NULL);
	g_autofree char *directory = sysfs_path(device);
	g_autofree char *path = NULL;
	int bus = device->port[0] - '0';
	GError *cause = NULL;

	assign_address(device, bus);
	path = g_strdup_printf("/dev/bus/usb/%03d/%03d", bus, device->address);
	device->node = usbfs_new(device, path);
	g_string_printf(record,
			"P: %s\nE: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: DEVNAME=%s\n"
			"E: BUSNUM=%03d\nE: DEVNUM=%03d\nA: busnum=%d\\n\nA: devnum=%d\\n\n"
			"A: idVendor=%04x\\n\nA: idProduct=%04x\\n\nA: speed=%s\\n\n"
			"A: bConfigurationValue=1\\n\nH: descriptors=",
			directory + strlen("/sys"), path, bus, device->address, bus,
			device->address, device->identity.vendor, device->identity.product,
			device->identity.speed);
	for (unsigned i = 0; i < descriptors->len; i++)
		g_string_append_printf(record, "%02X", descriptors->data[i]);
	g_string_append_c(record, '\n');
	if (device->identity.strings[1])
		g_string_append_printf(record, "A: product=%s\\n\n", device->identity.strings[1]);
	lab_trace(device->host->lab, device->port, "arrives as %04x:%04x at %s",
		  device->identity.vendor, device->identity.product, path);
	/* This announces the device, so the node had to come first. */
	if (!umockdev_testbed_add_from_string(device->host->testbed, record->str, &cause))
		g_error("cannot add %s: %s", device->port, cause->message);
}

static gboolean on_return(void *context)
{
	struct usb_device *device = context;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&device->host->lab->lock);

	usb_plug(device);
	return G_SOURCE_REMOVE;
}

void usb_replug(struct usb_device *device, unsigned delay_ms)
{
	g_autofree char *directory = sysfs_path(device);
	struct usbfs *node = g_steal_pointer(&device->node);

	if (!node)
		return;
	lab_trace(device->host->lab, device->port, "leaves the bus");
	umockdev_testbed_uevent(device->host->testbed, directory, "remove");
	umockdev_testbed_remove_device(device->host->testbed, directory);
	device->host->address_taken[device->port[0] - '0'][device->address] = false;
	if (delay_ms)
		g_timeout_add(delay_ms, on_return, device);
	else
		usb_plug(device);
	usbfs_disconnect(node);
}

static gboolean on_wake(void *context)
{
	struct usb_device *device = context;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&device->host->lab->lock);

	if (g_source_is_destroyed(g_main_current_source()))
		return G_SOURCE_REMOVE;
	device->wake_timer = 0;
	if (device->node)
		urb_serve_reads(device->node);
	return G_SOURCE_REMOVE;
}

void usb_wake(struct usb_device *device, unsigned delay_ms)
{
	g_clear_handle_id(&device->wake_timer, g_source_remove);
	device->wake_timer = g_timeout_add(delay_ms, on_wake, device);
}

unsigned usb_queued_reads(const struct usb_device *device)
{
	return device->node ? device->node->reads.length : 0;
}

int usb_reply(const struct usb_request *request, const void *bytes, size_t size)
{
	size = MIN(size, request->length);
	memcpy(request->data, bytes, size);
	return (int)size;
}

size_t usb_take(GByteArray *queue, uint8_t *data, size_t size)
{
	size = MIN(size, queue->len);
	memcpy(data, queue->data, size);
	g_byte_array_remove_range(queue, 0, (unsigned)size);
	return size;
}
