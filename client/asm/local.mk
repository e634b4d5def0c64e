libclient_a_SOURCES += \
	client/asm/columns.c client/asm/columns.h \
	client/asm/dialect.c client/asm/dialect.h \
	client/asm/evaluate.c \
	client/asm/expression.c client/asm/expression.h \
	client/asm/field.c client/asm/field.h \
	client/asm/front_end.h \
	client/asm/inputs.c client/asm/inputs.h \
	client/asm/link.c \
	client/asm/nameless.c client/asm/nameless.h \
	client/asm/object.c client/asm/object.h \
	client/asm/parse.c client/asm/parse.h \
	client/asm/pasted.c client/asm/pasted.h \
	client/asm/pool.h \
	client/asm/symbols.c client/asm/symbols.h \
	client/asm/text.c client/asm/text.h \
	client/asm/token.c client/asm/token.h \
	client/asm/tool.c client/asm/tool.h \
	client/asm/undefined.c client/asm/undefined.h \
	client/asm/unit.c client/asm/unit.h \
	client/asm/m68k/assemble.c \
	client/asm/m68k/assembly.h \
	client/asm/m68k/bind.c \
	client/asm/m68k/data.c client/asm/m68k/data.h \
	client/asm/m68k/directive.c \
	client/asm/m68k/function.c \
	client/asm/m68k/gas.c \
	client/asm/m68k/gnu.c \
	client/asm/m68k/instruction.c \
	client/asm/m68k/macro.c \
	client/asm/m68k/mnemonic.c client/asm/m68k/mnemonic.h \
	client/asm/m68k/names.c \
	client/asm/m68k/operand.c client/asm/m68k/operand.h \
	client/asm/m68k/reader.c \
	client/asm/m68k/shortcut.c \
	client/asm/m68k/statement.c \
	client/asm/m68k/symbol.h \
	client/asm/m6502/assemble.c \
	client/asm/m6502/beebasm.c \
	client/asm/m6502/ca65_file.c client/asm/m6502/ca65_file.h \
	client/asm/m6502/ca65_lines.c client/asm/m6502/ca65_lines.h \
	client/asm/m6502/ca65_object.c \
	client/asm/m6502/ca65_symbols.c client/asm/m6502/ca65_symbols.h \
	client/asm/m6502/diagnosis.c client/asm/m6502/diagnosis.h \
	client/asm/m6502/directive.c client/asm/m6502/directive.h \
	client/asm/m6502/listing.c client/asm/m6502/listing.h \
	client/asm/m6502/listing_directive.c \
	client/asm/m6502/listing_instruction.c \
	client/asm/m6502/listing_value.c \
	client/asm/m6502/mnemonic.c client/asm/m6502/mnemonic.h \
	client/asm/m6502/name.c \
	client/asm/m6502/scan.c client/asm/m6502/scan.h \
	client/asm/m6502/signs.c \
	client/asm/m6502/snippet.h \
	client/asm/m6502/survey.c \
	client/asm/m6502/vocabulary.c client/asm/m6502/vocabulary.h \
	client/asm/acme/acme.h \
	client/asm/acme/assemble.c \
	client/asm/acme/report.c

ASM_TESTS = \
	tests/unit/asm_expression_test \
	tests/unit/asm_dialect_test \
	tests/unit/asm_pasted_test \
	tests/unit/asm_68000_test \
	tests/unit/asm_68000_property_test \
	tests/unit/asm_6502_test \
	tests/unit/asm_6502_property_test
check_PROGRAMS += $(ASM_TESTS)
TESTS += $(ASM_TESTS)

ASM_FIXTURE = tests/unit/asm_fixture.c tests/unit/asm_fixture.h
tests_unit_asm_expression_test_SOURCES = tests/unit/asm_expression_test.c $(ASM_FIXTURE)
tests_unit_asm_68000_test_SOURCES = tests/unit/asm_68000_test.c $(ASM_FIXTURE)
tests_unit_asm_68000_property_test_SOURCES = tests/unit/asm_68000_property_test.c $(ASM_FIXTURE)
tests_unit_asm_6502_test_SOURCES = tests/unit/asm_6502_test.c $(ASM_FIXTURE)
tests_unit_asm_6502_property_test_SOURCES = tests/unit/asm_6502_property_test.c $(ASM_FIXTURE)
tests_unit_asm_dialect_test_SOURCES = tests/unit/asm_dialect_test.c $(ASM_FIXTURE)
tests_unit_asm_pasted_test_SOURCES = tests/unit/asm_pasted_test.c $(ASM_FIXTURE)
