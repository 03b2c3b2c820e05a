#include "geometry/triangles.h"

#include "geometry/normals.h"

enum { GRAIN = 8192 };

/* A corner of the polygon that ear clipping has left so far, projected to the face's plane. */
typedef struct tip {
    float x, y;
    uint32_t previous, next;
    bool is_convex;
} tip;

typedef struct outline {
    tip *tips;
    uint32_t dents; /* the number of tips that are not convex */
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
static float turn(const tip *a, const tip *b, const tip *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static void classify(outline *left, uint32_t index)
{
    tip *at = &left->tips[index];
    left->dents -= !at->is_convex;
    at->is_convex = turn(&left->tips[at->previous], at, &left->tips[at->next]) > 0;
    left->dents += !at->is_convex;
}

static bool coincide(const tip *a, const tip *b)
{
    return a->x == b->x && a->y == b->y;
}

/* Whether the triangle at a tip lies inside the outline. Only a tip that is not convex can intrude on it. */
static bool is_ear(const outline *left, uint32_t index)
{
    const tip *b = &left->tips[index], *a = &left->tips[b->previous], *c = &left->tips[b->next];
    if (!b->is_convex)
        return false;
    for (const tip *p = &left->tips[c->next]; left->dents > 0 && p != a; p = &left->tips[p->next])
        if (!p->is_convex && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !coincide(p, a) &&
            !coincide(p, b) && !coincide(p, c))
            return false;
    return true;
}

static outline flatten(const dg__mesh *mesh, uint32_t face, tip *tips)
{
    uint32_t start = mesh->topology->face_starts[face], size = mesh->topology->face_starts[face + 1] - start;
    const uint32_t *vertices = mesh->topology->corners + start;
    dg_vec3 normal = dg__face_normal(mesh, face), across = dg__perpendicular(normal), up = dg__cross(normal, across);
    outline left = {tips, 0};
    for (uint32_t i = 0; i < size; i++) {
        dg_vec3 point = dg__subtract(mesh->positions[vertices[i]], mesh->positions[vertices[0]]);
        tips[i] = (tip){dg__dot(point, across), dg__dot(point, up), (i + size - 1) % size, (i + 1) % size, true};
    }
    for (uint32_t i = 0; i < size; i++)
        classify(&left, i);
    return left;
}

/* Ear clipping. It skips a tip after each cut, which gives fewer slivers than a fan. */
static void split_large_face(const job *work, uint32_t face, tip *tips)
{
    const dg__topology *topology = work->mesh->topology;
    uint32_t start = topology->face_starts[face], size = topology->face_starts[face + 1] - start, at = 0, misses = 0;
    uint32_t *out = work->corners + 3 * (size_t)dg__first_triangle(topology, face);
    outline left = flatten(work->mesh, face, tips);
    while (size > 3) {
        uint32_t previous = tips[at].previous, next = tips[at].next;
        /* After a whole lap without an ear the rest has no area or crosses itself, and any cuts will do. */
        if (misses < size && !is_ear(&left, at)) {
            misses++;
            at = next;
            continue;
        }
        misses = misses < size ? 0 : misses;
        out = put(out, start, previous, at, next);
        tips[previous].next = next;
        tips[next].previous = previous;
        classify(&left, previous);
        classify(&left, next);
        at = tips[next].next;
        size--;
    }
    put(out, start, tips[at].previous, at, tips[at].next);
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
