#include "geometry/deformation.h"

static dg_status provide_buffer(dg__heap *heap, void *holder, size_t bytes)
{
    void *buffer;
    memcpy(&buffer, holder, sizeof buffer);
    return dg__buffer_bytes(buffer) == bytes ? DG_OK : dg__buffer_replace(heap, holder, NULL, bytes);
}

dg_status dg__deformation_add_morph(dg__heap *heap, dg__deformation *deformation, const dg__morph_target *targets)
{
    uint32_t count = DG__BUFFER_COUNT(targets);
    DG__TRY(provide_buffer(heap, &deformation->weights, count * sizeof *deformation->weights));
    for (uint32_t i = 0; i < count; i++)
        deformation->weights[i] = 0;
    deformation->targets = targets;
    return DG_OK;
}

dg_status dg__deformation_add_skin(dg__heap *heap, dg__deformation *deformation, const dg__influences *influences,
                                   uint32_t joint_count)
{
    uint32_t count = DG__MAX(joint_count, influences->joint_count);
    DG__TRY(provide_buffer(heap, &deformation->matrices, count * sizeof *deformation->matrices));
    for (uint32_t i = 0; i < count; i = DG__MAX(i + 1, joint_count))
        deformation->matrices[i] = (dg__joint_matrix){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    deformation->influences = influences;
    return DG_OK;
}

/* Without influences, joint 0 has all the vertices. */
typedef struct dg__joint_boxes {
    const dg_vec3 *positions;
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
}

static joint_boxes *measure_joints(dg__heap *heap, const dg_vec3 *positions, const dg__influences *influences)
{
    uint32_t joint_count = joint_count_of(influences), vertex_count = DG__BUFFER_COUNT(positions);
    joint_boxes *made = dg__buffer_new_record(heap, sizeof *made + joint_count * sizeof *made->boxes, finish_boxes);
    if (made == NULL)
        return NULL;
    made->positions = dg__buffer_retain(positions);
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

const dg__joint_boxes *dg__measure_joints(dg__heap *heap, const dg_vec3 *positions, const dg__influences *influences)
{
    /* The first result is cached in the influences, since every member of a crowd skins the same rest mesh. */
    _Atomic(const joint_boxes *) *first = influences != NULL ? &((dg__influences *)influences)->first_boxes : NULL;
    const joint_boxes *known = first != NULL ? atomic_load(first) : NULL;
    if (known != NULL && known->positions == positions)
        return dg__buffer_retain(known);
    const joint_boxes *made = measure_joints(heap, positions, influences);
    if (made != NULL && first != NULL && known == NULL && atomic_compare_exchange_strong(first, &known, made))
        dg__buffer_retain(made);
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

dg_bounds dg__deformation_bounds(const dg__deformation *deformation, const dg__joint_boxes *boxes)
{
    /* A skinned vertex is a convex blend of its joints' results, so the union of their boxes contains it. */
    dg_bounds reach = morph_reach(deformation), all = no_box;
    for (uint32_t joint = 0; joint < joint_count_of(deformation->influences); joint++) {
        if (boxes->boxes[joint].min.x > boxes->boxes[joint].max.x)
            continue;
        dg_bounds box = add_boxes(boxes->boxes[joint], reach);
        if (joint != 0) {
            dg_matrix matrix = dg__matrix_of_joint(&deformation->matrices[joint]);
            box = dg__bounds_transform(&matrix, box);
        }
        all = dg__bounds_union(all, box);
    }
    return all;
}
