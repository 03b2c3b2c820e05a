/* Puts an instance on each vertex and point. It takes that point's attributes, interpolated from other domains. */
#include "geometry/inherit.h"
#include "geometry/pieces.h"
#include "types/nodes/node.h"

enum { POINTS, SELECTION, INSTANCE, PICK, INDEX, ROTATION, SCALE };
/* The references: all of the source, nothing, and then those of the source's own instances. */
enum { WHOLE, NOTHING, FIRST_PICKED };

/* An input's values. A single one has a stride of 0. */
typedef struct strided {
    const char *values;
    size_t stride;
} strided;

typedef struct scattering {
    const dg_vec3 *positions;
    const uint32_t *points; /* of each instance; NULL if each point has one */
    strided picks, indices, rotations, scales;
    uint32_t choices; /* the outermost instances of the source, among which "Pick Instance" chooses */
    dg__instance_arrays source, made;
} scattering;

/* The node's cache has one for each component, so that a frame that only moves points copies no attributes. */
typedef struct carried {
    const dg__topology *topology;
    const dg_attributes *given, *on_instances;
    const uint32_t *points;
} carried;

typedef struct scatter_cache {
    carried components[DG__COMPONENTS];
    void *joined;
} scatter_cache;

static void finish_cache(void *data)
{
    const scatter_cache *cache = data;
    for (const carried *each = cache->components; each < cache->components + DG__COMPONENTS; each++) {
        const void *held[] = {each->topology, each->given, each->on_instances, each->points};
        for (uint32_t i = 0; i < DG__LENGTH(held); i++)
            dg__buffer_release(held[i]);
    }
    dg__buffer_release(cache->joined);
}

static dg_status carry(const dg__context *context, const dg__mesh *component, const uint32_t *points, uint32_t count,
                       carried *cache)
{
    const dg_attributes *given = component->attributes;
    if (cache->given == given && cache->topology == component->topology && dg__buffer_equal(cache->points, points))
        return DG_OK;
    const dg_attributes *on_points = NULL;
    DG__TRY(dg__attributes_as_points(context, component, DG_DOMAIN_POINT, DG__COMPONENT_INSTANCES, &on_points));
    const dg__mapping mapping = {component->topology, &(dg__topology){.vertex_count = count},
                                 .of[DG_DOMAIN_POINT].sources = points};
    dg_status status = dg__attributes_inherit(context, &mapping, on_points, NULL, &cache->on_instances);
    dg__buffer_release(on_points);
    DG__TRY(status);
    dg__buffer_assign(&cache->given, given);
    dg__buffer_assign(&cache->topology, component->topology);
    dg__buffer_assign(&cache->points, points);
    return DG_OK;
}

static dg_status read_strided(dg_call *call, dg__domain points, const dg__value *value, strided *read)
{
    static const bool flags[] = {false, true};
    *read = (strided){value->type == DG_SOCKET_BOOL ? (const void *)&flags[value->as.integer != 0] : &value->as, 0};
    if (value->field == NULL)
        return DG_OK;
    read->stride = dg__attribute_bytes(dg__attribute_type(value->type));
    return dg__field_values(call, points, value, &read->values);
}

static const void *at(strided array, size_t point)
{
    return array.values + point * array.stride;
}

/* Leaves `*points` NULL if all are selected. */
static dg_status select_points(dg_call *call, dg__domain domain, const dg__value *selection, const uint32_t **points,
                               uint32_t *count)
{
    strided selected;
    DG__TRY(read_strided(call, domain, selection, &selected));
    *count = selected.stride == 0 && *selected.values ? domain.count : 0;
    for (uint32_t i = 0; selected.stride != 0 && i < domain.count; i++)
        *count += *(const bool *)at(selected, i);
    if (*count == domain.count || *count == 0)
        return DG_OK;
    uint32_t *next = dg__node_array(call, *count, sizeof *next);
    if ((*points = next) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < domain.count; i++)
        if (*(const bool *)at(selected, i))
            *next++ = i;
    return DG_OK;
}

static void place_range(void *user, uint32_t begin, uint32_t end)
{
    const scattering s = *(const scattering *)user;
    for (uint32_t i = begin; i < end; i++) {
        uint32_t point = s.points != NULL ? s.points[i] : i;
        dg_matrix matrix = dg__matrix_compose(s.positions[point], dg__load_quat(at(s.rotations, point)),
                                              *(const dg_vec3 *)at(s.scales, point));
        s.made.shown[i] = *(const bool *)at(s.picks, point) ? NOTHING : WHOLE;
        if (s.made.shown[i] == NOTHING && s.choices != 0) {
            /* Indices wrap around in both directions. */
            int32_t picked = *(const int32_t *)at(s.indices, point) % (int32_t)s.choices;
            picked += picked < 0 ? (int32_t)s.choices : 0;
            dg_matrix own = dg__instance_matrix(&s.source, (size_t)picked), outer = matrix;
            matrix = dg__matrix_multiply(&outer, &own);
            s.made.shown[i] = FIRST_PICKED + s.source.shown[picked];
        }
        dg__set_instance_matrix(&s.made, i, &matrix);
    }
}

/* The same where each point has an instance of the whole source, whose origins are the points' own array. */
static void turn_range(void *user, uint32_t begin, uint32_t end)
{
    const scattering s = *(const scattering *)user;
    memset(s.made.shown + begin, WHOLE, (end - begin) * sizeof *s.made.shown);
    for (uint32_t i = begin; i < end; i++) {
        dg_matrix matrix = dg__matrix_compose((dg_vec3){0, 0, 0}, dg__load_quat(at(s.rotations, i)),
                                              *(const dg_vec3 *)at(s.scales, i));
        s.made.columns[0][i] = dg__column(&matrix, 0);
        s.made.columns[1][i] = dg__column(&matrix, 1);
        s.made.columns[2][i] = dg__column(&matrix, 2);
    }
}

static bool may_pick(const void *const *inputs)
{
    return DG__VALUE(PICK)->field != NULL || DG__INPUT(int32_t, PICK);
}

static dg_status list_references(dg_call *call, const void *const *inputs, dg__reference **references)
{
    const dg__shape *source = inputs[INSTANCE];
    const dg__reference *inner = may_pick(inputs) && source->instances != NULL ? source->instances->references : NULL;
    *references =
        dg__references_new(dg__modifier_context(call), may_pick(inputs) ? FIRST_PICKED + DG__BUFFER_COUNT(inner) : 1);
    DG__TRY(dg__node_hold(call, *references));
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(inner); i++)
        DG__TRY(dg__reference_set(&(*references)[FIRST_PICKED + i], inner[i].shape, inner[i].source));
    return DG__VALUE(PICK)->field != NULL || !may_pick(inputs) ? dg__reference_set(*references, *source, (dg_object){0})
                                                               : DG_OK;
}

static dg_status scatter_on(dg_call *call, const void *const *inputs, const dg__mesh *component,
                            const dg__reference *references, dg__shape *made)
{
    enum { GRAIN = 8192 };
    const dg__context *context = dg__modifier_context(call);
    const dg__mesh *choices = DG__INPUT(dg__shape, INSTANCE).instances;
    carried *cache = &((scatter_cache *)*dg__modifier_cache(call))->components[component->topology->component];
    dg__domain points = dg__points_of(component);
    scattering s = {.positions = component->positions, .choices = dg__points_of(choices).count};
    uint32_t count;
    DG__TRY(select_points(call, points, DG__VALUE(SELECTION), &s.points, &count));
    if (count == 0)
        return DG_OK;
    if (choices != NULL)
        s.source = dg__instance_arrays_of(choices);
    DG__TRY(read_strided(call, points, DG__VALUE(PICK), &s.picks));
    if (may_pick(inputs))
        DG__TRY(read_strided(call, points, DG__VALUE(INDEX), &s.indices));
    DG__TRY(read_strided(call, points, DG__VALUE(ROTATION), &s.rotations));
    DG__TRY(read_strided(call, points, DG__VALUE(SCALE), &s.scales));
    DG__TRY(carry(context, component, s.points, count, cache));
    DG__TRY(dg__shape_build_instances(context, made, count, references, cache->on_instances, &s.made));
    bool keeps_points = s.points == NULL && !may_pick(inputs);
    if (keeps_points)
        dg__buffer_assign(&((dg__mesh *)made->instances)->positions, component->positions);
    dg__workers_split(context->workers, count, GRAIN, keeps_points ? turn_range : place_range, &s);
    return DG_OK;
}

DG__TREE_KERNEL(scatter)
{
    void **cache = dg__modifier_cache(call);
    dg__shape parts[DG__COMPONENTS] = {0};
    dg__reference *references;
    if (*cache == NULL &&
        (*cache = dg__buffer_new_record(call->eval->heap, sizeof(scatter_cache), finish_cache)) == NULL)
        return DG_ENOMEM;
    dg_status status = list_references(call, inputs, &references);
    /* Blender's order: vertices, points, and then the points of curves. */
    static const uint32_t order[] = {DG_COMPONENT_MESH, DG_COMPONENT_POINTS, DG_COMPONENT_CURVES};
    for (uint32_t i = 0; status == DG_OK && i < DG__COMPONENTS; i++)
        if (DG__INPUT(dg__shape, POINTS).components[order[i]] != NULL)
            status = scatter_on(call, inputs, DG__INPUT(dg__shape, POINTS).components[order[i]], references, &parts[i]);
    if (status == DG_OK)
        status = dg__shapes_join(dg__modifier_context(call), &((scatter_cache *)*cache)->joined,
                                 (const dg__shape *const[]){parts, parts + 1, parts + 2}, DG__COMPONENTS, outputs[0]);
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        dg__shape_clear(&parts[i]);
    return status;
}

const dg__node_spec dg__instance_on_points_node = {
    .info.name = "GeometryNodeInstanceOnPoints",
    .sockets =
        DG__SOCKETS(DG__IN("Points", GEOMETRY), DG__SELECTION_IN, DG__IN("Instance", GEOMETRY),
                    DG__FIELD_IN("Pick Instance", BOOL, 0), DG__IN("Instance Index", INT, .flags = DG__SOCKET_ID),
                    DG__IN("Rotation", ROTATION, .flags = DG_SOCKET_FIELD | DG__SOCKET_WAS_VECTOR),
                    DG__FIELD_IN("Scale", VECTOR, 1, 1, 1), DG__OUT("Instances", GEOMETRY)),
    .kernel = scatter,
    .trees = DG__GEOMETRY_GROUP,
    .enters_instances = true};
