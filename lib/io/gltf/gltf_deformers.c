/* Morph targets and skins: what a mesh holds of them. */
#include "io/gltf/gltf.h"

#include <stdio.h>

enum { JOINTS_IN_SET = 4 };

/* What a target can move, and the shape key's property for it. */
static const char *const channels[][2] = {
    {"POSITION", "positions"}, {"NORMAL", "normal_offsets"}, {"TANGENT", "tangent_offsets"}};

static dg_status add_channel(dg__gltf *gltf, const dg__gltf_geometry *geometry, uint32_t index, size_t channel,
                             dg_item key)
{
    bool is_position = channel == 0;
    float *values = NULL;
    /* This pays for looking up the target in every primitive. */
    DG__TRY(dg__gltf_spend(gltf, geometry->value, geometry->primitive_count * sizeof(dg__gltf_value)));
    for (uint32_t i = 0; i < geometry->primitive_count; i++) {
        const dg__gltf_primitive *primitive = &geometry->primitives[i];
        dg__gltf_value targets = dg__gltf_key(&primitive->value, "targets"), target = dg__gltf_element(&targets, index);
        dg__gltf_numbers offsets = {0};
        if (dg__json_get(target.json, channels[channel][0]) != NULL)
            DG__TRY((is_position ? dg__gltf_read_floats : dg__gltf_read_mended)(gltf, &target, channels[channel][0], 3,
                                                                                primitive->positions.count, &offsets));
        if (values == NULL && (is_position || offsets.count != 0)) {
            DG__TRY(DG__GLTF_NEW(gltf, values, 3 * (size_t)geometry->vertex_count));
            if (is_position)
                memcpy(values, geometry->positions, geometry->vertex_count * sizeof(dg_vec3));
        }
        for (size_t k = 0; values != NULL && k < 3 * (size_t)offsets.count; k++)
            values[3 * (size_t)primitive->first_vertex + k] += offsets.floats[k];
    }
    return DG__GLTF_CHECK(gltf, geometry->value,
                          dg_item_set_floats(gltf->scene, key, channels[channel][1], values,
                                             values != NULL ? 3 * geometry->vertex_count : 0));
}

static dg_status add_shape_key(dg__gltf *gltf, const dg__gltf_geometry *geometry, uint32_t index)
{
    dg__gltf_value extras = dg__gltf_key(geometry->value, "extras"), names = dg__gltf_key(&extras, "targetNames");
    dg__gltf_value name = dg__gltf_element(&names, index);
    dg_item key;
    DG__TRY(dg__gltf_add_item(gltf, geometry->mesh, "shape_keys", &name, "Key", &key));
    for (size_t channel = 0; channel < DG__LENGTH(channels); channel++)
        DG__TRY(add_channel(gltf, geometry, index, channel, key));
    return DG_OK;
}

static dg_status warn_of_channels(dg__gltf *gltf, const dg__gltf_value *targets)
{
    DG__JSON_EACH (target, ARRAY, targets->json)
        DG__JSON_EACH (each, OBJECT, target.value) {
            size_t channel = 0;
            while (channel < DG__LENGTH(channels) && strcmp(each.key, channels[channel][0]) != 0)
                channel++;
            if (channel == DG__LENGTH(channels))
                DG__TRY(dg__gltf_leave_out(gltf, targets, "a morph of UVs, colours or other attributes"));
        }
    return DG_OK;
}

dg_status dg__gltf_add_shape_keys(dg__gltf *gltf, const dg__gltf_geometry *geometry)
{
    const struct dg__gltf_block *mark = gltf->scratch;
    uint32_t count = 0;
    for (uint32_t i = 0; i < geometry->primitive_count; i++) {
        dg__gltf_value targets = dg__gltf_key(&geometry->primitives[i].value, "targets");
        DG__TRY(dg__gltf_expect_objects(gltf, &targets));
        DG__TRY(warn_of_channels(gltf, &targets));
        count = DG__MAX(count, dg__gltf_length(&targets));
    }
    DG__TRY(dg__gltf_reserve_names(gltf, geometry->mesh, "shape_keys",
                                   dg__io_member(geometry->value->json, "extras.targetNames")));
    for (uint32_t index = 0; index < count; index++) {
        DG__TRY(add_shape_key(gltf, geometry, index));
        dg__gltf_release(gltf, mark);
    }
    gltf->mesh_needs[geometry->value->at.index].morph_weights = count;
    return DG_OK;
}

typedef struct attribute_name {
    char text[24];
} attribute_name;

static attribute_name name_in_set(const char *stem, uint32_t set)
{
    attribute_name name;
    snprintf(name.text, sizeof name.text, "%s_%u", stem, set);
    return name;
}

static uint32_t count_sets(const dg__gltf_primitive *primitive)
{
    uint32_t count = 0;
    while (dg__json_get(primitive->attributes.json, name_in_set("JOINTS", count).text) != NULL)
        count++;
    return count;
}

/* The influences of a whole mesh. */
typedef struct influences {
    uint32_t per_vertex, joints_needed;
    int32_t *joints;
    float *weights;
} influences;

static dg_status read_set(dg__gltf *gltf, const dg__gltf_primitive *primitive, uint32_t set, influences *all)
{
    attribute_name joints_key = name_in_set("JOINTS", set), weights_key = name_in_set("WEIGHTS", set);
    const dg__gltf_value *attributes = &primitive->attributes;
    uint32_t count = primitive->positions.count;
    dg__gltf_numbers joints, weights;
    DG__TRY(dg__gltf_read_indices(gltf, attributes, joints_key.text, JOINTS_IN_SET, count, &joints));
    DG__TRY(dg__gltf_read_floats(gltf, attributes, weights_key.text, JOINTS_IN_SET, count, &weights));
    for (size_t i = 0; i < (size_t)count * JOINTS_IN_SET; i++) {
        size_t vertex = i / JOINTS_IN_SET;
        size_t place = (primitive->first_vertex + vertex) * all->per_vertex + set * JOINTS_IN_SET + i % JOINTS_IN_SET;
        /* Writers leave anything in a joint that has no weight. */
        if (weights.floats[i] == 0)
            continue;
        if (weights.floats[i] < 0 || joints.indices[i] > UINT16_MAX)
            return DG__GLTF_FAIL(gltf, DG_ERANGE, attributes, "vertex %zu cannot have the weight %g for joint %u",
                                 vertex, weights.floats[i], joints.indices[i]);
        all->joints[place] = (int32_t)joints.indices[i];
        all->weights[place] = weights.floats[i];
        all->joints_needed = DG__MAX(all->joints_needed, joints.indices[i] + 1);
    }
    return DG_OK;
}

dg_status dg__gltf_add_joint_weights(dg__gltf *gltf, const dg__gltf_geometry *geometry)
{
    influences all = {0};
    for (uint32_t i = 0; i < geometry->primitive_count; i++)
        all.per_vertex = DG__MAX(all.per_vertex, JOINTS_IN_SET * count_sets(&geometry->primitives[i]));
    uint64_t count = (uint64_t)all.per_vertex * geometry->vertex_count;
    if (count == 0)
        return DG_OK;
    if (count > INT32_MAX)
        return DG__GLTF_FAIL(gltf, DG_ELIMIT, geometry->value, "a mesh has at most %d joint weights", INT32_MAX);
    DG__TRY(DG__GLTF_NEW(gltf, all.joints, count));
    DG__TRY(DG__GLTF_NEW(gltf, all.weights, count));
    for (uint32_t i = 0; i < geometry->primitive_count; i++)
        for (uint32_t set = count_sets(&geometry->primitives[i]); set-- > 0;)
            DG__TRY(read_set(gltf, &geometry->primitives[i], set, &all));
    gltf->mesh_needs[geometry->value->at.index].joints = all.joints_needed;
    dg_status status = dg_item_set_ints(gltf->scene, geometry->mesh, "joint_indices", all.joints, (uint32_t)count);
    if (status == DG_OK)
        status = dg_item_set_floats(gltf->scene, geometry->mesh, "joint_weights", all.weights, (uint32_t)count);
    return DG__GLTF_CHECK(gltf, geometry->value, status);
}
