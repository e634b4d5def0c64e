AC_INIT([busrig], [0.1.0])
AC_CONFIG_SRCDIR([lib/base/error.c])
AC_CONFIG_AUX_DIR([.autotools])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_SEARCH_LIBS([lround], [m])

PKG_CHECK_MODULES([COMMON], [glib-2.0 >= 2.74 jansson libzstd minizip nettle zlib])
PKG_CHECK_MODULES([DAEMON], [libevent_core libevent_pthreads sqlite3 libconfuse libusb-1.0 libftdi1 libpng])
PKG_CHECK_MODULES([CLIENT], [libconfuse libdw libelf])
PKG_CHECK_MODULES([CHECK], [cmocka umockdev-1.0], [],
	[AC_MSG_WARN([cmocka or umockdev is missing, so "make check" will not build])])
AM_CONDITIONAL([HAVE_UMOCKDEV], [test -n "$CHECK_LIBS"])

AC_DEFUN([BUSRIG_REQUIRE_PROG], [AC_CHECK_PROG([$1], [$2], [$2])
	AS_IF([test -z "$$1"], [AC_MSG_ERROR([$2 is missing; install the package $3])])])
BUSRIG_REQUIRE_PROG([CA65], [ca65], [cc65])
BUSRIG_REQUIRE_PROG([LD65], [ld65], [cc65])
# Debian 12 has these for no Arm host.
AC_CHECK_PROG([M68K_AS], [m68k-linux-gnu-as], [m68k-linux-gnu-as])
AC_CHECK_PROG([M68K_LD], [m68k-linux-gnu-ld], [m68k-linux-gnu-ld])
AS_IF([test -z "$M68K_AS"],
	[AC_MSG_WARN([without binutils-m68k-linux-gnu, this client cannot build 68000 routines])])

AC_ARG_VAR([NODE_MODULES], [the folder that holds d3's modules @<:@/usr/share/nodejs@:>@])
: "${NODE_MODULES:=/usr/share/nodejs}"
for module in array brush hierarchy; do
	AS_IF([test ! -d "$NODE_MODULES/d3-$module"],
		[AC_MSG_ERROR([d3-$module is missing; install the package node-d3-$module])])
done

AC_ARG_ENABLE([werror], AS_HELP_STRING([--enable-werror], [make warnings in the source errors]))
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])
AC_ARG_ENABLE([sanitizers], AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan]))
AS_IF([test "$enable_sanitizers" = yes],
	[AC_SUBST([SANITIZERS], ["-fsanitize=address,undefined -fno-sanitize-recover=all"])])
AC_ARG_ENABLE([precompile], AS_HELP_STRING([--enable-precompile], [precompile the libraries' headers]))
AM_CONDITIONAL([PRECOMPILE], [test "$enable_precompile" = yes])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
