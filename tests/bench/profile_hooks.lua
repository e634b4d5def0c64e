-- SPDX-License-Identifier: MIT
-- For FCEUX: times the routine at ENTRY for 600 calls, and writes their least, sum and most to OUT.
-- luacheck: globals debugger memory

local calls, least, sum, most = 0, math.huge, 0, 0

emu.speedmode("maximum")
memory.registerexec(tonumber(os.getenv("ENTRY")), function()
	local start = debugger.getcyclescount()
	local back = memory.readword(0x101 + memory.getregister("s")) + 1

	memory.registerexec(back, function()
		local cycles = debugger.getcyclescount() - start

		calls, least, sum, most = calls + 1, math.min(least, cycles), sum + cycles, math.max(most, cycles)
		memory.registerexec(back, nil)
	end)
end)
while calls < 600 do
	emu.frameadvance()
end

local out = io.open(os.getenv("OUT"), "w")

out:write(string.format("[%d,%d,%d]\n", least, sum, most))
out:close()
os.exit(0)
