/*
 * One profile along one path makes a *tube*. It has a ring of vertices for each point of the path. Its edges are those
 * along the path, by the profile's point, and then those of each ring. Its faces go ring by ring, and the caps are
 * last.
 */
#include "geometry/curve_sweep.h"

#include "geometry/inherit.h"
#include "geometry/layout.h"

typedef struct counts {
    uint64_t vertices, edges, faces, corners, loose_edges;
} counts;

typedef struct tube {
    dg__curve path, profile;
    bool has_caps;
    counts at; /* where its elements start */
} tube;

typedef void (*tube_function)(const dg__curve_sweep *sweep, const tube *each, void *user);

/* A loop of two points has one edge, as a mesh cannot have it twice. */
static dg__curve side_of(const dg__evaluated_curves *curves, uint32_t index)
{
    dg__curve curve = curves != NULL ? dg__evaluated_curve(curves, index) : (dg__curve){.count = 1};
    curve.segments = curve.count == 2 ? 1 : curve.segments;
    return curve;
}

static uint32_t count_curves(const dg__evaluated_curves *curves)
{
    return curves != NULL ? curves->controls.count : 1;
}

/* Gives the totals. `function` may be NULL. */
static counts for_each_tube(const dg__curve_sweep *sweep, tube_function function, void *user)
{
    tube each = {0};
    for (uint32_t i = 0; i < count_curves(sweep->paths); i++)
        for (uint32_t k = 0; k < count_curves(sweep->profiles); k++) {
            each.path = side_of(sweep->paths, i);
            each.profile = side_of(sweep->profiles, k);
            uint64_t rings = each.path.count, round = each.profile.count;
            uint64_t quads = (uint64_t)each.path.segments * each.profile.segments;
            uint64_t edges = each.path.segments * round + rings * each.profile.segments;
            each.has_caps = sweep->has_caps && !each.path.is_cyclic && each.profile.is_cyclic && round > 2 && rings > 0;
            if (function != NULL)
                function(sweep, &each, user);
            each.at.vertices += rings * round;
            each.at.edges += edges;
            each.at.faces += quads + (each.has_caps ? 2 : 0);
            each.at.corners += 4 * quads + (each.has_caps ? 2 * round : 0);
            each.at.loose_edges += quads == 0 && !each.has_caps ? edges : 0;
        }
    return each.at;
}

static uint32_t vertex_at(const tube *each, uint32_t ring, uint32_t point)
{
    return (uint32_t)each->at.vertices + (ring < each->path.count ? ring : 0) * each->profile.count +
           (point < each->profile.count ? point : 0);
}

static void write_edges(const tube *each, uint32_t *ends)
{
    for (uint32_t point = 0; point < each->profile.count; point++)
        for (uint32_t ring = 0; ring < each->path.segments; ring++) {
            *ends++ = vertex_at(each, ring, point);
            *ends++ = vertex_at(each, ring + 1, point);
        }
    for (uint32_t ring = 0; ring < each->path.count; ring++)
        for (uint32_t point = 0; point < each->profile.segments; point++) {
            *ends++ = vertex_at(each, ring, point);
            *ends++ = vertex_at(each, ring, point + 1);
        }
}

static void write_topology(const dg__curve_sweep *sweep, const tube *each, void *user)
{
    const dg__topology *topology = user;
    uint32_t *starts = (uint32_t *)topology->face_starts + each->at.faces, *corners = (uint32_t *)topology->corners;
    uint32_t at = (uint32_t)each->at.corners, round = each->profile.count;
    (void)sweep;
    for (uint32_t ring = 0; ring < each->path.segments; ring++)
        for (uint32_t point = 0; point < each->profile.segments; point++) {
            *starts++ = at;
            corners[at++] = vertex_at(each, ring, point);
            corners[at++] = vertex_at(each, ring, point + 1);
            corners[at++] = vertex_at(each, ring + 1, point + 1);
            corners[at++] = vertex_at(each, ring + 1, point);
        }
    for (int end = 0; each->has_caps && end < 2; end++) {
        *starts++ = at;
        for (uint32_t point = 0; point < round; point++)
            corners[at++] = end ? vertex_at(each, each->path.count - 1, point) : vertex_at(each, 0, round - 1 - point);
    }
    if (topology->listed_edges != NULL)
        write_edges(each, (uint32_t *)topology->listed_edges + 2 * each->at.edges);
    if (at == each->at.corners && topology->loose_edges != NULL)
        write_edges(each, (uint32_t *)topology->loose_edges + 2 * each->at.loose_edges);
}

/* The key is the size of each curve, and whether it is cyclic. */
static dg_status find_layout(dg__heap *heap, void **cache, const dg__curve_sweep *sweep)
{
    uint32_t paths = count_curves(sweep->paths), total = paths + count_curves(sweep->profiles);
    uint64_t *sizes = dg__buffer_new(heap, total * sizeof *sizes);
    if (sizes == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < total; i++) {
        dg__curve curve = i < paths ? side_of(sweep->paths, i) : side_of(sweep->profiles, i - paths);
        sizes[i] = 2 * (uint64_t)curve.count + curve.is_cyclic;
    }
    dg_status status =
        dg__layout_find(heap, cache, (dg__layout_key){NULL, 2 * (uint64_t)paths + sweep->has_caps, sizes});
    dg__buffer_release(sizes);
    return status;
}

static dg_status build(const dg__context *context, dg__layout *layout, const dg__curve_sweep *sweep, dg__shape *shape,
                       dg__mesh **mesh)
{
    if (layout->topology != NULL) {
        if ((*mesh = dg__mesh_with_positions(context, NULL, layout->topology->vertex_count)) == NULL)
            return DG_ENOMEM;
        (*mesh)->topology = dg__buffer_retain(layout->topology);
        dg__shape_take(shape, DG_COMPONENT_MESH, *mesh);
        return DG_OK;
    }
    counts all = for_each_tube(sweep, NULL, NULL);
    DG__TRY(dg__shape_build(context, shape, DG_COMPONENT_MESH,
                            (dg__mesh_size){all.vertices, all.faces, all.corners, all.loose_edges}, mesh));
    dg__topology *topology = (dg__topology *)(*mesh)->topology;
    DG__TRY(dg__buffer_replace(context->heap, &topology->listed_edges, NULL, all.edges * sizeof(uint32_t[2])));
    (void)for_each_tube(sweep, write_topology, topology);
    layout->topology = dg__buffer_retain(topology);
    return DG_OK;
}

typedef struct placing {
    const dg__curve_sweep *sweep;
    dg_vec3 *positions;
} placing;

/* For a range of the paths' points. The profiles' X lies along the normal, and their Z along the tangent. */
static void place_rings(void *user, uint32_t begin, uint32_t end)
{
    const placing *job = user;
    const dg__evaluated_curves *paths = job->sweep->paths, *profiles = job->sweep->profiles;
    uint32_t path = 0;
    for (uint32_t step = 1U << 31; step != 0; step /= 2)
        if (step < paths->controls.count - path && paths->starts[path + step] <= begin)
            path += step;
    for (uint32_t ring = begin; ring < end; ring++) {
        while (paths->starts[path + 1] <= ring)
            path++;
        size_t first = paths->starts[path], rings = paths->starts[path + 1] - first;
        float scale = job->sweep->scales[ring];
        dg_vec3 x = paths->normals[ring], z = paths->tangents[ring];
        const dg_matrix frame = dg__matrix_of_columns(dg__scale(x, scale), dg__scale(dg__cross(z, x), scale),
                                                      dg__scale(z, scale), paths->positions[ring]);
        for (uint32_t i = 0; i < profiles->controls.count; i++) {
            size_t start = profiles->starts[i], round = profiles->starts[i + 1] - start;
            dg_vec3 *to = job->positions + first * profiles->count + rings * start + (ring - first) * round;
            for (size_t k = 0; k < round; k++)
                to[k] = dg__transform_point(&frame, profiles->positions[start + k]);
        }
    }
}

static void mark_smooth(const dg__curve_sweep *sweep, const tube *each, void *smooth)
{
    (void)sweep;
    memset((bool *)smooth + each->at.faces, true, (size_t)each->path.segments * each->profile.segments);
}

static bool makes_corner(int32_t handle_type)
{
    return handle_type == DG__HANDLE_VECTOR || handle_type == DG__HANDLE_FREE;
}

/* The rims of caps are sharp, and so are the edges that a Bezier profile's corners leave. */
static void mark_sharp(const dg__curve_sweep *sweep, const tube *each, void *sharp)
{
    const dg__curves *controls = &sweep->profiles->controls;
    const dg__curve profile = dg__curve_at(controls, each->profile.index);
    size_t along = each->path.segments, round = each->profile.segments;
    bool *flags = (bool *)sharp + each->at.edges, *rings = flags + along * each->profile.count;
    for (uint32_t at = profile.first; profile.type == DG__CURVE_BEZIER && at < profile.first + profile.count; at++)
        if (makes_corner(dg__handle_type(controls, DG__LEFT, at)) ||
            makes_corner(dg__handle_type(controls, DG__RIGHT, at)))
            memset(flags + along * (dg__evaluated_place(sweep->profiles, at) - each->profile.first), true, along);
    for (size_t end = 0; each->has_caps && end < 2; end++)
        memset(rings + end * (each->path.count - 1) * round, true, round);
}

static dg_status shade(const dg__context *context, const dg__curve_sweep *sweep, dg__mesh *mesh)
{
    const dg__topology *topology = mesh->topology;
    bool *flags;
    if (topology->face_count != 0) {
        DG__TRY(dg__attribute_add(context, mesh, "shade_smooth", DG_DOMAIN_FACE, DG_ATTRIBUTE_BOOLEAN, &flags));
        (void)for_each_tube(sweep, mark_smooth, flags);
    }
    if (topology->listed_edges == NULL ||
        !(sweep->has_caps || (dg__curve_types(&sweep->profiles->controls) & 1U << DG__CURVE_BEZIER)))
        return DG_OK;
    uint32_t count = DG__BUFFER_COUNT(topology->listed_edges) / 2;
    dg__attribute *sharp = dg__attribute_of_role(context, DG__SHARP_EDGE, count, NULL);
    if (sharp != NULL)
        (void)for_each_tube(sweep, mark_sharp, memset((void *)sharp->values, 0, count));
    return dg__attributes_put(context, &mesh->attributes, sharp);
}

typedef struct tracing {
    bool of_profiles;
    uint32_t domain;
    uint32_t *sources;
} tracing;

/* Lists the evaluated point or the curve that each vertex comes from. */
static void trace(const dg__curve_sweep *sweep, const tube *each, void *user)
{
    const tracing *job = user;
    const dg__curve *curve = job->of_profiles ? &each->profile : &each->path;
    uint32_t *to = job->sources + each->at.vertices;
    (void)sweep;
    for (uint32_t ring = 0; ring < each->path.count; ring++)
        for (uint32_t point = 0; point < each->profile.count; point++)
            *to++ = job->domain == DG_DOMAIN_CURVE ? curve->index : curve->first + (job->of_profiles ? point : ring);
}

static dg_status carry_one(const dg__context *context, const dg__evaluated_curves *curves, const dg__attribute *from,
                           bool of_profiles, const uint32_t *sources, dg__mesh *mesh)
{
    /* Blender takes the values of the paths' control points as they are if there are as many evaluated points. */
    const dg__attribute *evaluated =
        from->kind.domain == DG_DOMAIN_POINT && (of_profiles || from->count != curves->count)
            ? dg__curve_attribute_blend(context, from, curves->origins, curves->count)
            : dg__buffer_retain(from);
    const dg__attribute *made = evaluated != NULL
                                    ? dg__attribute_gather(context, evaluated, (dg__origins){.sources = sources},
                                                           DG_DOMAIN_POINT, mesh->topology->vertex_count)
                                    : NULL;
    dg_status status = made != NULL ? dg__attribute_write(context, mesh, from->kind.name, made) : DG_ENOMEM;
    dg__buffer_release(evaluated);
    dg__buffer_release(made);
    return status;
}

/* Where both have an attribute, the paths' is taken. */
static dg_status carry(const dg__context *context, dg__scratch *scratch, const dg__curve_sweep *sweep, bool of_profiles,
                       dg__mesh *mesh)
{
    const dg__evaluated_curves *curves = of_profiles ? sweep->profiles : sweep->paths;
    const dg_attributes *set = curves->controls.mesh->attributes, *first = sweep->paths->controls.mesh->attributes;
    uint32_t *sources[DG__DOMAINS] = {0};
    for (uint32_t i = 0; i < dg__attribute_count(set); i++) {
        const dg__attribute *each = set->items[i];
        const char *name = each->kind.name;
        uint32_t domain = each->kind.domain;
        if (name == NULL || dg__is_curve_setting(name) || strcmp(name, "radius") == 0 || dg__is_direction(set, each) ||
            (of_profiles && dg__attribute_named(first, name, dg__is_group(each)) != NULL))
            continue;
        if (sources[domain] == NULL) {
            if ((sources[domain] = dg__scratch_take(scratch, mesh->topology->vertex_count, sizeof(uint32_t))) == NULL)
                return DG_ENOMEM;
            (void)for_each_tube(sweep, trace, &(tracing){of_profiles, domain, sources[domain]});
        }
        DG__TRY(carry_one(context, curves, each, of_profiles, sources[domain], mesh));
    }
    return DG_OK;
}

dg_status dg__sweep_curves(const dg__context *context, void **cache, const dg__curve_sweep *sweep, dg__shape *shape)
{
    enum { VERTICES_A_TASK = 16384 };
    dg__scratch scratch = {.heap = context->heap};
    dg__mesh *mesh;
    uint64_t round = sweep->profiles != NULL ? sweep->profiles->count : 1;
    if (DG__MAX(sweep->paths->count * round, (uint64_t)count_curves(sweep->paths) * count_curves(sweep->profiles)) >
        context->limit)
        return DG_ELIMIT;
    DG__TRY(find_layout(context->heap, cache, sweep));
    DG__TRY(build(context, *cache, sweep, shape, &mesh));
    mesh->materials = dg__buffer_retain(sweep->paths->controls.mesh->materials);
    if (sweep->profiles == NULL) {
        dg__buffer_assign(&mesh->positions, sweep->paths->positions);
        return dg__scratch_end(&scratch, carry(context, &scratch, sweep, false, mesh));
    }
    dg__workers_split(context->workers, sweep->paths->count, (uint32_t)(VERTICES_A_TASK / DG__MAX(round, 1U)) + 1,
                      place_rings, &(placing){sweep, (dg_vec3 *)mesh->positions});
    dg_status status = shade(context, sweep, mesh);
    for (int of_profiles = 0; status == DG_OK && of_profiles < 2; of_profiles++)
        status = carry(context, &scratch, sweep, of_profiles, mesh);
    return dg__scratch_end(&scratch, status);
}
