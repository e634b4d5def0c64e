/* SPDX-License-Identifier: MIT */
/* Where start-up and each frame end, whether the frame lagged, and when the game's loop turns. */
#include "lib/profile/state.h"

/* What happens within so many lines of something is taken to follow from it. */
#define PROMPT_LINES 2
#define INTERRUPT_LINES 4
/* A loop that is timed by the beam keeps pace if it comes round within so many frames. */
#define PACE_FRAMES 1.0625

static void begin_row(struct frames *frames)
{
	frames->row = (struct frame_row){ .cost.blank_margin = NAN };
	frames->blank_handled_clock = frames->start;
	frames->is_raster_timed = frames->is_timed_by_blank = false;
}

void frames_start(struct profiler *profiler)
{
	const struct machine_region *region = profiler->config.region;
	struct frames *frames = &profiler->frames;
	double line_clocks = region->frame_clocks / region->lines;
	unsigned blank_lines =
		profiler->machine->blank_lines[region != profiler->config.machine->regions];

	frames->line_clocks = (uint64_t)line_clocks;
	frames->blank_clocks = (uint64_t)(blank_lines * line_clocks);
	frames->start = profiler->clock;
	frames->exact_end = INFINITY;
	frames->end = UINT64_MAX;
	frames->turn_frame = -1;
	begin_row(frames);
}

void frames_expect_end(struct frames *frames, double clock)
{
	frames->exact_end = clock;
	frames->end = (uint64_t)ceil(clock);
}

static void end_start_up(struct frames *frames)
{
	if (frames->number || frames->blanks == 0)
		return;
	frames->number = 1;
	if (frames->last.wait)
		frames->last.wait->is_after_start_up = true;
}

static bool can_end_start_up(const struct profiler *profiler, const struct known_wait *wait)
{
	return wait_is_for_frame(wait) && !profiler->machine->waits_to_warm_up;
}

static void turn(struct profiler *profiler, int64_t frame)
{
	profiler->frames.turn_frame = frame;
	if (profiler->config.on_turn && !profiler->frames.is_closed)
		profiler->config.on_turn(profiler->config.context, profiler->frames.number);
}

void frames_note_interrupt(struct profiler *profiler)
{
	struct frames *frames = &profiler->frames;

	if (!profiler->config.has_system && profiler->clock < frames->start + frames->blank_clocks)
		end_start_up(frames);
}

void frames_note_return(struct profiler *profiler, const struct open_call *handler)
{
	struct frames *frames = &profiler->frames;
	const struct known_wait *wait = profiler->waiting.wait;

	if (handler->clock - frames->start < INTERRUPT_LINES * frames->line_clocks)
		frames->blank_handled_clock = profiler->clock;
	if (wait && wait->is_endless && handler->frame != frames->turn_frame)
		turn(profiler, handler->frame);
}

void frames_note_wait(struct profiler *profiler, struct known_wait *wait)
{
	struct frames *frames = &profiler->frames;
	/* These may end many times in a frame, with no turn of the game between. */
	bool is_woken = wait == profiler->stop || wait->is_endless || wait->port == PORT_INPUT;

	wait->is_after_start_up |= frames->number > 0;
	if (wait->ends_turns && wait_is_for_frame(wait) &&
	    !(is_woken && frames->turn_frame == frames->number))
		turn(profiler, frames->number);
}

static void clear_last_lag(struct frames *frames)
{
	frames->last.keeps_pace = true;
	if (frames->is_last_listed)
		g_array_index(frames->rows, struct frame_row, frames->rows->len - 1) = frames->last;
}

static void note_rest(struct profiler *profiler, const struct waiting *waiting)
{
	struct frames *frames = &profiler->frames;

	frames->last_rest = waiting->wait;
	frames->rest_end = profiler->clock;
	/* Less is only a look at something that had happened already. */
	if (profiler->clock - waiting->since < frames->line_clocks / 2)
		return;
	frames->long_rest_end = profiler->clock;
	if (profiler->clock <= frames->pace_deadline) {
		waiting->wait->ends_turns = true;
		clear_last_lag(frames);
	}
	frames->pace_deadline = 0;
	frames->starts_next |= waiting->wait->port == PORT_BEAM;
}

void frames_note_wait_end(struct profiler *profiler, const struct waiting *waiting)
{
	struct frames *frames = &profiler->frames;
	struct known_wait *wait = waiting->wait;
	uint64_t now = profiler->clock, prompt = PROMPT_LINES * frames->line_clocks;
	uint64_t blank_end = frames->start + frames->blank_clocks;
	int64_t length = (int64_t)(now - waiting->since);
	bool spans_start = waiting->since < frames->start;
	bool ends_with_blank = spans_start && now - frames->blank_handled_clock <= prompt;
	bool may_be_for_a_chip = wait->port == PORT_BUSY || wait->port == PORT_MIXED;

	wait->beam_votes +=
		ends_with_blank || now + prompt - blank_end <= 2 * prompt ? length : -length;
	frames->is_raster_timed |= (may_be_for_a_chip ? waiting->since : now) > blank_end;
	if (!wait_is_for_frame(wait))
		return;
	/* The interrupt comes a little after the blank starts, and may find the work just done. */
	if (frames->is_last_in_doubt && wait->ends_turns &&
	    now - frames->blank_handled_clock <= frames->line_clocks / 2)
		clear_last_lag(frames);
	frames->is_last_in_doubt = false;
	note_rest(profiler, waiting);
	frames->is_timed_by_blank |= ends_with_blank;
	wait->ends_turns |= spans_start;
	if (spans_start && can_end_start_up(profiler, wait))
		end_start_up(frames);
}

/* What a raster interrupt or a wait for a line writes is meant to land in the picture. */
void frames_note_video(struct profiler *profiler, uint64_t clock)
{
	struct frames *frames = &profiler->frames;
	const struct open_call *handler = profiler->stack->top->handler;
	uint64_t blank_end = frames->start + frames->blank_clocks;

	if (handler ? handler->clock > blank_end : frames->is_raster_timed)
		return;
	if (handler && frames->is_raster_timed && handler->clock >= frames->start)
		return;
	note_change(profiler);
	frames->row.cost.blank_margin = (double)blank_end - (double)clock;
}

/* A short interrupt that comes just as the frame ends leaves a waiting program waiting. */
static struct known_wait *present_wait(const struct profiler *profiler)
{
	const struct frames *frames = &profiler->frames;
	const struct open_call *handler = profiler->stack ? profiler->stack->top->handler : NULL;
	struct known_wait *wait = profiler->waiting.wait;
	uint64_t busy_since = profiler->clock;

	for (; !wait_is_for_frame(wait) && handler; handler = handler[-1].handler) {
		if (handler->clock < (frames->start + frames->end) / 2)
			return wait;
		wait = handler->interrupted_waiting.wait;
		busy_since = handler->clock;
	}
	if (!wait && busy_since - frames->rest_end < frames->line_clocks &&
	    frames->rest_end == frames->long_rest_end)
		return frames->last_rest;
	return wait;
}

bool frame_lags(const struct frame_row *row)
{
	return !row->is_unknown && !wait_is_for_frame(row->wait) && !row->keeps_pace;
}

bool frames_have_wait(const struct profiler *profiler)
{
	for (guint i = 0; i < profiler->waits->len; i++) {
		const struct known_wait *wait = profiler->waits->pdata[i];

		if (wait->is_after_start_up && wait_is_for_frame(wait))
			return true;
	}
	return false;
}

static void take_node_costs(struct profiler *profiler, bool is_listed)
{
	GArray *costs = profiler->frames.node_costs;

	g_array_set_size(costs, 0);
	for (uint32_t i = 0; i < profiler->node_count; i++) {
		struct node_cost cost = { i, profiler->nodes[i].totals.frame_busy };

		if (!cost.busy)
			continue;
		g_array_append_val(costs, cost);
		profiler->nodes[i].totals.frame_busy = 0;
	}
	if (is_listed)
		node_costs_add_frame(profiler->frames.costs, (void *)costs->data, costs->len);
}

static void restart_totals(struct profiler *profiler)
{
	for (uint32_t i = 0; i < profiler->node_count; i++)
		profiler->nodes[i].totals = (struct node_totals){ 0 };
	for (guint i = 0; i < profiler->entries->len; i++)
		((struct routine_entry *)profiler->entries->pdata[i])->totals =
			(struct entry_totals){ 0 };
	for (guint i = 0; i < profiler->sites->len; i++) {
		struct site *site = profiler->sites->pdata[i];

		memset(site->totals, 0, sizeof(site->totals));
	}
	calls_restart_totals(profiler);
}

void frames_close(struct profiler *profiler)
{
	if (!profiler->frames.is_closed)
		report_make(profiler);
	profiler->frames.is_closed = true;
}

static void judge_row(struct profiler *profiler)
{
	struct frames *frames = &profiler->frames;
	struct frame_row *row = &frames->row;
	struct frame_cost *cost = &row->cost;

	row->wait = present_wait(profiler);
	row->is_unknown = !profiler->stack || row->has_filing;
	if (row->wait == frames->last.wait && can_end_start_up(profiler, row->wait) &&
	    row->wait->port != PORT_MIXED)
		end_start_up(frames);
	cost->frame = frames->number;
	cost->busy = cost->work + cost->interrupts + cost->stalls + cost->unknown;
	/* A loop that is timed by a line of the picture may well work through the blank's start. */
	frames->pace_deadline = 0;
	if (frame_lags(row) && !frames->is_timed_by_blank && frames->long_rest_end > frames->start)
		frames->pace_deadline =
			frames->long_rest_end +
			(uint64_t)(PACE_FRAMES * (double)(frames->end - frames->start));
	if (row->wait && !row->wait->ends_turns && row->wait->port < PORT_BUSY) {
		row->wait->ends_turns = true;
		turn(profiler, frames->number);
	}
}

void frames_end_frame(struct profiler *profiler)
{
	const struct profiler_config *config = &profiler->config;
	struct frames *frames = &profiler->frames;

	judge_row(profiler);
	frames->last = frames->row;
	frames->is_last_listed = frames->number > config->skipped_frames && !frames->is_closed;
	if (frames->is_last_listed)
		g_array_append_val(frames->rows, frames->row);
	if (frames->is_last_listed && frames->row.has_filing) {
		frames->first_filing = frames->first_filing ? frames->first_filing : frames->number;
		frames->last_filing = frames->number;
	}
	take_node_costs(profiler, frames->is_last_listed);
	if (frames->is_closed)
		frames->pace_deadline = 0;
	frames->is_last_in_doubt = frame_lags(&frames->last) && !frames->is_closed;
	if (frames->has_returned ||
	    (config->frames && frames->number == config->skipped_frames + config->frames))
		frames_close(profiler);

	frames->blanks++;
	if (frames->number)
		frames->number++;
	else if (frames->starts_next || frames->blanks > profiler->machine->longest_start_up_frames)
		end_start_up(frames);
	if (frames->number <= config->skipped_frames + 1 && !config->counts_everything)
		restart_totals(profiler);
	frames->start = frames->end;
	frames_expect_end(frames, frames->exact_end + config->region->frame_clocks);
	begin_row(frames);
}
