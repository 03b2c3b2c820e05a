#include "geometry/normals.h"

enum { GRAIN = 4096 };

typedef struct job {
    const dg__mesh *mesh;
    dg_vec3 *normals;
    float *angles;
} job;

DG__INLINE dg_vec3 twice_the_area(const dg__mesh *mesh, uint32_t face)
{
    const uint32_t *starts = mesh->topology->face_starts, *corners = mesh->topology->corners;
    dg_vec3 origin = mesh->positions[corners[starts[face]]], area = {0, 0, 0};
    dg_vec3 spoke = dg__subtract(mesh->positions[corners[starts[face] + 1]], origin);
    for (uint32_t corner = starts[face] + 2; corner < starts[face + 1]; corner++) {
        dg_vec3 next = dg__subtract(mesh->positions[corners[corner]], origin);
        area = dg__add(area, dg__cross(spoke, next));
        spoke = next;
    }
    return area;
}

dg_vec3 dg__face_area(const dg__mesh *mesh, uint32_t face)
{
    return dg__scale(twice_the_area(mesh, face), 0.5F);
}

dg_vec3 dg__face_normal(const dg__mesh *mesh, uint32_t face)
{
    dg_vec3 unit = dg__direction_of(twice_the_area(mesh, face));
    return dg__dot(unit, unit) > 0 ? unit : (dg_vec3){0, 0, 1};
}

static void find_face_normals(void *user, uint32_t first, uint32_t end)
{
    const job *work = user;
    for (uint32_t face = first; face < end; face++)
        work->normals[face] = dg__face_normal(work->mesh, face);
}

const dg_vec3 *dg__face_normals(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh)
{
    job work = {mesh, dg__scratch_take(scratch, mesh->topology->face_count, sizeof(dg_vec3)), NULL};
    if (scratch->failed)
        return NULL;
    dg__workers_split(context->workers, mesh->topology->face_count, GRAIN, find_face_normals, &work);
    return work.normals;
}

static void find_angles(void *user, uint32_t first, uint32_t end)
{
    const job *work = user;
    const uint32_t *starts = work->mesh->topology->face_starts, *corners = work->mesh->topology->corners;
    const dg_vec3 *positions = work->mesh->positions;
    for (uint32_t face = first; face < end; face++) {
        uint32_t start = starts[face], last = starts[face + 1] - 1;
        dg_vec3 in = dg__direction_of(dg__subtract(positions[corners[start]], positions[corners[last]]));
        for (uint32_t corner = start; corner <= last; corner++) {
            uint32_t next = corner == last ? start : corner + 1;
            dg_vec3 out = dg__direction_of(dg__subtract(positions[corners[next]], positions[corners[corner]]));
            work->angles[corner] = acosf(dg__clamp(-dg__dot(in, out), -1, 1));
            in = out;
        }
    }
}

/* Runs on one thread, so that the order of the float additions is fixed. */
DG__INLINE void add_up(const job *work, const dg_vec3 *normals, bool are_of_corners)
{
    const dg__topology *topology = work->mesh->topology;
    memset(work->normals, 0, topology->vertex_count * sizeof(dg_vec3));
    for (uint32_t face = 0; face < topology->face_count; face++)
        for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++) {
            dg_vec3 *sum = &work->normals[topology->corners[corner]];
            *sum = dg__add(*sum, dg__scale(normals[are_of_corners ? corner : face], work->angles[corner]));
        }
}

static void make_unit(void *user, uint32_t first, uint32_t end)
{
    const job *work = user;
    for (uint32_t i = first; i < end; i++) {
        dg_vec3 unit = dg__normalize(work->normals[i]);
        work->normals[i] = dg__dot(unit, unit) > 0 ? unit : dg__direction_of(work->mesh->positions[i]);
    }
}

DG__INLINE const dg_vec3 *blend_at_vertices(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                            const dg_vec3 *normals, bool are_of_corners)
{
    const dg__topology *topology = mesh->topology;
    job work = {mesh, dg__scratch_take(scratch, topology->vertex_count, sizeof(dg_vec3)),
                dg__scratch_take(scratch, topology->corner_count, sizeof(float))};
    if (scratch->failed)
        return NULL;
    dg__workers_split(context->workers, topology->face_count, GRAIN, find_angles, &work);
    add_up(&work, normals, are_of_corners);
    dg__workers_split(context->workers, topology->vertex_count, 4 * GRAIN, make_unit, &work);
    return work.normals;
}

const dg_vec3 *dg__vertex_normals(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                  const dg_vec3 *face_normals)
{
    if (face_normals == NULL)
        face_normals = dg__face_normals(context, scratch, mesh);
    return blend_at_vertices(context, scratch, mesh, face_normals, false);
}

static void add_face(job *work, uint32_t face)
{
    const dg__topology *topology = work->mesh->topology;
    dg_vec3 normal = dg__face_normal(work->mesh, face);
    find_angles(work, face, face + 1);
    for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++) {
        dg_vec3 *sum = &work->normals[topology->corners[corner]];
        *sum = dg__add(*sum, dg__scale(normal, work->angles[corner]));
    }
}

const dg_vec3 *dg__vertex_normals_of_group(dg__scratch *scratch, const dg__mesh *mesh, const float *weights)
{
    const dg__topology *topology = mesh->topology;
    job work = {mesh, dg__scratch_take(scratch, topology->vertex_count, sizeof(dg_vec3)),
                dg__scratch_take(scratch, topology->corner_count, sizeof(float))};
    if (scratch->failed)
        return NULL;
    memset(work.normals, 0, topology->vertex_count * sizeof(dg_vec3));
    for (uint32_t face = 0; face < topology->face_count; face++)
        for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++) {
            uint32_t vertex = topology->corners[corner];
            if (!(weights[vertex] > 0))
                continue;
            add_face(&work, face);
            break;
        }
    for (uint32_t vertex = 0; vertex < topology->vertex_count; vertex++)
        if (weights[vertex] > 0)
            make_unit(&work, vertex, vertex + 1);
    return work.normals;
}

const dg_vec3 *dg__vertex_normals_of_corners(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                             const dg_vec3 *corner_normals)
{
    return blend_at_vertices(context, scratch, mesh, corner_normals, true);
}
