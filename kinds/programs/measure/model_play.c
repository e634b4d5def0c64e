/* SPDX-License-Identifier: MIT */
#include "kinds/programs/measure/model_play.h"

static int64_t find_frame(void *profiler)
{
	return profiler_status(profiler).frame;
}

bool model_play_start(struct model_play *play, const struct program_files *program,
		      struct profiler_config config, struct error *err)
{
	const struct play *loaded = console_play(play->console);

	if (!console_load(play->console, program, err))
		return false;
	config.segment_starts = loaded->segment_starts;
	config.segment_count = loaded->segment_count;
	config.end_address = loaded->end_address;
	play->profiler = profiler_new(&config);
	play->player.find_frame = find_frame;
	play->player.context = play->profiler;
	player_attach(&play->player, play->console);
	console_profile(play->console, play->profiler);
	return true;
}

void model_play_frame(struct model_play *play)
{
	console_run_frame(play->console);
	player_take_blank(&play->player);
}

void model_play_clear(struct model_play *play)
{
	console_free(play->console);
	profiler_free(play->profiler);
}
