libshared_a_SOURCES += \
	lib/cpu/m68k.h \
	lib/cpu/m68k/alu.h \
	lib/cpu/m68k/arithmetic.c \
	lib/cpu/m68k/bits.c \
	lib/cpu/m68k/core.h \
	lib/cpu/m68k/disassembler.c lib/cpu/m68k/disassembler.h \
	lib/cpu/m68k/exception.c \
	lib/cpu/m68k/flow.c \
	lib/cpu/m68k/handlers.h \
	lib/cpu/m68k/instructions.c lib/cpu/m68k/instructions.h \
	lib/cpu/m68k/move.c \
	lib/cpu/m68k/multiply.c \
	lib/cpu/m68k/operand.c lib/cpu/m68k/operand.h \
	lib/cpu/m68k/step.c \
	lib/cpu/m68k/system.c \
	lib/cpu/m6502.h \
	lib/cpu/m6502/cycles.c \
	lib/cpu/m6502/decimal.c \
	lib/cpu/m6502/disassembler.c lib/cpu/m6502/disassembler.h \
	lib/cpu/m6502/opcode_table.h \
	lib/cpu/m6502/opcodes.c lib/cpu/m6502/opcodes.h \
	lib/cpu/m6502/operations.h \
	lib/cpu/m6502/values.h

CPU_TESTS = \
	tests/unit/m6502_test \
	tests/unit/m6502_vectors_test \
	tests/unit/m68k_disassemble_test \
	tests/unit/m68k_exception_test \
	tests/unit/m68k_property_test \
	tests/unit/m68k_timing_test \
	tests/unit/m68k_vectors_test
check_PROGRAMS += $(CPU_TESTS)
TESTS += $(CPU_TESTS)

VECTOR_CORPUS = tests/unit/vector_corpus.c tests/unit/vector_corpus.h
tests_unit_m68k_vectors_test_SOURCES = tests/unit/m68k_vectors_test.c $(VECTOR_CORPUS)
tests_unit_m6502_vectors_test_SOURCES = tests/unit/m6502_vectors_test.c $(VECTOR_CORPUS)

M68K_BOARD = tests/unit/m68k_board.c tests/unit/m68k_board.h
tests_unit_m68k_exception_test_SOURCES = tests/unit/m68k_exception_test.c $(M68K_BOARD)
tests_unit_m68k_property_test_SOURCES = tests/unit/m68k_property_test.c $(M68K_BOARD)
tests_unit_m68k_timing_test_SOURCES = tests/unit/m68k_timing_test.c $(M68K_BOARD)
