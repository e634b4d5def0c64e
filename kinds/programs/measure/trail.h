/* SPDX-License-Identifier: MIT */
#pragma once

/* The states that a game was in after each turn, and whether two builds went through the same. */

#include "lib/record/record.h"

struct trail {
	size_t width;			 /* How many hashes make a state. */
	GArray *frames;			 /* Of int64_t: the frame of each turn. */
	GArray *hashes;			 /* Of uint64_t. */
	int64_t first_frame, last_frame; /* That count. */
};

/* The arena owns its arrays. */
struct trail trail_new(struct arena *arena, size_t width);
/* `hashes` has `width` of them. */
void trail_add(struct trail *trail, int64_t frame, const uint64_t *hashes);

static inline int64_t trail_frame(const struct trail *trail, size_t turn)
{
	return turn < trail->frames->len ? g_array_index(trail->frames, int64_t, turn)
					 : trail->last_frame;
}

/* NULL past its end. */
const uint64_t *trail_state(const struct trail *trail, size_t turn);

/* The states of the frames that count, as scene_plays_differently() takes them. */
struct byte_range trail_digest(struct arena *arena, const struct trail *trail);

/* The same point of the game in both, as places in their trails. */
struct turn_pair {
	size_t reference, rival;
};

struct trail_match {
	struct {
		struct turn_pair *items;
		size_t count;
	} pairs;	  /* Those that agree, within the frames that count in both. */
	bool has_changed; /* The state did, among those. */
	bool has_parted;
	struct turn_pair parting;
};

struct trail_match trails_match(struct arena *arena, const struct trail *reference,
				const struct trail *rival);
