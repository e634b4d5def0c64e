/* SPDX-License-Identifier: MIT */
#include "tests/devices/descriptors.h"

#include <errno.h>

static void append_interface(GByteArray *bytes, const struct usb_interface *interface,
			     uint8_t number)
{
	uint8_t count = interface->endpoints[1].address ? 2 : interface->endpoints[0].address != 0;
	struct usb_interface_descriptor descriptor = {
		.bLength = USB_DT_INTERFACE_SIZE,
		.bDescriptorType = USB_DT_INTERFACE,
		.bInterfaceNumber = number,
		.bNumEndpoints = count,
		.bInterfaceClass = interface->class,
		.bInterfaceSubClass = interface->subclass,
		.bInterfaceProtocol = interface->protocol,
	};

	g_byte_array_append(bytes, (uint8_t *)&descriptor, descriptor.bLength);
	for (unsigned i = 0; i < count; i++) {
		const struct usb_endpoint *source = &interface->endpoints[i];
		struct usb_endpoint_descriptor endpoint = {
			.bLength = USB_DT_ENDPOINT_SIZE,
			.bDescriptorType = USB_DT_ENDPOINT,
			.bEndpointAddress = source->address,
			.bmAttributes = source->type,
			.wMaxPacketSize = GUINT16_TO_LE(source->packet_size),
			.bInterval = source->type == USB_ENDPOINT_XFER_INT ? 16 : 0,
		};

		g_byte_array_append(bytes, (uint8_t *)&endpoint, endpoint.bLength);
	}
}

GByteArray *descriptors_build(const struct usb_identity *identity)
{
	g_autoptr(GByteArray) interfaces = g_byte_array_new();
	GByteArray *bytes = g_byte_array_new();
	struct usb_device_descriptor device = {
		.bLength = USB_DT_DEVICE_SIZE,
		.bDescriptorType = USB_DT_DEVICE,
		.bcdUSB = GUINT16_TO_LE(0x0200),
		.bDeviceClass = identity->class,
		.bMaxPacketSize0 = 64,
		.idVendor = GUINT16_TO_LE(identity->vendor),
		.idProduct = GUINT16_TO_LE(identity->product),
		.bcdDevice = GUINT16_TO_LE(identity->release),
		.iManufacturer = identity->strings[0] ? 1 : 0,
		.iProduct = identity->strings[1] ? 2 : 0,
		.iSerialNumber = identity->strings[2] ? 3 : 0,
		.bNumConfigurations = 1,
	};
	struct usb_config_descriptor configuration = {
		.bLength = USB_DT_CONFIG_SIZE,
		.bDescriptorType = USB_DT_CONFIG,
		.bNumInterfaces = (uint8_t)identity->interface_count,
		.bConfigurationValue = 1,
		.bmAttributes = USB_CONFIG_ATT_ONE,
		.bMaxPower = 50,
	};

	for (uint8_t i = 0; i < configuration.bNumInterfaces; i++)
		append_interface(interfaces, &identity->interfaces[i], i);
	configuration.wTotalLength = GUINT16_TO_LE(USB_DT_CONFIG_SIZE + interfaces->len);
	g_byte_array_append(bytes, (uint8_t *)&device, device.bLength);
	g_byte_array_append(bytes, (uint8_t *)&configuration, configuration.bLength);
	return g_byte_array_append(bytes, interfaces->data, interfaces->len);
}

static int serve_string(const struct usb_identity *identity, const struct usb_request *request)
{
	static const uint8_t languages[] = { 4, USB_DT_STRING, 0x09, 0x04 };
	unsigned index = request->value & 0xff;
	uint8_t reply[128] = { 2, USB_DT_STRING };

	if (index == 0)
		return usb_reply(request, languages, sizeof(languages));
	if (index > G_N_ELEMENTS(identity->strings) || !identity->strings[index - 1])
		return -EPIPE;
	for (const char *letter = identity->strings[index - 1]; *letter; letter++, reply[0] += 2)
		reply[reply[0]] = (uint8_t)*letter;
	return usb_reply(request, reply, reply[0]);
}

int descriptors_serve(const struct usb_identity *identity, const struct usb_request *request)
{
	g_autoptr(GByteArray) bytes = descriptors_build(identity);

	if (request->type != USB_DIR_IN)
		return -EPIPE;
	if (request->request == USB_REQ_GET_STATUS)
		return usb_reply(request, "\0", 2);
	if (request->request == USB_REQ_GET_CONFIGURATION)
		return usb_reply(request, "\1", 1);
	if (request->request != USB_REQ_GET_DESCRIPTOR)
		return -EPIPE;
	switch (request->value >> 8) {
	case USB_DT_DEVICE:
		return usb_reply(request, bytes->data, USB_DT_DEVICE_SIZE);
	case USB_DT_CONFIG:
		return usb_reply(request, bytes->data + USB_DT_DEVICE_SIZE,
				 bytes->len - USB_DT_DEVICE_SIZE);
	case USB_DT_STRING:
		return serve_string(identity, request);
	default:
		return -EPIPE;
	}
}
