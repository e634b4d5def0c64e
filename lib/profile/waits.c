/* SPDX-License-Identifier: MIT */
/*
 * Learns the program's waits. The first pass of a loop is work; if it shows that the loop only
 * waits, the CPU is idle from then on whenever it comes to the head, until it leaves that path.
 */
#include "lib/profile/polling.h"
#include "lib/profile/state.h"

#define WAIT_BITS (32 - FIRST_WAIT_BIT - 1)
#define STOP_MARK (1U << 31) /* No site is inside it. */
#define MAX_SKIPPED_BYTES 32
#define MAX_RETRIES 64
#define PAD_PASSES 4

struct known_wait *wait_new(struct profiler *profiler, enum port_kind port)
{
	struct known_wait *wait = arena_alloc(profiler->arena, sizeof(*wait));

	*wait = (struct known_wait){ .mark = STOP_MARK, .port = port };
	g_ptr_array_add(profiler->waits, wait);
	return wait;
}

bool wait_is_for_frame(const struct known_wait *wait)
{
	return wait && wait->port != PORT_BUSY &&
	       (wait->port != PORT_MIXED || wait->beam_votes >= 0);
}

void wait_begin(struct profiler *profiler, struct known_wait *wait)
{
	profiler->waiting = (struct waiting){ wait, profiler->clock };
	frames_note_wait(profiler, wait);
	note_change(profiler);
}

void wait_end(struct profiler *profiler)
{
	if (!profiler->waiting.wait)
		return;
	frames_note_wait_end(profiler, &profiler->waiting);
	profiler->waiting.wait = NULL;
	note_change(profiler);
}

static bool runs_straight(void *context, uint32_t after, uint32_t before)
{
	bool has_run = false;

	if (before - after > MAX_SKIPPED_BYTES)
		return false;
	while (++after < before) {
		const struct site *site = site_find(context, after);

		if (site && site->flow != FLOW_NEXT)
			return false;
		has_run |= site != NULL;
	}
	return has_run;
}

enum pass_search {
	PASS_FOUND,
	PASS_BROKEN, /* By an interrupt. */
	PASS_TOO_MUCH,
};

/* Looks back from a step for the last time that its instruction ran. */
static enum pass_search find_pass(const struct profiler *profiler, const struct cpu_step *step,
				  size_t *count)
{
	for (*count = 1; *count <= MAX_PASS_STEPS; ++*count) {
		const struct cpu_step *earlier = step - *count;

		if (earlier->code > STEP_OPCODE)
			return PASS_BROKEN;
		if (earlier->address == step->address && earlier[-1].stack == step[-1].stack)
			return PASS_FOUND;

		const struct site *site = site_find(profiler, earlier->address);

		if (!site || site->wait)
			break;
		/* The routine has returned since, so this is a tail call back to it, and no loop.
		 */
		if (site->flow == FLOW_RETURN && (int32_t)(earlier->stack - step[-1].stack) > 0)
			break;
	}
	return PASS_TOO_MUCH;
}

static bool repeats_last_pass(const struct cpu_step *step, size_t count)
{
	for (size_t i = 1; i <= count; i++) {
		if (2 * count > KEPT_STEPS || (step - i)->address != (step - i - count)->address)
			return false;
	}
	return true;
}

static void add_wait(struct profiler *profiler, struct site *head, const struct poll *poll)
{
	struct known_wait *outer = profiler->waiting.wait;

	/* A loop with a wait inside it is the game's own. */
	if (outer && outer->head) {
		outer->head->wait = NULL;
		outer->head->marks &= ~(uint32_t)MARK_WAIT;
		wait_end(profiler);
	}
	head->wait = wait_new(profiler, poll->port);
	head->wait->head = head;
	head->wait->mark = 1U << (FIRST_WAIT_BIT + profiler->waits->len % WAIT_BITS);
	head->wait->is_endless = poll->is_endless;
	head->marks |= MARK_WAIT;
	if (poll->port != PORT_BUSY)
		*step_pause_of(&profiler->stream, head->address) = head->address;
}

/* A loop that reads a pad until two readings agree only goes round now and then. */
static bool keeps_looping(struct site *head, const struct cpu_step *steps, size_t count)
{
	uint32_t now = steps[count - 1].clock, pass_clocks = now - steps[-1].clock;
	bool is_soon = now - head->look_clock <= 2 * PAD_PASSES * pass_clocks;

	head->look_clock = now;
	head->patience = PAD_PASSES;
	return is_soon;
}

static void learn_pass(struct profiler *profiler, struct site *head, const struct cpu_step *steps,
		       size_t count)
{
	struct loop_pass pass = { steps,
				  count,
				  profiler->machine,
				  profiler->instructions,
				  profiler->is_ever_interrupted,
				  runs_straight,
				  profiler };
	struct poll poll;

	if (!loop_only_waits(&pass, &poll))
		return;
	if (!head->wait && poll.port == PORT_INPUT && !keeps_looping(head, steps, count))
		return;
	if (!head->wait)
		add_wait(profiler, head, &poll);
	for (size_t i = 0; i < count; i++) {
		struct site *site = site_at(profiler, steps[i].address);

		site->marks &= ~head->wait->mark;
		site->is_poll |= poll.is_test[i];
	}
}

/* A loop may wait on one path and work on another, so it is looked at again, ever more seldom. */
static void look_at_loop(struct profiler *profiler, struct site *head, const struct cpu_step *step)
{
	bool is_by_jump = profiler->flow >= FLOW_BRANCH && profiler->flow <= FLOW_JUMP;
	size_t count;
	enum pass_search search = is_by_jump ? find_pass(profiler, step, &count) : PASS_BROKEN;
	unsigned growth = search == PASS_FOUND ? 4 : 2;

	head->patience = 1;
	if (search == PASS_BROKEN || head == &profiler->surplus)
		return;
	note_change(profiler);
	head->patience = head->last_patience =
		(uint16_t)CLAMP(head->last_patience * growth, 1, UINT16_MAX);
	if (search != PASS_FOUND || (head->wait && head->wait == profiler->waiting.wait))
		return;
	/* Where a poll has turned, what follows is the work that it waited to do. */
	if (!head->wait || !head->wait->is_left_by_poll || repeats_last_pass(step, count))
		learn_pass(profiler, head, step - count, count);
}

static void leave_wait(struct profiler *profiler, struct known_wait *wait)
{
	wait->is_left_by_poll = profiler->site->is_poll;
	if (wait->head && !wait->is_left_by_poll && wait->retries++ < MAX_RETRIES)
		wait->head->patience = 1;
	wait_end(profiler);
}

void waits_arrive(struct profiler *profiler, struct site *site, const struct cpu_step *step)
{
	struct known_wait *wait = profiler->waiting.wait;

	if (wait == profiler->named_wait) {
		site->patience = site->patience ? site->patience : UINT8_MAX;
		return;
	}
	if (wait && site->marks & wait->mark)
		leave_wait(profiler, wait);
	if (site->patience == 0)
		look_at_loop(profiler, site, step);
	if (site->wait && !profiler->waiting.wait)
		wait_begin(profiler, site->wait);
}
