/* LATTICE: free-form deformation. A vertex moves by a spline of how far the control points around it have moved. */
#include "scene/objects.h"
#include "types/modifiers/deform.h"
#include "types/modifiers/lattice.h"

enum { TAPS = DG__LATTICE_TAPS };

typedef struct settings {
    dg_item object;
    float strength;
} settings;

static const settings defaults = {.strength = 1};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(settings, strength, DG_FLOAT),
    {0},
};

/* clang-format off */
#define CARDINAL(t) {{-(t), 2 * (t), -(t), 0}, {2 - (t), (t) - 3, 0, 1}, {(t) - 2, 3 - 2 * (t), (t), 0}, {(t), -(t), 0, 0}}
/* clang-format on */

/* As dg__lattice_job.bases. A cardinal spline's tension is measured from Blender's results. */
static const float bases[][TAPS][TAPS] = {[DG__LATTICE_LINEAR] = {{0}, {0, 0, -1, 1}, {0, 0, 1, 0}, {0}},
                                          [DG__LATTICE_CARDINAL] = CARDINAL(0.71F),
                                          [DG__LATTICE_CATMULL_ROM] = CARDINAL(0.5F),
                                          [DG__LATTICE_BSPLINE] = {{-1 / 6.0F, 0.5F, -0.5F, 1 / 6.0F},
                                                                   {0.5F, -1, 0, 2 / 3.0F},
                                                                   {-0.5F, 0.5F, 0.5F, 1 / 6.0F},
                                                                   {1 / 6.0F, 0, 0, 0}}};

/* NULL unless the object's data is a lattice. */
static const dg__evaluated *lattice_of(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__evaluated *data = dg__evaluated_of(eval, ((const dg__object_settings *)object->settings)->data);
    return data != NULL && dg__evaluated_class(data) == &dg__lattice_class ? data : NULL;
}

static void declare(void *user, const void *data, dg_reads *reads)
{
    (void)user;
    const settings *own = data;
    const dg__evaluated *object = dg__evaluated_of(reads->eval, own->object);
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, object));
    if (object == NULL || lattice_of(reads->eval, object) == NULL)
        return;
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, lattice_of(reads->eval, object)));
    dg__reads_relative_matrix(reads, own->object);
    dg_reads_mesh(reads, own->object);
}

/* The lattice as one run finds it. */
typedef struct cage {
    const dg__lattice_settings *grid;
    const dg_vec3 *points;
    const float *weights; /* or NULL */
    dg_matrix to_mesh;
    float strength;
} cage;

static float at_rest(const dg__lattice_settings *grid, int axis, int32_t point)
{
    int32_t spans = grid->counts[axis] - 1;
    return spans != 0 ? grid->size[axis] * ((float)point / (float)spans - 0.5F) : 0;
}

static dg_matrix lattice_to_cells(const dg__lattice_settings *grid)
{
    dg_matrix matrix = {0};
    for (int axis = 0; axis < 3; axis++) {
        float spans = (float)(grid->counts[axis] - 1);
        matrix.rows[axis][axis] = spans / grid->size[axis];
        matrix.rows[axis][3] = DG__LATTICE_MARGIN + spans / 2;
    }
    return matrix;
}

/* Writes the cubics of one row along U, and gives their end. `values` has room for the channels of its points. */
static dg__row *fit_row(const cage *from, uint32_t channels, int32_t v, int32_t w, dg__row *values, dg__row *cubics)
{
    const dg__lattice_settings *grid = from->grid;
    int32_t count = grid->counts[0], first = (w * grid->counts[1] + v) * count;
    const dg__row *basis = (const dg__row *)bases[grid->interpolations[0]];
    for (int32_t u = 0; u < count; u++) {
        dg_vec3 rest = {at_rest(grid, 0, u), at_rest(grid, 1, v), at_rest(grid, 2, w)};
        dg_vec3 move = dg__transform_direction(&from->to_mesh, dg__subtract(from->points[first + u], rest));
        values[u] =
            (dg__row){move.x, move.y, move.z, from->weights != NULL ? from->weights[first + u] : 1} * from->strength;
    }
    for (int32_t cell = 0; cell < dg__lattice_cells(count); cell++) {
        const dg__row *taps[TAPS];
        for (int tap = 0; tap < TAPS; tap++)
            taps[tap] = &values[dg__lattice_point(count, cell, tap)];
        for (uint32_t i = 0; i < channels; i++)
            *cubics++ = basis[0] * (*taps[0])[i] + basis[1] * (*taps[1])[i] + basis[2] * (*taps[2])[i] +
                        basis[3] * (*taps[3])[i];
    }
    return cubics;
}

/* As in Blender, the strength and the modifier's own group count twice where the lattice has a group. */
static dg_status square_mask(dg_call *call)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    const float *mask;
    DG__TRY(dg_call_mask(call, &mask));
    if (mask == NULL)
        return DG_OK;
    float *squares = dg__scratch_take(&run->scratch, run->view.vertex_count, sizeof *squares);
    if (squares == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < run->view.vertex_count; i++)
        squares[i] = mask[i] * mask[i];
    dg__buffer_assign(&run->mask, squares);
    return DG_OK;
}

static dg_status deform(dg_call *call, const cage *from, const dg_matrix *to_lattice)
{
    const dg__lattice_settings *grid = from->grid;
    dg_matrix to_cells = lattice_to_cells(grid);
    dg__lattice_job job = {.to_cells = dg__matrix_multiply(&to_cells, to_lattice),
                           .channels = from->weights != NULL ? 4 : 3};
    memcpy(job.counts, grid->counts, sizeof job.counts);
    for (int axis = 1; axis < 3; axis++)
        memcpy(job.bases[axis - 1], bases[grid->interpolations[axis]], sizeof bases[0]);
    size_t cells = (size_t)dg__lattice_cells(grid->counts[0]) * (size_t)(grid->counts[1] * grid->counts[2]);
    dg__row *values = dg__scratch_take(dg__modifier_scratch(call), (size_t)grid->counts[0], sizeof *values);
    dg__row *cubics = dg__scratch_take(dg__modifier_scratch(call), cells * job.channels, sizeof *cubics);
    if (values == NULL || cubics == NULL)
        return DG_ENOMEM;
    job.cubics = (const float *)cubics;
    for (int32_t w = 0; w < grid->counts[2]; w++)
        for (int32_t v = 0; v < grid->counts[1]; v++)
            cubics = fit_row(from, job.channels, v, w, values, cubics);
    if (from->weights != NULL)
        DG__TRY(square_mask(call));
    return dg__deform(call, false, DG__DEFORM_KERNEL(call, dg__lattice_vertices), &job);
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *own = data;
    const dg__evaluated *object = dg__evaluated_of(call->eval, own->object);
    const dg__evaluated *lattice = object != NULL ? lattice_of(call->eval, object) : NULL;
    const dg__geometry *shaped = dg__call_geometry(call, own->object);
    dg_matrix to_lattice;
    if (object != NULL && lattice == NULL)
        dg__call_report(call, "its object is no lattice, so it does nothing");
    if (lattice == NULL || shaped == NULL || !dg__has_vertices(shaped->mesh) ||
        !dg__matrix_to_object(call, own->object, &to_lattice))
        return DG_OK;
    const dg__lattice_settings *grid = lattice->settings;
    if (shaped->mesh->topology->vertex_count != (uint32_t)(grid->counts[0] * grid->counts[1] * grid->counts[2])) {
        dg__call_report(call, "its lattice has %u positions for %d x %d x %d points, so it does nothing",
                        shaped->mesh->topology->vertex_count, grid->counts[0], grid->counts[1], grid->counts[2]);
        return DG_OK;
    }
    cage from = {grid, shaped->mesh->positions, NULL, dg__matrix_inverse(&to_lattice), own->strength};
    DG__TRY(dg__mesh_weights(call->eval->heap, shaped->mesh, grid->vertex_group, &from.weights));
    return deform(call, &from, &to_lattice);
}

dg_status dg__add_lattice_modifier(dg_scene *scene)
{
    static const dg__deformer type = DG__DEFORMER("LATTICE", declare);
    return dg__add_later_deformer(scene, &type);
}
