# The rig, and the drivers of everything that is plugged into it.
libdaemon_a_SOURCES += \
	daemon/analyzer/analyzer.c daemon/analyzer/analyzer.h \
	daemon/analyzer/command.c \
	daemon/analyzer/fx2_firmware.c daemon/analyzer/fx2_firmware.h \
	daemon/analyzer/fx2lafw.c \
	daemon/analyzer/sample_pipe.c daemon/analyzer/sample_pipe.h \
	daemon/analyzer/sigrok_cli.c \
	daemon/loader/amiga_serial.c \
	daemon/loader/command.c \
	daemon/loader/edio.c daemon/loader/edio.h \
	daemon/loader/edio_file.c daemon/loader/edio_file.h \
	daemon/loader/edio_loader.c daemon/loader/edio_loader.h \
	daemon/loader/everdrive_n8.c \
	daemon/loader/everdrive_n8_pro.c \
	daemon/loader/frame.c daemon/loader/frame.h \
	daemon/loader/fs_uae.c daemon/loader/fs_uae.h \
	daemon/loader/fs_uae_loader.c \
	daemon/loader/lender.c daemon/loader/lender.h \
	daemon/loader/line.h \
	daemon/loader/resident.c daemon/loader/resident.h \
	daemon/loader/ftdi_cart.c daemon/loader/ftdi_cart.h \
	daemon/loader/live_image.c daemon/loader/live_image.h \
	daemon/loader/loader.c daemon/loader/loader.h \
	daemon/loader/mega_everdrive_pro.c \
	daemon/loader/mega_everdrive_x7.c \
	daemon/loader/one_rom.c \
	daemon/loader/picoboot.c daemon/loader/picoboot.h \
	daemon/loader/picorom.c \
	daemon/relay/command.c \
	daemon/relay/ftdi_relay.c \
	daemon/relay/hid_relay.c \
	daemon/relay/relay.c daemon/relay/relay.h \
	daemon/rig/bench.c daemon/rig/bench.h \
	daemon/rig/command.c daemon/rig/command.h \
	daemon/rig/config.c daemon/rig/config.h \
	daemon/rig/config_analyzer.c daemon/rig/config_analyzer.h \
	daemon/rig/config_device.c daemon/rig/config_device.h \
	daemon/rig/driver.c daemon/rig/driver.h \
	daemon/rig/ftdi_chip.c daemon/rig/ftdi_chip.h \
	daemon/rig/pins.c daemon/rig/pins.h \
	daemon/rig/turn.c daemon/rig/turn.h \
	daemon/rig/upload_flag.c daemon/rig/upload_flag.h \
	daemon/rig/usb.c daemon/rig/usb.h \
	daemon/rig/usb_log.c daemon/rig/usb_log.h \
	daemon/rig/usb_stream.c daemon/rig/usb_stream.h \
	daemon/virtual/bench.c daemon/virtual/bench.h

check_PROGRAMS += tests/conformance/conformance
tests_conformance_conformance_SOURCES = tests/conformance/conformance.c \
	tests/conformance/counter_rom.c tests/conformance/counter_rom.h

RIG_TESTS = tests/unit/rig_config_test tests/unit/rig_parts_test
check_PROGRAMS += $(RIG_TESTS)
TESTS += $(RIG_TESTS)

DRIVER_SCENARIOS = tests/scenario/drivers-conform.sh tests/scenario/drivers-setup.sh
if HAVE_UMOCKDEV
TESTS += $(DRIVER_SCENARIOS)
endif
EXTRA_DIST += $(DRIVER_SCENARIOS)
