/* WELD: vertices that lie close together become one, at their mean. */
#include "geometry/copies.h"
#include "geometry/point_grid.h"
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
    uint32_t size = run->input.mesh->topology->vertex_count;
    dg__point_grid grid = dg__point_grid_new(&run->scratch, size, ((const weld *)settings)->merge_threshold);
    grid.takes_first = ((const weld *)settings)->use_first_cluster;
    const dg__modifier_settings *shared = run->call->evaluated->settings;
    const float *group;
    dg__copies copy;
    DG__TRY(dg__mesh_weights(run->context.heap, run->input.mesh, shared->vertex_group, &group));
    DG__TRY(dg__copies_begin(&run->context, &run->scratch, run->input.mesh, 1, true, &copy));
    copy.blends = true;
    memcpy(copy.positions, run->input.mesh->positions, size * sizeof(dg_vec3));
    /* Only the first vertex of each cluster enters the grid, so no cell is ever crowded. */
    dg__point_grid_reset(&grid, copy.positions);
    bool has_merged = false;
    for (uint32_t i = 0; i < size; i++) {
        if (group != NULL && (group[i] > 0) == shared->invert_vertex_group)
            continue;
        uint32_t nearest = dg__point_grid_nearest(&grid, copy.positions[i]);
        if (nearest == DG__NO_INDEX)
            dg__point_grid_add(&grid, i);
        else
            copy.merges[i] = nearest;
        has_merged |= nearest != DG__NO_INDEX;
    }
    if (!has_merged)
        return DG_OK;
    DG__TRY(dg__copies_finish(&run->context, run->cache, run->input.mesh, &copy, &run->made));
    return dg__generator_refit(run, NULL);
}

static const weld defaults = {.merge_threshold = 0.001F};

const dg__generator dg__weld_generator = {{.flags = DG_MODIFIER_MASKED,
                                           .name = "WELD",
                                           .settings_size = sizeof defaults,
                                           .defaults = &defaults,
                                           .properties = properties},
                                          generate};
