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

/* Each step works on the result of the one before, and has the next layout in the cache's chain. */
typedef struct step {
    void **cache;
    const dg__mesh *from;
    dg__mesh *held; /* `from`, unless that is the modifier's input */
} step;

static void begin_step(dg__modifier_run *run, step *at)
{
    if (run->made == NULL)
        return;
    at->cache = &((dg__layout *)*at->cache)->next;
    dg__buffer_release(at->held);
    at->from = at->held = run->made;
    run->made = NULL;
}

static dg_status bisect(dg__modifier_run *run, const mirror *self, int axis, step *at)
{
    begin_step(run, at);
    dg__plane plane = plane_of(run, self, axis);
    if (self->use_bisect_flip_axis[axis])
        plane.normal = dg__scale(plane.normal, -1);
    return dg__bisect(&run->context, at->cache, at->from, plane, self->bisect_threshold, &run->made);
}

static dg_status merge_halves(dg__modifier_run *run, step *at, uint32_t *merges)
{
    begin_step(run, at);
    dg__copies whole = {.count = 1, .blends = true, .positions = (dg_vec3 *)at->from->positions};
    whole.merges = merges;
    DG__TRY(dg__copies_finish(&run->context, at->cache, at->from, &whole, &run->made));
    return dg__directions_refit(&run->context, run->made, at->from, &((dg__layout *)*at->cache)->mapping, NULL);
}

static dg_status reflect(dg__modifier_run *run, const mirror *self, int axis, step *at)
{
    begin_step(run, at);
    const dg__mesh *from = at->from;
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
    /* Authored normals lean in their fans, which are measured while the halves are apart. So those merge afterwards. */
    uint32_t *later_merges = dg__role(from, DG__CUSTOM_NORMAL) != NULL ? copies.merges : NULL;
    if (later_merges != NULL)
        copies.merges = NULL;
    DG__TRY(dg__copies_lay_out(&run->context, at->cache, from, &copies));
    DG__TRY(dg__mirror_attributes(&run->context, *at->cache, from->attributes, &mirroring));
    DG__TRY(dg__copies_mesh(&run->context, *at->cache, from, &copies, &run->made));
    dg__mirror_tangents(*at->cache, run->made, &mirroring);
    return later_merges != NULL ? merge_halves(run, at, later_merges) : DG_OK;
}

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const mirror *self = settings;
    step at = {run->cache, run->input.mesh, NULL};
    dg_status status = DG_OK;
    for (int axis = 0; status == DG_OK && axis < 3; axis++) {
        if (self->use_axis[axis] && self->use_bisect_axis[axis])
            status = bisect(run, self, axis, &at);
        if (self->use_axis[axis] && status == DG_OK)
            status = reflect(run, self, axis, &at);
    }
    dg__buffer_release(at.held);
    return status;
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
