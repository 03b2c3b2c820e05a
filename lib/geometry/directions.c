#include "geometry/directions.h"

enum { NORMAL, TANGENT, GRAIN = 8192 };

static bool has_directions(const dg__mesh *mesh)
{
    return dg__role(mesh, DG__CUSTOM_NORMAL) != NULL || dg__role(mesh, DG__TANGENT) != NULL;
}

void dg__directions_anchor(dg__mesh *mesh)
{
    dg__buffer_assign(&mesh->pending, NULL);
    dg__buffer_assign(&mesh->anchor, has_directions(mesh) ? mesh->positions : NULL);
}

static void finish_pending(void *data)
{
    const dg__deformation *pending = data;
    dg__buffer_release(pending->targets);
    dg__buffer_release(pending->weights);
    dg__buffer_release(pending->influences);
    dg__buffer_release(pending->matrices);
}

static dg_status put_directions(const dg__context *context, dg__mesh *made, const dg__mesh *from,
                                const dg__mapping *mapping)
{
    dg__attribute *directions[DG__DIRECTIONS] = {NULL};
    dg_status status = dg__directions_now(context, from, NULL, true, directions);
    for (int i = 0; i < DG__DIRECTIONS; i++) {
        if (status == DG_OK && directions[i] != NULL)
            status = dg__attributes_put(context, &made->attributes,
                                        mapping != NULL ? dg__attribute_inherit(context, mapping, directions[i])
                                                        : dg__buffer_retain(directions[i]));
        dg__buffer_release(directions[i]);
    }
    dg__directions_anchor(made);
    return status;
}

dg_status dg__directions_hold(const dg__context *context, dg__mesh *made, const dg__mesh *from)
{
    dg__directions_anchor(made);
    return dg__directions_are_settled(from) ? DG_OK : put_directions(context, made, from, NULL);
}

dg_status dg__directions_settle(const dg__context *context, dg__mesh *mesh)
{
    return dg__directions_are_settled(mesh) ? DG_OK : put_directions(context, mesh, mesh, NULL);
}

dg_status dg__directions_inherit(const dg__context *context, dg__mesh *made, const dg__mesh *from,
                                 const dg__mapping *mapping)
{
    return put_directions(context, made, from, mapping);
}

dg_status dg__directions_deform(const dg__context *context, dg__mesh *made, const dg__mesh *from,
                                const dg__deformation *deformation)
{
    if (from->anchor == NULL)
        return DG_OK;
    /* What is due can only be one morph and then one skin. */
    const dg__deformation *due = from->pending;
    if (!dg__buffer_equal(from->anchor, from->positions) ||
        (due != NULL && (due->influences != NULL || deformation->influences == NULL))) {
        DG__TRY(put_directions(context, made, from, NULL));
        due = NULL;
    }
    const dg__deformation *morph = due != NULL ? due : deformation;
    dg__deformation *pending = dg__buffer_new_record(context->heap, sizeof *pending, finish_pending);
    if (pending == NULL)
        return DG_ENOMEM;
    pending->targets = dg__buffer_retain(morph->targets);
    pending->weights = dg__buffer_retain(morph->weights);
    pending->influences = dg__buffer_retain(deformation->influences);
    pending->matrices = dg__buffer_retain(deformation->matrices);
    dg__directions_anchor(made);
    made->pending = pending;
    return DG_OK;
}

bool dg__directions_equal(const dg__mesh *a, const dg__mesh *b)
{
    const dg__deformation *p = a->pending, *q = b->pending;
    return dg__buffer_equal(a->anchor, b->anchor) &&
           dg__attributes_equal(dg__role(a, DG__CUSTOM_NORMAL), dg__role(b, DG__CUSTOM_NORMAL)) &&
           dg__attributes_equal(dg__role(a, DG__TANGENT), dg__role(b, DG__TANGENT)) &&
           (p == q || (p != NULL && q != NULL && p->targets == q->targets && p->influences == q->influences &&
                       dg__buffer_equal(p->weights, q->weights) && dg__buffer_equal(p->matrices, q->matrices)));
}

static void store_unit(float *to, dg_vec3 direction)
{
    direction = dg__direction_of(direction);
    memcpy(to, &direction, sizeof direction);
}

typedef struct deforming {
    const dg__deformation *pending; /* or NULL */
    int which;
    const uint32_t *vertices; /* of each element; NULL if the elements are vertices */
    const float *from;
    float *to;
} deforming;

static dg_vec3 morphed(const deforming *job, uint32_t vertex, dg_vec3 direction)
{
    const dg__morph_target *targets = job->pending->targets;
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(targets); i < count; i++) {
        const dg_vec3 *offsets = targets[i].direction_offsets[job->which];
        if (offsets != NULL && job->pending->weights[i] != 0 && vertex - targets[i].first < targets[i].count)
            direction = dg__add(direction, dg__scale(offsets[vertex - targets[i].first], job->pending->weights[i]));
    }
    return direction;
}

/* As a vertex shader does it: by the blend of the joints' matrices, and not by its inverse transpose. */
static dg_vec3 skinned(const dg__deformation *pending, uint32_t vertex, dg_vec3 direction, float *handedness)
{
    typedef float column __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float))));
    const dg__influences *influences = pending->influences;
    column x = {0}, y = {0}, z = {0};
    for (size_t i = (size_t)vertex * influences->width, end = i + influences->width; i < end; i++) {
        const column *columns = (const column *)pending->matrices[influences->joints[i]].column_major;
        x += columns[0] * influences->weights[i];
        y += columns[1] * influences->weights[i];
        z += columns[2] * influences->weights[i];
    }
    dg_vec3 a = {x[0], x[1], x[2]}, b = {y[0], y[1], y[2]}, c = {z[0], z[1], z[2]};
    if (handedness != NULL && dg__dot(a, dg__cross(b, c)) < 0)
        *handedness = -*handedness;
    column sum = x * direction.x + y * direction.y + z * direction.z;
    return (dg_vec3){sum[0], sum[1], sum[2]};
}

static void deform_range(void *user, uint32_t begin, uint32_t end)
{
    const deforming job = *(const deforming *)user;
    size_t width = job.which == TANGENT ? 4 : 3;
    for (size_t i = begin; i < end; i++) {
        uint32_t vertex = job.vertices != NULL ? job.vertices[i] : (uint32_t)i;
        dg_vec3 direction = dg__vec3(job.from + i * width);
        float *to = job.to + i * width;
        if (job.which == TANGENT)
            to[3] = job.from[i * width + 3] < 0 ? -1.0F : 1.0F;
        if (job.pending != NULL && dg__dot(direction, direction) > 0) {
            direction = morphed(&job, vertex, direction);
            if (job.pending->influences != NULL)
                direction = skinned(job.pending, vertex, direction, job.which == TANGENT ? to + 3 : NULL);
        }
        store_unit(to, direction);
    }
}

/* Applies what is pending. That is done on points if the attribute is, since they are fewer than corners. */
static dg__attribute *deformed(const dg__context *context, const dg__mesh *mesh, int which)
{
    const dg__attribute *authored = dg__role(mesh, DG__CUSTOM_NORMAL + which);
    bool is_on_points = authored->kind.domain == DG_DOMAIN_POINT;
    const dg__attribute *from =
        dg__attribute_on_domain(context, mesh->topology, authored, is_on_points ? DG_DOMAIN_POINT : DG_DOMAIN_CORNER);
    dg__attribute *made = from != NULL ? dg__attribute_new(context, from->kind, from->count, NULL) : NULL;
    if (made != NULL) {
        deforming job = {mesh->pending, which, is_on_points ? NULL : mesh->topology->corners, from->values,
                         (float *)made->values};
        dg__workers_split(context->workers, from->count, GRAIN, deform_range, &job);
    }
    const dg__attribute *spread =
        made != NULL ? dg__attribute_on_domain(context, mesh->topology, made, DG_DOMAIN_CORNER) : NULL;
    dg__buffer_release(from);
    dg__buffer_release(made);
    return (dg__attribute *)spread;
}

dg_status dg__directions_now(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans,
                             bool wants_tangents, dg__attribute *directions[DG__DIRECTIONS])
{
    float *values[DG__DIRECTIONS] = {NULL};
    for (int which = 0; mesh->anchor != NULL && which <= (wants_tangents ? TANGENT : NORMAL); which++) {
        if (dg__role(mesh, DG__CUSTOM_NORMAL + which) == NULL)
            continue;
        if ((directions[which] = deformed(context, mesh, which)) == NULL)
            return DG_ENOMEM;
        values[which] = (float *)directions[which]->values;
    }
    if ((values[NORMAL] == NULL && values[TANGENT] == NULL) || dg__buffer_equal(mesh->anchor, mesh->positions))
        return DG_OK;
    const dg__fans *own = NULL;
    dg_status status = dg__fans_provide(context, mesh, fans != NULL ? fans : &own);
    if (status == DG_OK)
        status = dg__fans_follow(context, fans != NULL ? *fans : own, mesh, (dg_vec3 *)values[NORMAL], values[TANGENT]);
    dg__buffer_release(own);
    return status;
}

/* As dg__corner_normals. The caller releases `*fans`. */
static dg_status corner_normals(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans,
                                dg_vec3 *normals)
{
    dg__attribute *directions[DG__DIRECTIONS] = {NULL};
    DG__TRY(dg__automatic_normals(context, mesh, fans, normals));
    dg_status status = dg__directions_now(context, mesh, fans, false, directions);
    for (uint32_t i = 0; status == DG_OK && directions[NORMAL] != NULL && i < mesh->topology->corner_count; i++) {
        dg_vec3 authored = ((const dg_vec3 *)directions[NORMAL]->values)[i];
        if (dg__dot(authored, authored) != 0)
            normals[i] = authored;
    }
    dg__buffer_release(directions[NORMAL]);
    return status;
}

dg_status dg__corner_normals(const dg__context *context, const dg__mesh *mesh, dg_vec3 *normals)
{
    const dg__fans *fans = NULL;
    dg_status status = corner_normals(context, mesh, &fans, normals);
    dg__buffer_release(fans);
    return status;
}

static dg_status measure_leans(const dg__context *context, const dg__mesh *mesh, dg__lean *leans)
{
    const dg__fans *fans = NULL;
    dg_vec3 *normals = dg__buffer_new(context->heap, mesh->topology->corner_count * sizeof *normals);
    dg_status status = normals != NULL ? corner_normals(context, mesh, &fans, normals) : DG_ENOMEM;
    if (status == DG_OK)
        status = dg__fans_provide(context, mesh, &fans);
    if (status == DG_OK)
        status = dg__fans_measure_leans(context, fans, mesh, normals, leans);
    dg__buffer_release(normals);
    dg__buffer_release(fans);
    return status;
}

dg_status dg__directions_refit(const dg__context *context, dg__mesh *made, const dg__mesh *from,
                               const dg__mapping *mapping, const uint32_t *face_ranks)
{
    const dg__attribute *normals = dg__role(made, DG__CUSTOM_NORMAL), *carried = NULL;
    const dg__fans *fans = NULL;
    if (normals == NULL || dg__has_fixed_normals(made))
        return DG_OK;
    dg__attribute *leans = dg__attribute_new(context, normals->kind, from->topology->corner_count, NULL);
    dg_status status = leans != NULL ? measure_leans(context, from, (dg__lean *)leans->values) : DG_ENOMEM;
    if (status == DG_OK)
        status = (carried = dg__attribute_inherit(context, mapping, leans)) != NULL
                     ? dg__fans_provide(context, made, &fans)
                     : DG_ENOMEM;
    if (status == DG_OK)
        status = dg__fans_apply_leans(context, fans, made, carried->values, face_ranks);
    dg__buffer_release(leans);
    dg__buffer_release(carried);
    dg__buffer_release(fans);
    return status;
}

const dg_vec3 *dg__shading_normals(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                   bool of_faces)
{
    const dg__topology *topology = mesh->topology;
    if (dg__role(mesh, DG__CUSTOM_NORMAL) == NULL)
        return of_faces ? dg__face_normals(context, scratch, mesh) : dg__vertex_normals(context, scratch, mesh, NULL);
    dg_vec3 *corners = dg__scratch_take(scratch, topology->corner_count, sizeof *corners);
    scratch->failed |= corners == NULL || dg__corner_normals(context, mesh, corners) != DG_OK;
    if (scratch->failed)
        return NULL;
    if (!of_faces)
        return dg__vertex_normals_of_corners(context, scratch, mesh, corners);
    dg_vec3 *faces = dg__scratch_filled(scratch, topology->face_count, sizeof *faces, 0);
    for (uint32_t face = 0; faces != NULL && face < topology->face_count; face++) {
        for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++)
            faces[face] = dg__add(faces[face], corners[corner]);
        faces[face] = dg__normalize(faces[face]);
    }
    return faces;
}

dg_status dg__directions_follow_copies(const dg__context *context, dg__mesh *made, const dg__mesh *from)
{
    uint32_t size = from->topology->vertex_count, total = made->topology->vertex_count;
    if (made->anchor == NULL || size == 0)
        return DG_OK;
    dg_vec3 *anchor = dg__buffer_new(context->heap, total * sizeof *anchor);
    if (anchor == NULL)
        return DG_ENOMEM;
    for (uint32_t first = 0; first < total; first += size)
        memcpy(anchor + first, from->positions, size * sizeof *anchor);
    dg__buffer_release(made->anchor);
    made->anchor = anchor;
    return DG_OK;
}

void dg__directions_transform(const dg__mesh *made, const dg_matrix *matrix, uint32_t begin, uint32_t end)
{
    static const dg_matrix nothing;
    float *normals = (float *)dg__role_values(made, DG__CUSTOM_NORMAL);
    float *tangents = (float *)dg__role_values(made, DG__TANGENT);
    if (matrix == NULL)
        matrix = &nothing;
    /* The cofactors, with the determinant's sign, are the inverse transpose up to a scale. */
    dg_vec3 x = dg__column(matrix, 0), y = dg__column(matrix, 1), z = dg__column(matrix, 2);
    float sign = dg__determinant(matrix) < 0 ? -1.0F : 1.0F;
    dg_matrix cofactors = dg__matrix_of_columns(dg__cross(y, z), dg__cross(z, x), dg__cross(x, y), (dg_vec3){0, 0, 0});
    for (size_t i = begin; normals != NULL && i < end; i++)
        store_unit(normals + 3 * i, dg__scale(dg__transform_direction(&cofactors, dg__vec3(normals + 3 * i)), sign));
    for (size_t i = begin; tangents != NULL && i < end; i++) {
        store_unit(tangents + 4 * i, dg__transform_direction(matrix, dg__vec3(tangents + 4 * i)));
        tangents[4 * i + 3] *= sign;
    }
}

void dg__directions_reverse(const dg__mesh *made, uint32_t begin, uint32_t end)
{
    float *normals = (float *)dg__role_values(made, DG__CUSTOM_NORMAL);
    float *tangents = (float *)dg__role_values(made, DG__TANGENT);
    for (size_t i = 3 * (size_t)begin; normals != NULL && i < 3 * (size_t)end; i++)
        normals[i] = -normals[i];
    for (size_t i = begin; tangents != NULL && i < end; i++)
        tangents[4 * i + 3] = -tangents[4 * i + 3];
}
