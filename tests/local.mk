# `make check`, showing the logs of what failed and ending with one line of counts.
test: all
	@status=0; $(MAKE) check VERBOSE=1 || status=$$?; \
	count() { cat $(TEST_LOGS:.log=.trs) 2>/dev/null | grep -Ec "^:test-result: ($$1)"; }; \
	echo "$$(count PASS) passed, $$(count 'FAIL|ERROR') failed, $$(count SKIP) skipped"; \
	exit $$status

# The property tests again, much longer and from a new seed.
soak: all
	BUSRIG_SOAK=$${BUSRIG_SOAK:-50} BUSRIG_SEED=$${BUSRIG_SEED:-$$(date +%s)} $(MAKE) test

find_sources = $(shell cd $(srcdir) && find client daemon emulators dist lib machines tests -name '$(1)' | sort)
TIDY_TARGETS = $(addprefix tidy/,$(call find_sources,*.c))

lint: $(TIDY_TARGETS)
	cd $(srcdir) && clang-format --dry-run --Werror $(call find_sources,*.[ch])
	cd $(srcdir) && shellcheck --external-sources --source-path=SCRIPTDIR quickstart .ci/run \
		$(call find_sources,*.sh)
	cd $(srcdir) && luacheck --quiet --globals manager emu taps -- $(call find_sources,*.lua)

tidy/%: all
	@clang-tidy --quiet $(srcdir)/$* -- -std=c11 -I. $(AM_CPPFLAGS) 2>/dev/null

.PHONY: test soak lint

check_PROGRAMS += tests/unit/end_to_end_test tests/unit/reader_test
TESTS += tests/unit/end_to_end_test tests/unit/reader_test

TESTS += \
	tests/scenario/access.sh \
	tests/scenario/dispatch.sh \
	tests/scenario/full_disk.sh \
	tests/scenario/install.sh \
	tests/scenario/listing.sh \
	tests/scenario/mame.sh \
	tests/scenario/measure_6502.sh \
	tests/scenario/measure_amiga.sh \
	tests/scenario/measure_megadrive.sh \
	tests/scenario/random_kills.sh \
	tests/scenario/recovery.sh \
	tests/scenario/surroundings.sh \
	tests/scenario/tutorial.sh
TESTS += tests/scenario/regions.sh tests/scenario/regions_executable.sh \
	tests/scenario/regions_macros.sh tests/scenario/regions_trouble.sh
TESTS += tests/scenario/interrupts.sh tests/scenario/limits.sh
EXTRA_DIST += tests/bench tests/scenario tests/seed.h

# Every script in tests/bench prints figures beside their targets. BENCH=NAME runs just one.
EXTRA_PROGRAMS += tests/bench/decoding
BENCH = *
bench: all $(EXTRA_PROGRAMS)
	@$(AM_TESTS_ENVIRONMENT) for script in $(abs_srcdir)/tests/bench/$(BENCH).sh; do \
		[ -x $$script ] || continue; $$script || [ $$? = 77 ] || exit 1; done

.PHONY: bench

check_PROGRAMS += tests/unit/corruption_test
TESTS += tests/unit/corruption_test
tests_unit_corruption_test_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=bench_read,--wrap=bench_load,--wrap=reader_take_mark
