/* Joins each hole to its outline by a cut, as in Eberly's "Triangulation by Ear Clipping", and clips the ears. */
#include "geometry/fill.h"

#include "geometry/scratch.h"
#include "geometry/slots.h"
#include "geometry/sort_keys.h"
#include "geometry/triangles.h"

/* A corner in a ring, which has the filled side on its left. */
typedef struct corner {
    uint32_t point, previous, next;
} corner;

typedef struct outline {
    dg_bounds bounds;
    uint32_t index;
    uint32_t rightmost; /* a corner; DG__NO_INDEX if it has no area */
    uint32_t around;    /* for a hole, the outline that it is cut from; else DG__NO_INDEX */
} outline;

typedef struct job {
    const dg_vec3 *points;
    const uint32_t *starts;
    outline *outlines;
    corner *corners;
    uint32_t count, corner_count;
} job;

/* Above 0 if `c` lies to the left of the line from `a` to `b`. */
static double turn(dg_vec3 a, dg_vec3 b, dg_vec3 c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static dg_vec3 place_of(const job *work, uint32_t at)
{
    return work->points[work->corners[at].point];
}

static bool surrounds(const job *work, const outline *outer, const outline *inner)
{
    dg_vec3 point = work->points[work->starts[inner->index]];
    if (!dg__may_surround(outer->bounds, inner->bounds, point))
        return false;
    bool is_inside = false;
    uint32_t first = work->starts[outer->index], end = work->starts[outer->index + 1];
    for (uint32_t i = first; i < end; i++)
        is_inside ^= dg__crosses_ray(work->points[i], work->points[i + 1 < end ? i + 1 : first], point);
    return is_inside;
}

/* The innermost of the outlines around it, if their number is odd. */
static uint32_t find_around(const job *work, const outline *inner)
{
    const outline *innermost = NULL;
    bool is_hole = false;
    for (const outline *outer = work->outlines; outer < work->outlines + work->count; outer++) {
        if (!surrounds(work, outer, inner))
            continue;
        is_hole = !is_hole;
        innermost = innermost == NULL || outer->bounds.min.x > innermost->bounds.min.x ? outer : innermost;
    }
    return is_hole ? innermost->index : DG__NO_INDEX;
}

/* Leaves out each point that the next one repeats. */
static void make_ring(job *work, outline *own)
{
    uint32_t first = work->starts[own->index], end = work->starts[own->index + 1], base = work->corner_count, size = 0;
    double area = 0;
    for (uint32_t i = first; i < end; i++) {
        dg_vec3 a = work->points[i], b = work->points[i + 1 < end ? i + 1 : first];
        area += turn(work->points[first], a, b);
        if (a.x != b.x || a.y != b.y)
            work->corners[base + size++].point = i;
    }
    if (size < 3 || own->bounds.min.x == own->bounds.max.x || own->bounds.min.y == own->bounds.max.y)
        return;
    uint32_t step = (area > 0) == (own->around == DG__NO_INDEX) ? 1 : size - 1;
    own->rightmost = base;
    for (uint32_t i = 0; i < size; i++) {
        work->corners[base + i].next = base + (i + step) % size;
        work->corners[base + i].previous = base + (i + size - step) % size;
        own->rightmost = place_of(work, base + i).x > place_of(work, own->rightmost).x ? base + i : own->rightmost;
    }
    work->corner_count += size;
}

/* Whether the way from a corner to `point` starts on the filled side. */
static bool faces(const job *work, uint32_t at, dg_vec3 point)
{
    dg_vec3 a = place_of(work, work->corners[at].previous), b = place_of(work, at);
    dg_vec3 c = place_of(work, work->corners[at].next);
    bool past_first = turn(a, b, point) >= 0, past_second = turn(b, c, point) >= 0;
    return turn(a, b, c) > 0 ? past_first && past_second : past_first || past_second;
}

/* Casts a ray along X. Gives the further end of the first edge that it hits, or DG__NO_INDEX. */
static uint32_t cast_ray(const job *work, uint32_t ring, dg_vec3 from, dg_vec3 *hit)
{
    uint32_t found = DG__NO_INDEX, at = ring;
    do {
        uint32_t next = work->corners[at].next;
        dg_vec3 a = place_of(work, at), b = place_of(work, next);
        if (a.y <= from.y && from.y <= b.y && a.y < b.y) {
            float x = from.y == b.y ? b.x : a.x + (b.x - a.x) * ((from.y - a.y) / (b.y - a.y));
            if (x >= from.x && (found == DG__NO_INDEX || x < hit->x)) {
                *hit = (dg_vec3){x, from.y, 0};
                found = from.y == a.y || (from.y != b.y && a.x > b.x) ? at : next;
            }
        }
        at = next;
    } while (at != ring);
    return found;
}

/* A corner that `from` can see: of those between the ray and the end of the edge that it hits, the nearest in angle. */
static uint32_t find_visible(const job *work, uint32_t ring, dg_vec3 from)
{
    dg_vec3 hit = {0};
    uint32_t best = cast_ray(work, ring, from, &hit), at = ring;
    if (best == DG__NO_INDEX)
        return best;
    dg_vec3 end = place_of(work, best);
    double side = end.y < from.y ? -1 : 1;
    do {
        dg_vec3 point = place_of(work, at), held = place_of(work, best);
        double gain = side * turn(from, point, held);
        bool is_between = point.x >= from.x && side * (point.y - from.y) >= 0 && side * turn(hit, end, point) >= 0;
        if (is_between && faces(work, at, from) && (gain > 0 || (gain == 0 && point.x <= held.x)))
            best = at;
        at = work->corners[at].next;
    } while (at != ring);
    return best;
}

static void link_corners(const job *work, uint32_t from, uint32_t to)
{
    work->corners[from].next = to;
    work->corners[to].previous = from;
}

/* A hole that turns out not to lie in its outline is dropped. */
static void cut_to_hole(job *work, uint32_t ring, uint32_t inner)
{
    uint32_t outer = ring != DG__NO_INDEX ? find_visible(work, ring, place_of(work, inner)) : DG__NO_INDEX;
    if (outer == DG__NO_INDEX)
        return;
    uint32_t outer_twin = work->corner_count++, inner_twin = work->corner_count++;
    work->corners[outer_twin].point = work->corners[outer].point;
    work->corners[inner_twin].point = work->corners[inner].point;
    link_corners(work, outer_twin, work->corners[outer].next);
    link_corners(work, work->corners[inner].previous, inner_twin);
    link_corners(work, inner_twin, outer_twin);
    link_corners(work, outer, inner);
}

/* Sorts outlines from right to left. The bits of a float rise with its magnitude, so a positive one's are flipped. */
static uint64_t key_of(const outline *each)
{
    uint32_t bits;
    memcpy(&bits, &each->bounds.max.x, sizeof bits);
    return (uint64_t)(bits >> 31 != 0 ? bits : bits ^ 0x7FFFFFFFU) << 32 | each->index;
}

/* Holes are joined from right to left, so that no cut crosses one that is yet to be. `holes` has room for them. */
static void make_rings(job *work, uint64_t *holes)
{
    uint32_t hole_count = 0;
    for (uint32_t i = 0; i < work->count; i++)
        work->outlines[i] =
            (outline){dg__bounds_of_points(work->points + work->starts[i], work->starts[i + 1] - work->starts[i]), i,
                      DG__NO_INDEX, DG__NO_INDEX};
    for (outline *each = work->outlines; each < work->outlines + work->count; each++) {
        each->around = find_around(work, each);
        make_ring(work, each);
        if (each->around != DG__NO_INDEX && each->rightmost != DG__NO_INDEX)
            holes[hole_count++] = key_of(each);
    }
    dg__sort_keys(holes, hole_count);
    for (uint32_t i = 0; i < hole_count; i++) {
        const outline *hole = &work->outlines[(uint32_t)holes[i]], *around = &work->outlines[hole->around];
        /* Only where outlines cross can a hole lie in another. */
        if (around->around == DG__NO_INDEX)
            cut_to_hole(work, around->rightmost, hole->rightmost);
    }
}

dg_status dg__fill_outlines(const dg__context *context, const dg_vec3 *points, const uint32_t *starts, uint32_t count,
                            uint32_t **triangles)
{
    dg__scratch scratch = {.heap = context->heap};
    size_t most_corners = starts[count] + 2 * (size_t)count;
    dg_vec3 *flat = dg__scratch_take(&scratch, starts[count], sizeof *flat);
    job work = {flat, starts, dg__scratch_take(&scratch, count, sizeof(outline)),
                dg__scratch_take(&scratch, most_corners, sizeof(corner)), .count = count};
    uint32_t *face_starts = dg__scratch_take(&scratch, (size_t)count + 1, sizeof *face_starts);
    uint32_t *vertices = dg__scratch_take(&scratch, most_corners, sizeof *vertices);
    uint64_t *holes = dg__scratch_take(&scratch, count, sizeof *holes);
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    for (uint32_t i = 0; i < starts[count]; i++)
        flat[i] = (dg_vec3){points[i].x, points[i].y, 0};
    make_rings(&work, holes);
    dg__topology polygons = {.vertex_count = starts[count], .face_starts = face_starts, .corners = vertices};
    face_starts[0] = 0;
    for (const outline *each = work.outlines; each < work.outlines + count; each++) {
        if (each->rightmost == DG__NO_INDEX || each->around != DG__NO_INDEX)
            continue;
        uint32_t at = each->rightmost;
        do
            vertices[polygons.corner_count++] = work.corners[at].point;
        while ((at = work.corners[at].next) != each->rightmost);
        face_starts[++polygons.face_count] = polygons.corner_count;
    }
    dg_status status = dg__triangulate(context, &(dg__mesh){.topology = &polygons, .positions = flat}, triangles);
    for (uint32_t i = 0; status == DG_OK && i < DG__BUFFER_COUNT(*triangles); i++)
        (*triangles)[i] = vertices[(*triangles)[i]];
    return dg__scratch_end(&scratch, status);
}
