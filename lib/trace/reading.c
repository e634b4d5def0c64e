/* SPDX-License-Identifier: MIT */
#include <glib.h>

#include "lib/trace/follower.h"

enum {
	MAX_READINGS = 12,
	WINDOW_CYCLES = 16,
	/* Instructions that one question may try, so that no bus can make it take long. */
	SEARCH_BUDGET = 2000,
	/* From the write that starts a sample to its first fetch, at most. */
	DMC_START_CYCLES = 4,
};

struct reading_search {
	const struct stream *stream;
	const struct bus_rules *rules;
	/* Whether to leave out code that the ROM lacks, and short fetches that have no cause. */
	bool is_strict;
	int budget;
};

struct readings {
	struct step_reading items[MAX_READINGS];
	unsigned count;
	const char *mismatch; /* Of the first that failed. */
};

/* The bus from an instruction's fetch on, with some cycles cut out of it, or none. */
struct bus_view {
	const uint8_t *data, *flags;
	const struct bus_rules *rules;
	const struct known_rom *rom;
	unsigned parity, cut_at, cut;
	int likelihood;
};

SPECIALISED bool agrees_with_rom(const struct bus_view *view, unsigned pc, enum step_kind kind)
{
	return !view->rom || pc & UNKNOWN || kind == STEP_INTERRUPT ||
	       known_rom_allows(view->rom, pc,
				trace_instruction_bytes(view->rules->opcodes, view->data));
}

/* Tries every guess on one view of the bus. */
SPECIALISED void add_readings(struct bus_view view, const struct registers *cpu,
			      struct readings *readings)
{
	unsigned most_guesses = 0;

	for (unsigned guesses = 0; guesses < 1U << most_guesses && readings->count < MAX_READINGS;
	     guesses++) {
		struct fit_attempt attempt = { .data = view.data,
					       .flags = view.flags,
					       .rules = view.rules,
					       .guesses = guesses,
					       .parity = view.parity };
		struct step_reading *reading = &readings->items[readings->count];

		reading->cpu = *cpu;

		bool fits = instruction_follow(&attempt, &reading->cpu);

		most_guesses = MAX(most_guesses, attempt.guess_count);
		if (!fits && !readings->mismatch)
			readings->mismatch = attempt.mismatch;
		if (!fits || guesses >> attempt.guess_count || view.cut_at >= attempt.cycles ||
		    !agrees_with_rom(&view, cpu->pc, attempt.kind))
			continue;
		reading->cycles = attempt.cycles;
		reading->kind = attempt.kind;
		reading->cut_at = view.cut ? view.cut_at : attempt.waits_at;
		reading->cut = view.cut ? view.cut : attempt.waits;
		reading->likelihood = view.likelihood;
		readings->count++;
		if (view.rules->shows_guesses)
			return;
	}
}

/* A fetch takes four cycles, unless a write held it up or has just started the sample. */
static bool may_be_short(const struct stream *stream, unsigned first)
{
	for (unsigned back = 1; back <= MIN(first, DMC_START_CYCLES); back++) {
		unsigned flags = stream->flags[first - back];

		if (flags & CYCLE_WRITE && (back == 1 || flags & CYCLE_A14))
			return true;
	}
	return false;
}

/*
 * Code seldom reads one byte three times running, or twice after a write. But without A0, a row
 * of equal bytes would pass for any fetch.
 */
static int fetch_likelihood(const struct reading_search *search, unsigned first, unsigned length)
{
	const uint8_t *data = search->stream->data + first;
	bool is_usual = length == 4 || (length == 3 && may_be_short(search->stream, first));

	return is_usual && (search->rules->wired & CYCLE_A0 || data[length - 1] != data[0])
		       ? (int)length
		       : -1;
}

static const struct known_rom *rom_of(const struct reading_search *search)
{
	return search->is_strict ? search->rules->rom : NULL;
}

static void add_readings_with_cut(const struct reading_search *search, const struct registers *cpu,
				  unsigned at, unsigned cut_at, unsigned cut,
				  struct readings *readings)
{
	const uint8_t *all_data = search->stream->data + at,
		      *all_flags = search->stream->flags + at;
	uint8_t data[WINDOW_CYCLES], flags[WINDOW_CYCLES];

	if (search->is_strict && cut == 3 && !may_be_short(search->stream, at + cut_at))
		return;
	for (unsigned i = 0; i < WINDOW_CYCLES; i++) {
		data[i] = all_data[i < cut_at ? i : i + cut];
		flags[i] = all_flags[i < cut_at ? i : i + cut];
	}
	for (unsigned i = 0; i < cut; i++)
		flags[cut_at] |= all_flags[cut_at + i] & (CYCLE_BROKEN | CYCLE_HELD);
	add_readings((struct bus_view){ data, flags, search->rules, rom_of(search), 0, cut_at, cut,
					fetch_likelihood(search, at + cut_at, cut) },
		     cpu, readings);
}

static void list_readings(const struct reading_search *search, const struct registers *cpu,
			  unsigned at, struct readings *readings)
{
	const struct bus_view whole = { .data = search->stream->data + at,
					.flags = search->stream->flags + at,
					.rules = search->rules,
					.rom = rom_of(search),
					.parity = at % 2 };

	readings->count = 0;
	readings->mismatch = NULL;
	add_readings(whole, cpu, readings);
	if (!(eight_cycles(whole.flags) & EVERY_CYCLE(CYCLE_DMC)))
		return;
	for (unsigned cycle = 0; cycle < LONGEST_INSTRUCTION; cycle++) {
		unsigned fetch = whole.flags[cycle] & CYCLE_DMC;

		if (fetch == CYCLE_DMC_4)
			add_readings_with_cut(search, cpu, at, cycle, 4, readings);
		if (fetch == CYCLE_DMC_3 ||
		    (fetch == CYCLE_DMC_4 && whole.data[cycle + 3] == whole.data[cycle]))
			add_readings_with_cut(search, cpu, at, cycle, 3, readings);
		if (fetch == CYCLE_DMC_1)
			add_readings_with_cut(search, cpu, at, cycle, 1, readings);
	}
}

static unsigned end_of(const struct step_reading *reading, unsigned at)
{
	return at + reading->cycles + reading->cut;
}

/* The furthest cycle that any readings get to, up to the horizon. */
static unsigned reach(struct reading_search *search, struct registers cpu, unsigned at,
		      unsigned horizon)
{
	struct readings readings;
	unsigned best = at;

	while (at < horizon && search->budget-- > 0) {
		list_readings(search, &cpu, at, &readings);
		if (readings.count == 0)
			return reading_meets_end(search->stream, at) ? horizon : MAX(best, at);
		for (unsigned i = 1; i < readings.count && best < horizon; i++) {
			const struct step_reading *other = &readings.items[i];
			unsigned end = reach(search, other->cpu, end_of(other, at), horizon);

			best = MAX(best, end);
		}
		if (best >= horizon)
			break;
		cpu = readings.items[0].cpu;
		at = end_of(&readings.items[0], at);
	}
	return MIN(MAX(best, at), horizon);
}

/* Keeps those that get furthest, and returns how far that is. */
static unsigned keep_best(struct reading_search *search, struct readings *readings, unsigned at,
			  unsigned horizon)
{
	unsigned best = 0, kept = 0;

	for (unsigned i = 0; i < readings->count; i++) {
		const struct step_reading *reading = &readings->items[i];
		unsigned end;

		search->budget = SEARCH_BUDGET;
		end = reach(search, reading->cpu, end_of(reading, at), horizon);
		if (end > best)
			kept = 0;
		if (end >= best)
			readings->items[kept++] = *reading;
		best = MAX(best, end);
	}
	readings->count = kept;
	return best;
}

/* Returns false if the bus contradicts even those that are left. */
static bool rule_out(struct reading_search *search, struct readings *readings, unsigned at)
{
	/* Most false readings end within an instruction or a few. */
	static const unsigned horizons[] = { 8, 24, READING_HORIZON };

	for (size_t i = 0; i < G_N_ELEMENTS(horizons) && readings->count > 1; i++) {
		if (keep_best(search, readings, at, at + horizons[i]) < at + horizons[i])
			return false;
	}
	return true;
}

static void keep_likeliest(struct readings *readings)
{
	unsigned kept = 1;

	for (unsigned i = 1; i < readings->count; i++) {
		int best = readings->items[0].likelihood;

		if (readings->items[i].likelihood > best)
			kept = 0;
		if (readings->items[i].likelihood >= best)
			readings->items[kept++] = readings->items[i];
	}
	readings->count = kept;
}

static void narrow_down(struct reading_search *search, struct readings *readings, unsigned at)
{
	if (!search->rules->has_dmc) {
		rule_out(search, readings, at);
		return;
	}

	struct readings strict = *readings;

	search->is_strict = true;
	if (rule_out(search, &strict, at)) {
		*readings = strict;
	} else {
		/* Other code may run too, such as a cart's menu. */
		search->is_strict = false;
		rule_out(search, readings, at);
	}
	keep_likeliest(readings);
}

enum reading_outcome reading_choose(const struct stream *stream, const struct bus_rules *rules,
				    const struct registers *cpu, unsigned at,
				    struct step_reading *reading, const char **mismatch)
{
	struct reading_search search = { .stream = stream, .rules = rules };
	struct readings readings;

	list_readings(&search, cpu, at, &readings);
	*mismatch = readings.mismatch;
	if (readings.count == 0)
		return READING_NONE;
	if (readings.count > 1)
		narrow_down(&search, &readings, at);

	/*
	 * A sample can equal the byte that it holds up. Then only the stall's place is in doubt, by
	 * one instruction.
	 */
	*reading = readings.items[0];
	for (unsigned i = 1; i < readings.count; i++) {
		const struct step_reading *other = &readings.items[i];

		if (other->cycles != reading->cycles || other->cpu.pc != reading->cpu.pc ||
		    (rules->odd_is_slow && other->cut != reading->cut))
			return READING_DOUBTFUL;
	}
	return READING_FOUND;
}

bool reading_lasts(const struct stream *stream, const struct bus_rules *rules,
		   const struct registers *cpu, unsigned at, unsigned cycles)
{
	struct reading_search search = { stream, rules, .budget = SEARCH_BUDGET };

	return reach(&search, *cpu, at, at + cycles) == at + cycles;
}
