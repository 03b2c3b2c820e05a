/* COPY_TRANSFORMS: takes the target's matrix, or joins it to the owner's. */
#include "types/constraints/types.h"

enum { REPLACE, BEFORE_FULL, BEFORE, BEFORE_SPLIT, AFTER_FULL, AFTER, AFTER_SPLIT };

typedef struct settings {
    int32_t mix_mode;
    bool remove_target_shear;
} settings;

static const settings defaults;

const char *const dg__mix_modes[] = {"REPLACE",    "BEFORE_FULL", "BEFORE",      "BEFORE_SPLIT",
                                     "AFTER_FULL", "AFTER",       "AFTER_SPLIT", NULL};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, mix_mode, DG_ENUM, .options = dg__mix_modes),
    DG__PROPERTY(settings, remove_target_shear, DG_BOOL),
    {0},
};

/* A product that makes no shear, since rotations and scales are joined apart. */
static dg_matrix join_factors(const dg_matrix *outer, const dg_matrix *inner, bool adds_locations)
{
    dg__factors a = dg__factors_of(outer), b = dg__factors_of(inner);
    dg_vec3 location = adds_locations ? dg__add(a.location, b.location) : dg__transform_point(outer, b.location);
    return dg__factors_product(
        &(dg__factors){location, dg__matrix_multiply(&a.rotation, &b.rotation), dg__multiply(a.scale, b.scale)});
}

void dg__mix_transforms(dg__solving at, int32_t mode)
{
    const dg_matrix *outer = mode < AFTER_FULL ? at.target : at.owner,
                    *inner = mode < AFTER_FULL ? at.owner : at.target;
    if (mode == REPLACE)
        *at.owner = *at.target;
    else if (mode == BEFORE_FULL || mode == AFTER_FULL)
        *at.owner = dg__matrix_multiply(outer, inner);
    else
        *at.owner = join_factors(outer, inner, mode == BEFORE_SPLIT || mode == AFTER_SPLIT);
}

static void solve(const settings *s, dg__solving at)
{
    dg_matrix square;
    if (s->remove_target_shear) {
        square = dg__without_shear(at.target);
        at.target = &square;
    }
    dg__mix_transforms(at, s->mix_mode);
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__copy_transforms = {.info =
                                                     DG__CONSTRAINT_INFO("COPY_TRANSFORMS", DG_CONSTRAINT_TARGETED, 40),
                                                 .kernel = run,
                                                 .hooks = &(const dg__constraint_hooks){.takes_whole_bend = true}};
