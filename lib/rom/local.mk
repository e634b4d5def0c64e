libshared_a_SOURCES += \
	lib/rom/boot_disk.c lib/rom/boot_disk.h \
	lib/rom/forms.h \
	lib/rom/rom.c lib/rom/rom.h

check_PROGRAMS += tests/unit/rom_test
TESTS += tests/unit/rom_test
