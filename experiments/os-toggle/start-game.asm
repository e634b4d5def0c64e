; Runs before each pass, and leaves the machine as a game's main loop has it.
	jsr	system_open
