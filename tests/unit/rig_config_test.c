/* SPDX-License-Identifier: MIT */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/bench/config.h"
#include "daemon/bench/config_sections.h"

#include <cmocka.h>

#include "tests/seed.h"

#define MEGA "bench a {\nmachine = megadrive\n"
#define AMIGA "bench a {\nmachine = amiga\n"
#define BBC "bench a {\nmachine = bbc\n"
#define CART "loader { driver = mega-everdrive-pro port = \"1-1\" }\n"
#define FX2 "analyzer { driver = fx2lafw port = \"1-2\" }\n"
#define VIRTUAL "loader { driver = virtual }\nanalyzer { driver = virtual }\n"
#define PINS(text) MEGA CART "analyzer { driver = fx2lafw port = \"1-2\"\npins = \"" text "\" } }"

static const char lab[] =
	"socket = \"/run/busrig/socket\"\n"
	"bench desk {\n"
	"  machine = megadrive  region = pal  wait-scale = 2\n"
	"  loader { driver = mega-everdrive-x7  port = \"1-1\" }\n"
	"  analyzer { driver = fx2lafw  port = \"1-2.4\"  pins = \"vclk=1, /as = 0\" }\n"
	"  reset { driver = hid-relay  port = \"3-1\"  channel = 1 }\n"
	"}\n"
	"bench shelf {\n"
	"  machine = nes  source = simulated  unit = \"2\"\n"
	"  loader { driver = command  command = {\"tool\", \"a b\"}  timeout = 9 }\n"
	"  analyzer { driver = fx2lafw  port = \"2-2\" }\n"
	"  power { driver = hid-relay  port = \"3-1\"  channel = 2 }\n"
	"}\n";

static struct rig_config *load(const char *text, struct error *err)
{
	int file = memfd_create("rig.conf", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);

	assert_int_equal(write(file, text, strlen(text)), strlen(text));

	struct rig_config *config = rig_config_load(path, err);

	close(file);
	return config;
}

static void assert_is_the_lab(const char *text)
{
	struct error err;
	struct rig_config *config = load(text, &err);

	assert_non_null(config);
	assert_int_equal(config->bench_count, 2);

	const struct bench_config *desk = &config->benches[0], *shelf = &config->benches[1];

	assert_ptr_equal(desk->machine, &machine_megadrive);
	assert_string_equal(desk->region->name, "pal");
	assert_false(desk->is_simulated);
	assert_true(desk->wait_scale == 2);
	assert_string_equal(desk->loader.driver, "mega-everdrive-x7");
	assert_string_equal(desk->analyzer.port, "1-2.4");
	assert_memory_equal(desk->pins, "\1\0\2\3\4\5\6\7", 8);
	assert_null(desk->power.driver);
	assert_string_equal(shelf->region->name, "ntsc");
	assert_string_equal(shelf->unit, "2");
	assert_true(shelf->is_simulated && !shelf->is_virtual);
	assert_int_equal(g_strv_length(shelf->loader.command), 2);
	assert_int_equal(shelf->loader.timeout_s, 9);
	assert_int_equal(shelf->power.channel, 2);
	rig_config_free(config);
}

static void a_lab_reads_the_same_however_it_is_saved(void **state)
{
	g_autofree char *capitals = g_ascii_strup(lab, -1);
	g_autoptr(GString) windows = g_string_new(lab);

	(void)state;
	g_string_replace(windows, "\n", "\r\n", 0);
	assert_is_the_lab(lab);
	assert_is_the_lab(capitals);
	assert_is_the_lab(g_string_prepend(windows, "\xef\xbb\xbf")->str);
}

static void a_private_daemon_has_a_virtual_bench_for_each_machine(void **state)
{
	struct error err;
	struct rig_config *plain = rig_config_load(NULL, &err);
	struct rig_config *changed =
		load("bench virtual-nes { machine = nes seed = 7\n" VIRTUAL "}", &err);
	g_autofree char *emulator = g_find_program_in_path("fs-uae");
	size_t count = 0;

	(void)state;
	for (; machines[count]; count++) {
		assert_ptr_equal(plain->benches[count].machine, machines[count]);
		assert_string_equal(plain->benches[count].name + strlen("virtual-"),
				    machines[count]->name);
		assert_true(plain->benches[count].is_simulated &&
			    changed->benches[count].is_simulated);
	}
	count += emulator != NULL;
	assert_int_equal(plain->benches[count - 1].is_emulated, emulator != NULL);
	assert_int_equal(plain->bench_count, count);
	assert_int_equal(changed->bench_count, count);
	assert_int_equal(changed->benches[0].seed, 7);
	rig_config_free(plain);
	rig_config_free(changed);
}

static void mistakes_name_their_line_and_cause(void **state)
{
	static const char *const mistakes[][2] = {
		{ "\nsocket = here", ":2: give 'socket' as a full path" },
		{ "bench a {\n" CART FX2 "}", ":1: bench a needs a machine" },
		{ "bench a {\nmachine = snes }", ":2: unknown machine 'snes'" },
		{ "bench a {\nmachine = bbc\nregion = ntsc }", ":3: the BBC Micro has no region" },
		{ MEGA "loder { } }", ":3: unknown key 'loder'" },
		{ MEGA FX2 "}", ":1: bench a has no loader" },
		{ MEGA CART "}", ":1: bench a has no analyzer" },
		{ MEGA "loader { } }", ":3: this loader needs a driver" },
		{ MEGA "loader { driver = picorum } }",
		  ":3: unknown loader driver 'picorum'; did you mean 'picorom'" },
		{ MEGA "loader { driver = picorom } }", ":3: this loader needs a port" },
		{ MEGA "loader { driver = picorom port = \"/dev/ttyACM0\" } }",
		  ":3: '/dev/ttyACM0' is not a port" },
		{ MEGA "loader { driver = picorom port = \"1-1\" }\n" FX2 "}",
		  ":3: picorom is a loader for the BBC Micro" },
		{ MEGA "loader { driver = mega-everdrive-x7 port = \"1-1\" }\n" FX2 "}",
		  ":3: mega-everdrive-x7 cannot reset its console" },
		{ MEGA "loader { driver = command port = \"1-1\" } }",
		  ":3: the command driver has no use for 'port'" },
		{ MEGA "loader { driver = command command = \"tool --load\" } }",
		  ":3: this loader needs a command, as a list" },
		{ MEGA "loader { driver = command command = {\"./tool\"} } }",
		  ":3: give './tool' as a full path" },
		{ MEGA "loader { driver = command command = {tool} timeout = 0 } }",
		  ":3: 'timeout' must be" },
		{ MEGA CART "analyzer { driver = fx2lafw port = \"1-1\" } }",
		  ":4: port 1-1 is already used by the mega-everdrive-pro" },
		{ MEGA CART FX2 "}\nbench b { machine = megadrive\n" CART "}",
		  ":7: port 1-1 is already used" },
		{ MEGA CART FX2 "reset { driver = hid-relay port = \"1-3\" } }",
		  ":5: this relay needs a channel from 1 to 8" },
		{ MEGA CART FX2 "reset { driver = hid-relay port = \"1-3\" channel = 1 }\n"
				"power { driver = hid-relay port = \"1-3\" channel = 1 } }",
		  ":6: channel 1 of the board" },
		{ MEGA CART FX2 "reset { driver = hid-relay port = \"1-3\" channel = 1 }\n"
				"power { driver = ftdi-relay port = \"1-3\" channel = 2 } }",
		  ":6: port 1-3 is already used" },
		{ MEGA CART FX2 "wait-scale = -1 }", ":5: 'wait-scale' must be" },
		{ MEGA CART FX2 "source = emulated }", ":5: unknown source" },
		{ MEGA CART FX2 "seed = 3 }", ":5: only a virtual bench has a seed" },
		{ MEGA VIRTUAL "source = hardware }",
		  ":5: a bench of virtual devices cannot be hardware" },
		{ MEGA CART "analyzer { driver = virtual } }",
		  ":4: the loader and the analyzer must both be virtual" },
		{ MEGA "loader { driver = virtual }\n" FX2 "}",
		  ":4: the loader and the analyzer must both be virtual" },
		{ "bench virtual-megadrive { machine = megadrive\n" CART FX2 "}",
		  ":1: names that start with 'virtual-'" },
		{ BBC "loader { driver = one-rom port = 1-1 }\n" FX2 "}",
		  ":3: one-rom must hold its console in reset" },
		{ BBC "loader { driver = one-rom port = 1-1 reset-gpio = 48 }\n" FX2 "}",
		  ":3: 'reset-gpio' must be from 0 to 47" },
		{ BBC "loader { driver = one-rom port = 1-1 reset-gpio = 40 }\n" FX2 "}",
		  ":3: GPIO 40 takes only 3.3 V" },
		{ BBC "loader { driver = one-rom port = 1-1 reset-gpio = 26 }\n" FX2 "}",
		  ":3: GPIO 26 takes only 3.3 V" },
		{ BBC "loader { driver = picorom port = 1-1 reset-gpio = 8 }\n" FX2 "}",
		  ":3: the picorom driver has no use for 'reset-gpio'" },
		{ MEGA CART FX2 "sideways { driver = picorom port = 1-3 } }",
		  ":5: the Mega Drive has no sideways socket" },
		{ BBC VIRTUAL "sideways { driver = picorom port = 1-3 } }",
		  ":5: a virtual bench has sideways ROMs of its own" },
		{ AMIGA "loader { driver = amiga-serial port = 1-1 } }",
		  ":3: amiga-serial cannot reset its console" },
		{ AMIGA "loader { driver = fs-uae }\nsource = hardware }",
		  ":4: an emulator has no use for 'source'" },
		{ AMIGA "loader { driver = fs-uae kickstart = kick.rom } }",
		  ":3: give 'kickstart' as a full path" },
		{ PINS("vclk"), ":5: pins: write 'vclk' as SIGNAL=CHANNEL" },
		{ PINS("m2=1"), ":5: pins: this machine's wiring has no signal 'm2'" },
		{ PINS("vclk=8"), ":5: pins: 'vclk' needs a channel from 0 to 7" },
		{ PINS("vclk=0,vclk=1"), ":5: pins: 'vclk' is given twice" },
		{ PINS("vclk=1"), ":5: pins: 'vclk' and 'as' are both on channel 1" },
	};

	(void)state;
	for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
		struct error err;

		assert_null(load(mistakes[i][0], &err));
		assert_int_equal(err.class, ERROR_INPUT);
		if (!strstr(err.message, mistakes[i][1]))
			fail_msg("'%s' does not mention '%s'", err.message, mistakes[i][1]);
	}
}

static void any_order_of_pins_reads_back(void **state)
{
	for (unsigned round = 0; round < 100 * test_soak(); round++) {
		const struct wiring *wiring =
			round % 2 ? &machine_bbc.wiring : &machine_megadrive.wiring;
		g_autoptr(GString) text = g_string_new(NULL);
		uint8_t wanted[WIRING_MAX_CHANNELS] = { 0 }, pins[WIRING_MAX_CHANNELS];
		struct error err;

		for (unsigned i = 0; i < wiring->channel_count; i++) {
			gint32 other = g_rand_int_range(*state, 0, (gint32)i + 1);

			wanted[i] = wanted[other];
			wanted[other] = (uint8_t)i;
		}
		for (unsigned i = 0; i < wiring->channel_count; i++)
			if (wanted[i] != i)
				g_string_append_printf(text, "%s=%u, ", wiring->channels[i],
						       wanted[i]);
		assert_true(pins_parse(wiring, text->str, pins, &err));
		assert_memory_equal(pins, wanted, wiring->channel_count);
	}
}

static void a_damaged_file_gives_whole_benches_or_a_line(void **state)
{
	for (unsigned round = 0; round < 1000 * test_soak(); round++) {
		g_autoptr(GString) text = g_string_new(lab);
		struct error err;

		g_string_erase(text, g_rand_int_range(*state, 0, sizeof(lab) - 1), 1);
		g_string_erase(text, g_rand_int_range(*state, 0, sizeof(lab) - 60),
			       g_rand_int_range(*state, 0, 50));

		struct rig_config *config = load(text->str, &err);

		if (!config &&
		    !g_regex_match_simple("^/proc/self/fd/\\d+:\\d+: ", err.message, 0, 0))
			fail_msg("'%s' names no line", err.message);
		for (size_t i = 0; config && i < config->bench_count; i++)
			assert_true(config->benches[i].region && config->benches[i].loader.driver &&
				    (config->benches[i].analyzer.driver ||
				     g_str_equal(config->benches[i].name, "fs-uae")));
		rig_config_free(config);
	}
}

int main(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_lab_reads_the_same_however_it_is_saved),
		cmocka_unit_test(a_private_daemon_has_a_virtual_bench_for_each_machine),
		cmocka_unit_test(mistakes_name_their_line_and_cause),
		cmocka_unit_test_prestate(any_order_of_pins_reads_back, random),
		cmocka_unit_test_prestate(a_damaged_file_gives_whole_benches_or_a_line, random),
	};

	print_message("BUSRIG_SEED=%u\n", test_seed());
	return cmocka_run_group_tests(tests, NULL, NULL);
}
