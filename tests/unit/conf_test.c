/* SPDX-License-Identifier: MIT */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/conf.h"

static cfg_t *read_string(const char *text, struct error *err)
{
	cfg_opt_t relay[] = { CFG_INT("channel", 1, CFGF_NONE), CFG_END() };
	cfg_opt_t bench[] = { CFG_STR("unit", "none", CFGF_NONE),
			      CFG_FLOAT("wait-scale", 1, CFGF_NONE),
			      CFG_SEC("reset", relay, CFGF_NONE),
			      CFG_SEC("power", relay, CFGF_NODEFAULT), CFG_END() };
	cfg_opt_t root[] = { CFG_STR("socket", NULL, CFGF_NONE),
			     CFG_STR_LIST("command", NULL, CFGF_NONE),
			     CFG_SEC("bench", bench, CFGF_MULTI | CFGF_TITLE), CFG_END() };
	g_autofree char *path = NULL;

	close(g_file_open_tmp("XXXXXX.conf", &path, NULL));
	assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));

	cfg_t *conf = conf_read(path, root, err);

	unlink(path);
	return conf;
}

static void test_values_defaults_and_lines(void **state)
{
	struct error err;
	g_autoptr(cfg_t) conf = read_string("# one\n/* two\nthree */ // more\n"
					    "command = {a*2+1, # why\n \"dir\\table\", '${X}',}\n"
					    "command += \"say \\\"hi\\\"\"\n"
					    "bench a {\n Wait_Scale = 0.5 reset { channel = 2 } }\n"
					    "bench b { power {} }",
					    &err);

	(void)state;
	assert_non_null(conf);
	assert_int_equal(cfg_size(conf, "command"), 4);
	assert_string_equal(cfg_getnstr(conf, "command", 0), "a*2+1");
	assert_string_equal(cfg_getnstr(conf, "command", 1), "dir\\table");
	assert_string_equal(cfg_getnstr(conf, "command", 2), "${X}");
	assert_string_equal(cfg_getnstr(conf, "command", 3), "say \"hi\"");

	cfg_t *a = cfg_gettsec(conf, "bench", "a"), *b = cfg_gettsec(conf, "bench", "b");

	assert_true(cfg_getfloat(a, "wait-scale") == 0.5);
	assert_string_equal(cfg_getstr(a, "unit"), "none");
	assert_int_equal(cfg_getint(cfg_getsec(a, "reset"), "channel"), 2);
	assert_int_equal(cfg_getint(cfg_getsec(b, "power"), "channel"), 1);
	assert_true(conf_has(a, "reset") && !conf_has(b, "reset") && !conf_has(a, "unit"));
	assert_true(g_str_has_suffix(conf_where(a, "wait-scale"), ".conf:8"));
	assert_true(g_str_has_suffix(conf_where(a, "unit"), ".conf:7"));
}

static void test_quotes_of_a_word_processor(void **state)
{
	struct error err;
	g_autoptr(cfg_t) conf = read_string(
		"\ufeffcommand\u00a0= {\u201ca b\u201d, \u2018c\u2019, \"a \u201cd\u201d\"}\r\n",
		&err);

	(void)state;
	assert_non_null(conf);
	assert_string_equal(cfg_getnstr(conf, "command", 0), "a b");
	assert_string_equal(cfg_getnstr(conf, "command", 1), "c");
	assert_string_equal(cfg_getnstr(conf, "command", 2), "a \u201cd\u201d");
}

static void test_habits_from_other_formats_give_the_same_settings(void **state)
{
	static const char *const texts[] = {
		"command = {\"a=1\", b}  bench a { unit = \"Bob's A500, rev 6\"  reset { channel = "
		"10 } } bench b {}",
		"commands = a=1, b\nBench a {\nunit = Bob's A500, rev 6 // his\nreset { channel = "
		"010 } }\nbench b",
		"command = [a = 1, b],\nbench a = { unit = Bob's A500, rev 6,\nreset = { channel = "
		"$A, }, },\nbench b {},",
		"command: [\n a=1\n b\n]\nbench a: {\n unit: Bob's A500, rev 6\n reset: { channel: "
		"0xA } }\nbench b\n",
		"; x = {\ncommand = a=1, b;\nbench a { unit = Bob's A500, rev 6 ; his\nreset { "
		"channel = 10; } }; # x = 1\nbench b",
		"com\u00admand\u2003= a=1,\u200b b\u2028bench a { unit = Bob's\u00a0A500, rev "
		"6\rreset { channel = 10 } }\rbench b",
	};

	(void)state;
	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		struct error err;
		g_autoptr(cfg_t) conf = read_string(texts[i], &err);

		if (!conf)
			fail_msg("%s, in:\n%s", err.message, texts[i]);

		cfg_t *a = cfg_gettsec(conf, "bench", "a");

		assert_int_equal(cfg_size(conf, "command"), 2);
		assert_string_equal(cfg_getnstr(conf, "command", 0), "a=1");
		assert_string_equal(cfg_getnstr(conf, "command", 1), "b");
		assert_int_equal(cfg_size(conf, "bench"), 2);
		assert_string_equal(cfg_getstr(a, "unit"), "Bob's A500, rev 6");
		assert_int_equal(cfg_getint(cfg_getsec(a, "reset"), "channel"), 10);
	}
}

static void test_mistakes_name_their_line_and_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "# a\r\n# b\r\nsokcet = x", ":3: unknown key 'sokcet'; did you mean 'socket'?" },
		{ "bench a { zzz = 1 }", ":1: unknown key 'zzz' in this bench; choose from unit," },
		{ "socket = a\nSOCKET = b", ":2: 'socket' is already given at" },
		{ "command = {}\ncommand = b", ":2: 'command' is already given at" },
		{ "bench a {}\nbench a {}", ":2: bench a is already given at" },
		{ "bench a { reset {}\nreset {} }", ":2: reset is already given at" },
		{ "\nbench a {\nunit = x\n", ":2: this bench has no closing }" },
		{ "bench a {\nbench b {}", ":1: this bench has no closing }" },
		{ "command = {a, b", ":1: the file ends where 'command' needs a comma" },
		{ "socket = \"a\nbench \"b\" {}", ":1: a string has no closing \"" },
		{ "\n/* a\nb", ":2: this comment has no closing */" },
		{ "socket = a }", ":1: this } closes nothing" },
		{ "socket = \"${HOME}/s\"", ":1: ${...} is not expanded" },
		{ "socket = ${HOME}", ":1: ${...} is not expanded" },
		{ "socket = {a}", ":1: 'socket' needs a single value" },
		{ "command = {a=1=2}", "needs quotes" },
		{ "command = {a=#1,\nb}", ":1: 'a=' has no value; a # starts a comment" },
		{ "command = {a='b'}", "put the quotes round all of 'a=...'" },
		{ "command = {a b}", "quote an item that has spaces" },
		{ "command = {a\nsocket = b", ":2: 'command' needs a comma or its closing }" },
		{ "command = a,\nsokcet = b", ":2: unknown key 'sokcet'" },
		{ "command = {\"dir\\\"}", "end a folder's name without one" },
		{ "socket =\nbench a {}", ":1: 'socket' has no value" },
		{ "socket = a ; command = b", "could start a comment or end a setting" },
		{ "socket = a b=c", "a value with spaces needs quotes" },
		{ "bench a\nunit = x", ":2: 'bench' needs {" },
		{ "[bench a]", "write a section as KIND NAME { ... }" },
		{ "# caf\xe9\nsocket = caf\xe9", ":2: 'caf\ufffd' is not UTF-8" },
		{ "bench a { reset { channel = two } }", "'channel' needs a whole number here" },
		{ "bench { }", "'bench' needs a name" },
	};

	(void)state;
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct error err;

		if (read_string(cases[i][0], &err))
			fail_msg("accepted: %s", cases[i][0]);
		assert_int_equal(err.class, ERROR_INPUT);
		if (!strstr(err.message, cases[i][1]))
			fail_msg("\"%s\" does not say \"%s\"", err.message, cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_values_defaults_and_lines),
		cmocka_unit_test(test_quotes_of_a_word_processor),
		cmocka_unit_test(test_habits_from_other_formats_give_the_same_settings),
		cmocka_unit_test(test_mistakes_name_their_line_and_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
