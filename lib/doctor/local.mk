# `busrig doctor`, in all three of its places.
libshared_a_SOURCES += \
	lib/doctor/diagnosis.c lib/doctor/diagnosis.h \
	lib/doctor/evidence.c lib/doctor/evidence.h \
	lib/doctor/fx2_boards.h \
	lib/doctor/leads.c lib/doctor/leads.h \
	lib/doctor/passes.c lib/doctor/passes.h \
	lib/doctor/usb_list.c lib/doctor/usb_list.h \
	lib/doctor/waveform.c lib/doctor/waveform.h

libdaemon_a_SOURCES += daemon/doctor/checkup.c daemon/doctor/checkup.h daemon/doctor/doctor.c

libclient_a_SOURCES += \
	client/command/doctor.c \
	client/doctor/probe.c client/doctor/probe.h \
	client/doctor/survey.c client/doctor/survey.h \
	client/doctor/view.c client/doctor/view.h

check_PROGRAMS += tests/unit/doctor_test
tests_unit_doctor_test_SOURCES = tests/unit/doctor_test.c $(RECORDING)
TESTS += tests/unit/doctor_test
if HAVE_UMOCKDEV
TESTS += tests/scenario/doctor.sh
endif
