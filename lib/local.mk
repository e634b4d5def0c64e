libshared_a_SOURCES += \
	lib/base/conf.c lib/base/conf.h \
	lib/base/conf_scan.c lib/base/conf_scan.h \
	lib/base/conf_value.c lib/base/conf_value.h \
	lib/base/decimal.h \
	lib/base/embed.h \
	lib/base/error.c lib/base/error.h \
	lib/base/file.c lib/base/file.h \
	lib/base/hash.c lib/base/hash.h \
	lib/base/plain_text.c lib/base/plain_text.h \
	lib/base/spelling.c lib/base/spelling.h \
	lib/base/speed.h \
	lib/base/subprocess.c lib/base/subprocess.h \
	lib/job/plan.c lib/job/plan.h \
	lib/job/program.c lib/job/program.h \
	lib/job/record.h \
	lib/job/result.c lib/job/result.h \
	lib/job/scripted_reads.c lib/job/scripted_reads.h \
	lib/job/spread.c lib/job/spread.h \
	lib/job/sweep_rows.c lib/job/sweep_rows.h \
	lib/machine/machine.c lib/machine/machine.h
