/* What a modifier's kernel calls to read its input and make its result. */
#include "base/matrix.h"
#include "geometry/edges.h"
#include "geometry/inherit.h"
#include "types/modifiers/modifier.h"

/* NULL unless `call` is a modifier's. */
static dg__modifier_run *run_of(const dg_call *call)
{
    return call != NULL && dg__evaluated_class(call->evaluated) == &dg__modifier_class ? call->frame : NULL;
}

const dg_mesh_view *dg_call_input(dg_call *call)
{
    static const uint32_t no_faces = 0;
    static const dg_mesh_view empty = {.size = sizeof empty, .face_starts = &no_faces};
    return run_of(call) != NULL ? &run_of(call)->view : &empty;
}

dg_status dg_call_mask(dg_call *call, const float **weights)
{
    dg__modifier_run *run = run_of(call);
    if (run == NULL || weights == NULL)
        return DG_EINVAL;
    const dg__modifier_settings *settings = call->evaluated->settings;
    const float *group = dg__mesh_weights(run->input->mesh, settings->vertex_group);
    if (group != NULL && settings->invert_vertex_group && run->mask == NULL) {
        float *inverted = dg__buffer_new(call->eval->heap, run->view.vertex_count * sizeof *inverted);
        if ((run->mask = inverted) == NULL)
            return DG_ENOMEM;
        for (uint32_t i = 0; i < run->view.vertex_count; i++)
            inverted[i] = 1 - group[i];
    }
    *weights = run->mask != NULL ? run->mask : group;
    return DG_OK;
}

dg_status dg_call_edges(dg_call *call, const uint32_t **edges, uint32_t *count)
{
    dg__modifier_run *run = run_of(call);
    if (run == NULL || edges == NULL || count == NULL)
        return DG_EINVAL;
    dg__context context = dg__call_context(call);
    dg__buffer_assign(&run->edges, NULL);
    DG__TRY(dg__mesh_edges(&context, run->input->mesh->topology, &run->edges));
    *edges = run->edges;
    *count = DG__BUFFER_COUNT(run->edges) / 2;
    return DG_OK;
}

dg_status dg_call_cache(dg_call *call, size_t bytes, void **cache)
{
    dg__modifier_run *run = run_of(call);
    if (run == NULL || cache == NULL)
        return DG_EINVAL;
    if (dg__buffer_bytes(*run->cache) < bytes) {
        void *larger = dg__buffer_new_record(call->eval->heap, bytes, NULL);
        if (larger == NULL)
            return DG_ENOMEM;
        dg__buffer_release(*run->cache);
        *run->cache = larger;
    }
    *cache = (void *)*run->cache;
    return DG_OK;
}

/* What one of the objects of dg_call_instance stands for. */
static dg__geometry instanced_geometry(const dg_call *call, dg_item object)
{
    const dg__geometry *geometry = dg__call_geometry(call, object);
    return geometry != NULL ? *geometry : (dg__geometry){dg__is_none(object) ? dg__modifier_input(call) : NULL, NULL};
}

dg_status dg_call_instance(dg_call *call, uint32_t count, const dg_item *objects, const dg_matrix *matrices)
{
    dg__modifier_run *run = run_of(call);
    if (run == NULL || (count != 0 && (objects == NULL || matrices == NULL)))
        return DG_EINVAL;
    dg__context context = dg__call_context(call);
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        dg__geometry geometry = instanced_geometry(call, objects[i]);
        if (!dg__all_finite((const float *)&matrices[i], sizeof *matrices / sizeof(float)))
            return DG_EINVAL;
        total += (geometry.mesh != NULL) + (uint64_t)DG__BUFFER_COUNT(geometry.instances);
    }
    if (!dg__fits_limit(&context, total, 0, 0))
        return DG_ELIMIT;
    dg__instance *instances = total != 0 ? dg__instances_new(&context, (uint32_t)total) : NULL, *next = instances;
    if (total != 0 && instances == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; total != 0 && i < count; i++) {
        dg__geometry geometry = instanced_geometry(call, objects[i]);
        if (geometry.mesh != NULL)
            *next++ = (dg__instance){matrices[i], dg_item_object(objects[i]), dg__buffer_retain(geometry.mesh)};
        for (uint32_t k = 0; k < DG__BUFFER_COUNT(geometry.instances); k++) {
            const dg__instance *nested = &geometry.instances[k];
            *next++ = (dg__instance){dg__matrix_multiply(&matrices[i], &nested->matrix), nested->source,
                                     dg__buffer_retain(nested->mesh)};
        }
    }
    dg__buffer_release(run->instances);
    dg__buffer_assign(&run->roots, NULL);
    run->instances = instances;
    return DG_OK;
}

void dg__modifier_make(dg_call *call, dg__mesh *mesh)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    dg__buffer_release(run->made);
    dg__buffer_release(run->sources);
    run->made = mesh;
    run->sources = NULL;
}

/* Starts the result as the input with `count` positions that are not written yet. */
static dg_status start_result(dg_call *call, const dg__context *context, uint32_t count, dg_vec3 **positions)
{
    dg__mesh *mesh = dg__mesh_new(context, dg__modifier_input(call));
    dg_vec3 *fresh = dg__buffer_new(context->heap, count * sizeof *fresh);
    if (mesh != NULL && fresh != NULL) {
        dg__buffer_assign(&mesh->positions, *positions = fresh);
        dg__modifier_make(call, dg__buffer_retain(mesh));
    }
    dg__buffer_release(fresh);
    dg__buffer_release(mesh);
    return mesh != NULL && fresh != NULL ? DG_OK : DG_ENOMEM;
}

dg_status dg_call_deform(dg_call *call, dg_vec3 **positions)
{
    if (run_of(call) == NULL || positions == NULL)
        return DG_EINVAL;
    dg__context context = dg__call_context(call);
    return start_result(call, &context, run_of(call)->view.vertex_count, positions);
}

static dg_status provide_arrays(dg_call *call, const dg__context *context, dg_mesh_builder *builder)
{
    dg__modifier_run *run = run_of(call);
    uint32_t vertices = (uint32_t)builder->vertex_count, faces = (uint32_t)builder->face_count;
    uint32_t corners = (uint32_t)builder->corner_count;
    DG__TRY(start_result(call, context, vertices, &builder->positions));
    dg__topology *topology = dg__topology_new(context, vertices, faces, corners);
    if (topology == NULL)
        return DG_ENOMEM;
    dg__buffer_release(run->made->topology);
    run->made->topology = topology;
    topology->face_starts = builder->face_starts =
        dg__buffer_new(context->heap, (faces + (size_t)1) * sizeof(uint32_t));
    topology->corners = builder->corners = dg__buffer_new(context->heap, corners * sizeof(uint32_t));
    run->sources = dg__buffer_new(context->heap, ((size_t)vertices + faces + corners) * sizeof(uint32_t));
    if (builder->face_starts == NULL || builder->corners == NULL || run->sources == NULL)
        return DG_ENOMEM;
    builder->vertex_sources = run->sources;
    builder->face_sources = builder->vertex_sources + vertices;
    builder->corner_sources = builder->face_sources + faces;
    return DG_OK;
}

dg_status dg_call_build(dg_call *call, dg_mesh_builder *builder)
{
    const size_t first_size = DG__FIRST_SIZE(dg_mesh_builder, corner_sources);
    dg_mesh_builder ours;
    if (run_of(call) == NULL || builder == NULL)
        return DG_EINVAL;
    DG__TRY(dg__read_sized(&ours, sizeof ours, builder, first_size));
    dg__context context = dg__call_context(call);
    if (!dg__fits_limit(&context, ours.vertex_count, ours.face_count, ours.corner_count))
        return DG_ELIMIT;
    dg_status status = provide_arrays(call, &context, &ours);
    if (status != DG_OK)
        dg__modifier_make(call, NULL);
    return status != DG_OK ? status : dg__write_sized(builder, &ours, sizeof ours, first_size);
}

static bool is_well_formed(const dg__topology *topology)
{
    bool is_sound =
        topology->face_starts[0] == 0 && topology->face_starts[topology->face_count] == topology->corner_count;
    for (uint32_t face = 0; face < topology->face_count; face++)
        is_sound &= topology->face_starts[face + 1] >= topology->face_starts[face] + (uint64_t)3;
    for (uint32_t corner = 0; corner < topology->corner_count; corner++)
        is_sound &= topology->corners[corner] < topology->vertex_count;
    return is_sound;
}

dg_status dg__modifier_finish_build(dg_call *call)
{
    dg__modifier_run *run = run_of(call);
    dg__context context = dg__call_context(call);
    const dg__topology *topology = run->made->topology;
    if (is_well_formed(topology)) {
        const uint32_t *faces = run->sources + topology->vertex_count;
        return dg__mesh_inherit(&context, run->made, run->input->mesh,
                                (dg__sources){run->sources, faces, faces + topology->face_count});
    }
    dg__call_report(call, "it built malformed faces, so it does nothing");
    dg__modifier_make(call, NULL);
    return DG_OK;
}
