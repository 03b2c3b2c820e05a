/* ARRAY: copies of the mesh, each one step on from the last. */
#include "geometry/copies.h"
#include "geometry/directions.h"
#include "geometry/point_grid.h"
#include "types/modifiers/deform.h"
#include "types/modifiers/generators.h"

enum { FIXED_COUNT, FIT_LENGTH };

typedef struct array {
    int32_t fit_type, count;
    float fit_length, merge_threshold, offset_u, offset_v;
    dg_vec3 relative_offset_displace, constant_offset_displace;
    dg_item offset_object;
    bool use_relative_offset, use_constant_offset, use_object_offset, use_merge_vertices;
} array;

static const dg_property_info properties[] = {
    DG__PROPERTY(array, fit_type, DG_ENUM, .options = DG__OPTIONS("FIXED_COUNT", "FIT_LENGTH")),
    DG__PROPERTY(array, count, DG_INT, .min = 1, .max = (float)INT32_MAX),
    DG__PROPERTY(array, fit_length, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(array, use_relative_offset, DG_BOOL),
    DG__PROPERTY(array, relative_offset_displace, DG_FLOAT, .width = 3),
    DG__PROPERTY(array, use_constant_offset, DG_BOOL),
    DG__PROPERTY(array, constant_offset_displace, DG_FLOAT, .width = 3),
    DG__PROPERTY(array, use_object_offset, DG_BOOL),
    DG__PROPERTY(array, offset_object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(array, use_merge_vertices, DG_BOOL),
    DG__PROPERTY(array, merge_threshold, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(array, offset_u, DG_FLOAT, .min = -1, .max = 1),
    DG__PROPERTY(array, offset_v, DG_FLOAT, .min = -1, .max = 1),
    {0},
};

static void declare(void *user, const void *settings, dg_reads *reads)
{
    (void)user;
    const array *self = settings;
    if (self->use_object_offset)
        dg__reads_relative_matrix(reads, self->offset_object);
}

static dg_matrix step_of(const dg__modifier_run *run, const array *self)
{
    dg_vec3 shift = self->use_constant_offset ? self->constant_offset_displace : (dg_vec3){0, 0, 0};
    if (self->use_relative_offset) {
        dg_bounds box = dg__bounds_of_points(run->input.mesh->positions, run->input.mesh->topology->vertex_count);
        shift = dg__add(shift, dg__multiply(self->relative_offset_displace, dg__subtract(box.max, box.min)));
    }
    dg_matrix step = dg__identity;
    if (self->use_object_offset)
        (void)dg__matrix_from_object(run->call, self->offset_object, &step);
    dg__set_column(&step, 3, dg__add(dg__column(&step, 3), shift));
    return step;
}

static uint64_t count_of(const array *self, const dg_matrix *step)
{
    /* Lets a length that is a whole number of steps hold its last copy in spite of rounding. */
    const float slack = 1e-6F;
    if (self->fit_type == FIXED_COUNT)
        return (uint64_t)self->count;
    float stride = dg__length(dg__column(step, 3));
    return stride > slack ? (uint64_t)fminf((self->fit_length + slack) / stride + 1, (float)UINT32_MAX) : 1;
}

static void place_copies(const dg__copies *copies, const dg__mesh *input, const dg_matrix *step)
{
    uint32_t size = input->topology->vertex_count;
    dg_matrix placement = dg__identity;
    memcpy(copies->positions, input->positions, size * sizeof(dg_vec3));
    for (size_t copy = 1; copy < copies->count; copy++) {
        const dg_matrix moved = placement = dg__matrix_multiply(&placement, step);
        dg_vec3 *positions = copies->positions + copy * size;
        for (uint32_t i = 0; i < size; i++)
            positions[i] = dg__transform_point(&moved, input->positions[i]);
    }
}

static bool only_shifts(dg_matrix step)
{
    dg__set_column(&step, 3, (dg_vec3){0, 0, 0});
    return dg__same_bits(&step, &dg__identity, sizeof step);
}

/* Where no vertices merge, the fans are the input's, so authored directions can follow each copy's surface. */
static dg_status finish_apart(dg__modifier_run *run, dg__copies copies)
{
    bool turns = !only_shifts(copies.step);
    copies.step = dg__identity;
    DG__TRY(dg__copies_finish(&run->context, run->cache, run->input.mesh, &copies, &run->made));
    return turns ? dg__directions_follow_copies(&run->context, run->made, run->input.mesh) : DG_OK;
}

/* Merges each vertex into the nearest vertex of the previous copy within `threshold`, and makes the result. */
static dg_status finish_merged(dg__modifier_run *run, const dg__copies *copies, float threshold)
{
    uint32_t size = run->input.mesh->topology->vertex_count;
    dg__point_grid grid = dg__point_grid_new(&run->scratch, size, threshold);
    bool has_merged = false;
    if (run->scratch.failed)
        return DG_ENOMEM;
    for (uint32_t before = 0; before < (copies->count - 1) * size; before += size) {
        dg__point_grid_reset(&grid, copies->positions + before);
        for (uint32_t i = 0; i < size; i++)
            dg__point_grid_add(&grid, i);
        for (uint32_t i = before + size; i < before + 2 * size; i++) {
            uint32_t nearest = dg__point_grid_nearest(&grid, copies->positions[i]);
            /* The search is quadratic if all vertices are within the threshold of each other. */
            if (!dg__modifier_may_visit(run->call, grid.visits))
                return DG_OK;
            if (nearest != DG__NO_INDEX) {
                has_merged = true;
                copies->merges[i] = copies->merges[before + nearest];
                copies->positions[i] = copies->positions[before + nearest];
            }
        }
    }
    if (!has_merged)
        return finish_apart(run, *copies);
    DG__TRY(dg__copies_finish(&run->context, run->cache, run->input.mesh, copies, &run->made));
    return dg__generator_refit(run, NULL);
}

typedef struct uv_shift {
    const array *self;
    const dg__layout *layout;
    uint32_t count;
} uv_shift;

static void shift_uvs(const void *user, float *uvs, float up)
{
    const uv_shift *job = user;
    for (uint32_t copy = 0, corner = 0; copy < job->count; copy++)
        for (uint32_t end = dg__copy_corner_end(job->layout, copy); corner < end; corner++, uvs += 2) {
            uvs[0] += (float)copy * job->self->offset_u;
            uvs[1] += (float)copy * job->self->offset_v * up;
        }
}

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const array *self = settings;
    dg_matrix step = step_of(run, self);
    uint64_t count = count_of(self, &step);
    dg__copies copies;
    if (count <= 1)
        return DG_OK;
    DG__TRY(dg__copies_begin(&run->context, &run->scratch, run->input.mesh, count, self->use_merge_vertices, &copies));
    copies.step = step;
    place_copies(&copies, run->input.mesh, &step);
    DG__TRY(self->use_merge_vertices ? finish_merged(run, &copies, self->merge_threshold) : finish_apart(run, copies));
    if (run->made == NULL || (self->offset_u == 0 && self->offset_v == 0))
        return DG_OK;
    return dg__generator_edit_uvs(run, shift_uvs, &(uv_shift){self, *run->cache, copies.count});
}

static const array defaults = {.count = 2,
                               .merge_threshold = 0.01F,
                               .relative_offset_displace = {1, 0, 0},
                               .constant_offset_displace = {1, 0, 0},
                               .use_relative_offset = true};

const dg__generator dg__array_generator = {{.name = "ARRAY",
                                            .settings_size = sizeof defaults,
                                            .defaults = &defaults,
                                            .properties = properties,
                                            .declare = declare},
                                           generate};
