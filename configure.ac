AC_PREREQ([2.69])
AC_INIT([libdepsgraph], [1.0.0])
AC_CONFIG_SRCDIR([include/depsgraph/depsgraph.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
dnl C++ is for the call into Draco, and for one example. "no" keeps libtool from probing a compiler that does not work.
AC_PROG_CXX
AC_MSG_CHECKING([whether C++ can be built])
AC_LANG_PUSH([C++])
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <memory>]], [[std::unique_ptr<int> one(new int);]])],
  [have_cxx=yes], [have_cxx=no CXX=no])
AC_LANG_POP([C++])
AC_MSG_RESULT([$have_cxx])
AM_CONDITIONAL([HAVE_CXX], [test "$have_cxx" = yes])
AM_PROG_AR
LT_INIT([pic-only])
LT_LIB_M
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

PKG_CHECK_MODULES([UV], [libuv >= 1.44])
dnl For the depsgraph program and the tests. Neither library links it.
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.13])
PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])

dnl Decoders of compressed glTF geometry, for the io library alone. Each is optional.
AC_ARG_WITH([meshoptimizer],
  [AS_HELP_STRING([--without-meshoptimizer], [do not decode meshopt-compressed glTF, even if meshoptimizer is found])])
AC_ARG_VAR([MESHOPT_CFLAGS], [C compiler flags for meshoptimizer, which has no pkg-config file])
AC_ARG_VAR([MESHOPT_LIBS], [linker flags for meshoptimizer, by default -lmeshoptimizer])
have_meshopt=no
AS_IF([test "x$with_meshoptimizer" != xno], [
  : "${MESHOPT_LIBS:=-lmeshoptimizer}"
  saved_CPPFLAGS=$CPPFLAGS saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $MESHOPT_CFLAGS" LIBS="$MESHOPT_LIBS $LIBS"
  AC_CHECK_HEADER([meshoptimizer.h], [AC_CHECK_FUNC([meshopt_decodeFilterExp], [have_meshopt=yes])])
  AC_CHECK_FUNCS([meshopt_decodeFilterColor])
  CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS])
AS_IF([test "$have_meshopt" = yes], [AC_DEFINE([DG_HAVE_MESHOPT], [1], [meshoptimizer is linked.])],
  [test "x$with_meshoptimizer" = xyes], [AC_MSG_ERROR([meshoptimizer was not found (Debian: libmeshoptimizer-dev)])],
  [MESHOPT_CFLAGS= MESHOPT_LIBS=])

AC_ARG_WITH([draco], [AS_HELP_STRING([--without-draco], [do not decode Draco-compressed glTF, even if Draco is found])])
have_draco=no
AS_IF([test "x$with_draco" != xno && test "$have_cxx" = yes],
  [PKG_CHECK_MODULES([DRACO], [draco >= 1.5.5], [have_draco=yes], [have_draco=no])])
AS_IF([test "$have_draco" = yes], [
  AC_DEFINE([DG_HAVE_DRACO], [1], [Draco is linked.])
  dnl Libraries and programs are linked as C, so the C++ compiler's runtime must be named.
  AC_LANG_PUSH([C++])
  AC_CHECK_DECL([_LIBCPP_VERSION], [DRACO_LIBS="$DRACO_LIBS -lc++"], [DRACO_LIBS="$DRACO_LIBS -lstdc++"],
    [[#include <memory>]])
  AC_LANG_POP([C++])],
  [test "x$with_draco" = xyes], [AC_MSG_ERROR([Draco or a C++ compiler was not found (Debian: libdraco-dev g++)])],
  [DRACO_CFLAGS= DRACO_LIBS=])
AM_CONDITIONAL([HAVE_DRACO], [test "$have_draco" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AC_ARG_ENABLE([sanitizer],
  [AS_HELP_STRING([--enable-sanitizer=address|thread], [build with ASan and UBSan, or with TSan])])

dnl Contraction would give vector and portable kernels different bits.
DG_CFLAGS="-Wall -Wextra -ffp-contract=off -fno-math-errno -fvisibility=hidden"
AS_IF([test "x$enable_werror" = xyes], [DG_CFLAGS="$DG_CFLAGS -Werror"])
AS_CASE([$enable_sanitizer],
  [address], [DG_CFLAGS="$DG_CFLAGS -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"],
  [thread], [DG_CFLAGS="$DG_CFLAGS -fsanitize=thread"],
  [no|""], [],
  [AC_MSG_ERROR([--enable-sanitizer takes address or thread])])
AS_CASE([$host_os], [mingw*], [
  AC_DEFINE([__USE_MINGW_ANSI_STDIO], [1], [printf is that of C99.])
  AS_IF([test "$enable_shared" = yes], [AC_DEFINE([DG_BUILDING_DLL], [1], [DG_API exports.])])])
AC_SUBST([DG_CXXFLAGS], ["-std=c++11 $DG_CFLAGS"])
AC_SUBST([DG_CFLAGS], ["-std=c11 $DG_CFLAGS"])

AC_MSG_CHECKING([whether AVX2 kernels can be built])
dnl GCC for Windows spills AVX registers with aligned moves to a stack that it does not align. Clang does align it.
avx2_safety=
AS_CASE([$host_os], [mingw*|cygwin*],
  [AC_EGREP_CPP([__clang__], [__clang__], [avx2_safety=-Wa,-muse-unaligned-vector-move])])
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -mavx2 $avx2_safety"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <immintrin.h>]], [[return __builtin_cpu_supports("avx2");]])],
  [have_avx2=yes], [have_avx2=no])
CFLAGS=$saved_CFLAGS
AC_MSG_RESULT([$have_avx2])
AS_IF([test "$have_avx2" = yes], [
  AC_DEFINE([DG_HAVE_AVX2], [1], [AVX2 kernels are built.])
  DG_CFLAGS="$DG_CFLAGS $avx2_safety"])

AM_CONDITIONAL([HAVE_AVX2], [test "$have_avx2" = yes])
dnl Criterion's runner dies under TSan, and a cross build seldom has it: those run the tests through test/stand-in.
stand_in=no
AS_IF([test "x$enable_sanitizer" = xthread || test "$cross_compiling,$have_criterion" = yes,no], [stand_in=yes])
AM_CONDITIONAL([STAND_IN_RUNNER], [test "$stand_in" = yes])
AM_CONDITIONAL([HAVE_RUNNER], [test "$have_criterion" = yes || test "$stand_in" = yes])

dnl DG_FIND_LUA(NAME, PACKAGES, INTERPRETERS, PC_FILE): the module is built for each Lua that is found.
AC_DEFUN([DG_FIND_LUA], [
  found=no
  AS_IF([test "x$with_lua" != xno], [for package in $2; do
    PKG_CHECK_EXISTS([$package], [found=$package; break])
  done])
  AS_IF([test "$found" != no], [
    PKG_CHECK_MODULES([$1], [$found])
    AC_PATH_PROGS([$1_PROGRAM], [$3])
    AC_CONFIG_FILES([$4.pc:lib/bindings/lua/$4.pc.in])])
  AC_SUBST([$1_PACKAGE], [$found])
  AM_CONDITIONAL([HAVE_$1], [test "$found" != no])])
AC_ARG_WITH([lua], [AS_HELP_STRING([--without-lua], [build no Lua module, even if Lua 5.4 or LuaJIT is found])])
DG_FIND_LUA([LUA54], [lua5.4 lua-5.4 lua54 "lua >= 5.4 lua < 5.5"], [lua5.4 lua54 lua], [depsgraph-lua5.4])
DG_FIND_LUA([LUAJIT], [luajit], [luajit], [depsgraph-luajit])
AM_CONDITIONAL([SHARED], [test "$enable_shared" = yes])
dnl A plain interpreter cannot load a module that needs a sanitizer's runtime.
AM_CONDITIONAL([LOADABLE], [test "$enable_shared" = yes && test "${enable_sanitizer:-no}" = no])

AC_ARG_WITH([viewer],
  [AS_HELP_STRING([--without-viewer], [do not build the example viewer, even if its libraries are found])])
have_viewer=no
viewer_needs="SDL2, OpenGL, cglm and stb (Debian: libsdl2-dev libgl-dev libcglm-dev libstb-dev)"
AS_IF([test "x$with_viewer" != xno], [PKG_CHECK_MODULES([VIEWER], [sdl2 >= 2.0.10 gl cglm stb], [have_viewer=yes], [
  AS_IF([test "x$with_viewer" = xyes], [AC_MSG_ERROR([the viewer needs $viewer_needs])],
    [AC_MSG_NOTICE([the viewer is left out: it needs $viewer_needs])])])])
AM_CONDITIONAL([HAVE_VIEWER], [test "$have_viewer" = yes])

AC_CONFIG_FILES([Makefile depsgraph.pc:lib/depsgraph.pc.in depsgraph-io.pc:lib/io/depsgraph-io.pc.in])
AC_OUTPUT
