#include "geometry/curve_draft.h"

#include "geometry/convert.h"

dg_status dg__curve_draft_begin(const dg__context *context, dg__scratch *scratch, const dg__mesh *from, uint64_t points,
                                bool has_handles, dg__curve_draft *draft)
{
    *draft = (dg__curve_draft){.from = dg__curves_of(from)};
    uint64_t sources = points * (dg__curve_types(&draft->from) & 1U << DG__CURVE_CATMULL_ROM ? 4 : 2);
    if (points > context->limit || sources > UINT32_MAX)
        return DG_ELIMIT;
    draft->curve_starts = dg__scratch_take(scratch, draft->from.count + (size_t)1, sizeof(uint32_t));
    draft->positions = dg__scratch_take(scratch, points, sizeof(dg_vec3));
    draft->starts = dg__scratch_take(scratch, points + 1, sizeof(uint32_t));
    draft->sources = dg__scratch_take(scratch, sources, sizeof(uint32_t));
    draft->weights = dg__scratch_take(scratch, sources, sizeof(float));
    for (int side = 0; has_handles && side < 2; side++) {
        draft->handles[side] = dg__scratch_filled(scratch, points, sizeof(dg_vec3), 0);
        draft->handle_types[side] = dg__scratch_filled(scratch, points, sizeof(int32_t), 0);
    }
    if (scratch->failed)
        return DG_ENOMEM;
    draft->curve_starts[0] = draft->starts[0] = 0;
    return DG_OK;
}

static uint32_t add(dg__curve_draft *draft, const uint32_t *sources, const float *weights, uint32_t count)
{
    uint32_t at = draft->starts[draft->count];
    dg_vec3 position = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++, at++) {
        draft->sources[at] = sources[i];
        draft->weights[at] = weights[i];
        position = dg__add(position, dg__scale(draft->from.positions[sources[i]], weights[i]));
    }
    draft->positions[draft->count] = position;
    draft->starts[draft->count + 1] = at;
    return draft->count++;
}

uint32_t dg__curve_draft_copy(dg__curve_draft *draft, uint32_t point)
{
    for (int side = 0; draft->handles[DG__LEFT] != NULL && side < 2; side++) {
        if (draft->from.handles[side] != NULL)
            draft->handles[side][draft->count] = draft->from.handles[side][point];
        draft->handle_types[side][draft->count] = dg__handle_type(&draft->from, side, point);
    }
    return add(draft, &point, &(float){1}, 1);
}

uint32_t dg__curve_draft_mix(dg__curve_draft *draft, uint32_t from, uint32_t to, float t)
{
    return add(draft, (const uint32_t[]){from, to}, (const float[]){1 - t, t}, 2);
}

uint32_t dg__curve_draft_on_segment(dg__curve_draft *draft, const dg__curve *curve, uint32_t segment, float t)
{
    uint32_t sources[4];
    float weights[4];
    for (int k = 0; k < 4; k++)
        sources[k] = dg__curve_point(curve, (int64_t)segment + k - 1);
    if (curve->type != DG__CURVE_CATMULL_ROM)
        return dg__curve_draft_mix(draft, sources[1], sources[2], t);
    dg__catmull_rom_weights(t, weights);
    return add(draft, sources, weights, 4);
}

void dg__curve_draft_keep(dg__curve_draft *draft, const dg__curve *curve)
{
    for (uint32_t i = 0; i < curve->count; i++)
        (void)dg__curve_draft_copy(draft, curve->first + i);
    dg__curve_draft_end_curve(draft);
}

dg_status dg__curve_draft_finish(const dg__context *context, const dg__curve_draft *draft, dg__shape *shape,
                                 dg__mesh **made)
{
    dg__make_finite((float *)draft->positions, 3 * (size_t)draft->count);
    DG__TRY(dg__curves_with_points(context, draft->from.mesh, draft->curve_starts, draft->positions,
                                   (dg__origins){draft->sources, draft->starts, draft->weights, false}, made));
    dg__shape_take(shape, DG_COMPONENT_CURVES, *made);
    for (int side = 0; draft->handles[DG__LEFT] != NULL && side < 2; side++) {
        dg__make_finite((float *)draft->handles[side], 3 * (size_t)draft->count);
        DG__TRY(dg__attributes_put(context, &(*made)->attributes,
                                   dg__attribute_make(context, dg__handle_names[side], DG_DOMAIN_POINT,
                                                      DG_ATTRIBUTE_FLOAT_VECTOR, draft->count, draft->handles[side])));
        DG__TRY(dg__attributes_put(context, &(*made)->attributes,
                                   dg__attribute_make(context, dg__handle_type_names[side], DG_DOMAIN_POINT,
                                                      DG_ATTRIBUTE_INT, draft->count, draft->handle_types[side])));
    }
    return DG_OK;
}

dg__bezier dg__bezier_split(dg__bezier *segment, float t)
{
    dg__bezier before;
    for (int level = 0; level < 4; level++) {
        before.points[level] = segment->points[0];
        for (int i = 0; i < 3 - level; i++)
            segment->points[i] = dg__mix(segment->points[i], segment->points[i + 1], t);
    }
    return before;
}
