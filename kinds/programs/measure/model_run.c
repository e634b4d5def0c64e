/* SPDX-License-Identifier: MIT */
#include "daemon/bench/virtual/model.h"
#include "kinds/programs/measure/model_play.h"
#include "kinds/programs/measure/pad/log.h"
#include "kinds/programs/measure/run_record.h"

#define FNV_PRIME 0x100000001b3U

struct running {
	struct arena *arena;
	const struct run_order *order;
	struct played_run *run;
	struct model_play game;
	struct run_record record;
	struct picture *picture;
	const struct same_place *stray_place; /* The first that met no RAM. */
	double counted_from_s;
	struct needs needs;
};

static uint64_t hash_place(struct running *running, const struct same_place *same)
{
	struct console *console = running->game.console;
	uint64_t hash = 0;

	if (same->size == 0)
		return console->model->programs->hash_video(console);

	const struct map_place *place = &same->places.items[running->order->variant];

	for (int64_t i = 0; i < same->size; i++) {
		const uint8_t *byte =
			console_find_place(console, place->segment, place->address + i);

		if (byte)
			hash = (hash ^ *byte) * FNV_PRIME;
		else if (!running->stray_place)
			running->stray_place = same;
	}
	return hash;
}

static void take_turn(void *context, int64_t frame)
{
	struct running *running = context;
	const struct same_place_list *same = &running->order->same;
	uint64_t hashes[SAME_MAX_PLACES];

	for (size_t i = 0; frame > 0 && i < same->count; i++)
		hashes[i] = hash_place(running, &same->items[i]);
	run_record_turn(&running->record, frame, hashes);
	player_take_turn(&running->game.player, frame);
}

static void take_call(void *context, const struct profiled_call *call)
{
	struct running *running = context;

	run_record_call(&running->record, running->game.profiler, call);
}

static bool start(struct running *running, struct error *err)
{
	const struct run_order *order = running->order;
	struct profiler_config config = run_profiler_config(order);

	config.context = running;
	config.on_turn = take_turn;
	config.on_call = order->on_call || order->sums_calls ? take_call : NULL;
	running->game.player = (struct player){ running->arena, order->script, order->pacing,
						.tape = order->tape };
	if (!model_play_start(&running->game, &order->program, config, err))
		return false;
	if (order->pad_log)
		pad_log_attach(order->pad_log, running->game.console);
	return true;
}

static bool is_pictured(const struct run_order *order, int64_t frame)
{
	FOR_EACH (wanted, order->pictured_frames)
		if (*wanted == frame)
			return true;
	return false;
}

static void keep_picture(struct running *running, int64_t frame)
{
	GBytes *png = ARENA_ADOPT(running->arena, picture_to_png(running->picture), g_bytes_unref);
	struct scene_picture picture = { .frame = frame };

	picture.png.data = g_bytes_get_data(png, &picture.png.size);
	LIST_ADD(running->arena, running->run->pictures, picture);
}

/* Any frame of start-up may turn out to be frame 1. */
static void run_frame(struct running *running)
{
	const struct run_order *order = running->order;
	struct player *player = &running->game.player;
	struct played_run *run = running->run;
	struct play *play = console_play(running->game.console);

	if (player->frame <= order->skipped_frames + 1) {
		run->counted_from = player->progress;
		running->counted_from_s = (double)running->game.console->sampler.clock /
					  running->game.console->region->clock_hz;
	}
	play->picture = is_pictured(order, MAX(player->frame, 1)) ? running->picture : NULL;
	model_play_frame(&running->game);
	run->last_frame = MAX(player->frame - 1, 0);
	run->start_blanks = player->blanks - player->frame;
	if (play->picture && is_pictured(order, run->last_frame))
		keep_picture(running, run->last_frame);
	play->picture = NULL;
	order->measurement->done = MIN(order->measurement->done + 1, order->measurement->total);
	measurement_report_progress(order->measurement);
}

static bool is_over(const struct running *running)
{
	const struct run_order *order = running->order;
	struct profiler_status status = profiler_status(running->game.profiler);

	return status.is_done || running->game.player.stray_poke || running->stray_place ||
	       (order->ends_early && order->ends_early(order->context, &running->game.player));
}

/* What it left on the screen stands for the frames that never came. */
static void picture_ending(struct running *running)
{
	console_play(running->game.console)->picture = running->picture;
	console_run_frame(running->game.console);
	FOR_EACH (wanted, running->order->pictured_frames)
		if (*wanted > running->run->last_frame)
			keep_picture(running, *wanted);
}

static void judge_ending(struct running *running)
{
	const struct play *play = console_play(running->game.console);

	if (play->crash)
		run_record_crash(&running->record, running->game.profiler, play->crash,
				 play->crash_address);
	else if (play->has_restarted && !profiler_status(running->game.profiler).crash)
		run_record_convict(&running->record, VERDICT_CRASH,
				   "restarted the machine, as its OS does after a crash");
	else
		run_record_judge_ending(&running->record, running->game.profiler,
					running->game.player.polled_frame >=
						running->run->last_frame);
}

static bool play(struct running *running, struct error *err)
{
	if (!start(running, err))
		return false;
	do
		run_frame(running);
	while (!is_over(running));
	if (running->stray_place)
		return error_set(err, ERROR_INPUT, "same: '%s' is not all in RAM",
				 running->stray_place->name);
	if (running->picture && profiler_status(running->game.profiler).has_returned)
		picture_ending(running);
	profiler_finish(running->game.profiler, running->arena, &running->run->profile);
	run_record_finish(&running->record);
	judge_ending(running);
	running->needs = *console_needs(running->game.console);
	return player_check(&running->game.player, err);
}

/* Takes its arena, its order, its run and whether `needs` inverts answers. */
static bool play_on_new_console(struct running *running, struct error *err)
{
	const struct bench_config *bench = running->order->measurement->request->bench;

	/* Every build meets the same RAM and the same phases. */
	running->game.console = console_new(bench->machine, bench->region, bench->seed);
	running->game.console->needs.inverts_answers = running->needs.inverts_answers;
	running->picture = running->order->pictured_frames.count ? g_new0(struct picture, 1) : NULL;
	running->record = run_record_start(running->arena, running->order, running->run);

	bool is_played = play(running, err);

	model_play_clear(&running->game);
	g_free(running->picture);
	return is_played;
}

/* Whether any frame changes when the reads that the model made up are answered the other way. */
static bool heeds_answers(const struct running *first)
{
	g_autoptr(arena_t) scratch = arena_new();
	const struct frame_cost_list *frames = &first->run->profile.frames;
	struct run_order order = *first->order;
	struct tape tape = { .controls.count = 0 };
	struct played_run run;

	order.frames = (int64_t)MAX(frames->count, 1);
	order.tape = order.pacing == PACED_BY_FRAMES ? &tape : order.tape;
	order.pictured_frames.count = 0;
	order.pad_log = NULL;
	order.on_call = NULL;
	order.ends_early = NULL;
	if (!play_on_new_console(
		    &(struct running){ scratch, &order, &run, .needs.inverts_answers = true },
		    &(struct error){ 0 }) ||
	    run.profile.frames.count != frames->count)
		return true;
	for (size_t i = 0; i < frames->count; i++)
		if (run.profile.frames.items[i].busy != frames->items[i].busy)
			return true;
	return false;
}

/* A stall is over when it ends, but an answer or an interrupt may be remembered. */
static bool could_matter(const struct running *running, const struct need *need)
{
	if (need->kind == NEED_STALLS)
		return need->latest_s >= running->counted_from_s;
	if (need->kind == NEED_ANSWER)
		return need->is_untried || running->run->verdict != VERDICT_OK ||
		       heeds_answers(running);
	return need->kind == NEED_INTERRUPT;
}

bool model_run(struct arena *arena, const struct run_order *order, struct played_run *run,
	       struct error *err)
{
	struct running running = { arena, order, .run = run };
	const struct needs *needs = &running.needs;

	if (!play_on_new_console(&running, err))
		return false;
	for (size_t i = 0; i < needs->count && !order->is_untimed; i++)
		if (could_matter(&running, &needs->list[i]))
			run_record_convict(
				&running.record, VERDICT_SKIPPED,
				arena_printf(arena,
					     "needs the %s ($%X), which a virtual bench lacks",
					     needs->list[i].what, needs->list[i].address));
	return true;
}
