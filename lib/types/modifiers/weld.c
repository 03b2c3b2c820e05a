/* WELD: vertices that lie close together become one, at their mean. */
#include "geometry/weld.h"
#include "types/modifiers/generators.h"

#include <float.h>

typedef struct weld {
    float merge_threshold;
    bool use_first_cluster;
} weld;

static const dg_property_info properties[] = {
    DG__PROPERTY(weld, merge_threshold, DG_FLOAT, .max = FLT_MAX),
    DG__PROPERTY(weld, use_first_cluster, DG_BOOL),
    {0},
};

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const weld *self = settings;
    const dg__modifier_settings *shared = run->call->evaluated->settings;
    uint32_t size = run->input.mesh->topology->vertex_count;
    const float *group;
    bool *selected = NULL;
    DG__TRY(dg__mesh_weights(run->context.heap, run->input.mesh, shared->vertex_group, &group));
    if (group != NULL && (selected = dg__scratch_take(&run->scratch, size, sizeof *selected)) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; group != NULL && i < size; i++)
        selected[i] = (group[i] > 0) != shared->invert_vertex_group;
    const dg__weld how = {self->use_first_cluster ? DG__WELD_TO_FIRST : DG__WELD_TO_NEAREST, self->merge_threshold,
                          selected, false};
    return dg__weld_vertices(&run->context, run->cache, run->input.mesh, how, &run->made);
}

static const weld defaults = {.merge_threshold = 0.001F};

const dg__generator dg__weld_generator = {{.flags = DG_MODIFIER_MASKED,
                                           .name = "WELD",
                                           .settings_size = sizeof defaults,
                                           .defaults = &defaults,
                                           .properties = properties},
                                          generate};
