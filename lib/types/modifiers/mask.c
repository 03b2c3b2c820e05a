/* MASK: keeps the vertices whose weight is above a threshold, and the edges and faces among them. */
#include "geometry/contour.h"
#include "geometry/selection.h"
#include "types/modifiers/generators.h"

typedef struct mask {
    float threshold;
    bool use_smooth;
} mask;

static const dg_property_info properties[] = {
    DG__PROPERTY(mask, threshold, DG_FLOAT, .max = 1), DG__PROPERTY(mask, use_smooth, DG_BOOL), {0}};

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const mask *self = settings;
    const dg__modifier_settings *shared = run->call->evaluated->settings;
    const dg__mesh *input = run->input.mesh;
    uint32_t count = input->topology->vertex_count, threshold_bits;
    const float *weights;
    DG__TRY(dg__mesh_weights(run->context.heap, input, shared->vertex_group, &weights));
    if (weights == NULL)
        return DG_OK;
    bool *is_kept = dg__scratch_take(&run->scratch, count, sizeof *is_kept);
    if (is_kept == NULL)
        return DG_ENOMEM;
    /* Inverting takes the other side of the same contour; it does not invert the weights. */
    for (uint32_t i = 0; i < count; i++)
        is_kept[i] = (weights[i] > self->threshold) != shared->invert_vertex_group;
    if (memchr(is_kept, false, count) == NULL)
        return DG_OK;
    memcpy(&threshold_bits, &self->threshold, sizeof threshold_bits);
    dg__layout_key key = {input->topology, 0, is_kept};
    if (self->use_smooth)
        key = (dg__layout_key){key.from, (uint64_t)threshold_bits << 2 | shared->invert_vertex_group << 1 | 1, weights};
    DG__TRY(dg__layout_find(run->context.heap, run->cache, key));
    dg__layout *layout = *run->cache;
    if (layout->topology == NULL && self->use_smooth)
        DG__TRY(dg__contour_lay_out(&run->context, layout, (dg__contour){is_kept, weights, self->threshold}));
    else if (layout->topology == NULL)
        DG__TRY(dg__selection_lay_out(&run->context, layout, (dg__selection){.flags = is_kept}));
    return dg__layout_inherit(&run->context, layout, input, &run->made);
}

const dg__generator dg__mask_generator = {
    {.flags = DG_MODIFIER_MASKED, .name = "MASK", .settings_size = sizeof(mask), .properties = properties}, generate};
