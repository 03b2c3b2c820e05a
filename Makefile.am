ACLOCAL_AMFLAGS = -I build-aux
AM_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -I$(srcdir)/include -I$(srcdir)/lib -I$(srcdir)/test -I$(srcdir)/bench \
	$(UV_CFLAGS) $(JANSSON_CFLAGS) $(MESHOPT_CFLAGS)
AM_CFLAGS = $(DG_CFLAGS)

# All code is position-independent, so the static libraries can take the shared ones' objects. Without -shared, libtool
# compiles each source twice.
if SHARED
compile_once = -shared
endif
LTCOMPILE = $(LIBTOOL) $(AM_V_lt) --tag=CC $(AM_LIBTOOLFLAGS) $(LIBTOOLFLAGS) --mode=compile $(COMPILE) $(compile_once)

# The fragments included below add their files to these lists.
public_headers =
core_sources = lib/builtin.c
# Built twice: as they are, and with AVX2. See lib/base/lanes.h.
kernel_sources =
io_sources =
program_sources =
test_sources =
# Built and run by make check.
example_programs =
EXTRA_PROGRAMS =
dist_man_MANS =
EXTRA_DIST = LICENSE README.md bootstrap
# Scripts that test the built program, which they find in $DEPSGRAPH.
dist_check_SCRIPTS =

include include/headers.am
include lib/base/base.am
include lib/graph/graph.am
include lib/geometry/geometry.am
include lib/eval/eval.am
include lib/scene/scene.am
include lib/pose/pose.am
include lib/types/animation/animation.am
include lib/types/constraints/constraints.am
include lib/types/armature/armature.am
include lib/types/character/character.am
include lib/types/instances/instances.am
include lib/types/shading/shading.am
include lib/types/modifiers/modifiers.am
include lib/types/nodes/nodes.am
include lib/snapshot/snapshot.am
include lib/evaluator/evaluator.am
include lib/runtime/runtime.am
include lib/editor/editor.am
include lib/profile/profile.am
include lib/recording/recording.am
include lib/io/io.am
include lib/blender/blender.am
include bench/bench.am
include bench/program.am
include test/tests.am
include test/io/gltf/compression.am
include test/faults/faults.am
include test/fuzz/fuzz.am
include test/portability/portability.am
include doc/doc.am
include doc/examples/viewer/viewer.am

depsgraphincludedir = $(includedir)/depsgraph
depsgraphinclude_HEADERS = $(public_headers)
pkgconfig_DATA = depsgraph.pc depsgraph-io.pc

lib_LTLIBRARIES = libdepsgraph.la libdepsgraph-io.la
libdepsgraph_la_SOURCES = $(core_sources) $(kernel_sources)
libdepsgraph_la_LIBADD = $(UV_LIBS) $(LIBM)
libdepsgraph_la_LDFLAGS = -no-undefined -version-info 0:0:0
noinst_LTLIBRARIES =
if HAVE_AVX2
noinst_LTLIBRARIES += libavx2.la
libavx2_la_SOURCES = $(kernel_sources)
libavx2_la_CFLAGS = $(AM_CFLAGS) -mavx2 -mfma -DDG_BUILDING_AVX2
libdepsgraph_la_LIBADD += libavx2.la
endif

libdepsgraph_io_la_SOURCES = $(io_sources)
libdepsgraph_io_la_LIBADD = libdepsgraph.la $(MESHOPT_LIBS) $(UV_LIBS) $(LIBM)
libdepsgraph_io_la_LDFLAGS = -no-undefined -version-info 0:0:0
if HAVE_DRACO
# A library of its own: with C++ among its sources, the io library would need a C++ linker even without Draco.
noinst_LTLIBRARIES += libdraco_decoder.la
libdraco_decoder_la_SOURCES = lib/io/gltf/draco_decoder.cpp
# UBSan's checks of C++ types need a runtime that a C link lacks.
libdraco_decoder_la_CXXFLAGS = $(DG_CXXFLAGS) $(DRACO_CFLAGS) -fno-sanitize=vptr
libdepsgraph_io_la_LIBADD += libdraco_decoder.la $(DRACO_LIBS)
# The C++ library's templates ignore -fvisibility=hidden.
libdepsgraph_io_la_LDFLAGS += -export-symbols-regex '^dg_[a-z]'
endif

bin_PROGRAMS = depsgraph
depsgraph_SOURCES = $(program_sources)
depsgraph_LDADD = libdepsgraph-io.la libdepsgraph.la $(JANSSON_LIBS) $(UV_LIBS) $(LIBM)
# Linked in, so that the installed program runs from any prefix.
depsgraph_LDFLAGS = -static

LDADD = libdepsgraph.la
check_PROGRAMS = $(example_programs)

if HAVE_RUNNER
check_PROGRAMS += test/unit.test
test_unit_test_SOURCES = $(test_sources)
test_unit_test_LDADD = $(depsgraph_LDADD)
# Static, so that tests of internal parts reach hidden symbols.
test_unit_test_LDFLAGS = -static
if STAND_IN_RUNNER
AM_CPPFLAGS += -I$(srcdir)/test/stand-in
test_unit_test_SOURCES += test/stand-in/runner.c test/stand-in/criterion/criterion.h
else
AM_CPPFLAGS += $(CRITERION_CFLAGS)
test_unit_test_LDADD += $(CRITERION_LIBS)
endif
else
check-local:
	@echo "make check needs Criterion (Debian: libcriterion-dev); install it and configure again" >&2; exit 1
endif

TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
# Without abort_on_error, Criterion prints a leak and still exits with 0.
AM_TESTS_ENVIRONMENT = export CC='$(CC)' DEPSGRAPH=$(abs_builddir)/depsgraph ASAN_OPTIONS=abort_on_error=1 \
	TSAN_OPTIONS=halt_on_error=1:atexit_sleep_ms=0;

installcheck-local:
	BINDIR='$(DESTDIR)$(bindir)' LIBDIR='$(DESTDIR)$(libdir)' PKGCONFIGDIR='$(DESTDIR)$(pkgconfigdir)' \
		PKGDATADIR='$(DESTDIR)$(pkgdatadir)' CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' LUAS='$(installed_luas)' \
		LIBRARIES="`$(LIBTOOL) --features | sed -n 's/^enable \(.*\) libraries/\1/p'`" \
		$(srcdir)/test/release/installed.sh

include lib/bindings/lua/lua.am
include test/release/release.am
