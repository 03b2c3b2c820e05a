#include "geometry/triangles.h"

#include "geometry/normals.h"

#include <float.h>

enum { GRAIN = 8192 };

/* A corner of the polygon that ear clipping has left so far, projected to the face's plane. */
typedef struct tip {
    double x, y;
    uint32_t previous, next;
    bool is_convex;
} tip;

typedef struct outline {
    tip *tips;
    uint32_t start; /* the face's first corner */
    uint32_t *out;  /* where the next triangle goes */
    uint32_t size;
    uint32_t dents; /* the number of tips that are not convex */
    double noise;   /* how far the rounding of positions may have moved a tip */
    bool is_stuck;  /* a whole lap has found no ear that leaves every later triangle an area */
} outline;

typedef struct job {
    const dg__mesh *mesh;
    uint32_t *corners;
} job;

static uint32_t *put(uint32_t *out, uint32_t start, uint32_t a, uint32_t b, uint32_t c)
{
    out[0] = start + a;
    out[1] = start + b;
    out[2] = start + c;
    return out + 3;
}

/* Whether the halves on either side of the diagonal from the first corner face away from each other. */
static bool would_fold(const dg_vec3 *positions, const uint32_t *quad)
{
    dg_vec3 origin = positions[quad[0]], diagonal = dg__subtract(positions[quad[2]], origin);
    return dg__dot(dg__cross(dg__subtract(positions[quad[1]], origin), diagonal),
                   dg__cross(diagonal, dg__subtract(positions[quad[3]], origin))) < 0;
}

static void split_small_faces(void *user, uint32_t first, uint32_t end)
{
    const job *work = user;
    const dg__topology *topology = work->mesh->topology;
    for (uint32_t face = first; face < end; face++) {
        uint32_t start = topology->face_starts[face], size = topology->face_starts[face + 1] - start;
        uint32_t *out = work->corners + 3 * (size_t)dg__first_triangle(topology, face);
        if (size == 3)
            put(out, start, 0, 1, 2);
        else if (size == 4 && would_fold(work->mesh->positions, topology->corners + start))
            put(put(out, start, 0, 1, 3), start, 1, 2, 3);
        else if (size == 4)
            put(put(out, start, 0, 1, 2), start, 0, 2, 3);
    }
}

/* Above 0 if `c` lies to the left of the line from `a` to `b`. */
static double turn(const tip *a, const tip *b, const tip *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double taxicab_distance(const tip *a, const tip *b)
{
    return fabs(a->x - b->x) + fabs(a->y - b->y);
}

/* The sign of `turn`, or 0 if the three tips are in line but for rounding. */
static int side(const outline *left, const tip *a, const tip *b, const tip *c)
{
    double area = turn(a, b, c);
    double margin = left->noise * (taxicab_distance(a, b) + taxicab_distance(b, c) + taxicab_distance(c, a));
    return (area > margin) - (area < -margin);
}

/* False where the outline turns by a right angle or more, or repeats a point. */
static bool goes_on(const tip *a, const tip *b, const tip *c)
{
    return (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y) > 0;
}

static void classify(outline *left, uint32_t index)
{
    tip *at = &left->tips[index];
    const tip *a = &left->tips[at->previous], *c = &left->tips[at->next];
    /* At the end of a spike, rounding decides which way the outline seems to turn. */
    left->dents -= !at->is_convex;
    at->is_convex = goes_on(a, at, c) ? turn(a, at, c) > 0 : side(left, a, at, c) > 0;
    left->dents += !at->is_convex;
}

/* Whether the edge from `p` to `q` passes through the inside of a triangle, by the separating axis test. */
static bool enters(const outline *left, const tip *const triangle[3], const tip *p, const tip *q)
{
    bool has_left = false, has_right = false;
    for (int i = 0; i < 3; i++) {
        const tip *from = triangle[i], *to = triangle[(i + 1) % 3];
        if (side(left, from, to, p) <= 0 && side(left, from, to, q) <= 0)
            return false;
        has_left |= side(left, p, q, from) > 0;
        has_right |= side(left, p, q, from) < 0;
    }
    return has_left && has_right;
}

/*
 * The test for a triangle that the rest of the outline touches. The tips there cannot tell a cut through the face from
 * a strip of no width outside it, so this asks that no edge enters, and that the outline winds round the centre.
 */
static bool is_inside(const outline *left, const tip *const triangle[3])
{
    const tip *a = triangle[0], *b = triangle[1], *c = triangle[2], *p = a;
    tip centre = {.x = (a->x + b->x + c->x) / 3, .y = (a->y + b->y + c->y) / 3};
    int winding = 0;
    do {
        const tip *q = &left->tips[p->next];
        if (enters(left, triangle, p, q))
            return false;
        if ((p->y <= centre.y) != (q->y <= centre.y) && (turn(p, q, &centre) > 0) == (q->y > p->y))
            winding += q->y > p->y ? 1 : -1;
        p = q;
    } while (p != a);
    return winding > 0;
}

/* Whether the triangle at a tip lies inside the outline. Only a tip that is not convex can intrude on it. */
static bool is_ear(const outline *left, uint32_t index)
{
    const tip *b = &left->tips[index], *a = &left->tips[b->previous], *c = &left->tips[b->next];
    int bend = side(left, a, b, c);
    if (bend <= 0)
        return bend == 0 && left->is_stuck;
    double reach = 8 * left->noise;
    double low_x = fmin(a->x, fmin(b->x, c->x)) - reach, high_x = fmax(a->x, fmax(b->x, c->x)) + reach;
    double low_y = fmin(a->y, fmin(b->y, c->y)) - reach, high_y = fmax(a->y, fmax(b->y, c->y)) + reach;
    bool is_touched = false;
    for (const tip *p = &left->tips[c->next]; left->dents > 0 && p != a; p = &left->tips[p->next]) {
        if (p->is_convex || p->x < low_x || p->x > high_x || p->y < low_y || p->y > high_y)
            continue;
        int first = side(left, a, b, p), second = side(left, b, c, p), diagonal = side(left, c, a, p);
        if (first < 0 || second < 0 || diagonal < 0)
            continue;
        /* A tip on the diagonal would leave a triangle without area for later. */
        if (first > 0 && second > 0 && (diagonal > 0 || !left->is_stuck))
            return false;
        is_touched = true;
    }
    return !is_touched || is_inside(left, (const tip *[]){a, b, c});
}

static double dot_in_doubles(dg_vec3 point, dg_vec3 origin, dg_vec3 axis)
{
    return ((double)point.x - origin.x) * axis.x + ((double)point.y - origin.y) * axis.y +
           ((double)point.z - origin.z) * axis.z;
}

/* A bound on the rounding of `point` along `axis`, in units of FLT_EPSILON / 2. */
static double rounding_along(dg_vec3 point, dg_vec3 axis)
{
    return fabs((double)point.x * axis.x) + fabs((double)point.y * axis.y) + fabs((double)point.z * axis.z);
}

static outline flatten(const dg__mesh *mesh, uint32_t face, tip *tips)
{
    uint32_t start = mesh->topology->face_starts[face], size = mesh->topology->face_starts[face + 1] - start;
    const uint32_t *vertices = mesh->topology->corners + start;
    dg_vec3 normal = dg__face_normal(mesh, face), across = dg__perpendicular(normal), up = dg__cross(normal, across);
    dg_vec3 origin = mesh->positions[vertices[0]];
    outline left = {.tips = tips, .start = start, .size = size};
    for (uint32_t i = 0; i < size; i++) {
        dg_vec3 point = mesh->positions[vertices[i]];
        tips[i] = (tip){dot_in_doubles(point, origin, across), dot_in_doubles(point, origin, up), (i + size - 1) % size,
                        (i + 1) % size, true};
        double noise = FLT_EPSILON / 2 * (rounding_along(point, across) + rounding_along(point, up));
        left.noise = DG__MAX(left.noise, noise);
    }
    for (uint32_t i = 0; i < size; i++)
        classify(&left, i);
    return left;
}

static void clip(outline *left, uint32_t index)
{
    const tip *at = &left->tips[index];
    left->out = put(left->out, left->start, at->previous, index, at->next);
    left->dents -= !at->is_convex;
    left->size--;
    left->tips[at->previous].next = at->next;
    left->tips[at->next].previous = at->previous;
    classify(left, at->previous);
    classify(left, at->next);
}

/*
 * Clips repeated points and spikes, which have no area, among `count` tips from `index` on, and any that this makes.
 * One that lay along an ear's side could come to cross the outline once the ear is cut. Gives the last tip that it
 * kept.
 */
static uint32_t clip_spikes(outline *left, uint32_t index, uint32_t count)
{
    for (uint32_t sound = 0; left->size > 3;) {
        const tip *b = &left->tips[index], *a = &left->tips[b->previous], *c = &left->tips[b->next];
        if (!goes_on(a, b, c) && side(left, a, b, c) == 0) {
            clip(left, index);
            index = b->previous;
            count = DG__MAX(count - sound, 2U);
            sound = 0;
        } else if (++sound < count) {
            index = b->next;
        } else {
            break;
        }
    }
    return index;
}

static uint32_t neighbour(const outline *left, uint32_t index, bool is_backward)
{
    return is_backward ? left->tips[index].previous : left->tips[index].next;
}

static bool bulges(const outline *left, uint32_t index)
{
    const tip *at = &left->tips[index];
    return side(left, &left->tips[at->previous], at, &left->tips[at->next]) > 0;
}

/*
 * Ear clipping, for outlines that may touch themselves but do not cross. It skips a tip after each cut, which gives
 * fewer slivers than a fan, and turns back where that leads to a tip that is not convex. That order gives Blender's
 * triangles, on which scattered points depend.
 */
static void split_large_face(const job *work, uint32_t face, tip *tips)
{
    outline left = flatten(work->mesh, face, tips);
    left.out = work->corners + 3 * (size_t)dg__first_triangle(work->mesh->topology, face);
    uint32_t at = tips[clip_spikes(&left, 0, left.size)].next;
    bool is_backward = false;
    for (uint32_t misses = 0; left.size > 3;) {
        if (misses == left.size && !left.is_stuck) {
            left.is_stuck = true;
            misses = 0;
        }
        /* After a second lap without an ear the rest crosses itself, and any cuts will do. */
        if (misses < left.size && !is_ear(&left, at)) {
            misses++;
            at = neighbour(&left, at, is_backward);
            continue;
        }
        misses = misses < left.size ? 0 : misses;
        clip(&left, at);
        at = clip_spikes(&left, tips[at].previous, 2);
        at = is_backward ? tips[tips[at].previous].previous : tips[at].next;
        if (!bulges(&left, at)) {
            at = neighbour(&left, at, is_backward);
            is_backward = !is_backward;
        }
    }
    at = DG__MIN(at, DG__MIN(tips[at].previous, tips[at].next));
    put(left.out, left.start, at, tips[at].next, tips[at].previous);
}

dg_status dg__triangulate(const dg__context *context, const dg__mesh *mesh, uint32_t **corners)
{
    const dg__topology *topology = mesh->topology;
    const uint32_t *starts = topology->face_starts;
    uint32_t largest = 0;
    for (uint32_t face = 0; face < topology->face_count; face++)
        largest = DG__MAX(largest, starts[face + 1] - starts[face]);
    tip *tips = dg__buffer_new(context->heap, largest * sizeof *tips);
    *corners = tips == NULL ? NULL : dg__buffer_new(context->heap, dg__triangle_count(topology) * sizeof(uint32_t[3]));
    if (*corners != NULL) {
        job work = {mesh, *corners};
        dg__workers_split(context->workers, topology->face_count, GRAIN, split_small_faces, &work);
        for (uint32_t face = 0; largest > 4 && face < topology->face_count; face++)
            if (starts[face + 1] - starts[face] > 4)
                split_large_face(&work, face, tips);
    }
    dg__buffer_release(tips);
    return *corners != NULL ? DG_OK : DG_ENOMEM;
}
