# `make check`, showing the logs of what failed and ending with one line of counts.
test: all
	@status=0; $(MAKE) check VERBOSE=1 || status=$$?; $(MAKE) -s counts; exit $$status

counts:
	@count() { cat $(TEST_LOGS:.log=.trs) 2>/dev/null | grep -Ec "^:test-result: ($$1)"; }; \
	echo "$$(count PASS) passed, $$(count 'FAIL|ERROR') failed, $$(count SKIP) skipped"

# The property tests again, much longer and from a new seed.
soak: all
	BUSRIG_SOAK=$${BUSRIG_SOAK:-50} BUSRIG_SEED=$${BUSRIG_SEED:-$$(date +%s)} $(MAKE) test

find_sources = $(shell cd $(srcdir) && find client daemon emulators dist firmware/c kinds lib machines tests -name '$(1)' | sort)
# A folder at a time, since clang-tidy is slow to start. The largest is first.
TIDY_TARGETS = tidy/tests/unit $(patsubst %/,tidy/%,$(sort $(dir $(call find_sources,*.c))))

lint: $(addprefix lint/,layers names format shell lua script types) $(TIDY_TARGETS)
lint/layers lint/names:
	cd $(srcdir) && tests/$(@F).sh
lint/format:
	cd $(srcdir) && clang-format --dry-run --Werror $(call find_sources,*.[ch])
lint/shell:
	cd $(srcdir) && shellcheck --external-sources --source-path=SCRIPTDIR quickstart .ci/run \
		$(call find_sources,*.sh)
lint/lua:
	cd $(srcdir) && luacheck --quiet --globals manager emu taps -- $(call find_sources,*.lua)

# How far the path analyser explores from each function. Its own 225000 takes four times as long.
TIDY_NODES = 10000
# Without carets it does not count aloud the warnings that it hides in system headers.
tidy/firmware/%: AM_CPPFLAGS = -I$(srcdir)/firmware/c -ffreestanding
tidy/%: config.h
	@clang-tidy --quiet $(or $(wildcard $(srcdir)/$*/*.c),$(srcdir)/$*) -- -std=c11 -I. \
		$(AM_CPPFLAGS) -fno-caret-diagnostics -Wreserved-identifier -Werror=implicit-function-declaration \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)

.PHONY: test counts soak lint

include tests/unit/local.mk
include tests/devices/local.mk
include tests/fuzz/local.mk

# Tests are found, not listed. The `eval` hides that from Automake, which can read only lists.
# WITH_LINTERS=yes adds the linters.
SCENARIOS = $(filter-out %lib.sh,$(sort $(shell cd $(srcdir) && find tests/scenario -name '*.sh')))
# The slowest start first, so that no core idles at the end.
SLOW_TESTS = $(filter $(addprefix tests/scenario/,lab-% drivers-% os_% regions% released% mame.sh \
	random_kills.sh limits.sh) tests/unit/corruption_test,$(SCENARIOS) $(UNIT_TESTS))
FOUND_TESTS = $(if $(WITH_LINTERS),tests/lint.sh) $(SLOW_TESTS) \
	$(filter-out $(SLOW_TESTS),$(SCENARIOS) $(UNIT_TESTS))
$(eval TESTS += $(FOUND_TESTS))

# Automake writes this rule only for a test that is named.
$(addsuffix .log,$(FOUND_TESTS)): %.log: %
	@p='$*'; $(am__check_pre) $(LOG_DRIVER) --test-name "$$f" --log-file $@ --trs-file $*.trs \
		$(am__common_driver_flags) -- $(LOG_COMPILE) "$$tst" $(AM_TESTS_FD_REDIRECT)

# Programs that scenarios run.
check_PROGRAMS += tests/conformance/conformance tests/fs-uae/virtual_samples tests/fs-uae/virtual_serial \
	tests/play/follow tests/play/launch tests/play/made_profiles tests/play/play tests/play/print_disc
tests_conformance_conformance_SOURCES = tests/conformance/conformance.c \
	tests/conformance/counter_rom.c tests/conformance/counter_rom.h

# Naming a folder would take in what was built there too.
EXTRA_DIST += tests/seed.h $(wildcard $(addprefix $(srcdir)/tests/,*.sh */*.sh */*.s */*.lua */*.sql \
	arm/*.c bbc/* recordings/*.* recordings/*/* unit/*.[ch] released/README.md released/*/*))

# Every script in tests/bench prints figures beside their targets. BENCH=NAME runs just one.
EXTRA_PROGRAMS += tests/bench/decoding tests/bench/oversample
BENCH = *
bench: all $(EXTRA_PROGRAMS) tests/play/follow tests/play/made_profiles tests/play/play
	@$(AM_TESTS_ENVIRONMENT) failed=; for script in $(abs_srcdir)/tests/bench/$(BENCH).sh; do \
		[ -x $$script ] || continue; name=$$(basename $$script .sh) start=$$(date +%s); \
		echo "== $$name"; $$script || [ $$? = 77 ] || failed="$$failed $$name"; \
		echo "($$(($$(date +%s) - start)) s)"; done; \
	[ -z "$$failed" ] || { echo "Failed:$$failed" >&2; exit 1; }

.PHONY: bench
