#include "geometry/deformation.h"

static void finish_deformation(void *data)
{
    const dg__deformation *deformation = data;
    dg__buffer_release(deformation->targets);
    dg__buffer_release(deformation->weights);
    dg__buffer_release(deformation->influences);
    dg__buffer_release(deformation->matrices);
    dg__buffer_release(deformation->boxes);
}

dg__deformation *dg__deformation_new(dg__heap *heap)
{
    return dg__buffer_new_record(heap, sizeof(dg__deformation), finish_deformation);
}

dg_status dg__deformation_add_skin(dg__heap *heap, dg__deformation *deformation, const dg__influences *influences,
                                   uint32_t joint_count)
{
    uint32_t count = DG__MAX(joint_count, influences->joint_count);
    if ((deformation->matrices = dg__buffer_new(heap, count * sizeof *deformation->matrices)) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i = DG__MAX(i + 1, joint_count))
        deformation->matrices[i] = (dg__joint_matrix){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    deformation->influences = dg__buffer_retain(influences);
    return DG_OK;
}

bool dg__deformation_equal(const dg__deformation *a, const dg__deformation *b)
{
    if (a == NULL || b == NULL)
        return a == b;
    return a->targets == b->targets && a->influences == b->influences && dg__buffer_equal(a->weights, b->weights) &&
           dg__buffer_equal(a->matrices, b->matrices) && a->boxes == b->boxes;
}

/* For each joint, the box around the vertices that it has a hold on. Without influences, joint 0 has them all. */
typedef struct dg__joint_boxes {
    const dg_vec3 *positions;
    const dg__influences *influences;
    dg_bounds boxes[];
} joint_boxes;

static const dg_bounds no_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static uint32_t joint_count_of(const dg__influences *influences)
{
    return influences != NULL ? influences->joint_count : 1;
}

static void finish_boxes(void *data)
{
    const joint_boxes *held = data;
    dg__buffer_release(held->positions);
    dg__buffer_release(held->influences);
}

static joint_boxes *measure_joints(dg__heap *heap, const dg_vec3 *positions, const dg__influences *influences)
{
    uint32_t joint_count = joint_count_of(influences), vertex_count = DG__BUFFER_COUNT(positions);
    joint_boxes *made = dg__buffer_new_record(heap, sizeof *made + joint_count * sizeof *made->boxes, finish_boxes);
    if (made == NULL)
        return NULL;
    made->positions = dg__buffer_retain(positions);
    made->influences = dg__buffer_retain(influences);
    if (influences == NULL) {
        made->boxes[0] = dg__bounds_of_points(positions, vertex_count);
        return made;
    }
    for (uint32_t joint = 0; joint < joint_count; joint++)
        made->boxes[joint] = no_box;
    for (size_t vertex = 0, i = 0; vertex < vertex_count; vertex++) {
        for (; i < (vertex + 1) * influences->width; i++) {
            dg_bounds *box = &made->boxes[influences->joints[i]];
            if (influences->weights[i] > 0)
                *box = dg__bounds_union(*box, (dg_bounds){positions[vertex], positions[vertex]});
        }
    }
    return made;
}

static dg_bounds add_boxes(dg_bounds a, dg_bounds b)
{
    return (dg_bounds){dg__add(a.min, b.min), dg__add(a.max, b.max)};
}

static dg_bounds morph_reach(const dg__deformation *deformation)
{
    dg_bounds sum = {0};
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(deformation->targets); i++) {
        float weight = deformation->weights[i];
        dg_bounds reach = deformation->targets[i].reach;
        dg_vec3 low = dg__scale(reach.min, weight), high = dg__scale(reach.max, weight);
        sum = add_boxes(sum, weight < 0 ? (dg_bounds){high, low} : (dg_bounds){low, high});
    }
    return sum;
}

dg_status dg__deformation_measure(dg__heap *heap, dg__deformation *deformation, const dg_vec3 *positions, void **cache)
{
    const joint_boxes *held = *cache;
    if (held == NULL || held->positions != positions || held->influences != deformation->influences) {
        dg__buffer_release(held);
        if ((held = *cache = measure_joints(heap, positions, deformation->influences)) == NULL)
            return DG_ENOMEM;
    }
    deformation->boxes = dg__buffer_retain(held);
    return DG_OK;
}

dg_bounds dg__deformation_bounds(const dg__deformation *deformation)
{
    const joint_boxes *held = deformation->boxes;
    /* A skinned vertex lies between the places that its joints carry it to. */
    dg_bounds reach = morph_reach(deformation), all = no_box;
    for (uint32_t joint = 0; joint < joint_count_of(deformation->influences); joint++) {
        if (held->boxes[joint].min.x > held->boxes[joint].max.x)
            continue;
        dg_bounds box = add_boxes(held->boxes[joint], reach);
        if (joint != 0) {
            dg_matrix matrix = dg__matrix_of_joint(&deformation->matrices[joint]);
            box = dg__bounds_transform(&matrix, box);
        }
        all = dg__bounds_union(all, box);
    }
    return all;
}
