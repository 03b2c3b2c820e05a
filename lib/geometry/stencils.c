#include "geometry/stencils.h"

enum { LONGEST_RUN = 256, POINTS_PER_RANGE = 8192 };

typedef float point __attribute__((vector_size(4 * sizeof(float))));

dg_status dg__stencils_begin(dg__stencil_writer *writer, dg__scratch *scratch, uint32_t first, uint32_t count,
                             size_t sources)
{
    *writer = (dg__stencil_writer){.first = first};
    writer->runs = dg__scratch_take(scratch, count, sizeof *writer->runs);
    writer->sources = dg__scratch_take(scratch, sources, sizeof *writer->sources);
    return scratch->failed ? DG_ENOMEM : DG_OK;
}

static uint32_t *add_point(dg__stencil_writer *writer, dg__stencil_shape shape, size_t source_count)
{
    dg__stencil_run *end = writer->runs + writer->run_count;
    if (writer->run_count > 0 && end[-1].count < LONGEST_RUN && dg__same_bits(&end[-1].shape, &shape, sizeof shape))
        end[-1].count++;
    else
        writer->runs[writer->run_count++] =
            (dg__stencil_run){shape, writer->first + writer->count, 1, writer->source_count};
    writer->count++;
    uint32_t *sources = writer->sources + writer->source_count;
    writer->source_count += source_count;
    return sources;
}

uint32_t *dg__stencils_add(dg__stencil_writer *writer, dg__stencil_shape shape, uint32_t centre)
{
    uint32_t *sources = add_point(writer, shape, (size_t)1 + shape.near_count + shape.far_count);
    sources[0] = centre;
    return sources + 1;
}

void dg__stencils_add_terms(dg__stencil_writer *writer, const dg__stencil_term *terms, uint32_t count)
{
    memcpy(add_point(writer, (dg__stencil_shape){.term_count = count}, 2 * (size_t)count), terms,
           count * sizeof *terms);
}

static void finish_pass(void *data)
{
    const dg__stencils *pass = data;
    dg__buffer_release(pass->runs);
    dg__buffer_release(pass->sources);
    dg__buffer_release(pass->next);
}

dg_status dg__stencils_end(const dg__stencil_writer *writer, dg__heap *heap, dg__stencils **passes)
{
    if (writer->count == 0)
        return DG_OK;
    while (*passes != NULL)
        passes = &(*passes)->next;
    dg__stencils *pass = *passes = dg__buffer_new_record(heap, sizeof *pass, finish_pass);
    if (pass == NULL)
        return DG_ENOMEM;
    pass->first = writer->first;
    pass->count = writer->count;
    DG__TRY(dg__buffer_replace(heap, &pass->runs, writer->runs, writer->run_count * sizeof *writer->runs));
    return dg__buffer_replace(heap, &pass->sources, writer->sources, writer->source_count * sizeof *writer->sources);
}

typedef struct application {
    const dg__stencils *pass;
    const point *points;
    float *result;
    uint32_t width;
} application;

DG__INLINE point ring_sum(const point *points, const uint32_t *sources, uint32_t count)
{
    point sum = points[sources[0]];
#pragma GCC unroll 8
    for (uint32_t i = 1; i < count; i++)
        sum += points[sources[i]];
    return sum;
}

DG__INLINE void apply_shape(const application *job, const dg__stencil_run *run, uint32_t near_count, uint32_t far_count,
                            size_t width)
{
    const dg__stencil_shape shape = run->shape;
    const point *points = job->points;
    const uint32_t *sources = job->pass->sources + run->first_source;
    float *result = job->result + run->first * width;
    for (uint32_t left = run->count; left > 0; left--, result += width, sources += 1 + near_count + far_count) {
        point sum = points[sources[0]] * shape.centre;
        if (near_count > 0)
            sum += ring_sum(points, sources + 1, near_count) * shape.near;
        if (far_count > 0)
            sum += ring_sum(points, sources + 1 + near_count, far_count) * shape.far;
        if (width == 4)
            memcpy(result, &sum, sizeof sum);
        else
            for (size_t i = 0; i < 2; i++)
                result[i] = sum[i];
        if (width == 3)
            result[2] = sum[2];
    }
}

static void apply_terms(const application *job, const dg__stencil_run *run)
{
    const uint32_t *sources = job->pass->sources + run->first_source;
    for (size_t i = run->first; i < (size_t)run->first + run->count; i++) {
        point sum = {0};
        for (uint32_t left = run->shape.term_count; left > 0; left--, sources += 2) {
            dg__stencil_term term;
            memcpy(&term, sources, sizeof term);
            sum += job->points[term.source] * term.weight;
        }
        memcpy(job->result + i * job->width, &sum, job->width * sizeof *job->result);
    }
}

/* The two stencil shapes of a regular quad mesh get specialised loops, with no branch inside. */
DG__INLINE void apply_run(const application *job, const dg__stencil_run *run, size_t width)
{
    uint32_t near_count = run->shape.near_count, far_count = run->shape.far_count;
    if (near_count == 3 && far_count == 0)
        apply_shape(job, run, 3, 0, width);
    else if (near_count == 4 && far_count == 4)
        apply_shape(job, run, 4, 4, width);
    else if (run->shape.term_count > 0)
        apply_terms(job, run);
    else
        apply_shape(job, run, near_count, far_count, width);
}

static void apply_runs(void *user, uint32_t begin, uint32_t end)
{
    const application *job = user;
    for (const dg__stencil_run *run = job->pass->runs + begin; run < job->pass->runs + end; run++)
        if (job->width == 4)
            apply_run(job, run, 4);
        else
            apply_run(job, run, 3);
}

dg_status dg__stencils_apply(const dg__context *context, const dg__stencils *passes, const dg_vec3 *from,
                             dg_vec3 *result)
{
    size_t inputs = SIZE_MAX, total = 0;
    for (const dg__stencils *pass = passes; pass->next != NULL; pass = pass->next) {
        inputs = DG__MIN(inputs, pass->first);
        total = DG__MAX(total, (size_t)pass->first + pass->count);
    }
    point *points = dg__buffer_new(context->heap, total * sizeof *points);
    if (points == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < inputs; i++)
        points[i] = (point){from[i].x, from[i].y, from[i].z, 0};
    for (const dg__stencils *pass = passes; pass != NULL; pass = pass->next) {
        application job = {pass, points, (float *)points, 4};
        if (pass->next == NULL) {
            job.result = (float *)result;
            job.width = 3;
        }
        uint32_t runs = DG__BUFFER_COUNT(pass->runs), ranges = DG__MAX(pass->count / POINTS_PER_RANGE, 1U);
        dg__workers_split(context->workers, runs, (runs + ranges - 1) / ranges, apply_runs, &job);
    }
    dg__buffer_release(points);
    return DG_OK;
}
