/* Makes the meshes and instances that nodes give. */
#include "types/nodes/shape.h"

bool dg__shape_assign(dg__shape *holder, dg__shape value)
{
    bool differs = holder->roots != value.roots;
    dg__buffer_assign(&holder->roots, value.roots);
    return dg__geometry_assign(&holder->geometry, value.geometry) || differs;
}

static bool allocate_arrays(dg__heap *heap, dg__mesh_size size, dg__mesh *mesh, dg__topology *topology)
{
    uint32_t *starts = dg__buffer_new(heap, (size.faces + 1) * sizeof *starts);
    topology->face_starts = starts;
    topology->corners = dg__buffer_new(heap, size.corners * sizeof(uint32_t));
    mesh->positions = dg__buffer_new(heap, size.vertices * sizeof(dg_vec3));
    if (size.loose_edges != 0)
        topology->loose_edges = dg__buffer_new(heap, size.loose_edges * 2 * sizeof(uint32_t));
    if (starts != NULL)
        starts[size.faces] = (uint32_t)size.corners;
    return starts != NULL && topology->corners != NULL && mesh->positions != NULL &&
           (size.loose_edges == 0 || topology->loose_edges != NULL);
}

dg_status dg__blank_mesh(const dg__context *context, dg__mesh_size size, dg__mesh **mesh)
{
    if (!dg__fits_limit(context, size.vertices, size.faces, DG__MAX(size.corners, size.loose_edges)))
        return DG_ELIMIT;
    dg__mesh *made = dg__mesh_new(context, NULL);
    if (made == NULL)
        return DG_ENOMEM;
    dg__topology *topology =
        dg__topology_new(context, (uint32_t)size.vertices, (uint32_t)size.faces, (uint32_t)size.corners);
    if ((made->topology = topology) == NULL || !allocate_arrays(context->heap, size, made, topology)) {
        dg__buffer_release(made);
        return DG_ENOMEM;
    }
    *mesh = made;
    return DG_OK;
}

dg_status dg__node_build(dg_call *call, dg__mesh_size size, dg__mesh **mesh)
{
    dg__context context = dg__call_context(call);
    DG__TRY(dg__blank_mesh(&context, size, mesh));
    dg__modifier_make(call, *mesh);
    return DG_OK;
}

uint32_t dg__root_count(const dg__shape *shape)
{
    return shape->roots != NULL ? DG__BUFFER_COUNT(shape->roots) : dg__instance_count(shape);
}

dg__root dg__root_at(const dg__shape *shape, uint32_t root)
{
    if (shape->roots != NULL)
        return shape->roots[root];
    return (dg__root){dg__column(&shape->geometry.instances[root].matrix, 3), root + 1};
}

dg_status dg__placer_begin(dg_call *call, uint64_t instances, uint64_t roots, dg__placer *placer)
{
    dg__node_run *run = dg__node_run_of(call);
    dg__context context = dg__call_context(call);
    if (!dg__fits_limit(&context, instances, roots, 0))
        return DG_ELIMIT;
    *placer = (dg__placer){0};
    dg__buffer_release(run->stage.instances);
    dg__buffer_release(run->stage.roots);
    run->stage.instances = placer->instances = instances != 0 ? dg__instances_new(&context, (uint32_t)instances) : NULL;
    run->stage.roots = placer->roots = roots != 0 ? dg__buffer_new(context.heap, roots * sizeof(dg__root)) : NULL;
    return (instances != 0 && placer->instances == NULL) || (roots != 0 && placer->roots == NULL) ? DG_ENOMEM : DG_OK;
}

void dg__place_one(dg__placer *placer, const dg_matrix *matrix, dg_object source, const dg__mesh *mesh)
{
    placer->instances[placer->count++] = (dg__instance){*matrix, source, dg__buffer_retain(mesh)};
}

void dg__place_range(dg__placer *placer, const dg_matrix *matrix, const dg__instance *instances, uint32_t begin,
                     uint32_t end)
{
    for (uint32_t i = begin; i < end; i++) {
        dg_matrix placed = matrix != NULL ? dg__matrix_multiply(matrix, &instances[i].matrix) : instances[i].matrix;
        dg__place_one(placer, &placed, instances[i].source, instances[i].mesh);
    }
}

void dg__place_roots(dg__placer *placer, const dg_matrix *matrix, const dg__shape *shape)
{
    for (uint32_t i = 0, count = dg__root_count(shape); i < count; i++) {
        dg__root root = dg__root_at(shape, i);
        dg__place_range(placer, matrix, shape->geometry.instances, dg__root_start(shape, i), root.end);
        dg__end_root(placer, matrix != NULL ? dg__transform_point(matrix, root.position) : root.position);
    }
}

uint32_t dg__placed_count(const dg__geometry *geometry)
{
    return dg__has_vertices(geometry->mesh) + DG__BUFFER_COUNT(geometry->instances);
}

void dg__place_geometry(dg__placer *placer, const dg_matrix *matrix, const dg__geometry *geometry)
{
    if (dg__has_vertices(geometry->mesh))
        dg__place_one(placer, matrix, (dg_object){0}, geometry->mesh);
    dg__place_range(placer, matrix, geometry->instances, 0, DG__BUFFER_COUNT(geometry->instances));
}

dg_matrix dg__placement(dg_vec3 translation, dg_vec3 rotation, dg_vec3 scale)
{
    const float angles[3] = {rotation.x, rotation.y, rotation.z};
    bool turns = rotation.x != 0 || rotation.y != 0 || rotation.z != 0;
    return dg__matrix_compose(translation, turns ? dg__quat_of_euler(angles, DG__XYZ) : (dg_quat){0, 0, 0, 1}, scale);
}

const dg_property_info dg__transform_space_properties[] = {
    {.name = "transform_space", .type = DG_ENUM, .options = DG__OPTIONS("ORIGINAL", "RELATIVE")}, {0}};
