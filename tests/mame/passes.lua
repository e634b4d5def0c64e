-- SPDX-License-Identifier: MIT
-- Prints "pass CASE CYCLES EXIT" for each pass of a harness ROM, as MAME times it, and ends at the
-- case numbered LAST_CASE, which is the closing calibration. The opening one is case -1.

---@class Wiring
---@field clock_hz number
---@field overhead integer cycles of the begin mark and the launch, from the CPU's timing tables
---@field mark integer

---@type table<string, Wiring>
local wirings = {
	genesis = { clock_hz = 7670453, overhead = 20 + 20, mark = 0xa13000 },
	a500 = { clock_hz = 7093790, overhead = 20 + 20, mark = 0x800000 },
	nes = { clock_hz = 1789772, overhead = 5 + 4, mark = 0x4800 },
	bbcb = { clock_hz = 2000000, overhead = 5 + 4, mark = 0xfee8 },
}
local wiring = wirings[manager.machine.system.name]
local cpu = manager.machine.devices[":maincpu"]
local space = cpu.spaces["program"]
local last_case = tonumber(os.getenv("LAST_CASE")) ---@type integer?

local case = nil ---@type integer?
local began = nil ---@type number?
local cycles = nil ---@type integer?
local recent, bytes_since_pass = 0, 0 ---@type integer, integer

---@return number
local function now()
	return manager.machine.time:as_double() * wiring.clock_hz
end

local function on_begin()
	if bytes_since_pass > 1 then
		case = case and recent or -1
	end
	began, bytes_since_pass = now(), 0
end

local function on_end()
	cycles = math.floor(now() - began + 0.5) - wiring.overhead
	began = nil
end

---@param byte integer
local function on_byte(byte)
	recent, bytes_since_pass, began = (recent << 8 | byte) & 0xffffff, bytes_since_pass + 1, nil
	if cycles then
		print(string.format("pass %d %d %d", case, cycles, byte))
		cycles = nil
		if case == last_case then
			io.stdout:flush()
			os.exit(0) -- MAME's own exit crashes more often than not.
		end
	end
end

local bits = 1 ---@type integer

---@param address integer
local function on_data_mark(address)
	bits = bits << 2 | (address >> 1 & 3)
	if bits > 0xff then
		on_byte(bits & 0xff)
		bits = 1
	end
end

local function tap_megadrive()
	-- MAME makes no access for MOVEM with an empty list, so watch it fetch its address instead.
	taps = {
		space:install_read_tap(0, 0x3fffff, "begin and end", function(address, data)
			if (data == 0x3008 or data == 0x300a) and cpu.state["CURPC"].value & 0xffffff == address - 6 then
				(data == 0x3008 and on_begin or on_end)()
			end
		end),
		space:install_read_tap(wiring.mark, wiring.mark + 7, "data", on_data_mark),
	}
end

local function tap_amiga()
	taps = {
		space:install_write_tap(wiring.mark, wiring.mark + 1, "begin", on_begin),
		space:install_write_tap(wiring.mark + 2, wiring.mark + 3, "end", on_end),
		space:install_read_tap(wiring.mark, wiring.mark + 7, "data", on_data_mark),
	}
end

local function tap_6502()
	taps = space:install_write_tap(wiring.mark, wiring.mark + 1, "marks", function(address, data)
		if address & 1 == 1 then
			on_byte(data)
		elseif began then
			on_end()
		else
			on_begin()
		end
	end)
end

local tappers = { genesis = tap_megadrive, a500 = tap_amiga, nes = tap_6502, bbcb = tap_6502 }
tappers[manager.machine.system.name]()
