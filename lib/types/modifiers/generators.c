/* What all generators do before and after their own work. */
#include "types/modifiers/generators.h"

#include "geometry/directions.h"
#include "scene/scene.h"

/* As dg__all_finite, but four at a time and with no chain of additions. */
static bool are_finite(const dg_vec3 *points, size_t count)
{
    typedef float floats __attribute__((vector_size(16)));
    typedef uint32_t bits __attribute__((vector_size(16)));
    const float *values = (const float *)points;
    bits found = {0};
    size_t i = 0;
    for (floats some; i + 4 <= 3 * count; i += 4) {
        memcpy(&some, values + i, sizeof some);
        found |= (bits)(some * 0);
    }
    bool found_only_zeros = (found[0] | found[1] | found[2] | found[3]) << 1 == 0;
    return found_only_zeros && dg__all_finite(values + i, 3 * count - i);
}

/*
 * If a rebuilt topology or set of attributes equals the last result's, the cache adopts the old pointer. Otherwise the
 * two would be compared by content in every run.
 */
static void adopt_equal_topology(dg__modifier_run *run)
{
    const dg__mesh *last = ((const dg__geometry_stage *)dg__evaluated_state(run->call->evaluated))->result.mesh;
    if (last == NULL || !dg__topology_equal(last->topology, run->made->topology))
        return;
    const dg_attributes *carried = run->made->attributes;
    dg__attributes_adopt(&run->made->attributes, last->attributes);
    for (dg__layout *layout = *run->cache; layout != NULL; layout = layout->next) {
        if (layout->topology != run->made->topology)
            continue;
        dg__buffer_assign(&layout->topology, last->topology);
        if (layout->attributes == carried)
            dg__buffer_assign(&layout->attributes, run->made->attributes);
    }
    dg__buffer_assign(&run->made->topology, last->topology);
}

dg_status dg__generator_refit(dg__modifier_run *run, const uint32_t *face_ranks)
{
    const dg__layout *layout = *run->cache;
    return dg__directions_refit(&run->context, run->made, run->input.mesh, &layout->mapping, face_ranks);
}

dg_status dg__generator_edit_uvs(dg__modifier_run *run, void (*edit)(const void *user, float *uvs, float up),
                                 const void *user)
{
    const dg_attributes *carried = ((const dg__layout *)*run->cache)->attributes;
    for (uint32_t i = 0; i < dg__attribute_count(carried); i++) {
        const dg__attribute *map = carried->items[i];
        if (!dg__role_takes(DG__UV, map->kind) || map->count == 0)
            continue;
        dg__attribute *made = dg__attribute_new(&run->context, map->kind, map->count, NULL);
        if (made != NULL)
            edit(user, memcpy((void *)made->values, map->values, map->count * sizeof(float[2])),
                 map->kind.flags & DG_ATTRIBUTE_TOP_LEFT ? -1.0F : 1.0F);
        DG__TRY(dg__attributes_put(&run->context, &run->made->attributes, made));
    }
    return DG_OK;
}

static dg_status run_generator(void *user, const void *settings, dg_call *call)
{
    const dg__generator *generator = user;
    dg__modifier_run *run = dg__modifier_run_of(call);
    if (run->view.vertex_count == 0)
        return DG_OK;
    DG__TRY(generator->generate(run, settings));
    if (run->made == NULL)
        return DG_OK;
    if (are_finite(run->made->positions, run->made->topology->vertex_count)) {
        adopt_equal_topology(run);
    } else {
        dg_call_report(call, "its result would have coordinates too large for a float, so it does nothing");
        dg__modifier_make(call, NULL);
    }
    return DG_OK;
}

static dg_status add_generator(dg_scene *scene, const dg__generator *generator)
{
    dg_type_info info = generator->info;
    info.flags |= DG_MODIFIER_IGNORES_MATERIALS;
    info.user = (void *)generator;
    return dg_scene_add_modifier_type(scene, &info, run_generator);
}

dg_status dg__add_generators(dg_scene *scene)
{
    static const dg__generator *const first[] = {&dg__array_generator,       &dg__mirror_generator,
                                                 &dg__solidify_generator,    &dg__subsurf_generator,
                                                 &dg__triangulate_generator, &dg__weld_generator};
    /* Release 1.0 lacked these, so an application may have types of their names. */
    static const dg__generator *const later[] = {&dg__edge_split_generator, &dg__mask_generator, &dg__screw_generator};
    for (uint32_t i = 0; i < DG__LENGTH(first); i++)
        DG__TRY(add_generator(scene, first[i]));
    for (uint32_t i = 0; i < DG__LENGTH(later); i++) {
        DG__TRY(add_generator(scene, later[i]));
        dg__yield_type_name(scene);
    }
    return DG_OK;
}
