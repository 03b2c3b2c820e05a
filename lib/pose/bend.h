/* The settings of bendy bones. Arrays of two are for the start and the end. */
#ifndef DG_POSE_BEND_H
#define DG_POSE_BEND_H

#include "base/matrix.h"

enum { DG__START, DG__END };
enum { DG__MAX_SEGMENTS = 32 };
enum { DG__HANDLE_AUTO, DG__HANDLE_ABSOLUTE, DG__HANDLE_RELATIVE, DG__HANDLE_TANGENT };

/* A bone has one at rest. Its pose bone's is added to that, but for the scales, which multiply. */
typedef struct dg__bend {
    struct dg__bend_end {
        float curve_x, curve_z, roll, ease, scale[3];
    } ends[2];
} dg__bend;

/* What only the bone at rest has. */
typedef struct dg__bendy_options {
    int32_t segments, handle_types[2];
    bool use_handle_scale[2][3], use_handle_ease[2], use_endroll_as_inroll, use_scale_easing;
    bool padding[2]; /* settings are compared by their bytes */
} dg__bendy_options;

/* clang-format off */
#define DG__BEND_DEFAULTS(ease) {{{0, 0, 0, ease, {1, 1, 1}}, {0, 0, 0, ease, {1, 1, 1}}}}

#define DG__BEND_ROW(owner, text, member, count) \
    {.name = "bbone_" text, .offset = offsetof(owner, bend.member), .type = DG_FLOAT, .width = (count)}
#define DG__BEND_END_ROWS(owner, word, end) \
    DG__BEND_ROW(owner, "curve" word "x", ends[end].curve_x, 1), \
    DG__BEND_ROW(owner, "curve" word "z", ends[end].curve_z, 1), \
    DG__BEND_ROW(owner, "roll" word, ends[end].roll, 1), \
    DG__BEND_ROW(owner, "ease" word, ends[end].ease, 1), \
    DG__BEND_ROW(owner, "scale" word, ends[end].scale, 3)

/* The rows of a struct that has a dg__bend named `bend`. */
#define DG__BEND_PROPERTIES(owner) DG__BEND_END_ROWS(owner, "in", DG__START), DG__BEND_END_ROWS(owner, "out", DG__END)
/* clang-format on */

static inline bool dg__takes_handle_scale(const dg__bendy_options *options, int end)
{
    const bool *axes = options->use_handle_scale[end];
    return axes[0] || axes[1] || axes[2] || options->use_handle_ease[end];
}

#endif
