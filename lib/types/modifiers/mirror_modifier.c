/* MIRROR: the mesh and its reflection, across each chosen axis in turn. */
#include "geometry/copies.h"
#include "types/modifiers/deform.h"
#include "types/modifiers/generators.h"

typedef struct mirror {
    dg_item mirror_object;
    float merge_threshold;
    bool use_axis[3], use_mirror_merge;
} mirror;

static const dg_property_info properties[] = {
    DG__PROPERTY(mirror, use_axis, DG_BOOL, .width = 3),
    DG__PROPERTY(mirror, mirror_object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(mirror, use_mirror_merge, DG_BOOL),
    DG__PROPERTY(mirror, merge_threshold, DG_FLOAT, DG__NOT_NEGATIVE),
    {0},
};

static dg_matrix reflection_of(const dg__modifier_run *run, const mirror *self, int axis)
{
    dg_matrix flip = dg__identity, placement;
    flip.rows[axis][axis] = -1;
    if (!dg__matrix_from_object(run->call, self->mirror_object, &placement))
        return flip;
    dg_matrix inverse = dg__matrix_inverse(&placement), flipped = dg__matrix_multiply(&flip, &inverse);
    return dg__matrix_multiply(&placement, &flipped);
}

static dg_status reflect(dg__modifier_run *run, const mirror *self, int axis, void **cache, const dg__mesh *from)
{
    const dg_matrix reflection = reflection_of(run, self, axis);
    float reach = self->merge_threshold * self->merge_threshold;
    uint32_t size = from->topology->vertex_count;
    dg__copies copies;
    DG__TRY(dg__copies_begin(&run->context, &run->scratch, from, 2, self->use_mirror_merge, &copies));
    copies.flips = true;
    copies.step = reflection;
    for (uint32_t i = 0; i < size; i++) {
        dg_vec3 point = from->positions[i], image = dg__transform_point(&reflection, point);
        dg_vec3 gap = dg__subtract(image, point);
        if (copies.merges != NULL && dg__dot(gap, gap) < reach) {
            copies.merges[size + i] = i;
            point = dg__mix(point, image, 0.5F);
        }
        copies.positions[i] = point;
        copies.positions[size + i] = image;
    }
    return dg__copies_finish(&run->context, cache, from, &copies, &run->made);
}

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const mirror *self = settings;
    void **cache = run->cache;
    for (int axis = 0; axis < 3; axis++) {
        if (!self->use_axis[axis])
            continue;
        dg__mesh *half = run->made;
        run->made = NULL;
        dg_status status = reflect(run, self, axis, cache, half != NULL ? half : run->input.mesh);
        dg__buffer_release(half);
        DG__TRY(status);
        cache = &((dg__layout *)*cache)->next;
    }
    return DG_OK;
}

static const mirror defaults = {.merge_threshold = 0.001F, .use_axis = {true}, .use_mirror_merge = true};

const dg__generator dg__mirror_generator = {{.name = "MIRROR",
                                             .settings_size = sizeof defaults,
                                             .defaults = &defaults,
                                             .properties = properties,
                                             .declare = dg__declare_control_objects},
                                            generate};
