/* Puts an instance on each vertex and point. It takes that point's attributes, interpolated from other domains. */
#include "geometry/inherit.h"
#include "types/nodes/shape.h"

enum { POINTS, SELECTION, INSTANCE, PICK, INDEX, ROTATION, SCALE };

typedef struct scattering {
    const dg__shape *source;
    uint32_t choices; /* the top-level instances of `source`, among which "Pick Instance" chooses */
    uint32_t whole;   /* the instances that all of `source` makes */
    const int32_t *selected, *picks, *indices;
    const dg_vec3 *rotations, *scales;
} scattering;

/* The node's cache has one for each component, so that a frame that only moves points copies no attributes. */
typedef struct carried {
    const dg__topology *topology;
    const dg_attributes *given, *on_points;
    const void *joined; /* for dg__placer_end_cached */
} carried;

static void finish_carried(void *data)
{
    const carried *all = data;
    for (const carried *each = all; each < all + DG__COMPONENTS; each++) {
        const void *held[] = {each->topology, each->given, each->on_points, each->joined};
        for (uint32_t i = 0; i < DG__LENGTH(held); i++)
            dg__buffer_release(held[i]);
    }
}

/* What says how a mesh is shaded stays behind, as in Blender. */
static bool goes_to_instances(const dg_attributes *set, const dg__attribute *attribute)
{
    return !dg__is_direction(set, attribute) && attribute != set->roles[DG__MATERIAL_INDEX] &&
           attribute != set->roles[DG__SMOOTH] && attribute != set->roles[DG__SHARP_EDGE] &&
           attribute != dg__attribute_named(set, "sharp_face", false);
}

static dg_status bring_to_points(const dg__context *context, const dg__mesh *component, carried *cache)
{
    const dg_attributes *given = component->attributes;
    if (cache->given == given && cache->topology == component->topology)
        return DG_OK;
    dg_attributes *set = dg__attributes_new(context, dg__attribute_count(given));
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < dg__attribute_count(given); i++)
        if (goes_to_instances(given, given->items[i]))
            status = dg__attributes_add(
                set, dg__attribute_on_domain(context, component->topology, given->items[i], DG_DOMAIN_POINT));
    DG__TRY(dg__attributes_end(set, &cache->on_points, status));
    dg__buffer_assign(&cache->given, given);
    dg__buffer_assign(&cache->topology, component->topology);
    return DG_OK;
}

static dg_status read_fields(dg_call *call, dg__domain points, scattering *s)
{
    const void *arrays[SCALE + 1] = {0};
    for (uint32_t input = SELECTION; input <= SCALE; input++)
        if (input != INSTANCE)
            DG__TRY(dg__field_array(call, points, input, &arrays[input]));
    *s = (scattering){s->source,    s->choices,    s->whole,         arrays[SELECTION],
                      arrays[PICK], arrays[INDEX], arrays[ROTATION], arrays[SCALE]};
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
        return s->whole;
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
        dg__place_geometry(placer, &matrix, (dg_object){0}, &s->source->geometry);
    }
    dg__end_root(placer, position);
}

/* The instances go after `earlier`, which are those on the other components. */
static dg_status scatter_on(dg_call *call, const dg__mesh *component, const dg__shape *source, const dg__shape *earlier)
{
    dg__domain points = dg__vertex_domain(component);
    scattering s = {.source = source,
                    .choices = dg__root_count(source),
                    .whole = (uint32_t)dg__placed_count(&source->geometry, (dg_object){0})};
    carried *cache = (carried *)*dg__modifier_cache(call) + component->topology->component;
    uint64_t instances = dg__instance_count(earlier), roots = dg__root_count(earlier);
    dg__placer placer;
    DG__TRY(bring_to_points(dg__modifier_context(call), component, cache));
    DG__TRY(read_fields(call, points, &s));
    for (uint32_t i = 0; i < points.count; i++)
        if (is_used(&s, i)) {
            instances += instances_at(&s, i);
            roots++;
        }
    DG__TRY(dg__placer_begin(call, instances, roots, &placer));
    dg__place_roots(&placer, NULL, earlier);
    for (uint32_t i = 0; i < points.count; i++) {
        if (!is_used(&s, i))
            continue;
        if (cache->on_points != NULL)
            dg__place_attributes(&placer, cache->on_points, i, instances_at(&s, i), true);
        place(&s, i, points.positions[i], &placer);
    }
    return dg__placer_end_cached(&placer, &cache->joined);
}

DG__TREE_KERNEL(scatter)
{
    const dg__modifier_run *run = dg__modifier_run_of(call);
    dg_status status = DG_OK;
    if (*run->cache == NULL && (*run->cache = dg__buffer_new_record(run->context.heap, DG__COMPONENTS * sizeof(carried),
                                                                    finish_carried)) == NULL)
        return DG_ENOMEM;
    dg__node_pass(call, (dg__shape){0});
    for (uint32_t i = 0; status == DG_OK && i < DG__COMPONENTS; i++) {
        const dg__mesh *component = *dg__component_in(&DG__INPUT(dg__shape, POINTS).geometry, i);
        dg__shape earlier = {0};
        if (!dg__has_vertices(component))
            continue;
        (void)dg__shape_assign(&earlier, (dg__shape){{.instances = run->instances}, run->roots});
        status = scatter_on(call, component, inputs[INSTANCE], &earlier);
        (void)dg__shape_assign(&earlier, (dg__shape){0});
    }
    return status;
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
