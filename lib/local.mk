libshared_a_SOURCES += \
	lib/base/conf.c lib/base/conf.h \
	lib/base/conf_scan.c lib/base/conf_scan.h \
	lib/base/conf_value.c lib/base/conf_value.h \
	lib/base/decimal.h \
	lib/base/embed.h \
	lib/base/error.c lib/base/error.h \
	lib/base/file.c lib/base/file.h \
	lib/base/hash.c lib/base/hash.h \
	lib/base/plain_text.c lib/base/plain_text.h \
	lib/base/speed.h \
	lib/base/spelling.c lib/base/spelling.h \
	lib/base/subprocess.c lib/base/subprocess.h \
	lib/bus/clock_fault.c lib/bus/clock_fault.h \
	lib/bus/decoder.c lib/bus/decoder.h \
	lib/bus/dmc_fetch.h \
	lib/bus/grid.c lib/bus/grid.h \
	lib/bus/m6502_bus.c lib/bus/m6502_bus.h \
	lib/bus/m68k_bus.c lib/bus/m68k_bus.h \
	lib/bus/m68k_calibration.c lib/bus/m68k_calibration.h \
	lib/bus/m68k_decoder.c lib/bus/m68k_decoder.h \
	lib/bus/m68k_gap.c lib/bus/m68k_gap.h \
	lib/bus/m68k_span.c lib/bus/m68k_span.h \
	lib/bus/phasor.c lib/bus/phasor.h \
	lib/bus/plane.h \
	lib/bus/probe.c lib/bus/probe.h \
	lib/bus/scan.h \
	lib/bus/scan_avx2.c \
	lib/bus/scan_portable.c \
	lib/bus/span_state.h \
	lib/capture/byte_source.c lib/capture/byte_source.h \
	lib/capture/channels.c lib/capture/channels.h \
	lib/capture/csv.c lib/capture/csv.h \
	lib/capture/csv_header.c \
	lib/capture/format.h \
	lib/capture/layout.c lib/capture/layout.h \
	lib/capture/output.h \
	lib/capture/packing.c lib/capture/packing.h \
	lib/capture/raw.c \
	lib/capture/raw_output.c \
	lib/capture/read_ahead.c lib/capture/read_ahead.h \
	lib/capture/reader.c lib/capture/reader.h \
	lib/capture/sample_grid.c lib/capture/sample_grid.h \
	lib/capture/signal_names.c lib/capture/signal_names.h \
	lib/capture/signals.c lib/capture/signals.h \
	lib/capture/sr.c \
	lib/capture/sr_output.c \
	lib/capture/timeline.c lib/capture/timeline.h \
	lib/capture/vcd.c lib/capture/vcd.h \
	lib/capture/vcd_header.c \
	lib/capture/vcd_output.c \
	lib/capture/writer.c lib/capture/writer.h \
	lib/cpu/m6502.h \
	lib/cpu/m68k.h \
	lib/cpu/m6502/cycles.c \
	lib/cpu/m6502/decimal.c \
	lib/cpu/m6502/disassembler.c lib/cpu/m6502/disassembler.h \
	lib/cpu/m6502/opcode_table.h \
	lib/cpu/m6502/opcodes.c lib/cpu/m6502/opcodes.h \
	lib/cpu/m6502/operations.h \
	lib/cpu/m6502/values.h \
	lib/cpu/m68k/alu.h \
	lib/cpu/m68k/arithmetic.c \
	lib/cpu/m68k/bits.c \
	lib/cpu/m68k/core.h \
	lib/cpu/m68k/disassembler.c lib/cpu/m68k/disassembler.h \
	lib/cpu/m68k/exception.c \
	lib/cpu/m68k/flow.c \
	lib/cpu/m68k/handlers.h \
	lib/cpu/m68k/instructions.c lib/cpu/m68k/instructions.h \
	lib/cpu/m68k/move.c \
	lib/cpu/m68k/multiply.c \
	lib/cpu/m68k/operand.c lib/cpu/m68k/operand.h \
	lib/cpu/m68k/step.c \
	lib/cpu/m68k/system.c \
	lib/doctor/diagnosis.c lib/doctor/diagnosis.h \
	lib/doctor/evidence.c lib/doctor/evidence.h \
	lib/doctor/fx2_boards.h \
	lib/doctor/leads.c lib/doctor/leads.h \
	lib/doctor/passes.c lib/doctor/passes.h \
	lib/doctor/usb_list.c lib/doctor/usb_list.h \
	lib/doctor/waveform.c lib/doctor/waveform.h \
	lib/job/plan.c lib/job/plan.h \
	lib/job/profile_plan.c lib/job/profile_plan.h \
	lib/job/program.c lib/job/program.h \
	lib/job/record.h \
	lib/job/result.c lib/job/result.h \
	lib/job/scripted_reads.c lib/job/scripted_reads.h \
	lib/job/spread.c lib/job/spread.h \
	lib/job/sweep_rows.c lib/job/sweep_rows.h \
	lib/machine/machine.c lib/machine/machine.h \
	lib/measure/exception.c lib/measure/exception.h \
	lib/measure/figure.c lib/measure/figure.h \
	lib/measure/judge.c lib/measure/judge.h \
	lib/measure/macro.c lib/measure/macro.h \
	lib/measure/program_reader.c lib/measure/program_reader.h \
	lib/measure/reader.c lib/measure/reader.h \
	lib/measure/region.c lib/measure/region.h \
	lib/measure/summary.c lib/measure/summary.h \
	lib/measure/tally.c lib/measure/tally.h \
	lib/protocol/endpoint.c lib/protocol/endpoint.h \
	lib/protocol/limits.h \
	lib/protocol/message.c lib/protocol/message.h \
	lib/protocol/reply.c lib/protocol/reply.h \
	lib/protocol/trend.c lib/protocol/trend.h \
	lib/rom/boot_disk.c lib/rom/boot_disk.h \
	lib/rom/forms.h \
	lib/rom/rom.c lib/rom/rom.h \
	lib/trace/attempt.c lib/trace/attempt.h \
	lib/trace/calls.c lib/trace/calls.h \
	lib/trace/config.c lib/trace/config.h \
	lib/trace/follower.c lib/trace/follower.h \
	lib/trace/instruction.c lib/trace/instruction.h \
	lib/trace/intake.c lib/trace/intake.h \
	lib/trace/latch.c lib/trace/latch.h \
	lib/trace/nes_dma.c lib/trace/nes_dma.h \
	lib/trace/profile.c lib/trace/profile.h \
	lib/trace/reading.c lib/trace/reading.h \
	lib/trace/registers.h \
	lib/trace/routines.c lib/trace/routines.h \
	lib/trace/search.c lib/trace/search.h \
	lib/trace/sprint.c lib/trace/sprint.h \
	lib/trace/stream.c lib/trace/stream.h \
	lib/trace/trace.h \
	lib/trace/tracer.c lib/trace/tracer.h
