bin_PROGRAMS += busrig
busrig_SOURCES = client/main.c
busrig_LDADD = libclient.a libshared.a $(CLIENT_LIBS) $(COMMON_LIBS)

TEMPLATES = $(addprefix client/templates/,experiment.conf m68k-before.s m68k-after.s m6502-before.s m6502-after.s)
EXTRA_DIST += client/templates client/report/style.css
client/command/new.$(OBJEXT): $(TEMPLATES)
client/report/report.$(OBJEXT): client/report/style.css

libclient_a_SOURCES += \
	client/asm/columns.c client/asm/columns.h \
	client/asm/dialect.c client/asm/dialect.h \
	client/asm/evaluate.c \
	client/asm/expression.c client/asm/expression.h \
	client/asm/field.c client/asm/field.h \
	client/asm/front_end.h \
	client/asm/inputs.c client/asm/inputs.h \
	client/asm/link.c \
	client/asm/nameless.c client/asm/nameless.h \
	client/asm/object.c client/asm/object.h \
	client/asm/parse.c client/asm/parse.h \
	client/asm/pasted.c client/asm/pasted.h \
	client/asm/pool.h \
	client/asm/symbols.c client/asm/symbols.h \
	client/asm/text.c client/asm/text.h \
	client/asm/token.c client/asm/token.h \
	client/asm/tool.c client/asm/tool.h \
	client/asm/undefined.c client/asm/undefined.h \
	client/asm/unit.c client/asm/unit.h \
	client/asm/acme/acme.h \
	client/asm/acme/assemble.c \
	client/asm/acme/report.c \
	client/asm/m6502/assemble.c \
	client/asm/m6502/beebasm.c \
	client/asm/m6502/ca65_file.c client/asm/m6502/ca65_file.h \
	client/asm/m6502/ca65_lines.c client/asm/m6502/ca65_lines.h \
	client/asm/m6502/ca65_object.c \
	client/asm/m6502/ca65_symbols.c client/asm/m6502/ca65_symbols.h \
	client/asm/m6502/diagnosis.c client/asm/m6502/diagnosis.h \
	client/asm/m6502/directive.c client/asm/m6502/directive.h \
	client/asm/m6502/listing.c client/asm/m6502/listing.h \
	client/asm/m6502/listing_directive.c \
	client/asm/m6502/listing_instruction.c \
	client/asm/m6502/listing_value.c \
	client/asm/m6502/mnemonic.c client/asm/m6502/mnemonic.h \
	client/asm/m6502/name.c \
	client/asm/m6502/scan.c client/asm/m6502/scan.h \
	client/asm/m6502/signs.c \
	client/asm/m6502/snippet.h \
	client/asm/m6502/survey.c \
	client/asm/m6502/vocabulary.c client/asm/m6502/vocabulary.h \
	client/asm/m68k/assemble.c \
	client/asm/m68k/assembly.h \
	client/asm/m68k/bind.c \
	client/asm/m68k/data.c client/asm/m68k/data.h \
	client/asm/m68k/directive.c \
	client/asm/m68k/function.c \
	client/asm/m68k/gas.c \
	client/asm/m68k/gnu.c \
	client/asm/m68k/instruction.c \
	client/asm/m68k/macro.c \
	client/asm/m68k/mnemonic.c client/asm/m68k/mnemonic.h \
	client/asm/m68k/names.c \
	client/asm/m68k/operand.c client/asm/m68k/operand.h \
	client/asm/m68k/reader.c \
	client/asm/m68k/shortcut.c \
	client/asm/m68k/statement.c \
	client/asm/m68k/symbol.h \
	client/build/as_listing.c client/build/as_listing.h \
	client/build/binary.c client/build/binary.h \
	client/build/build.c client/build/build.h \
	client/build/cache.c client/build/cache.h \
	client/build/cache_key.c client/build/cache_key.h \
	client/build/checkout.c client/build/checkout.h \
	client/build/checkout_memo.c client/build/checkout_memo.h \
	client/build/exits.c client/build/exits.h \
	client/build/findings.c client/build/findings.h \
	client/build/image.c client/build/image.h \
	client/build/item.c client/build/item.h \
	client/build/line_map.c client/build/line_map.h \
	client/build/loop_watch.c client/build/loop_watch.h \
	client/build/macros.c client/build/macros.h \
	client/build/packer.c client/build/packer.h \
	client/build/pairing.c client/build/pairing.h \
	client/build/placement.c client/build/placement.h \
	client/build/product.c client/build/product.h \
	client/build/program.c client/build/program.h \
	client/build/ram.c client/build/ram.h \
	client/build/recipe.c client/build/recipe.h \
	client/build/rehearsal.c client/build/rehearsal.h \
	client/build/rehearsal_bus.c \
	client/build/script.c client/build/script.h \
	client/build/segment.c client/build/segment.h \
	client/build/series.c client/build/series.h \
	client/build/sources.c client/build/sources.h \
	client/build/space.c client/build/space.h \
	client/build/symbol_file.c client/build/symbol_file.h \
	client/build/target.c client/build/target.h \
	client/build/os/executable.c client/build/os/executable.h \
	client/build/os/hunk_format.h \
	client/build/os/hunk_reader.c client/build/os/hunk_reader.h \
	client/build/os/hunk_writer.c client/build/os/hunk_writer.h \
	client/build/os/target.c client/build/os/target.h \
	client/build/target/m6502.c \
	client/build/target/m68k.c \
	client/command/backup.c \
	client/command/benches.c \
	client/command/bisect.c \
	client/command/build.c \
	client/command/cancel.c \
	client/command/capture.c \
	client/command/changes.c \
	client/command/command.c client/command/command.h \
	client/command/compare.c \
	client/command/decode.c \
	client/command/decode_log.c client/command/decode_log.h \
	client/command/doctor.c \
	client/command/export.c \
	client/command/history.c \
	client/command/hold.c \
	client/command/import.c \
	client/command/jobs.c \
	client/command/new.c \
	client/command/nightly.c \
	client/command/profile.c \
	client/command/relay.c \
	client/command/report.c \
	client/command/run.c \
	client/command/show.c \
	client/command/status.c \
	client/command/stop.c \
	client/command/submit.c \
	client/command/time.c \
	client/command/wait.c \
	client/compare/comparison.c client/compare/comparison.h \
	client/compare/difference.c client/compare/difference.h \
	client/compare/filter.c client/compare/filter.h \
	client/compare/gate.c client/compare/gate.h \
	client/compare/git.c client/compare/git.h \
	client/compare/side.c client/compare/side.h \
	client/doctor/probe.c client/doctor/probe.h \
	client/doctor/survey.c client/doctor/survey.h \
	client/doctor/view.c client/doctor/view.h \
	client/emulator/cases.c \
	client/emulator/log.c client/emulator/log.h \
	client/emulator/marks_file.c client/emulator/marks_file.h \
	client/emulator/regions.c \
	client/emulator/tally.h \
	client/experiment/experiment.c client/experiment/experiment.h \
	client/experiment/manifest.c client/experiment/manifest.h \
	client/experiment/manifest_rom.c \
	client/experiment/manifest_scope.c client/experiment/manifest_scope.h \
	client/experiment/manifest_search.c \
	client/experiment/setting.c client/experiment/setting.h \
	client/experiment/snippets.c client/experiment/snippets.h \
	client/export/differences.c \
	client/export/results.c client/export/results.h \
	client/files/capture_export.c client/files/capture_export.h \
	client/files/export_file.c client/files/export_file.h \
	client/files/output_file.c client/files/output_file.h \
	client/history/baseline.c client/history/baseline.h \
	client/history/bisection.c client/history/bisection.h \
	client/history/change_text.c client/history/change_text.h \
	client/history/hunt.c client/history/hunt.h \
	client/history/lookup.c client/history/lookup.h \
	client/history/past.c client/history/past.h \
	client/history/result_stream.c client/history/result_stream.h \
	client/jobs/batch.c client/jobs/batch.h \
	client/jobs/follow.c client/jobs/follow.h \
	client/jobs/status.h \
	client/jobs/submission.c client/jobs/submission.h \
	client/link/connection.c client/link/connection.h \
	client/link/remote.c client/link/remote.h \
	client/nightly/config.c client/nightly/config.h \
	client/nightly/jobs.c \
	client/nightly/night.c client/nightly/night.h \
	client/nightly/suite.c \
	client/nightly/summary.c \
	client/print/chart.c client/print/chart.h \
	client/print/format.h \
	client/print/input_lines.c client/print/input_lines.h \
	client/print/junit.c client/print/junit.h \
	client/print/line_parser.c client/print/line_parser.h \
	client/print/progress.c client/print/progress.h \
	client/print/result.c client/print/result.h \
	client/print/sheet.c client/print/sheet.h \
	client/print/table.c client/print/table.h \
	client/print/text.c client/print/text.h \
	client/report/chart.c \
	client/report/experiment.c \
	client/report/html.c \
	client/report/lab.c \
	client/report/listing.c \
	client/report/parts.h \
	client/report/report.c client/report/report.h \
	client/trace/buttons.c client/trace/buttons.h \
	client/trace/callgrind.c client/trace/callgrind.h \
	client/trace/chrome.c client/trace/chrome.h \
	client/trace/decoding.c client/trace/decoding.h \
	client/trace/names.c client/trace/names.h \
	client/trace/printer.c client/trace/printer.h \
	client/trace/report.c client/trace/report.h \
	client/trace/report_export.c \
	client/view/comparison.c client/view/comparison.h \
	client/view/differences.c client/view/differences.h \
	client/view/distribution.c \
	client/view/frame.c \
	client/view/history.c client/view/history.h \
	client/view/job.c client/view/job.h \
	client/view/json.c client/view/json.h \
	client/view/lab.c client/view/lab.h \
	client/view/listing.c client/view/listing.h \
	client/view/notes.c \
	client/view/profile.c client/view/profile.h \
	client/view/reading.c \
	client/view/regions.c client/view/regions.h \
	client/view/sweeps.c
