/* DISPLACE: moves vertices along an axis or their normals. There are no textures, so all move equally far. */
#include "types/modifiers/deform.h"

enum { ALONG_NORMAL = 3, ALONG_CUSTOM_NORMAL };
enum { LOCAL, GLOBAL };

#define FARTHEST 10000

typedef struct settings {
    int32_t direction, space;
    float strength, mid_level;
} settings;

static const settings defaults = {.direction = ALONG_NORMAL, .strength = 1, .mid_level = 0.5F};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, direction, DG_ENUM, .options = DG__OPTIONS("X", "Y", "Z", "NORMAL", "CUSTOM_NORMAL")),
    DG__PROPERTY(settings, space, DG_ENUM, .options = DG__OPTIONS("LOCAL", "GLOBAL")),
    DG__PROPERTY(settings, strength, DG_FLOAT),
    DG__PROPERTY(settings, mid_level, DG_FLOAT),
    {0},
};

static void declare(void *user, const void *data, dg_reads *reads)
{
    (void)user;
    const settings *displace = data;
    if (displace->space == GLOBAL && displace->direction < ALONG_NORMAL)
        dg_reads_own_matrix(reads);
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *displace = data;
    bool uses_normals = displace->direction >= ALONG_NORMAL;
    /* A row of the matrix, not a column of its inverse: as in Blender, a scaled object moves further. */
    dg_vec3 axis = uses_normals ? (dg_vec3){1, 1, 1} : dg__vec3(dg_call_own_matrix(call)->rows[displace->direction]);
    dg_vec3 move = dg__scale(axis, dg__clamp((1 - displace->mid_level) * displace->strength, -FARTHEST, FARTHEST));
    if (displace->direction == ALONG_CUSTOM_NORMAL)
        return dg__deform_along_custom_normals(call, DG__DEFORM_KERNEL(call, dg__shift_vertices), &move);
    return dg__deform(call, uses_normals, DG__DEFORM_KERNEL(call, dg__shift_vertices), &move);
}

const dg__deformer dg__displace_deformer = DG__DEFORMER("DISPLACE", declare);
