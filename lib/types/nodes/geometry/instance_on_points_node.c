/* Puts an instance on each vertex. */
#include "types/nodes/shape.h"

enum { POINTS, SELECTION, INSTANCE, PICK, INDEX, ROTATION, SCALE };

typedef struct scattering {
    const dg__shape *source;
    uint32_t choices; /* the top-level instances of `source`, among which "Pick Instance" chooses */
    const int32_t *selected, *picks, *indices;
    const dg_vec3 *rotations, *scales;
} scattering;

static dg_status read_fields(dg_call *call, dg__domain points, scattering *s)
{
    const void *arrays[SCALE + 1] = {0};
    for (uint32_t input = SELECTION; input <= SCALE; input++)
        if (input != INSTANCE)
            DG__TRY(dg__field_array(call, points, input, &arrays[input]));
    *s = (scattering){s->source,     s->choices,       arrays[SELECTION], arrays[PICK],
                      arrays[INDEX], arrays[ROTATION], arrays[SCALE]};
    return DG_OK;
}

static bool is_used(const scattering *s, uint32_t point)
{
    return s->selected[point] && (!s->picks[point] || s->choices != 0);
}

/* Indices wrap around in both directions. */
static uint32_t picked_root(const scattering *s, uint32_t point)
{
    int32_t root = s->indices[point] % (int32_t)s->choices;
    return (uint32_t)(root < 0 ? root + (int32_t)s->choices : root);
}

static uint32_t instances_at(const scattering *s, uint32_t point)
{
    if (!s->picks[point])
        return dg__placed_count(&s->source->geometry);
    uint32_t root = picked_root(s, point);
    return dg__root_at(s->source, root).end - dg__root_start(s->source, root);
}

static void place(const scattering *s, uint32_t point, dg_vec3 position, dg__placer *placer)
{
    dg_matrix matrix = dg__placement(position, s->rotations[point], s->scales[point]);
    if (s->picks[point]) {
        uint32_t index = picked_root(s, point);
        dg__root root = dg__root_at(s->source, index);
        dg__place_range(placer, &matrix, s->source->geometry.instances, dg__root_start(s->source, index), root.end);
        position = dg__transform_point(&matrix, root.position);
    } else {
        dg__place_geometry(placer, &matrix, &s->source->geometry);
    }
    dg__end_root(placer, position);
}

DG__TREE_KERNEL(scatter)
{
    dg__domain points = dg__vertex_domain(dg__modifier_input(call));
    scattering s = {.source = inputs[INSTANCE], .choices = dg__root_count(inputs[INSTANCE])};
    uint64_t instances = 0, roots = 0;
    dg__placer placer;
    DG__TRY(read_fields(call, points, &s));
    for (uint32_t i = 0; i < points.count; i++)
        if (is_used(&s, i)) {
            instances += instances_at(&s, i);
            roots++;
        }
    dg__node_pass(call, (dg__shape){0});
    DG__TRY(dg__placer_begin(call, instances, roots, &placer));
    for (uint32_t i = 0; i < points.count; i++)
        if (is_used(&s, i))
            place(&s, i, points.positions[i], &placer);
    return DG_OK;
}

const dg__node_spec dg__instance_on_points_node = {
    .info.name = "GeometryNodeInstanceOnPoints",
    .sockets = DG__SOCKETS(
        DG__IN("Points", GEOMETRY), DG__IN("Selection", BOOL, .flags = DG_SOCKET_FIELD, .value = {1}),
        DG__IN("Instance", GEOMETRY), DG__IN("Pick Instance", BOOL, .flags = DG_SOCKET_FIELD),
        DG__IN("Instance Index", INT, .flags = DG_SOCKET_FIELD | DG__SOCKET_INDEX),
        DG__IN("Rotation", VECTOR, .flags = DG_SOCKET_FIELD),
        DG__IN("Scale", VECTOR, .flags = DG_SOCKET_FIELD, .value = {1, 1, 1}), DG__OUT("Instances", GEOMETRY)),
    .kernel = scatter,
    .trees = DG__GEOMETRY_GROUP,
    .enters_instances = true};
