/*
 * Inside a face other than a quad, plain subdivision follows a Gregory patch for each corner (Loop, Schaefer, Ni and
 * Castano, 2009). A patch has (0, 0) at its corner, (1, 1) at the face's centre, and u along the corner's edge.
 */
#include "geometry/subdivision.h"

typedef struct polygon {
    const dg_vec3 *positions;
    const uint32_t *corners;
    uint32_t size;
    float turn;                   /* the angle between spokes, which join the centre to edge midpoints */
    dg_vec3 centre, cosine, sine; /* the last two span the tangents at the centre */
} polygon;

/* The half of a patch's control points that lies along one of its two outer edges, and the spoke from that edge. */
typedef struct half_patch {
    dg_vec3 edge[4], spoke[4];
    dg_vec3 by_corner, by_middle, by_centre; /* inner points */
} half_patch;

static dg_vec3 corner_of(const polygon *face, uint32_t i)
{
    return face->positions[face->corners[i % face->size]];
}

static dg_vec3 middle_of(const polygon *face, uint32_t edge)
{
    return dg__mix(corner_of(face, edge), corner_of(face, edge + 1), 0.5F);
}

static dg_vec3 plus(dg_vec3 sum, dg_vec3 term, float weight)
{
    return dg__add(sum, dg__scale(term, weight));
}

static void measure(polygon *face)
{
    float n = (float)face->size, turn = face->turn = 2 * DG__PI / n;
    float eigenvalue = (5 + cosf(turn) + cosf(turn / 2) * sqrtf(18 + 2 * cosf(turn))) / 16;
    for (uint32_t i = 0; i < face->size; i++)
        face->centre = plus(face->centre, corner_of(face, i), 1 / n);
    for (uint32_t i = 0; i < face->size; i++) {
        dg_vec3 ring =
            plus(dg__add(middle_of(face, i + face->size - 1), middle_of(face, i + 1)), middle_of(face, i), 3);
        ring = dg__scale(plus(ring, face->centre, -5), 1 / (n * (n + 5) * eigenvalue));
        face->cosine = plus(face->cosine, ring, cosf(turn * (float)i));
        face->sine = plus(face->sine, ring, sinf(turn * (float)i));
    }
}

/* `near` is the patch's other edge, and `far` the one at the other end of `edge`. */
static half_patch half_of(const polygon *face, dg_vec3 corner, uint32_t edge, uint32_t near, uint32_t far)
{
    const float third = 1.0F / 3, bend = cosf(face->turn), angle = face->turn * (float)edge;
    dg_vec3 middle = middle_of(face, edge), beside = middle_of(face, near), beyond = middle_of(face, far);
    dg_vec3 along = dg__subtract(corner, middle), across = dg__subtract(beside, beyond), centre = face->centre;
    half_patch half = {.edge = {corner, dg__mix(corner, middle, third), dg__mix(middle, corner, third), middle}};
    half.spoke[0] = middle;
    half.spoke[1] = dg__mix(middle, dg__mix(centre, dg__mix(beside, beyond, 0.5F), third), third);
    half.spoke[2] = plus(plus(centre, face->cosine, cosf(angle)), face->sine, sinf(angle));
    half.spoke[3] = centre;
    half.by_corner = dg__mix(half.edge[1], dg__mix(beside, centre, third), third);
    half.by_middle = plus(plus(dg__mix(half.spoke[1], middle, bend / 3), along, 2.0F / 9), across, 1.0F / 18);
    half.by_centre = plus(plus(dg__mix(half.spoke[2], half.spoke[1], 2 * bend / 3), along, 1.0F / 9), across, 1.0F / 9);
    return half;
}

static dg_vec3 cubic(const dg_vec3 *points, float t)
{
    dg_vec3 a = dg__mix(points[0], points[1], t), b = dg__mix(points[1], points[2], t),
            c = dg__mix(points[2], points[3], t);
    return dg__mix(dg__mix(a, b, t), dg__mix(b, c, t), t);
}

/* Evaluates a Gregory patch. It is undefined at the face's centre, (1, 1). */
static dg_vec3 point_at(const half_patch *a, const half_patch *b, float u, float v)
{
    const dg_vec3 second[] = {b->edge[1], a->by_corner, a->by_middle, a->spoke[1]};
    const dg_vec3 third[] = {b->edge[2], b->by_middle, dg__mix(b->by_centre, a->by_centre, (1 - v) / (2 - u - v)),
                             a->spoke[2]};
    return cubic((const dg_vec3[]){cubic(a->edge, u), cubic(second, u), cubic(third, u), cubic(b->spoke, u)}, v);
}

/* Each level's quad starts at the corner that it came from. */
dg_vec3 dg__place_in_patch(uint32_t corner, uint32_t levels)
{
    dg_vec3 quad[4] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    for (uint32_t level = levels - 1; level > 0; level--) {
        uint32_t k = corner >> 2 * level & 3;
        const dg_vec3 at = quad[k],
                      child[4] = {at, dg__mix(at, quad[(k + 1) % 4], 0.5F), dg__mix(at, quad[(k + 2) % 4], 0.5F),
                                  dg__mix(at, quad[(k + 3) % 4], 0.5F)};
        memcpy(quad, child, sizeof quad);
    }
    return quad[corner % 4];
}

void dg__subdivide_polygons(const dg__mesh *from, dg__subdivision how, const dg__topology *made, dg_vec3 *positions)
{
    uint32_t levels = how.levels;
    if (how.pinning != DG__PIN_ALL || !how.to_limit || levels == 1)
        return;
    const uint32_t *starts = from->topology->face_starts;
    for (uint32_t index = 0; index < from->topology->face_count; index++) {
        uint32_t first = starts[index], size = starts[index + 1] - first;
        polygon face = {.positions = from->positions, .corners = from->topology->corners + first, .size = size};
        if (size == 4)
            continue;
        measure(&face);
        for (uint32_t i = 0; i < size; i++) {
            uint32_t before = (i + size - 1) % size;
            const half_patch a = half_of(&face, corner_of(&face, i), i, before, i + 1);
            const half_patch b = half_of(&face, corner_of(&face, i), before, i, before + size - 1);
            for (uint32_t corner = (first + i) << 2 * levels; corner < (first + i + 1) << 2 * levels; corner++) {
                dg_vec3 at = dg__place_in_patch(corner, levels);
                if (at.x > 0 && at.y > 0 && at.x + at.y < 2)
                    positions[made->corners[corner]] = point_at(&a, &b, at.x, at.y);
            }
        }
    }
}
