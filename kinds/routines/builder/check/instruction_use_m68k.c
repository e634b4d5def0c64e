/* SPDX-License-Identifier: MIT */
#include "kinds/routines/builder/check/instruction_use.h"

#include "lib/cpu/m68k/instructions.h"

#define A0 8
#define LONG_INDEX 0x800

enum role {
	READS = 1 << 0,
	WRITES = 1 << 1,
	LOCATES = 1 << 2, /* Only its address is wanted. */
};

struct use_decoder {
	memory_peeker *peek;
	void *context;
	uint32_t next; /* The address of the next extension word. */
	unsigned opcode;
	const char *mnemonic;
	struct instruction_use *use;
	int source; /* Of the value, or the address, that the first operand gives. */
};

/* `names` has a space before and after each. */
static bool is_among(const struct use_decoder *decoder, const char *names)
{
	size_t length = strlen(decoder->mnemonic);

	for (const char *at = names; (at = strstr(at + 1, decoder->mnemonic));)
		if (at[-1] == ' ' && at[length] == ' ')
			return true;
	return false;
}

static uint32_t take_word(struct use_decoder *decoder)
{
	uint32_t at = decoder->next;

	decoder->next += 2;
	return (uint32_t)decoder->peek(decoder->context, at) << 8 |
	       decoder->peek(decoder->context, at + 1);
}

static void add_compared(struct instruction_use *use, int operand)
{
	use->compared[1] = use->compared[0];
	use->compared[0] = operand;
}

static void add_constant(struct use_decoder *decoder, uint32_t value)
{
	add_compared(decoder->use, FROM_NOWHERE);
	decoder->use->has_constant = true;
	decoder->use->constant = value;
}

static void take_immediate(struct use_decoder *decoder, unsigned size)
{
	uint32_t value = take_word(decoder);

	add_constant(decoder, size == 4 ? value << 16 | take_word(decoder) : value);
}

static void add_register(struct use_decoder *decoder, unsigned number, unsigned size, unsigned role)
{
	add_compared(decoder->use, (int)number);
	if (role & READS)
		decoder->use->reads |= register_bytes(number, size);
	if (role & WRITES)
		decoder->use->writes |= register_bytes(number, number >= A0 ? 4 : size);
	else
		decoder->source = (int)number;
}

static void add_memory(struct use_decoder *decoder, enum m68k_mode mode, unsigned number,
		       unsigned role)
{
	struct instruction_use *use = decoder->use;
	struct addressing way = { mode <= M68K_INDEXED ? (int)(A0 + number) : FROM_NOWHERE,
				  FROM_NOWHERE, 0 };
	uint32_t at = decoder->next;
	uint32_t word = mode >= M68K_DISPLACED ? take_word(decoder) : 0;
	bool is_indexed = mode == M68K_INDEXED || mode == M68K_PC_INDEXED;
	int displacement = is_indexed ? (int8_t)word : (int16_t)word;

	add_compared(use, FROM_MEMORY);
	if (mode == M68K_ABSOLUTE_LONG)
		take_word(decoder);
	if (way.base >= 0)
		use->addresses |= register_bytes(A0 + number, 4);
	if (mode == M68K_POSTINCREMENT || mode == M68K_PREDECREMENT)
		use->steps |= register_bytes(A0 + number, 4);
	if (is_indexed) {
		way.index = (int)(word >> 12);
		way.index_size = word & LONG_INDEX ? 4 : 2;
		use->addresses |= register_bytes(word >> 12, way.index_size);
	}
	if (role & READS) {
		use->load = way;
		use->load_size += use->size;
		use->has_load_address = mode >= M68K_PC_DISPLACED;
		use->load_address = at + (uint32_t)displacement;
	}
	if (role & WRITES)
		use->store = way;
	else
		decoder->source = role & LOCATES ? way.base : FROM_MEMORY;
}

static void add_operand(struct use_decoder *decoder, unsigned ea, unsigned role)
{
	enum m68k_mode mode = m68k_mode(ea);

	if (mode <= M68K_ADDRESS_REGISTER)
		add_register(decoder, ea, decoder->use->size, role);
	else if (mode == M68K_IMMEDIATE)
		take_immediate(decoder, decoder->use->size);
	else
		add_memory(decoder, mode, ea & 7, role);
}

static unsigned operand_size(const struct use_decoder *decoder, const struct m68k_instruction *row)
{
	char suffix = m68k_suffix(row, decoder->opcode);

	if (suffix)
		return suffix == 'b' ? 1 : suffix == 'w' ? 2 : 4;
	if (is_among(decoder, " btst bchg bclr bset "))
		return m68k_mode(decoder->opcode) == M68K_DATA_REGISTER ? 4 : 1;
	if (is_among(decoder, " abcd sbcd nbcd tas scc "))
		return 1;
	return is_among(decoder, " dbcc ") ? 2 : 4;
}

static unsigned role_of(const struct use_decoder *decoder, const char *letter, const char *letters)
{
	if (is_among(decoder, " lea pea jmp jsr ") && *letter == 'e')
		return LOCATES;
	if (is_among(decoder, " exg link dbcc ") &&
	    (letter == letters || !is_among(decoder, " dbcc ")))
		return READS | WRITES;
	if (letter[1] || is_among(decoder, " cmp cmpi cmpa cmpm tst btst chk "))
		return READS;
	return is_among(decoder, " move movea moveq movem movep lea clr scc ") ? WRITES
									       : READS | WRITES;
}

static void add_list(struct use_decoder *decoder, unsigned list, unsigned role)
{
	struct instruction_use *use = decoder->use;
	bool is_reversed = m68k_mode(decoder->opcode) == M68K_PREDECREMENT;

	use->load_size = 0;
	for (unsigned bit = 0; bit < MOST_REGISTERS; bit++) {
		if (!(list >> bit & 1))
			continue;
		add_register(decoder, is_reversed ? MOST_REGISTERS - 1 - bit : bit,
			     role & WRITES ? 4 : use->size, role);
		use->load_size += role & WRITES ? use->size : 0;
	}
	decoder->source = role & WRITES ? FROM_MEMORY : FROM_NOWHERE;
}

/* The letters are those of struct m68k_instruction. */
static void add_letter(struct use_decoder *decoder, char letter, unsigned role)
{
	unsigned opcode = decoder->opcode, size = decoder->use->size;
	unsigned x = opcode >> 9 & 7, y = opcode & 7;

	if (letter == 'e' || letter == 'm')
		add_operand(decoder, letter == 'e' ? opcode & 077 : m68k_move_destination(opcode),
			    role);
	else if (letter == 'x' || letter == 'y')
		add_operand(decoder, letter == 'x' ? x : y, role);
	else if (letter == 'X' || letter == 'Y')
		add_register(decoder, A0 + (letter == 'X' ? x : y), 4, role);
	else if (letter == 'o' || letter == 'O')
		add_memory(decoder, M68K_POSTINCREMENT, letter == 'O' ? x : y, role);
	else if (letter == 'r' || letter == 'R')
		add_operand(decoder,
			    (opcode & 8 ? M68K_PREDECREMENT << 3 : 0) | (letter == 'R' ? x : y),
			    role);
	else if (letter == 'p')
		add_memory(decoder, M68K_DISPLACED, y, role);
	else if (letter == 'i' || letter == 'I')
		take_immediate(decoder, is_among(decoder, " btst bchg bclr bset ") ? 2 : size);
	else if (letter == 'Q')
		add_constant(decoder, (uint32_t)(int8_t)opcode);
	else if (letter == 'q')
		add_constant(decoder, x ? x : 8);
	else if (letter == 'k' && opcode & 0x20)
		add_register(decoder, x, 1, READS);
}

static void add_effects(const struct use_decoder *decoder, const char *letters)
{
	struct instruction_use *use = decoder->use;
	bool is_to_pointer = use->writes >> 4 * A0;

	use->reads |= use->addresses;
	if (is_among(decoder, " mulu muls divu divs "))
		use->writes = register_bytes(decoder->opcode >> 9 & 7, 4);
	if (is_among(decoder, " divu divs "))
		use->reads |= use->writes;
	if (is_among(decoder, " move movea movem lea pea "))
		use->copies = decoder->source;
	else if (is_among(decoder, " add addi addq adda sub subi subq suba "))
		use->copies =
			decoder->source >= A0 && !is_to_pointer ? decoder->source : FROM_ITSELF;
	use->compares = is_among(decoder, " cmp cmpi cmpa sub subi subq subx eor eori ") &&
			!strpbrk(letters, "CS") && use->compared[0] != use->compared[1];
	use->jumps = is_among(decoder, " jmp jsr ");
	use->tests_bits = is_among(decoder, " btst bchg bclr bset ");
	use->tests_result = is_among(decoder, " dbcc ");
	use->reads_flags = is_among(decoder, " addx subx negx roxl roxr abcd sbcd nbcd ") ||
			   *letters == 'S' ||
			   (is_among(decoder, " bcc scc dbcc ") && decoder->opcode & 0xe00);
	use->sets_flags =
		!is_to_pointer &&
		!is_among(decoder, " bcc bra bsr scc dbcc movem movep pea exg jmp jsr rts nop ");
}

static void describe(const struct bare_console *console, memory_peeker *peek, void *context,
		     struct instruction_use *use)
{
	struct use_decoder decoder = { peek, context, console->pc, .use = use,
				       .source = FROM_NOWHERE };

	decoder.opcode = take_word(&decoder);

	const struct m68k_instruction *row = m68k_decode((uint16_t)decoder.opcode);
	const char *list = strchr(row->operands, 'l');
	unsigned registers = list ? take_word(&decoder) : 0;

	decoder.mnemonic = row->mnemonic;
	*use = instruction_use_none();
	use->size = operand_size(&decoder, row);
	for (const char *letter = row->operands; *letter; letter++)
		if (letter == list)
			add_list(&decoder, registers, role_of(&decoder, letter, row->operands));
		else
			add_letter(&decoder, *letter, role_of(&decoder, letter, row->operands));
	add_effects(&decoder, row->operands);
}

static uint32_t register_value(const struct bare_console *console, unsigned number)
{
	return number < A0 ? console->m68k.d[number] : console->m68k.a[number - A0];
}

const struct cpu_uses m68k_uses = {
	.register_count = MOST_REGISTERS,
	.register_size = 4,
	.first_pointer = A0,
	.stack_pointer = A0 + 7,
	.flags_offset = 65,
	.input_flags = 0x1f,
	.describe = describe,
	.register_value = register_value,
};
