/* UVs are subdivided as a mesh of their own: the same faces, cut apart along the seams. */
#include "geometry/subdivision.h"

/* Gives each corner a vertex of the cut mesh, one per distinct pair of vertex and UV. Returns their number. */
static uint32_t cut_along_seams(const dg__topology *from, const float *given, const dg__slots *seen, uint32_t *corners,
                                dg_vec3 *uvs)
{
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < from->corner_count; corner++) {
        /* Adding zero makes -0 the same as 0. */
        const float uv[2] = {given[2 * (size_t)corner] + 0.0F, given[2 * (size_t)corner + 1] + 0.0F};
        uint64_t place;
        memcpy(&place, uv, sizeof place);
        place = dg__scramble(dg__scramble(place) + from->corners[corner]);
        uint32_t *other = dg__slot_at(seen, place);
        while (*other != DG__NO_INDEX &&
               (from->corners[*other] != from->corners[corner] || !dg__same_bits(&uvs[corners[*other]], uv, sizeof uv)))
            other = dg__slot_at(seen, ++place);
        if (*other == DG__NO_INDEX) {
            *other = corner;
            uvs[count] = (dg_vec3){uv[0], uv[1], 0};
            corners[corner] = count++;
        } else
            corners[corner] = corners[*other];
    }
    return count;
}

static dg_status spread_over_corners(const dg__context *context, dg__scratch *scratch, const dg__topology *fine,
                                     const dg__stencils *stencils, const dg__mesh *cut, dg__subdivision how,
                                     float *of_corners)
{
    dg_vec3 *uvs = dg__scratch_take(scratch, fine->vertex_count, sizeof *uvs);
    if (scratch->failed)
        return DG_ENOMEM;
    DG__TRY(dg__stencils_apply(context, stencils, (const float *)cut->positions, 3, (float *)uvs));
    dg__subdivide_polygons(cut, how, fine, uvs);
    for (size_t corner = 0; corner < fine->corner_count; corner++)
        memcpy(of_corners + 2 * corner, &uvs[fine->corners[corner]], 2 * sizeof *of_corners);
    return DG_OK;
}

dg_status dg__subdivide_uvs(const dg__context *context, const dg__topology *from, dg__subdivision how,
                            const float *given, float *made)
{
    if (from->corner_count == 0)
        return DG_OK;
    dg__scratch scratch = {.heap = context->heap};
    dg__slots seen = dg__slots_new(&scratch, from->corner_count);
    uint32_t *corners = dg__scratch_take(&scratch, from->corner_count, sizeof *corners);
    dg_vec3 *uvs = dg__scratch_take(&scratch, from->corner_count, sizeof *uvs);
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    const dg__topology cut = {.vertex_count = cut_along_seams(from, given, &seen, corners, uvs),
                              .face_count = from->face_count,
                              .corner_count = from->corner_count,
                              .face_starts = from->face_starts,
                              .corners = corners};
    dg__topology *fine = NULL;
    dg__stencils *stencils = NULL;
    how.pinning = DG__MAX(how.pinning, DG__PIN_BOUNDARIES);
    dg_status status = dg__subdivide(context, &cut, how, &fine, &stencils);
    if (status == DG_OK)
        status = spread_over_corners(context, &scratch, fine, stencils, &(dg__mesh){.topology = &cut, .positions = uvs},
                                     how, made);
    dg__buffer_release(fine);
    dg__buffer_release(stencils);
    return dg__scratch_end(&scratch, status);
}
