#include "types/modifiers/deform.h"

#include "geometry/directions.h"

/* Ranges are multiples of every SIMD width, and short, so that the workers finish together. */
enum { FEWEST_TO_SHARE = 8192, SMALLEST_RANGE = 2048, MOST_RANGES = 64 };

typedef struct split {
    const dg__deform_pass *pass;
    dg__deform_kernel kernel;
    const void *job;
    uint32_t grain;
    dg_vec3 corners[2 * MOST_RANGES];
} split;

static void run_ranges(void *user, uint32_t begin, uint32_t end)
{
    split *work = user;
    for (; begin < end; begin += work->grain) {
        dg_bounds box = work->kernel(work->pass, work->job, begin, DG__MIN(begin + work->grain, end));
        size_t range = begin / work->grain;
        work->corners[2 * range] = box.min;
        work->corners[2 * range + 1] = box.max;
    }
}

static dg_bounds run_pass(dg_call *call, const dg__deform_pass *pass, dg__deform_kernel kernel, const void *job)
{
    uint32_t count = dg_call_input(call)->vertex_count;
    if (count == 0)
        return (dg_bounds){{0, 0, 0}, {0, 0, 0}};
    split work;
    work.pass = pass;
    work.kernel = kernel;
    work.job = job;
    work.grain =
        count <= FEWEST_TO_SHARE ? FEWEST_TO_SHARE : (count / (SMALLEST_RANGE * MOST_RANGES) + 1) * SMALLEST_RANGE;
    dg_call_parallel(call, count, work.grain, run_ranges, &work);
    return dg__bounds_of_points(work.corners, 2 * ((count - 1) / work.grain + 1));
}

void dg__deform_run(dg_call *call, const dg__deform_pass *pass, dg__deform_kernel kernel, const void *job)
{
    dg__mesh *made = dg__modifier_run_of(call)->made;
    made->bounds = run_pass(call, pass, kernel, job);
    made->has_bounds = true;
}

/* `normals` lie in the run's scratch, which may have failed to give them. */
static dg_status deform_along(dg_call *call, const dg_vec3 *normals, dg__deform_kernel kernel, const void *job)
{
    dg__deform_pass pass = {.from = dg_call_input(call)->positions, .vectors = normals};
    if (dg__modifier_scratch(call)->failed)
        return DG_ENOMEM;
    DG__TRY(dg_call_mask(call, &pass.weights));
    DG__TRY(dg_call_deform(call, &pass.to));
    dg__deform_run(call, &pass, kernel, job);
    return DG_OK;
}

dg_status dg__deform(dg_call *call, bool needs_normals, dg__deform_kernel kernel, const void *job)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    return deform_along(call,
                        needs_normals ? dg__vertex_normals(&run->context, &run->scratch, run->input.mesh, NULL) : NULL,
                        kernel, job);
}

dg_status dg__deform_along_custom_normals(dg_call *call, dg__deform_kernel kernel, const void *job)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    return deform_along(call, dg__shading_normals(&run->context, &run->scratch, run->input.mesh, false), kernel, job);
}

dg_bounds dg__deform_input_bounds(dg_call *call, const dg_matrix *matrix)
{
    const dg__mesh *input = dg__modifier_input(call);
    if (matrix == NULL && input->has_bounds)
        return input->bounds;
    return run_pass(call, &(dg__deform_pass){.from = input->positions}, DG__DEFORM_KERNEL(call, dg__transform_vertices),
                    matrix != NULL ? matrix : &dg__identity);
}

void dg__reads_relative_matrix(dg_reads *reads, dg_item object)
{
    if (dg__is_none(object))
        return;
    dg_reads_matrix(reads, object);
    dg_reads_own_matrix(reads);
}

void dg__declare_control_objects(void *user, const void *settings, dg_reads *reads)
{
    (void)user;
    const dg__type *type = reads->evaluated->entry.type;
    for (const dg_property_info *row = type->properties; row < type->properties + type->property_count; row++)
        if (row->type == DG_REFERENCE)
            dg__reads_relative_matrix(reads, dg__reference_at(settings, row->offset - type->own_offset));
}

bool dg__matrix_between(const dg_matrix *from, const dg_matrix *to, dg_matrix *matrix)
{
    if (from == NULL || to == NULL)
        return false;
    dg_matrix inverse = dg__matrix_inverse(to);
    *matrix = dg__matrix_multiply(&inverse, from);
    return true;
}

bool dg__matrix_from_object(dg_call *call, dg_item object, dg_matrix *matrix)
{
    return dg__matrix_between(dg_call_matrix(call, object), dg_call_own_matrix(call), matrix);
}

bool dg__matrix_to_object(dg_call *call, dg_item object, dg_matrix *matrix)
{
    return dg__matrix_between(dg_call_own_matrix(call), dg_call_matrix(call, object), matrix);
}
