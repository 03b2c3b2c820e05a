/* The host's floating-point mode changes no result, and is as it was after each call. */
#include "random/random.h"

#include <fenv.h>

#ifdef __SSE2__
enum { FLUSH_TO_ZERO = 0x8040 };

static void set_flushing(bool flushes)
{
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~(unsigned)FLUSH_TO_ZERO) | (flushes ? FLUSH_TO_ZERO : 0));
}
#else
static void set_flushing(bool flushes)
{
    (void)flushes;
}
#endif

static stage play(int rounding, bool flushes, uint32_t workers, bool is_threaded)
{
    dg_evaluator *evaluator;
    cr_assert_eq(fesetround(rounding), 0);
    set_flushing(flushes);
    stage s = load_stage(starting_scene, &(dg_scene_options){.workers = workers});
    if (is_threaded)
        OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    edit(&s, "{`add`: `objects`, `value`: {`name`: `tiny`, `scale`: [1e-20, 0.7, 1]}},"
             "{`add`: `objects`, `value`: {`name`: `speck`, `parent`: `tiny`, `location`: [1e-20, 0.3, 0]}}");
    edit(&s, "{`frame`: 3.3}, {`set`: `objects['a'].rotation_euler`, `to`: [0.1, 0.2, 0.3]}");
    OK(dg_object_set_rotation(s.scene, object_named(&s, "b"), (dg_quat){0.1F, 0.2F, 0.3F, 0.9F}));
    step(&s);
    cr_assert_eq(fegetround(), rounding);
    set_flushing(false);
    cr_assert_eq(fesetround(FE_TONEAREST), 0);
    return s;
}

Test(float_mode, changes_no_result)
{
    static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO};
    stage plain = play(FE_TONEAREST, false, 1, false);
    cr_assert_gt(place_of(&plain, object_named(&plain, "speck")).x, 0);
    for (uint32_t i = 0; i < 3 * LENGTH(roundings); i++) {
        stage s = play(roundings[i / 3], true, i % 3 == 1 ? 3 : 1, i % 3 == 2);
        expect_same_results(&s, &plain, "another mode");
        close_stage(&s);
    }
    close_stage(&plain);
}
