libshared_a_SOURCES += \
	lib/protocol/endpoint.c lib/protocol/endpoint.h \
	lib/protocol/limits.h lib/protocol/message.c lib/protocol/message.h \
	lib/protocol/reply.c lib/protocol/reply.h \
	lib/protocol/trend.c lib/protocol/trend.h
