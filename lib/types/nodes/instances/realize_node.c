/* Makes what instances show part of the mesh, the curves and the points. */
#include "geometry/hashes.h"
#include "geometry/join.h"
#include "geometry/pieces.h"
#include "geometry/selection.h"
#include "types/nodes/node.h"

enum { GEOMETRY, SELECTION, REALIZE_ALL, DEPTH };

/* A component that an instance shows. It is instances only where the depth ends. */
typedef struct placed {
    dg_matrix matrix;
    const dg__mesh *mesh;
    uint32_t id; /* a hash of the ids, or else the indices, of the instances on all levels above it */
} placed;

/* Both arrays are buffers that grow. */
typedef struct gathering {
    const dg__context *context;
    placed *placed;
    dg__join_span *spans; /* which of those take the attributes of which instance */
    uint32_t count, span_count;
    uint64_t visits;
    bool has_ids[DG__SHAPE_COMPONENTS]; /* some piece of that sort has, or any instance that is realized */
    /* For each of the outermost instances: how many levels to realize, that one included. */
    const int32_t *depths;
} gathering;

/* While only transforms change, the attributes keep their set, and so the joined components are kept too. */
typedef struct realize_cache {
    const dg_attributes *of_instances;
    void *joined;
} realize_cache;

static void finish_cache(void *data)
{
    dg__buffer_release(((const realize_cache *)data)->of_instances);
    dg__buffer_release(((const realize_cache *)data)->joined);
}

static const int32_t *ids_of(const dg__mesh *mesh)
{
    const dg__attribute *ids = dg__attribute_named(mesh->attributes, "id", false);
    return ids != NULL && ids->kind.type == DG_ATTRIBUTE_INT && ids->kind.domain == DG_DOMAIN_POINT ? ids->values
                                                                                                    : NULL;
}

static dg_status gather_instances(gathering *g, const placed *level, int32_t depth);

/* NOLINTNEXTLINE(misc-no-recursion): instances nest at most DG__MAX_NESTING deep */
static dg_status gather_shape(gathering *g, const dg__shape *shape, placed each, int32_t depth)
{
    /* In Blender, a geometry's own curves come after those that it instances. */
    static const uint32_t order[] = {DG_COMPONENT_MESH, DG_COMPONENT_POINTS, DG__COMPONENT_INSTANCES,
                                     DG_COMPONENT_CURVES};
    for (uint32_t i = 0; i < DG__LENGTH(order); i++) {
        if ((each.mesh = shape->components[order[i]]) == NULL)
            continue;
        if (order[i] == DG__COMPONENT_INSTANCES && depth > 0) {
            DG__TRY(gather_instances(g, &each, depth - 1));
            continue;
        }
        DG__TRY(DG__BUFFER_RESERVE(g->context->heap, g->placed, g->count + 1));
        g->placed[g->count++] = each;
        g->has_ids[i] |= i != DG__COMPONENT_INSTANCES && (g->count == 1 || g->placed[g->count - 2].mesh != each.mesh) &&
                         ids_of(each.mesh) != NULL;
    }
    return DG_OK;
}

/* `depth` is how many more levels to realize; below 0 for the outermost instances, which each have their own. */
/* NOLINTNEXTLINE(misc-no-recursion): as above */
static dg_status gather_instances(gathering *g, const placed *level, int32_t depth)
{
    const dg__mesh *instances = level->mesh;
    const dg__instance_arrays arrays = dg__instance_arrays_of(instances);
    const int32_t *ids = ids_of(instances);
    bool has_attributes = dg__has_instance_attributes(instances);
    g->has_ids[DG__COMPONENT_INSTANCES] |= ids != NULL;
    if ((g->visits += instances->topology->vertex_count) > (uint64_t)DG__MAX_NESTING * g->context->limit)
        return DG_ELIMIT;
    for (uint32_t i = 0; i < instances->topology->vertex_count; i++) {
        if (depth < 0 && g->depths[i] == 0)
            continue;
        uint32_t first = g->count, span = g->span_count;
        dg_matrix own = dg__instance_matrix(&arrays, i);
        placed each = {depth < 0 ? own : dg__matrix_multiply(&level->matrix, &own), NULL,
                       dg__hash_pair(level->id, ids != NULL ? (uint32_t)ids[i] : i)};
        if (has_attributes)
            DG__TRY(DG__BUFFER_RESERVE(g->context->heap, g->spans, (size_t)span + 1));
        g->span_count += has_attributes;
        DG__TRY(gather_shape(g, &instances->references[arrays.shown[i]].shape, each,
                             depth >= 0 ? depth : g->depths[i] - 1));
        if (has_attributes)
            g->spans[span] = (dg__join_span){instances->attributes, .at[DG_DOMAIN_POINT] = first, .first = i,
                                             .count = g->count - first, .repeats = true};
    }
    return DG_OK;
}

/* Each copy of a point gets an id of its own. The result's own points are a piece with the id 0. */
static dg_status write_ids(const gathering *g, const dg__piece *pieces, uint32_t count, dg__mesh *made)
{
    int32_t *to;
    DG__TRY(dg__attribute_add(g->context, made, "id", DG_DOMAIN_POINT, DG_ATTRIBUTE_INT, &to));
    for (const dg__piece *piece = pieces; piece < pieces + count; piece++) {
        const int32_t *own = ids_of(piece->mesh);
        uint32_t outer = piece->matrix != NULL ? g->placed[piece->instance].id : 0;
        for (uint32_t i = 0; i < piece->mesh->topology->vertex_count; i++)
            *to++ = (int32_t)dg__hash_pair(outer, own != NULL ? (uint32_t)own[i] : i);
    }
    return DG_OK;
}

/* Instances that come up to the top are joined where they lie, so they are moved first. */
static dg_status move_piece(dg_call *call, dg__piece *piece)
{
    dg__shape moved = {.instances = dg__buffer_retain(piece->mesh)};
    dg_status status = dg__shape_transform(dg__modifier_context(call), &moved, piece->matrix);
    *piece = (dg__piece){moved.instances, NULL, piece->of_instances, piece->instance, false};
    DG__TRY(dg__node_hold(call, moved.instances));
    return status;
}

static bool is_id(DG__SPARE const void *user, const dg__attribute *attribute)
{
    return dg__compare_names(attribute->kind.name, "id") == 0;
}

static dg_status join_placed(dg_call *call, const gathering *g, bool to_points, dg__shape *shape)
{
    realize_cache *cache = *dg__modifier_cache(call);
    const dg_attributes *set = NULL;
    DG__TRY(dg__attributes_join(g->context, g->spans, g->span_count, NULL, g->count, &set));
    dg_status dropped = dg__attributes_drop(g->context, &set, is_id, NULL);
    dg__attributes_adopt(&set, cache->of_instances);
    dg__buffer_release(cache->of_instances);
    cache->of_instances = set;
    DG__TRY(dropped);
    dg__piece *pieces = dg__node_array(call, g->count + (size_t)1, sizeof *pieces);
    for (uint32_t component = 0; pieces != NULL && component < DG__SHAPE_COMPONENTS; component++) {
        pieces[0] = (dg__piece){.mesh = shape->components[component]};
        uint32_t own = dg__has_vertices(pieces[0].mesh), used = own;
        dg__mesh *made;
        for (uint32_t i = 0; i < g->count; i++)
            if (g->placed[i].mesh->topology->component == component)
                pieces[used++] =
                    (dg__piece){g->placed[i].mesh, &g->placed[i].matrix, set, i, to_points ? DG__PASS_TO_POINTS : 0};
        if (own && component == DG_COMPONENT_CURVES) { /* they go last: see gather_shape */
            memmove(pieces, pieces + 1, (used - 1) * sizeof *pieces);
            pieces[used - 1] = (dg__piece){.mesh = shape->curves};
        }
        for (uint32_t i = own; component == DG__COMPONENT_INSTANCES && i < used; i++)
            DG__TRY(move_piece(call, &pieces[i]));
        /* A piece that is alone keeps the ids that it has. */
        bool writes_ids = (g->has_ids[component] || g->has_ids[DG__COMPONENT_INSTANCES]) && used > 1 &&
                          component != DG__COMPONENT_INSTANCES;
        if (used == own)
            continue;
        DG__TRY(dg__pieces_join(g->context, &cache->joined, pieces, used, &made));
        dg_status status = writes_ids ? write_ids(g, pieces, used, made) : DG_OK;
        dg__shape_take(shape, component, made);
        DG__TRY(status);
    }
    return pieces != NULL ? DG_OK : DG_ENOMEM;
}

static void find_depths(void *user, uint32_t first, uint32_t count, const void *const *fields)
{
    const int32_t *selected = fields[0], *realizes_all = fields[1], *depths = fields[2];
    for (uint32_t i = 0; i < count; i++)
        ((int32_t *)user)[first + i] = !selected[i] ? 0 : realizes_all[i] ? DG__MAX_NESTING + 1 : DG__MAX(depths[i], 0);
}

static dg_status realize_selected(dg_call *call, const void *settings, const void *const *inputs, void *const *outputs)
{
    const dg__shape *given = inputs[GEOMETRY];
    dg__domain instances = dg__points_of(given->instances);
    gathering g = {.context = dg__modifier_context(call)};
    void **cache = dg__modifier_cache(call);
    dg__mesh *unselected = NULL;
    if (instances.count == 0)
        return DG_OK;
    if (*cache == NULL &&
        (*cache = dg__buffer_new_record(g.context->heap, sizeof(realize_cache), finish_cache)) == NULL)
        return DG_ENOMEM;
    int32_t *depths = dg__node_array(call, instances.count, sizeof *depths);
    bool *is_realized = dg__node_array(call, instances.count, sizeof *is_realized);
    if ((g.depths = depths) == NULL || is_realized == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__run_fields(call, instances, inputs + SELECTION, DEPTH + 1 - SELECTION, find_depths, depths));
    dg__convert_values(DG_ATTRIBUTE_INT, DG_ATTRIBUTE_BOOLEAN, instances.count, depths, is_realized);
    if (memchr(is_realized, true, instances.count) == NULL)
        return DG_OK;
    if (memchr(is_realized, false, instances.count) != NULL)
        DG__TRY(dg__select_points(g.context, instances.mesh, is_realized, false, &unselected));
    dg__shape_take(outputs[0], DG__COMPONENT_INSTANCES, unselected);
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        g.has_ids[i] = given->components[i] != NULL && ids_of(given->components[i]) != NULL;
    dg_status status = gather_instances(&g, &(placed){.mesh = instances.mesh}, -1);
    if (status == DG_OK)
        status = join_placed(call, &g, *(const bool *)settings, outputs[0]);
    dg__buffer_release(g.placed);
    dg__buffer_release(g.spans);
    return status;
}

/* Instances that stay instances lose their ids, as in Blender. */
DG__TREE_KERNEL(realize)
{
    dg__mesh *rest;
    DG__TRY(realize_selected(call, settings, inputs, outputs));
    if (DG__OUTPUT(dg__shape, 0).instances == NULL)
        return DG_OK;
    DG__TRY(dg__shape_edit(dg__modifier_context(call), outputs[0], DG__COMPONENT_INSTANCES, &rest));
    return dg__attribute_remove(dg__modifier_context(call), rest, "id");
}

static const dg_property_info properties[] = {{.name = "realize_to_point_domain", .type = DG_BOOL}, {0}};

const dg__node_spec dg__realize_node = {
    .info = {.name = "GeometryNodeRealizeInstances", DG__NODE_SETTINGS(bool, properties, false)},
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Realize All", BOOL, 1),
                           DG__FIELD_IN("Depth", INT, 0), DG__OUT("Geometry", GEOMETRY)),
    .kernel = realize,
    .trees = DG__GEOMETRY_GROUP};
