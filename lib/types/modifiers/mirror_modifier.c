/* MIRROR: the mesh and its reflection, across each chosen axis in turn. */
#include "geometry/bisect.h"
#include "geometry/copies.h"
#include "geometry/directions.h"
#include "geometry/mirror_attributes.h"
#include "types/modifiers/deform.h"
#include "types/modifiers/generators.h"

typedef struct mirror {
    dg_item mirror_object;
    float merge_threshold, bisect_threshold;
    float mirror_offset_u, mirror_offset_v, offset_u, offset_v;
    bool use_axis[3], use_bisect_axis[3], use_bisect_flip_axis[3];
    bool use_mirror_merge, use_mirror_vertex_groups, use_mirror_u, use_mirror_v, use_mirror_udim;
} mirror;

static const dg_property_info properties[] = {
    DG__PROPERTY(mirror, use_axis, DG_BOOL, .width = 3),
    DG__PROPERTY(mirror, mirror_object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(mirror, use_mirror_merge, DG_BOOL),
    DG__PROPERTY(mirror, merge_threshold, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(mirror, use_bisect_axis, DG_BOOL, .width = 3),
    DG__PROPERTY(mirror, use_bisect_flip_axis, DG_BOOL, .width = 3),
    DG__PROPERTY(mirror, bisect_threshold, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(mirror, use_mirror_vertex_groups, DG_BOOL),
    DG__PROPERTY(mirror, use_mirror_u, DG_BOOL),
    DG__PROPERTY(mirror, use_mirror_v, DG_BOOL),
    DG__PROPERTY(mirror, use_mirror_udim, DG_BOOL),
    DG__PROPERTY(mirror, mirror_offset_u, DG_FLOAT, .min = -1, .max = 1),
    DG__PROPERTY(mirror, mirror_offset_v, DG_FLOAT, .min = -1, .max = 1),
    DG__PROPERTY(mirror, offset_u, DG_FLOAT, .min = -10000, .max = 10000),
    DG__PROPERTY(mirror, offset_v, DG_FLOAT, .min = -10000, .max = 10000),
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

/*
 * The mirror object's axis is a normal, so the transpose of the owner's matrix brings it into the owner's space. Its
 * length, which scales the bisect threshold, is as in Blender: under uniform scales, that of the axis in this space.
 */
static dg__plane plane_of(const dg__modifier_run *run, const mirror *self, int axis)
{
    dg_matrix placement;
    if (!dg__matrix_from_object(run->call, self->mirror_object, &placement))
        return (dg__plane){.normal = dg__column(&dg__identity, axis)};
    dg_vec3 in_world = dg__column(dg_call_matrix(run->call, self->mirror_object), axis);
    float normal[3], longest_squared = FLT_MIN;
    for (int i = 0; i < 3; i++) {
        dg_vec3 own = dg__column(dg_call_own_matrix(run->call), i);
        normal[i] = dg__dot(own, in_world);
        longest_squared = DG__MAX(longest_squared, dg__dot(own, own));
    }
    return (dg__plane){dg__column(&placement, 3), dg__scale(dg__vec3(normal), 1 / longest_squared)};
}

static dg_status bisect(dg__modifier_run *run, const mirror *self, int axis, void **cache, const dg__mesh *from)
{
    dg__plane plane = plane_of(run, self, axis);
    if (self->use_bisect_flip_axis[axis])
        plane.normal = dg__scale(plane.normal, -1);
    return dg__bisect(&run->context, cache, from, plane, self->bisect_threshold, &run->made);
}

/* Authored normals lean in their fans, so those are measured while the halves are apart, and `merges` come after. */
static bool merges_afterwards(const mirror *self, const dg__mesh *from)
{
    return self->use_mirror_merge && dg__role(from, DG__CUSTOM_NORMAL) != NULL;
}

static dg_status merge_halves(dg__modifier_run *run, void **cache, const dg__mesh *from, uint32_t *merges)
{
    dg__copies whole = {.count = 1, .blends = true, .positions = (dg_vec3 *)from->positions};
    whole.merges = merges;
    DG__TRY(dg__copies_finish(&run->context, cache, from, &whole, &run->made));
    return dg__directions_refit(&run->context, run->made, from, &((dg__layout *)*cache)->mapping, NULL);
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
            image = point = dg__mix(point, image, 0.5F);
        }
        copies.positions[i] = point;
        copies.positions[size + i] = image;
    }
    const dg__mirroring mirroring = {.swaps_groups = self->use_mirror_vertex_groups,
                                     .flips = {self->use_mirror_u, self->use_mirror_v},
                                     .flips_in_tiles = self->use_mirror_udim,
                                     .flip_offsets = {self->mirror_offset_u, self->mirror_offset_v},
                                     .offsets = {self->offset_u, self->offset_v}};
    uint32_t *merges = copies.merges;
    if (merges_afterwards(self, from))
        copies.merges = NULL;
    DG__TRY(dg__copies_lay_out(&run->context, cache, from, &copies));
    DG__TRY(dg__mirror_attributes(&run->context, *cache, from->attributes, &mirroring));
    dg__mesh *halves = NULL;
    dg_status status = dg__copies_mesh(&run->context, *cache, from, &copies, &halves);
    if (status == DG_OK)
        dg__mirror_tangents(*cache, halves, &mirroring);
    if (status == DG_OK && merges_afterwards(self, from))
        status = merge_halves(run, &((dg__layout *)*cache)->next, halves, merges);
    else
        dg__buffer_assign(&run->made, halves);
    dg__buffer_release(halves);
    return status;
}

/* Each step works on the result of the one before, and has the next layout in the cache's chain. */
static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const mirror *self = settings;
    void **cache = run->cache;
    for (int step = 0; step < 6; step++) {
        int axis = step / 2;
        bool bisects = step % 2 == 0;
        if (!self->use_axis[axis] || (bisects && !self->use_bisect_axis[axis]))
            continue;
        dg__mesh *half = run->made;
        run->made = NULL;
        dg_status status = (bisects ? bisect : reflect)(run, self, axis, cache, half != NULL ? half : run->input.mesh);
        bool took_two = !bisects && merges_afterwards(self, half != NULL ? half : run->input.mesh);
        dg__buffer_release(half);
        DG__TRY(status);
        for (int layouts = took_two ? 2 : 1; layouts > 0; layouts--)
            cache = &((dg__layout *)*cache)->next;
    }
    return DG_OK;
}

static const mirror defaults = {.merge_threshold = 0.001F,
                                .bisect_threshold = 0.001F,
                                .use_axis = {true},
                                .use_mirror_merge = true,
                                .use_mirror_vertex_groups = true};

const dg__generator dg__mirror_generator = {{.name = "MIRROR",
                                             .settings_size = sizeof defaults,
                                             .defaults = &defaults,
                                             .properties = properties,
                                             .declare = dg__declare_control_objects},
                                            generate};
