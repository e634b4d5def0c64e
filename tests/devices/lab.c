/* SPDX-License-Identifier: MIT */
#include "tests/devices/lab.h"

static const char *const fault_names[FAULT_COUNT + 1] = {
	[FAULT_OVERRUN] = "overrun",
	[FAULT_DROPPED_SAMPLES] = "dropped-samples",
	[FAULT_UNPLUG] = "unplug",
	[FAULT_WRONG_RATE] = "wrong-rate",
	[FAULT_FULL_SPEED] = "full-speed",
	[FAULT_SWAPPED_PROBES] = "swapped-probes",
	[FAULT_SWAPPED_CLOCK] = "swapped-clock",
	[FAULT_DEAD_CONSOLE] = "dead-console",
	[FAULT_STALE_ROM] = "stale-rom",
	[FAULT_CORRUPT_UPLOAD] = "corrupt-upload",
	[FAULT_SERVICE_MODE] = "service-mode",
	[FAULT_CART_DROPS] = "cart-drops",
	[FAULT_DEAF_RELAY] = "deaf-relay",
	[FAULT_RELAY_DROPS] = "relay-drops",
};

struct lab *lab_new(void)
{
	struct lab *lab = g_new0(struct lab, 1);

	g_mutex_init(&lab->lock);
	lab->possessions = g_ptr_array_new();
	return lab;
}

void *lab_own(struct lab *lab, void *object)
{
	g_ptr_array_add(lab->possessions, object);
	return object;
}

void *lab_alloc(struct lab *lab, size_t size)
{
	return lab_own(lab, g_malloc0(size));
}

GByteArray *lab_bytes(struct lab *lab)
{
	return lab_own(lab, g_byte_array_sized_new(64));
}

void lab_violation(struct lab *lab, const char *where, const char *format, ...)
{
	/* A host that has lost its place breaks a rule with every byte. */
	const unsigned most_shown = 10;
	va_list arguments;

	va_start(arguments, format);
	g_vsnprintf(lab->last_violation, sizeof(lab->last_violation), format, arguments);
	va_end(arguments);
	if (lab->violation_count++ < most_shown)
		g_printerr("lab: %s: VIOLATION: %s\n", where, lab->last_violation);
}

void lab_trace(struct lab *lab, const char *where, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list arguments;

	if (!lab->is_tracing)
		return;
	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_printerr("lab: %s: %s\n", where, text);
}

bool lab_add_fault(struct lab *lab, const char *text, struct error *err)
{
	g_autofree char *choices = g_strjoinv(", ", (char **)fault_names);
	size_t length = strcspn(text, ":");
	bool is_lasting = text[length] != '\0';

	if (is_lasting && !g_str_equal(text + length, ":always"))
		return error_set(err, ERROR_INPUT, "in '%s', only :always may follow the name",
				 text);
	for (unsigned fault = 0; fault < FAULT_COUNT; fault++) {
		if (strncmp(text, fault_names[fault], length) != 0 || fault_names[fault][length])
			continue;
		lab->faults[fault] = is_lasting ? STRIKE_ALWAYS : STRIKE_ONCE;
		return true;
	}
	return error_set(err, ERROR_INPUT, "unknown fault '%s'; choose from %s", text, choices);
}

bool lab_strikes(struct lab *lab, const char *where, enum fault fault)
{
	if (lab->faults[fault] == STRIKE_NEVER)
		return false;
	if (lab->faults[fault] == STRIKE_ONCE)
		lab->faults[fault] = STRIKE_NEVER;
	lab_trace(lab, where, "%s strikes", fault_names[fault]);
	return true;
}

void lab_reach_mid_upload(struct lab *lab, const char *where)
{
	g_autofree char *command = g_steal_pointer(&lab->mid_upload_command);
	GError *cause = NULL;

	if (!command)
		return;
	lab_trace(lab, where, "in mid-upload: %s", command);
	if (!g_spawn_command_line_sync(command, NULL, NULL, NULL, &cause))
		g_error("%s", cause->message);
}

/* A busy host only makes pauses longer, so a lower bound is the one safe use of the wall clock. */
bool lab_has_waited(int64_t since_us, unsigned needed_ms)
{
	return (double)(g_get_monotonic_time() - since_us) >= needed_ms * 1000.0 * LAB_WAIT_SCALE;
}
