if HAVE_UMOCKDEV
noinst_LIBRARIES += tests/liblab.a
noinst_PROGRAMS = tests/lab tests/lab-hotplug.so
endif

tests_liblab_a_SOURCES = \
	tests/devices/bystander.c tests/devices/bystander.h \
	tests/devices/cable.c tests/devices/cable.h \
	tests/devices/children.c tests/devices/children.h \
	tests/devices/descriptors.c tests/devices/descriptors.h \
	tests/devices/environment.c tests/devices/environment.h \
	tests/devices/everdrive.c tests/devices/everdrive.h \
	tests/devices/everdrive_files.c \
	tests/devices/everdrive_menu.c \
	tests/devices/everdrive_usb.c \
	tests/devices/ft245.c tests/devices/ft245.h \
	tests/devices/ftdi_cart.c tests/devices/ftdi_cart.h \
	tests/devices/fx2.c tests/devices/fx2.h \
	tests/devices/gadget.c tests/devices/gadget.h \
	tests/devices/lab.c tests/devices/lab.h \
	tests/devices/layout.c tests/devices/layout.h \
	tests/devices/leads.c tests/devices/leads.h \
	tests/devices/one_rom.c tests/devices/one_rom.h \
	tests/devices/picorom.c tests/devices/picorom.h \
	tests/devices/relay_board.c tests/devices/relay_board.h \
	tests/devices/sd_card.c tests/devices/sd_card.h \
	tests/devices/station.c tests/devices/station.h \
	tests/devices/urb.c \
	tests/devices/usb.c tests/devices/usb.h \
	tests/devices/usbfs.c tests/devices/usbfs.h

tests_lab_SOURCES = tests/devices/main.c
tests_lab_LDADD = tests/liblab.a libdaemon.a libshared.a $(DAEMON_LIBS) $(COMMON_LIBS) $(CHECK_LIBS)
EXTRA_tests_lab_DEPENDENCIES = tests/lab-hotplug.so

# It is loaded into programs that have no sanitizers, so it takes none itself.
tests_lab_hotplug_so_SOURCES = tests/devices/hotplug.c
tests_lab_hotplug_so_CFLAGS = -std=c11 -fPIC $(WARNINGS)
tests_lab_hotplug_so_LDFLAGS = -shared
tests_lab_hotplug_so_LDADD =

check_PROGRAMS += tests/lab-poke
tests_lab_poke_SOURCES = tests/devices/poke.c
tests_lab_poke_LDADD = $(DAEMON_LIBS) $(COMMON_LIBS)
