/* Each feature of rigs gives Blender's numbers, on small scenes with random settings. */
#include "rig_support.h"

#include <math.h>

typedef struct blender_result {
    const char *object;
    const char *bone;  /* "" for the object's own matrix; NULL for its vertices */
    double values[24]; /* three rows, or eight vertices */
} blender_result;

typedef struct blender_rig {
    const char *family, *scene;
    const blender_result *results;
} blender_rig;

#include "blender_rigs.h"

static uint32_t read_result(const stage *s, const blender_result *result, float *values)
{
    dg_object object = object_named(s, result->object);
    if (result->bone == NULL) {
        cr_assert_eq(mesh_of(s, object).vertex_count, 8);
        memcpy(values, mesh_of(s, object).positions, 24 * sizeof *values);
        return 24;
    }
    float matrix[16];
    if (result->bone[0] == '\0')
        OK(dg_snapshot_world_matrix(s->snapshot, object, matrix));
    else
        memcpy(matrix, bone_named(s, result->bone).matrix, sizeof matrix);
    for (uint32_t i = 0; i < 12; i++)
        values[i] = matrix[i % 4 * 4 + i / 4];
    return 12;
}

static void expect_family(const char *family)
{
    uint32_t scenes = 0;
    for (const blender_rig *rig = blender_rigs; rig < blender_rigs + LENGTH(blender_rigs); rig++) {
        if (strcmp(rig->family, family) != 0)
            continue;
        stage s = open_stage(rig->scene, NULL);
        cr_assert_null(diagnostic_with(&s, ""));
        for (const blender_result *result = rig->results; result->object != NULL; result++) {
            float values[24];
            for (uint32_t i = 0, count = read_result(&s, result, values); i < count; i++)
                cr_assert_leq(fabs(values[i] - result->values[i]), 2e-4 * (1 + fabs(result->values[i])),
                              "scene %u, %s, number %u: %g, not %g", scenes, result->object, i, values[i],
                              result->values[i]);
        }
        close_stage(&s);
        scenes++;
    }
    cr_assert_gt(scenes, 0);
}

#define FAMILY(name)                                                                                                   \
    Test(blender_rigs, name)                                                                                           \
    {                                                                                                                  \
        expect_family(#name);                                                                                          \
    }

/* clang-format off */
FAMILY(spaces)
FAMILY(armature_constraint)
FAMILY(armature_constraint_with_volume)
FAMILY(armature_constraint_on_segments)
FAMILY(segments)
FAMILY(handles)
FAMILY(skin)
FAMILY(skin_with_volume)
FAMILY(curve_modifiers)
FAMILY(driven_settings)
/* clang-format on */
