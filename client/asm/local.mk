libclient_a_SOURCES += \
	client/asm/object.h \
	client/asm/dialect.c client/asm/dialect.h \
	client/asm/evaluate.c \
	client/asm/expression.c client/asm/expression.h \
	client/asm/parse.c client/asm/parse.h \
	client/asm/pool.h \
	client/asm/symbols.c client/asm/symbols.h \
	client/asm/text.c client/asm/text.h \
	client/asm/token.c client/asm/token.h
