; The game's own variables, which are the same for every variant. They are equates, so that `ram`
; counts only what a method adds. Positions are in cells, and a monster's is its top left corner.
;
; Monsters and bullets are numbered from 1. `collide` gives each bullet the highest-numbered
; monster that it touches as its victim, or 0.

WORLD_SIZE	= 48
MONSTERS	= 16
MONSTER_SIZE	= 3

bullet_count	= $70
monster_x	= $0410
monster_y	= $0420
old_x		= $0430		; Where each monster was a frame ago.
old_y		= $0440
bullet_x	= $0450
bullet_y	= $0470
victim		= $0490
