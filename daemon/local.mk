bin_PROGRAMS += busrigd
busrigd_SOURCES = daemon/main.c
busrigd_LDADD = libdaemon.a libshared.a $(DAEMON_LIBS) $(COMMON_LIBS)

MIGRATIONS = schema/001-initial.sql
EXTRA_DIST += $(MIGRATIONS)
daemon/store/store.$(OBJEXT): $(MIGRATIONS)

libdaemon_a_SOURCES += \
	daemon/daemon.c daemon/daemon.h \
	daemon/instance.c daemon/instance.h \
	daemon/analyzer/analyzer.c daemon/analyzer/analyzer.h \
	daemon/analyzer/command.c \
	daemon/analyzer/fx2_firmware.c daemon/analyzer/fx2_firmware.h \
	daemon/analyzer/fx2lafw.c \
	daemon/analyzer/sample_pipe.c daemon/analyzer/sample_pipe.h \
	daemon/analyzer/sigrok_cli.c \
	daemon/base/channel.c daemon/base/channel.h \
	daemon/base/log.c daemon/base/log.h \
	daemon/base/pool.c daemon/base/pool.h \
	daemon/capture/keeper.c daemon/capture/keeper.h \
	daemon/capture/sample_block.c daemon/capture/sample_block.h \
	daemon/capture/shelf.c daemon/capture/shelf.h \
	daemon/change/exact.c daemon/change/exact.h \
	daemon/change/step.c daemon/change/step.h \
	daemon/device/attempt.h \
	daemon/device/command.c daemon/device/command.h \
	daemon/device/config.h \
	daemon/device/driver.c daemon/device/driver.h \
	daemon/device/ftdi_chip.c daemon/device/ftdi_chip.h \
	daemon/device/turn.c daemon/device/turn.h \
	daemon/device/upload_flag.c daemon/device/upload_flag.h \
	daemon/device/usb.c daemon/device/usb.h \
	daemon/device/usb_log.c daemon/device/usb_log.h \
	daemon/device/usb_stream.c daemon/device/usb_stream.h \
	daemon/doctor/checkup.c daemon/doctor/checkup.h \
	daemon/doctor/doctor.c \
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
	daemon/loader/ftdi_cart.c daemon/loader/ftdi_cart.h \
	daemon/loader/lender.c daemon/loader/lender.h \
	daemon/loader/line.h \
	daemon/loader/live_image.c daemon/loader/live_image.h \
	daemon/loader/loader.c daemon/loader/loader.h \
	daemon/loader/mega_everdrive_pro.c \
	daemon/loader/mega_everdrive_x7.c \
	daemon/loader/one_rom.c \
	daemon/loader/picoboot.c daemon/loader/picoboot.h \
	daemon/loader/picorom.c \
	daemon/loader/resident.c daemon/loader/resident.h \
	daemon/measure/cases.c \
	daemon/measure/executable.c daemon/measure/executable.h \
	daemon/measure/frame_tally.c daemon/measure/frame_tally.h \
	daemon/measure/game_watch.c daemon/measure/game_watch.h \
	daemon/measure/kind.h \
	daemon/measure/listing.c daemon/measure/listing.h \
	daemon/measure/measure.c daemon/measure/measure.h \
	daemon/measure/os.c \
	daemon/measure/os_report.c daemon/measure/os_report.h \
	daemon/measure/profile.c \
	daemon/measure/regions.c \
	daemon/measure/replay.c daemon/measure/replay.h \
	daemon/measure/run.c daemon/measure/run.h \
	daemon/measure/stopwatch.c daemon/measure/stopwatch.h \
	daemon/measure/witness.c daemon/measure/witness.h \
	daemon/queue/queue.c daemon/queue/queue.h \
	daemon/queue/runner.c daemon/queue/runner.h \
	daemon/queue/worker.c daemon/queue/worker.h \
	daemon/queue/worker_main.c daemon/queue/worker_main.h \
	daemon/relay/command.c \
	daemon/relay/ftdi_relay.c \
	daemon/relay/hid_relay.c \
	daemon/relay/relay.c daemon/relay/relay.h \
	daemon/rig/bench.c daemon/rig/bench.h \
	daemon/rig/config.c daemon/rig/config.h \
	daemon/rig/config_analyzer.c daemon/rig/config_analyzer.h \
	daemon/rig/config_device.c daemon/rig/config_device.h \
	daemon/rig/pins.c daemon/rig/pins.h \
	daemon/rig/playback.c daemon/rig/playback.h \
	daemon/server/backup.c \
	daemon/server/cancel.c \
	daemon/server/capture.c \
	daemon/server/config_check.c daemon/server/config_check.h \
	daemon/server/history.c \
	daemon/server/holds.c \
	daemon/server/lab.c \
	daemon/server/listings.c \
	daemon/server/members.c daemon/server/members.h \
	daemon/server/nights.c \
	daemon/server/overview.c \
	daemon/server/request.c daemon/server/request.h \
	daemon/server/server.c daemon/server/server.h \
	daemon/server/submit.c \
	daemon/server/transfer.c \
	daemon/server/wait.c \
	daemon/store/changes.c daemon/store/changes.h \
	daemon/store/content.c daemon/store/content.h \
	daemon/store/detection.c \
	daemon/store/export.c daemon/store/export.h \
	daemon/store/history.c daemon/store/history.h \
	daemon/store/holds.c daemon/store/holds.h \
	daemon/store/import.c daemon/store/import.h \
	daemon/store/jobs.c daemon/store/jobs.h \
	daemon/store/nights.c daemon/store/nights.h \
	daemon/store/outages.c daemon/store/outages.h \
	daemon/store/overview.c daemon/store/overview.h \
	daemon/store/query.c daemon/store/query.h \
	daemon/store/result_text.c daemon/store/result_text.h \
	daemon/store/results.c daemon/store/results.h \
	daemon/store/snapshot.c daemon/store/snapshot.h \
	daemon/store/sql.c daemon/store/sql.h \
	daemon/store/store.c daemon/store/store.h \
	daemon/virtual/bench.c daemon/virtual/bench.h \
	daemon/virtual/console.c daemon/virtual/console.h \
	daemon/virtual/dice.h \
	daemon/virtual/model.h \
	daemon/virtual/needs.h \
	daemon/virtual/sampler.c daemon/virtual/sampler.h \
	daemon/virtual/sampler_6502.c daemon/virtual/sampler_6502.h \
	daemon/virtual/sampler_68000.c daemon/virtual/sampler_68000.h \
	daemon/virtual/trial.c daemon/virtual/trial.h \
	daemon/virtual/truth.c daemon/virtual/truth.h
