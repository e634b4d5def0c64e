libclient_a_SOURCES += \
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
	client/build/os/executable.c client/build/os/executable.h \
	client/build/os/hunk_format.h \
	client/build/os/hunk_reader.c client/build/os/hunk_reader.h \
	client/build/os/hunk_writer.c client/build/os/hunk_writer.h \
	client/build/os/target.c client/build/os/target.h \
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
	client/build/target/m6502.c \
	client/build/target/m68k.c

check_PROGRAMS += tests/unit/symbol_file_test
TESTS += tests/unit/symbol_file_test

TESTS += tests/scenario/binaries.sh tests/scenario/checkout.sh tests/scenario/plan_cache.sh
