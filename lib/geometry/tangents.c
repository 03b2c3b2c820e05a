/*
 * After Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008). Corners with the same position, normal and UV
 * are welded, whatever their vertices. A wedge is one corner of one triangle. The wedges at a welded corner form fans:
 * runs of triangles that share edges, and whose UVs are all mirrored or all not. A fan has one tangent, the mean of its
 * triangles' tangents in the plane of the normal, weighted by angle.
 */
#include "geometry/tangents.h"

#include "geometry/slots.h"
#include "geometry/sort_keys.h"
#include "geometry/triangles.h"

#include <float.h>

enum { GRAIN = 2048 };

/* Flags of a triangle. */
enum {
    UNMIRRORED = 1 << 0,   /* its UVs wind counter-clockwise */
    NO_DIRECTION = 1 << 1, /* its UVs give no tangent, so it starts no fan */
    UNDECIDED = 1 << 2,    /* it will be mirrored or not as the first fan that reaches it is */
    COLLAPSED = 1 << 3     /* two of its corners are at one position, so it is in no fan */
};

typedef struct wedge {
    dg_vec3 tangent;        /* its weighted share; in the first wedge of a fan, later the fan's tangent */
    uint32_t neighbours[2]; /* the wedges across its outgoing and its incoming edge, or DG__NO_INDEX */
    uint32_t fan;           /* the first wedge of its fan, or DG__NO_INDEX */
} wedge;

typedef struct job {
    const dg__mesh *mesh;
    const dg_vec3 *normals;
    const float *uvs;
    float *tangents;
    uint32_t *corners; /* by wedge */
    wedge *wedges;
    uint8_t *flags;   /* by triangle */
    uint32_t *welded; /* by corner: the number of its welded corner */
    uint32_t welded_count;
    uint32_t *first_wedges; /* by welded corner: its first wedge outside collapsed triangles, or DG__NO_INDEX */
    /* The edges that leave and reach each welded corner, from its place in `starts`. See edge_key. */
    uint32_t *starts;
    uint64_t *outgoing, *incoming;
} job;

static dg_vec3 position_of(const job *work, uint32_t corner)
{
    return work->mesh->positions[work->mesh->topology->corners[corner]];
}

static dg_vec3 uv_of(const job *work, uint32_t corner)
{
    return (dg_vec3){work->uvs[2 * (size_t)corner], work->uvs[2 * (size_t)corner + 1], 0};
}

static bool equal(dg_vec3 a, dg_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static float squared_distance(dg_vec3 a, dg_vec3 b)
{
    return dg__dot(dg__subtract(a, b), dg__subtract(a, b));
}

/* Zero if `v` has no direction or is not finite. In doubles, so that the size of the model does not matter. */
static dg_vec3 unit(dg_vec3 v)
{
    double squared = (double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z;
    if (!(squared > 0 && squared <= DBL_MAX))
        return (dg_vec3){0, 0, 0};
    double factor = 1 / sqrt(squared);
    return (dg_vec3){(float)(v.x * factor), (float)(v.y * factor), (float)(v.z * factor)};
}

static dg_vec3 unit_in_plane(dg_vec3 v, dg_vec3 normal)
{
    return unit(dg__subtract(v, dg__scale(normal, dg__dot(v, normal))));
}

/* What decides whether corners are welded, as bits. */
typedef struct corner_key {
    uint64_t words[4];
} corner_key;

static corner_key key_of(const job *work, uint32_t corner)
{
    dg_vec3 p = position_of(work, corner), n = work->normals[corner], uv = uv_of(work, corner);
    /* Adding 0 turns -0 into 0. */
    float values[8] = {p.x + 0.0F, p.y + 0.0F, p.z + 0.0F,  n.x + 0.0F,
                       n.y + 0.0F, n.z + 0.0F, uv.x + 0.0F, uv.y + 0.0F};
    corner_key key;
    memcpy(&key, values, sizeof key);
    return key;
}

static bool has_key(const job *work, uint32_t corner, const corner_key *key)
{
    corner_key other = key_of(work, corner);
    return dg__same_bits(&other, key, sizeof other);
}

/* The first corner with that key, which is `corner` itself if the table has none yet. */
static uint32_t find_or_add(const job *work, const dg__slots *slots, uint32_t corner, const corner_key *key)
{
    uint64_t place = dg__hash_words(key, sizeof *key, 0);
    while (*dg__slot_at(slots, place) != DG__NO_INDEX && !has_key(work, *dg__slot_at(slots, place), key))
        place++;
    uint32_t *slot = dg__slot_at(slots, place);
    return *slot = DG__MIN(*slot, corner);
}

/* `latest` has the last corner seen at each vertex. Most corners equal that one, and need no hashing. */
static void weld(job *work, const dg__slots *slots, uint32_t *latest)
{
    const dg__topology *topology = work->mesh->topology;
    for (uint32_t corner = 0; corner < topology->corner_count; corner++) {
        corner_key key = key_of(work, corner);
        uint32_t like = latest[topology->corners[corner]];
        if (like == DG__NO_INDEX || !has_key(work, like, &key))
            like = find_or_add(work, slots, corner, &key);
        work->welded[corner] = like == corner ? work->welded_count++ : work->welded[like];
        latest[topology->corners[corner]] = corner;
    }
}

/* Cuts along the diagonal that is shorter in UV space, or else in space, so that the first corner does not matter. */
static void cut_quad(const job *work, uint32_t start, uint32_t *corners)
{
    static const uint32_t cuts[2][6] = {{0, 1, 2, 0, 2, 3}, {0, 1, 3, 1, 2, 3}};
    float even = squared_distance(uv_of(work, start), uv_of(work, start + 2));
    float odd = squared_distance(uv_of(work, start + 1), uv_of(work, start + 3));
    if (even == odd) {
        even = squared_distance(position_of(work, start), position_of(work, start + 2));
        odd = squared_distance(position_of(work, start + 1), position_of(work, start + 3));
    }
    for (int i = 0; i < 6; i++)
        corners[i] = start + cuts[odd < even][i];
}

/* Sets the triangle's flags and wedges. Gives twice its signed area in UV space. */
static float measure_triangle(const job *work, uint32_t triangle)
{
    const uint32_t *corners = work->corners + 3 * (size_t)triangle;
    dg_vec3 p[3] = {position_of(work, corners[0]), position_of(work, corners[1]), position_of(work, corners[2])};
    dg_vec3 sides[3] = {dg__subtract(p[1], p[0]), dg__subtract(p[2], p[1]), dg__subtract(p[0], p[2])};
    dg_vec3 a = dg__subtract(uv_of(work, corners[1]), uv_of(work, corners[0]));
    dg_vec3 b = dg__subtract(uv_of(work, corners[2]), uv_of(work, corners[0])), zero = {0, 0, 0};
    float area = a.x * b.y - a.y * b.x;
    /* The derivatives of the position by U and by V, each times the area. */
    dg_vec3 along_u = dg__add(dg__scale(sides[0], b.y), dg__scale(sides[2], a.y));
    dg_vec3 along_v = dg__add(dg__scale(sides[0], -b.x), dg__scale(sides[2], -a.x));
    bool has_direction = fabsf(area) > FLT_MIN && !equal(along_u, zero) && !equal(along_v, zero);
    bool is_collapsed = equal(p[0], p[1]) || equal(p[1], p[2]) || equal(p[2], p[0]);
    work->flags[triangle] = (uint8_t)(is_collapsed     ? COLLAPSED | NO_DIRECTION
                                      : !has_direction ? NO_DIRECTION | UNDECIDED
                                      : area > 0       ? UNMIRRORED
                                                       : 0);
    for (int i = 0; i < 3; i++) {
        dg_vec3 normal = work->normals[corners[i]], share = zero;
        if (has_direction) {
            float cosine = -dg__dot(unit_in_plane(sides[i], normal), unit_in_plane(sides[(i + 2) % 3], normal));
            float angle = acosf(dg__clamp(cosine, -1, 1));
            share = dg__scale(unit_in_plane(along_u, normal), area > 0 ? angle : -angle);
        }
        work->wedges[3 * (size_t)triangle + i] = (wedge){share, {DG__NO_INDEX, DG__NO_INDEX}, DG__NO_INDEX};
    }
    return area;
}

/* The halves of a quad count as mirrored or not together, so that its shared corners get one tangent. */
static void measure_quad(const job *work, uint32_t start, uint32_t triangle)
{
    cut_quad(work, start, work->corners + 3 * (size_t)triangle);
    float first = fabsf(measure_triangle(work, triangle)), second = fabsf(measure_triangle(work, triangle + 1));
    uint8_t *flags = work->flags + triangle;
    if (((flags[0] | flags[1]) & COLLAPSED) || !((flags[0] ^ flags[1]) & UNMIRRORED))
        return;
    flags[first >= second] ^= UNMIRRORED; /* the one that is smaller in UV space gives way */
}

static void measure_faces(void *user, uint32_t first, uint32_t end)
{
    const job *work = user;
    const dg__topology *topology = work->mesh->topology;
    for (uint32_t face = first; face < end; face++) {
        uint32_t begin = dg__first_triangle(topology, face), count = dg__first_triangle(topology, face + 1) - begin;
        if (count == 2)
            measure_quad(work, topology->face_starts[face], begin);
        for (uint32_t triangle = begin; count != 2 && triangle < begin + count; triangle++)
            (void)measure_triangle(work, triangle);
    }
}

/* Sorts by the welded corner at the edge's far end, and then by wedge. */
static uint64_t edge_key(uint32_t far_end, uint32_t wedge_index)
{
    return (uint64_t)far_end << 32 | wedge_index;
}

/* A counting sort by welded corner. `starts` is zero-filled, and has two places to spare. */
static void list_edges(const job *work, uint32_t triangle_count)
{
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        work->starts[work->welded[work->corners[i]] + 2] += !(work->flags[i / 3] & COLLAPSED);
    for (uint32_t i = 0; i < work->welded_count; i++)
        work->starts[i + 2] += work->starts[i + 1];
    for (uint32_t triangle = 0; triangle < triangle_count; triangle++) {
        const uint32_t *corners = work->corners + 3 * (size_t)triangle;
        uint32_t ends[3] = {work->welded[corners[0]], work->welded[corners[1]], work->welded[corners[2]]};
        for (uint32_t i = 0; i < 3 && !(work->flags[triangle] & COLLAPSED); i++) {
            uint32_t place = work->starts[ends[i] + 1]++;
            work->outgoing[place] = edge_key(ends[(i + 1) % 3], 3 * triangle + i);
            work->incoming[place] = edge_key(ends[(i + 2) % 3], 3 * triangle + i);
        }
    }
}

/* Pairs each outgoing edge with the incoming one that has the same far end. Several such pair up in their order. */
static void find_neighbours(void *user, uint32_t first, uint32_t end)
{
    const job *work = user;
    for (uint32_t welded = first; welded < end; welded++) {
        uint32_t start = work->starts[welded], count = work->starts[welded + 1] - start;
        uint64_t *outgoing = work->outgoing + start, *incoming = work->incoming + start;
        work->first_wedges[welded] = count != 0 ? (uint32_t)outgoing[0] : DG__NO_INDEX;
        dg__sort_keys(outgoing, count);
        dg__sort_keys(incoming, count);
        for (uint32_t out = 0, in = 0; out < count && in < count;) {
            uint64_t to = outgoing[out] >> 32, from = incoming[in] >> 32;
            if (to == from) {
                work->wedges[(uint32_t)outgoing[out]].neighbours[0] = (uint32_t)incoming[in];
                work->wedges[(uint32_t)incoming[in]].neighbours[1] = (uint32_t)outgoing[out];
            }
            out += to <= from;
            in += from <= to;
        }
    }
}

/* Walks round the welded corner in both directions from the wedge `first`. */
static void gather_fan(const job *work, uint32_t first)
{
    wedge *wedges = work->wedges;
    uint8_t orientation = work->flags[first / 3] & UNMIRRORED;
    dg_vec3 sum = wedges[first].tangent;
    wedges[first].fan = first;
    for (int side = 0; side < 2; side++)
        for (uint32_t at = wedges[first].neighbours[side]; at != DG__NO_INDEX && wedges[at].fan == DG__NO_INDEX;
             at = wedges[at].neighbours[side]) {
            uint8_t *flags = &work->flags[at / 3];
            if (*flags & UNDECIDED)
                *flags = NO_DIRECTION | orientation;
            if ((*flags & UNMIRRORED) != orientation)
                break;
            wedges[at].fan = first;
            sum = dg__add(sum, wedges[at].tangent);
        }
    wedges[first].tangent = unit(sum);
}

static void add_fan(const job *work, uint32_t corner, uint32_t wedge_index)
{
    uint32_t fan = wedge_index != DG__NO_INDEX ? work->wedges[wedge_index].fan : DG__NO_INDEX;
    if (fan == DG__NO_INDEX)
        return;
    float *out = work->tangents + 4 * (size_t)corner;
    dg_vec3 sum = dg__add(dg__vec3(out), work->wedges[fan].tangent);
    memcpy(out, &sum, sizeof sum);
    out[3] = work->flags[fan / 3] & UNMIRRORED ? 1.0F : -1.0F;
}

/*
 * The wedge that lends its tangent to a corner of a collapsed triangle: in a quad whose other half is whole, the one of
 * that half at the same position; otherwise the first at the same welded corner. May be DG__NO_INDEX.
 */
static uint32_t find_lender(const job *work, uint32_t corner, uint32_t first_triangle, uint32_t end_triangle)
{
    if (end_triangle - first_triangle == 2)
        for (uint32_t i = 3 * first_triangle; i < 3 * end_triangle; i++)
            if (!(work->flags[i / 3] & COLLAPSED) &&
                equal(position_of(work, work->corners[i]), position_of(work, corner)))
                return i;
    return work->first_wedges[work->welded[corner]];
}

static void write_face(const job *work, uint32_t face)
{
    const dg__topology *topology = work->mesh->topology;
    uint32_t start = topology->face_starts[face], end = topology->face_starts[face + 1];
    uint32_t first_triangle = dg__first_triangle(topology, face), end_triangle = dg__first_triangle(topology, face + 1);
    memset(work->tangents + 4 * (size_t)start, 0, (end - start) * sizeof(float[4]));
    for (uint32_t i = 3 * first_triangle; i < 3 * end_triangle; i++)
        add_fan(work, work->corners[i], i);
    for (uint32_t i = 3 * first_triangle; i < 3 * end_triangle; i++)
        if ((work->flags[i / 3] & COLLAPSED) && work->tangents[4 * (size_t)work->corners[i] + 3] == 0)
            add_fan(work, work->corners[i], find_lender(work, work->corners[i], first_triangle, end_triangle));
    for (uint32_t corner = start; corner < end; corner++) {
        float *out = work->tangents + 4 * (size_t)corner;
        dg_vec3 tangent = unit(dg__vec3(out));
        if (equal(tangent, (dg_vec3){0, 0, 0}))
            tangent.x = 1;
        memcpy(out, &tangent, sizeof tangent);
        out[3] = out[3] > 0 ? 1.0F : -1.0F;
    }
}

static void write_faces(void *user, uint32_t first, uint32_t end)
{
    for (uint32_t face = first; face < end; face++)
        write_face(user, face);
}

dg_status dg__corner_tangents(const dg__context *context, const dg__mesh *mesh, const dg_vec3 *normals,
                              const float *uvs, float *tangents)
{
    const dg__topology *topology = mesh->topology;
    uint32_t triangle_count = dg__triangle_count(topology);
    if (triangle_count == 0)
        return DG_OK;
    dg__scratch scratch = {.heap = context->heap};
    job work = {.mesh = mesh, .normals = normals, .uvs = uvs};
    work.tangents = tangents;
    work.wedges = dg__scratch_take(&scratch, triangle_count, sizeof(wedge[3]));
    work.flags = dg__scratch_take(&scratch, triangle_count, sizeof(uint8_t));
    work.welded = dg__scratch_take(&scratch, topology->corner_count, sizeof(uint32_t));
    work.first_wedges = dg__scratch_take(&scratch, topology->corner_count, sizeof(uint32_t));
    work.starts = dg__scratch_filled(&scratch, (size_t)topology->corner_count + 2, sizeof(uint32_t), 0);
    work.outgoing = dg__scratch_take(&scratch, triangle_count, sizeof(uint64_t[3]));
    work.incoming = dg__scratch_take(&scratch, triangle_count, sizeof(uint64_t[3]));
    dg__slots slots = dg__slots_new(&scratch, topology->corner_count);
    uint32_t *latest = dg__no_indices(&scratch, topology->vertex_count);
    if (scratch.failed || dg__triangulate(context, mesh, &work.corners) != DG_OK)
        return dg__scratch_end(&scratch, DG_ENOMEM);

    weld(&work, &slots, latest);
    dg__workers_split(context->workers, topology->face_count, GRAIN, measure_faces, &work);
    list_edges(&work, triangle_count);
    dg__workers_split(context->workers, work.welded_count, GRAIN, find_neighbours, &work);
    /* On one thread, as an undecided triangle goes to the fan that comes first. */
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        if (work.wedges[i].fan == DG__NO_INDEX && !(work.flags[i / 3] & NO_DIRECTION))
            gather_fan(&work, i);
    dg__workers_split(context->workers, topology->face_count, GRAIN, write_faces, &work);
    dg__buffer_release(work.corners);
    return dg__scratch_end(&scratch, DG_OK);
}
