/* What a modifier's kernel calls to read its input and make its result. */
#include "geometry/directions.h"
#include "geometry/edges.h"
#include "geometry/named.h"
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
    const float *group;
    DG__TRY(dg__mesh_weights(run->context.heap, run->input.mesh, settings->vertex_group, &group));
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
    const dg__edges *all;
    DG__TRY(dg__edges_of(run->context.heap, run->input.mesh->topology, &all));
    *edges = all->ends;
    *count = all->count;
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
    *cache = *run->cache;
    return DG_OK;
}

bool dg__modifier_may_visit(dg_call *call, uint64_t visits)
{
    enum { VISITS_A_VERTEX = 64 };
    unsigned long long limit = (unsigned long long)VISITS_A_VERTEX * call->eval->geometry_limit;
    if (visits > limit)
        dg__call_report(call, "it would visit vertices more than the limit of %llu times, so it does nothing", limit);
    return visits <= limit;
}

/* What one of the objects of dg_call_instance stands for. */
static dg__geometry instanced_geometry(const dg_call *call, dg_item object)
{
    const dg__geometry *geometry = dg__call_geometry(call, object);
    return geometry != NULL ? *geometry : (dg__geometry){.mesh = dg__is_none(object) ? dg__modifier_input(call) : NULL};
}

dg_status dg__placer_begin(dg_call *call, uint64_t instances, dg__placer *placer)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    if (!dg__fits_limit(&run->context, instances, 0, 0))
        return DG_ELIMIT;
    *placer = (dg__placer){.context = &run->context};
    if (instances != 0 && (placer->instances = dg__instances_new(&run->context, (uint32_t)instances, false)) == NULL)
        return DG_ENOMEM;
    dg__buffer_release(run->instances);
    run->instances = placer->instances;
    run->has_placed = true;
    return DG_OK;
}

dg_status dg_call_instance(dg_call *call, uint32_t count, const dg_item *objects, const dg_matrix *matrices)
{
    if (run_of(call) == NULL || (count != 0 && (objects == NULL || matrices == NULL)))
        return DG_EINVAL;
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        dg__geometry geometry = instanced_geometry(call, objects[i]);
        if (!dg__all_finite((const float *)&matrices[i], sizeof *matrices / sizeof(float)))
            return DG_EINVAL;
        for (uint32_t k = 0; k < DG__COMPONENTS; k++)
            total += *dg__component_in(&geometry, k) != NULL;
        total += DG__BUFFER_COUNT(geometry.instances);
    }
    dg__placer placer;
    DG__TRY(dg__placer_begin(call, total, &placer));
    for (uint32_t i = 0; total != 0 && i < count; i++) {
        dg__geometry geometry = instanced_geometry(call, objects[i]);
        for (uint32_t k = 0; k < DG__COMPONENTS; k++)
            if (*dg__component_in(&geometry, k) != NULL)
                dg__place_one(&placer, &matrices[i], dg_item_object(objects[i]), *dg__component_in(&geometry, k));
        dg__place_range(&placer, &matrices[i], geometry.instances, 0, DG__BUFFER_COUNT(geometry.instances));
    }
    return dg__placer_end(&placer);
}

void dg__modifier_make(dg_call *call, dg__mesh *mesh)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    dg__buffer_release(run->made);
    dg__buffer_release(run->sources);
    run->made = mesh;
    run->sources = NULL;
}

void dg__modifier_pass(dg_call *call, const dg__geometry *geometry)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    dg__modifier_make(call, NULL);
    dg__buffer_assign(&run->instances, geometry->instances);
    for (int i = 0; i < DG__OTHER_COMPONENTS; i++)
        dg__buffer_assign(&run->others[i], geometry->others[i]);
}

dg_status dg_call_deform(dg_call *call, dg_vec3 **positions)
{
    dg__modifier_run *run = run_of(call);
    if (run == NULL || positions == NULL)
        return DG_EINVAL;
    dg__mesh *mesh = dg__mesh_with_positions(&run->context, run->input.mesh, run->view.vertex_count);
    if (mesh == NULL)
        return DG_ENOMEM;
    dg__modifier_make(call, mesh);
    *positions = (dg_vec3 *)mesh->positions;
    return DG_OK;
}

dg_status dg_call_build(dg_call *call, dg_mesh_builder *builder)
{
    const size_t first_size = DG__FIRST_SIZE(dg_mesh_builder, corner_sources);
    dg__modifier_run *run = run_of(call);
    dg_mesh_builder ours;
    if (run == NULL || builder == NULL)
        return DG_EINVAL;
    DG__TRY(dg__read_sized(&ours, sizeof ours, builder, first_size));
    dg__mesh_size size = {ours.vertex_count, ours.face_count, ours.corner_count, 0};
    dg__mesh *mesh = NULL;
    if (dg__blank_mesh(&run->context, run->input.mesh, size, &mesh) == DG_ELIMIT)
        return DG_ELIMIT;
    dg__modifier_make(call, mesh);
    if (mesh != NULL)
        run->sources =
            dg__buffer_new(run->context.heap, (size.vertices + size.faces + size.corners) * sizeof(uint32_t));
    if (run->sources == NULL) {
        dg__modifier_make(call, NULL);
        return DG_ENOMEM;
    }
    ours.positions = (dg_vec3 *)mesh->positions;
    ours.face_starts = (uint32_t *)mesh->topology->face_starts;
    ours.corners = (uint32_t *)mesh->topology->corners;
    ours.vertex_sources = run->sources;
    ours.face_sources = ours.vertex_sources + size.vertices;
    ours.corner_sources = ours.face_sources + size.faces;
    return dg__write_sized(builder, &ours, sizeof ours, first_size);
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

/* For a mesh from dg_call_build whose faces are sound. */
static dg_status inherit_attributes(dg__modifier_run *run)
{
    const dg__topology *topology = run->made->topology;
    const uint32_t *faces = run->sources + topology->vertex_count;
    dg__mapping mapping = {.from = run->input.mesh->topology, .to = topology};
    mapping.of[DG_DOMAIN_POINT].sources = run->sources;
    mapping.of[DG_DOMAIN_FACE].sources = faces;
    mapping.of[DG_DOMAIN_CORNER].sources = faces + topology->face_count;
    DG__TRY(dg__mesh_inherit(&run->context, run->made, run->input.mesh, &mapping));
    dg__buffer_assign(&run->sources, NULL);
    return DG_OK;
}

dg_status dg__modifier_end_kernel(dg_call *call, dg_status status)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    if (dg__scratch_end(&run->scratch, status) != DG_OK || run->sources == NULL)
        return status;
    if (is_well_formed(run->made->topology))
        return inherit_attributes(run);
    dg__call_report(call, "it built malformed faces, so it does nothing");
    dg__modifier_make(call, NULL);
    return DG_OK;
}

dg_status dg_call_add_attribute(dg_call *call, const char *name, uint32_t domain, uint32_t type, void **values)
{
    dg__modifier_run *run = run_of(call);
    if (run == NULL || name == NULL || name[0] == '\0' || values == NULL || domain > DG_DOMAIN_CORNER ||
        type < DG_ATTRIBUTE_BOOLEAN || type > DG_ATTRIBUTE_FLOAT4X4 ||
        (run->sources != NULL && !is_well_formed(run->made->topology)))
        return DG_EINVAL;
    if (run->sources != NULL)
        DG__TRY(inherit_attributes(run));
    if (run->made == NULL && (run->made = dg__mesh_new(&run->context, run->input.mesh)) == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__attribute_add(&run->context, run->made, name, domain, type, values));
    if (*values != NULL && type >= DG_ATTRIBUTE_QUATERNION) /* whose defaults are not zeros */
        memset(*values, 0, dg__buffer_bytes(*values));
    return DG_OK;
}
