#include "geometry/fans.h"

#include "geometry/attributes.h"
#include "geometry/edges.h"
#include "geometry/slots.h"

enum { GRAIN = 2048 };

#define TURN (2 * DG__PI)
#define LEAST_ANGLE 1e-5F

/* One corner of a fan. Its edge `behind` is the next one's edge `ahead`. */
typedef struct blade {
    uint32_t corner, face;
    uint32_t ahead, behind; /* the vertices after and before it in its face */
} blade;

typedef struct fan {
    uint32_t end; /* of its blades, which start where those of the fan before end */
    bool is_closed;
} fan;

struct dg__fans {
    uint32_t count;
    const fan *fans;
    const blade *blades;
};

static void finish_fans(void *data)
{
    dg__buffer_release(((const dg__fans *)data)->fans);
    dg__buffer_release(((const dg__fans *)data)->blades);
}

/* Where a corner is in its face, and the corner on the other side of the edge that leaves it, if that is smooth. */
typedef struct link {
    uint32_t face, before, after, twin;
    bool is_listed;
} link;

static dg_status link_corners(dg__scratch *scratch, const dg__mesh *mesh, link *links)
{
    const dg__topology *topology = mesh->topology;
    const bool *smooth = dg__role_values(mesh, DG__SMOOTH), *sharp = dg__role_values(mesh, DG__SHARP_EDGE);
    const dg__edges *edges;
    DG__TRY(dg__edges_of(scratch->heap, topology, &edges));
    struct {
        uint32_t count, corners[2];
    } *sides = dg__scratch_filled(scratch, edges->count, sizeof *sides, 0);
    if (sides == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0; face < topology->face_count; face++) {
        uint32_t first = topology->face_starts[face], end = topology->face_starts[face + 1];
        for (uint32_t corner = first, before = end - 1; corner < end; before = corner++) {
            uint32_t edge = edges->of_corners[corner];
            links[corner] = (link){face, before, corner + 1 < end ? corner + 1 : first, DG__NO_INDEX, false};
            if (edge != DG__NO_INDEX)
                sides[edge].corners[sides[edge].count++ % 2] = corner;
        }
    }
    for (uint32_t edge = 0; smooth != NULL && edge < edges->count; edge++) {
        uint32_t a = sides[edge].corners[0], b = sides[edge].corners[1];
        if (sides[edge].count == 2 && (sharp == NULL || !sharp[edge]) && topology->corners[a] != topology->corners[b] &&
            smooth[links[a].face] && smooth[links[b].face]) {
            links[a].twin = b;
            links[b].twin = a;
        }
    }
    return DG_OK;
}

static dg_status find_fans(dg__scratch *scratch, const dg__mesh *mesh, dg__fans *made)
{
    const uint32_t *vertices = mesh->topology->corners;
    uint32_t count = mesh->topology->corner_count, used = 0;
    link *links = dg__scratch_take(scratch, count, sizeof *links);
    blade *blades = dg__scratch_take(scratch, count, sizeof *blades);
    fan *fans = dg__scratch_take(scratch, count, sizeof *fans);
    if (links == NULL || blades == NULL || fans == NULL)
        return DG_ENOMEM;
    DG__TRY(link_corners(scratch, mesh, links));
    /* Open fans start at their sharp edge. The corners that are left lie on closed ones. */
    for (int is_closed = 0; is_closed < 2; is_closed++)
        for (uint32_t start = 0; start < count; start++) {
            if (links[start].is_listed || (links[start].twin != DG__NO_INDEX) != is_closed)
                continue;
            for (uint32_t at = start; at != DG__NO_INDEX && !links[at].is_listed; at = links[links[at].before].twin) {
                links[at].is_listed = true;
                blades[used++] = (blade){at, links[at].face, vertices[links[at].after], vertices[links[at].before]};
            }
            fans[made->count++] = (fan){used, is_closed};
        }
    made->blades = dg__buffer_retain(blades);
    return dg__buffer_replace(scratch->heap, &made->fans, fans, made->count * sizeof *fans);
}

dg_status dg__fans_provide(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans)
{
    if (*fans != NULL)
        return DG_OK;
    dg__scratch scratch = {.heap = context->heap};
    dg__fans *made = dg__buffer_new_record(context->heap, sizeof *made, finish_fans);
    dg_status status = made != NULL ? dg__scratch_end(&scratch, find_fans(&scratch, mesh, made)) : DG_ENOMEM;
    if (status == DG_OK)
        *fans = dg__buffer_retain(made);
    dg__buffer_release(made);
    return status;
}

typedef struct surface {
    const dg_vec3 *positions, *face_normals;
} surface;

typedef struct job {
    const dg__fans *fans;
    const uint32_t *vertices; /* of corners */
    surface now, anchor;
    dg_vec3 *normals;
    float *tangents;
    dg__lean *leans;
    const uint32_t *face_ranks;
} job;

static const blade *first_blade(const dg__fans *fans, uint32_t index)
{
    return fans->blades + (index == 0 ? 0 : fans->fans[index - 1].end);
}

uint32_t dg__fans_number(const dg__fans *fans, uint32_t *of_corners)
{
    for (uint32_t index = 0; index < fans->count; index++)
        for (const blade *at = first_blade(fans, index); at < first_blade(fans, index + 1); at++)
            of_corners[at->corner] = index;
    return fans->count;
}

static dg_vec3 spoke(const job *work, const surface *shape, const blade *at, uint32_t vertex)
{
    return dg__direction_of(dg__subtract(shape->positions[vertex], shape->positions[work->vertices[at->corner]]));
}

static float angle_between(dg_vec3 a, dg_vec3 b)
{
    return atan2f(dg__length(dg__cross(a, b)), dg__dot(a, b));
}

static dg_vec3 normal_of(const job *work, const surface *shape, uint32_t index)
{
    const blade *first = first_blade(work->fans, index), *end = work->fans->blades + work->fans->fans[index].end;
    if (end - first == 1)
        return shape->face_normals[first->face];
    dg_vec3 sum = {0, 0, 0}, ahead = spoke(work, shape, first, first->ahead);
    for (const blade *at = first; at < end; at++) {
        dg_vec3 behind = spoke(work, shape, at, at->behind);
        sum = dg__add(sum, dg__scale(shape->face_normals[at->face], acosf(dg__clamp(dg__dot(ahead, behind), -1, 1))));
        ahead = behind;
    }
    sum = dg__normalize(sum);
    return dg__dot(sum, sum) > 0 ? sum : shape->face_normals[first->face];
}

static void write_normals(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    for (uint32_t index = begin; index < end; index++) {
        dg_vec3 normal = normal_of(work, &work->now, index);
        for (const blade *at = first_blade(work->fans, index); at < first_blade(work->fans, index + 1); at++)
            work->normals[at->corner] = normal;
    }
}

/* Runs `each` over the fans, at the mesh's positions. */
static dg_status run(const dg__context *context, const dg__mesh *mesh, void (*each)(void *, uint32_t, uint32_t),
                     job work)
{
    dg__scratch scratch = {.heap = context->heap};
    work.vertices = mesh->topology->corners;
    work.now = (surface){mesh->positions, dg__face_normals(context, &scratch, mesh)};
    if (!scratch.failed)
        dg__workers_split(context->workers, work.fans->count, GRAIN, each, &work);
    return dg__scratch_end(&scratch, scratch.failed ? DG_ENOMEM : DG_OK);
}

/* Whether smooth corners take their fan's normal. Otherwise they take their vertex's, even where it is not manifold. */
static bool is_split(const dg__mesh *mesh, const bool *smooth)
{
    const dg__attribute *sharp = dg__role(mesh, DG__SHARP_EDGE);
    return dg__role(mesh, DG__CUSTOM_NORMAL) != NULL ||
           (sharp != NULL && (memchr(sharp->values, true, sharp->count) != NULL ||
                              memchr(smooth, false, mesh->topology->face_count) != NULL));
}

dg_status dg__automatic_normals(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans,
                                dg_vec3 *normals)
{
    const dg__topology *topology = mesh->topology;
    const bool *smooth = dg__role_values(mesh, DG__SMOOTH);
    if (smooth != NULL && is_split(mesh, smooth)) {
        DG__TRY(dg__fans_provide(context, mesh, fans));
        return run(context, mesh, write_normals, (job){*fans, .normals = normals});
    }
    dg__scratch scratch = {.heap = context->heap};
    const dg_vec3 *of_faces = dg__face_normals(context, &scratch, mesh);
    const dg_vec3 *of_vertices = smooth != NULL ? dg__vertex_normals(context, &scratch, mesh, of_faces) : NULL;
    for (uint32_t face = 0; !scratch.failed && face < topology->face_count; face++) {
        bool is_smooth = of_vertices != NULL && smooth[face];
        for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++)
            normals[corner] = is_smooth ? of_vertices[topology->corners[corner]] : of_faces[face];
    }
    return dg__scratch_end(&scratch, scratch.failed ? DG_ENOMEM : DG_OK);
}

/* Spherical coordinates round a fan's normal, and where its edges lie in them. */
typedef struct frame {
    dg_vec3 x, y, z; /* z is the normal, and x lies over the fan's first edge */
    float polar;     /* the mean angle from the normal to the edges */
    float azimuth;   /* of the last edge */
} frame;

static float azimuth_of(const frame *space, dg_vec3 direction)
{
    float angle = atan2f(dg__dot(direction, space->y), dg__dot(direction, space->x));
    return angle < 0 ? angle + TURN : angle;
}

static frame frame_of(const job *work, const surface *shape, uint32_t index)
{
    const blade *first = first_blade(work->fans, index), *end = first_blade(work->fans, index + 1);
    bool is_closed = work->fans->fans[index].is_closed;
    const blade *start = first;
    for (const blade *at = first; is_closed && work->face_ranks != NULL && at < end; at++)
        if (work->face_ranks[at->face] < work->face_ranks[start->face])
            start = at;
    dg_vec3 z = normal_of(work, shape, index), edge = spoke(work, shape, start, start->ahead);
    dg_vec3 y = dg__normalize(dg__cross(z, edge));
    if (dg__dot(y, y) == 0)
        y = dg__normalize(dg__perpendicular(z));
    /* A fan with one sharp edge also ends where it starts, and that edge counts once. */
    is_closed |= end[-1].behind == first->ahead;
    frame space = {dg__cross(y, z), y, z, is_closed ? 0 : angle_between(z, edge), TURN};
    for (const blade *at = first; at < end; at++)
        space.polar += angle_between(z, edge = spoke(work, shape, at, at->behind));
    space.polar /= (float)(end - first + !is_closed);
    /* As in Blender, a fan whose ends all but meet spans a full turn. */
    const float least_gap = 0.01414F;
    float azimuth = is_closed ? 0 : azimuth_of(&space, edge);
    if (azimuth > least_gap && azimuth < TURN - least_gap)
        space.azimuth = azimuth;
    return space;
}

/* An angle as a share of the way from 0 up to `edge`, or if it lies past that, as a negative one of the way down. */
static float share_of(float angle, float edge)
{
    edge = dg__clamp(edge, LEAST_ANGLE, TURN - LEAST_ANGLE);
    return angle <= edge ? angle / edge : (angle - TURN) / (TURN - edge);
}

static float angle_of(float share, float edge)
{
    edge = dg__clamp(edge, LEAST_ANGLE, TURN - LEAST_ANGLE);
    return share * (share >= 0 ? edge : TURN - edge);
}

static dg__lean lean_of(const frame *space, dg_vec3 direction)
{
    return (dg__lean){share_of(angle_between(space->z, direction), space->polar),
                      share_of(azimuth_of(space, direction), space->azimuth), 0};
}

static dg_vec3 direction_of(const frame *space, dg__lean lean)
{
    float polar = angle_of(lean.polar, space->polar), azimuth = angle_of(lean.azimuth, space->azimuth);
    dg_vec3 across = dg__add(dg__scale(space->x, cosf(azimuth)), dg__scale(space->y, sinf(azimuth)));
    return dg__add(dg__scale(across, sinf(polar)), dg__scale(space->z, cosf(polar)));
}

static dg_vec3 follow(const frame *from, const frame *to, dg_vec3 direction)
{
    return dg__dot(direction, direction) != 0 ? direction_of(to, lean_of(from, direction)) : direction;
}

static void store_tangent(float *to, dg_vec3 tangent, dg_vec3 normal)
{
    tangent = dg__normalize(dg__subtract(tangent, dg__scale(normal, dg__dot(normal, tangent))));
    memcpy(to, &tangent, sizeof tangent);
}

static void follow_fans(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    for (uint32_t index = begin; index < end; index++) {
        const frame from = frame_of(work, &work->anchor, index), to = frame_of(work, &work->now, index);
        for (const blade *at = first_blade(work->fans, index); at < first_blade(work->fans, index + 1); at++) {
            dg_vec3 normal = to.z;
            if (work->normals != NULL)
                normal = work->normals[at->corner] = follow(&from, &to, work->normals[at->corner]);
            if (work->tangents == NULL)
                continue;
            float *stored = work->tangents + 4 * (size_t)at->corner;
            store_tangent(stored, follow(&from, &to, dg__vec3(stored)), normal);
        }
    }
}

dg_status dg__fans_follow(const dg__context *context, const dg__fans *fans, const dg__mesh *mesh, dg_vec3 *normals,
                          float *tangents)
{
    dg__scratch scratch = {.heap = context->heap};
    const dg__mesh anchored = {.topology = mesh->topology, .positions = mesh->anchor};
    job work = {fans, .anchor = {mesh->anchor, dg__face_normals(context, &scratch, &anchored)}, .normals = normals,
                .tangents = tangents};
    return dg__scratch_end(&scratch, scratch.failed ? DG_ENOMEM : run(context, mesh, follow_fans, work));
}

static void write_leans(void *user, uint32_t begin, uint32_t end)
{
    const float least_spread = 2e-4F, least_polar = 1e-3F;
    const job *work = user;
    for (uint32_t index = begin; index < end; index++) {
        const blade *first = first_blade(work->fans, index), *last = first_blade(work->fans, index + 1);
        const frame space = frame_of(work, &work->now, index);
        dg_vec3 normal = work->normals[first->corner];
        /* The azimuth of a normal that hardly leans is only noise. */
        dg__lean lean = angle_between(space.z, normal) > least_polar ? lean_of(&space, normal) : (dg__lean){0};
        for (const blade *at = first; at < last; at++) {
            dg_vec3 spread = dg__subtract(work->normals[at->corner], normal);
            if (dg__dot(spread, spread) > least_spread)
                lean.is_free = 1;
        }
        for (const blade *at = first; at < last; at++)
            work->leans[at->corner] = lean;
    }
}

dg_status dg__fans_measure_leans(const dg__context *context, const dg__fans *fans, const dg__mesh *mesh,
                                 const dg_vec3 *normals, dg__lean *leans)
{
    return run(context, mesh, write_leans, (job){fans, .normals = (dg_vec3 *)normals, .leans = leans});
}

static void apply_leans(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    for (uint32_t index = begin; index < end; index++) {
        const blade *first = first_blade(work->fans, index), *last = first_blade(work->fans, index + 1);
        dg__lean sum = {0};
        for (const blade *at = first; at < last; at++) {
            const dg__lean *each = &work->leans[at->corner];
            sum = (dg__lean){sum.polar + each->polar, sum.azimuth + each->azimuth, sum.is_free + each->is_free};
        }
        if (sum.is_free != 0)
            continue;
        const frame space = frame_of(work, &work->now, index);
        float count = (float)(last - first);
        dg_vec3 normal = direction_of(&space, (dg__lean){sum.polar / count, sum.azimuth / count, 0});
        for (const blade *at = first; at < last; at++) {
            work->normals[at->corner] = normal;
            if (work->tangents == NULL)
                continue;
            float *stored = work->tangents + 4 * (size_t)at->corner;
            store_tangent(stored, dg__vec3(stored), normal);
        }
    }
}

dg_status dg__fans_apply_leans(const dg__context *context, const dg__fans *fans, const dg__mesh *mesh,
                               const dg__lean *leans, const uint32_t *face_ranks)
{
    return run(context, mesh, apply_leans,
               (job){fans, .normals = (dg_vec3 *)dg__role_values(mesh, DG__CUSTOM_NORMAL),
                     .tangents = (float *)dg__role_values(mesh, DG__TANGENT), .leans = (dg__lean *)leans,
                     .face_ranks = face_ranks});
}
