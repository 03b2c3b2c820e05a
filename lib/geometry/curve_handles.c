/* The handles of Bezier curves, which follow their points. */
#include "geometry/convert.h"
#include "geometry/curves.h"

dg_vec3 dg__aligned_handle(dg_vec3 point, dg_vec3 other, dg_vec3 handle)
{
    return dg__add(point,
                   dg__scale(dg__normalize(dg__subtract(point, other)), dg__length(dg__subtract(handle, point))));
}

/* `ways` lead from the point to its neighbours. */
static void update_point(dg_vec3 point, const dg_vec3 ways[2], const int32_t types[2], dg_vec3 *const handles[2])
{
    const float shortening = 2.5614F, most_uneven = 5; /* measured in Blender */
    float lengths[2];
    for (int side = 0; side < 2; side++)
        lengths[side] = dg__length(ways[side]) != 0 ? dg__length(ways[side]) : 1;
    dg_vec3 along = dg__subtract(dg__scale(ways[1], 1 / lengths[1]), dg__scale(ways[0], 1 / lengths[0]));
    float divisor = dg__length(along) * shortening;
    for (int side = 0; side < 2; side++) {
        float reach = DG__MIN(lengths[side], most_uneven * lengths[!side]);
        if (types[side] == DG__HANDLE_AUTO && divisor != 0)
            *handles[side] = dg__add(point, dg__scale(along, (side == DG__LEFT ? -reach : reach) / divisor));
        else if (types[side] == DG__HANDLE_VECTOR)
            *handles[side] = dg__add(point, dg__scale(ways[side], 1 / 3.0F));
    }
    for (int side = 0; side < 2; side++)
        if (types[side] == DG__HANDLE_ALIGN && types[!side] != DG__HANDLE_ALIGN)
            *handles[side] = dg__aligned_handle(point, *handles[!side], *handles[side]);
}

static void update_curve(const dg__curves *curves, dg__curve curve, dg_vec3 *const handles[2])
{
    for (uint32_t i = 0, at = curve.first; i < curve.count; i++, at++) {
        dg_vec3 point = curves->positions[at], ways[2];
        ways[DG__LEFT] = dg__subtract(curves->positions[dg__curve_point(&curve, (int64_t)i - 1)], point);
        ways[DG__RIGHT] = dg__subtract(curves->positions[dg__curve_point(&curve, (int64_t)i + 1)], point);
        /* An open curve goes straight on past its ends. */
        if (!curve.is_cyclic && (i == 0 || i + 1 == curve.count))
            ways[i != 0] = dg__scale(ways[i == 0], -1);
        update_point(point, ways,
                     (const int32_t[]){dg__handle_type(curves, DG__LEFT, at), dg__handle_type(curves, DG__RIGHT, at)},
                     (dg_vec3 *const[]){handles[DG__LEFT] + at, handles[DG__RIGHT] + at});
    }
}

/* `old` is NULL if the points have not moved. */
static dg_status update(const dg__context *context, dg__mesh *mesh, const dg_vec3 *old)
{
    dg__curves curves = dg__curves_of(mesh);
    uint32_t count = mesh->topology->vertex_count;
    dg_vec3 *handles[2];
    if (curves.handles[DG__LEFT] == NULL || curves.handles[DG__RIGHT] == NULL)
        return DG_OK;
    for (int side = 0; side < 2; side++) {
        DG__TRY(dg__curves_edit(context, mesh, dg__handle_names[side], &handles[side]));
        for (uint32_t i = 0; old != NULL && i < count; i++)
            handles[side][i] = dg__add(handles[side][i], dg__subtract(curves.positions[i], old[i]));
    }
    for (uint32_t i = 0; i < curves.count; i++) {
        dg__curve curve = dg__curve_at(&curves, i);
        if (curve.type == DG__CURVE_BEZIER && curve.count > 1)
            update_curve(&curves, curve, handles);
    }
    for (int side = 0; side < 2; side++)
        dg__make_finite((float *)handles[side], 3 * (size_t)count);
    return DG_OK;
}

dg_status dg__curves_update_handles(const dg__context *context, dg__mesh *curves)
{
    return update(context, curves, NULL);
}

dg_status dg__curves_follow_points(const dg__context *context, dg__mesh *curves, const dg_vec3 *old)
{
    return update(context, curves, old);
}

/* The inverse transpose, without the translation. */
static dg_matrix matrix_for_normals(const dg_matrix *matrix)
{
    dg_matrix inverse = dg__matrix_inverse(matrix);
    return dg__matrix_of_columns(dg__vec3(inverse.rows[0]), dg__vec3(inverse.rows[1]), dg__vec3(inverse.rows[2]),
                                 (dg_vec3){0, 0, 0});
}

static dg_status transform(const dg__context *context, dg__mesh *curves, const char *name, bool are_normals,
                           const dg__piece *pieces, uint32_t count)
{
    dg_vec3 *values = NULL;
    size_t first = 0;
    if (dg__attribute_named(curves->attributes, name, false) == NULL)
        return DG_OK;
    for (const dg__piece *piece = pieces; piece < pieces + count; first += piece++->mesh->topology->vertex_count) {
        if (piece->matrix == NULL || dg__attribute_named(piece->mesh->attributes, name, false) == NULL)
            continue;
        if (values == NULL)
            DG__TRY(dg__curves_edit(context, curves, name, &values));
        dg_matrix matrix = are_normals ? matrix_for_normals(piece->matrix) : *piece->matrix;
        for (size_t i = first; i < first + piece->mesh->topology->vertex_count; i++)
            values[i] = dg__transform_point(&matrix, values[i]);
    }
    if (values != NULL)
        dg__make_finite((float *)values, 3 * first);
    return DG_OK;
}

dg_status dg__curves_transform_handles(const dg__context *context, dg__mesh *curves, const dg__piece *pieces,
                                       uint32_t count)
{
    for (int side = 0; side < 2; side++)
        DG__TRY(transform(context, curves, dg__handle_names[side], false, pieces, count));
    return transform(context, curves, DG__FREE_NORMALS, true, pieces, count);
}
