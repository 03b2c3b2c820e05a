/* The modifiers through which a node uses its mesh: morph weights, a skin, and EXT_mesh_gpu_instancing. */
#include "io/gltf/gltf.h"

#include "base/rotation.h"

#include <stdio.h>

enum { MATRIX_FLOATS = 16 };

static dg_status store_morph(dg_scene *scene, dg_item object, const float *weights, uint32_t count, bool defers)
{
    dg_item modifier, weight;
    DG__TRY(dg_item_add(scene, object, "modifiers", "MORPH", DG__GLTF_MORPH, &modifier));
    DG__TRY(dg_item_set_int(scene, modifier, "defer_to_renderer", defers));
    for (uint32_t i = 0; i < count; i++) {
        DG__TRY(dg_item_add(scene, modifier, "weights", NULL, NULL, &weight));
        DG__TRY(dg_item_set_float(scene, weight, "value", weights[i]));
    }
    return DG_OK;
}

static dg_status add_morph(dg__gltf *gltf, const dg__gltf_value *node, uint32_t mesh, bool defers)
{
    dg__gltf_value entry = dg__gltf_entry(gltf, DG__GLTF_MESHES, mesh);
    uint32_t count = gltf->mesh_needs[mesh].morph_weights;
    float *weights;
    if (count == 0)
        return DG_OK;
    DG__TRY(dg__gltf_spend(gltf, node, (uint64_t)count * DG__GLTF_ITEM_BYTES));
    DG__TRY(DG__GLTF_NEW(gltf, weights, count));
    DG__TRY(dg__gltf_floats(gltf, &entry, "weights", weights, count));
    DG__TRY(dg__gltf_floats(gltf, node, "weights", weights, count));
    dg_item object = dg_object_item(gltf->objects[node->at.index]);
    return DG__GLTF_CHECK(gltf, node, store_morph(gltf->scene, object, weights, count, defers));
}

/* `inverse_bind` is column-major, or NULL. */
static dg_status store_joint(dg_scene *scene, dg_item modifier, dg_object object, const float *inverse_bind)
{
    dg_item joint;
    DG__TRY(dg_item_add(scene, modifier, "joints", NULL, NULL, &joint));
    DG__TRY(dg_item_set_reference(scene, joint, "object", dg_object_item(object)));
    return inverse_bind == NULL ? DG_OK : dg__gltf_set_matrix(scene, joint, "inverse_bind_matrix", inverse_bind);
}

static dg_status add_skin(dg__gltf *gltf, const dg__gltf_value *node, uint32_t mesh, bool defers)
{
    dg__gltf_value skin;
    dg__gltf_numbers matrices = {0};
    dg_item object = dg_object_item(gltf->objects[node->at.index]), modifier;
    DG__TRY(dg__gltf_follow(gltf, node, "skin", DG__GLTF_SKINS, &skin));
    dg__gltf_value joints = dg__gltf_key(&skin, "joints");
    uint32_t count = dg__gltf_length(&joints), needed = gltf->mesh_needs[mesh].joints;
    if (needed == 0)
        return dg__gltf_leave_out(gltf, node, "a skin on a mesh with no joint weights");
    if (needed > count)
        return DG__GLTF_FAIL(gltf, DG_ERANGE, node, "its mesh uses joint %u, and its skin has %u", needed - 1, count);
    if (dg__json_get(skin.json, "inverseBindMatrices") != NULL)
        DG__TRY(dg__gltf_read_floats(gltf, &skin, "inverseBindMatrices", MATRIX_FLOATS, 0, &matrices));
    if (matrices.count != 0 && matrices.count < count)
        return DG__GLTF_FAIL(gltf, DG_EINVAL, &skin, "it has %u joints, and inverse bind matrices for %u", count,
                             matrices.count);
    DG__TRY(DG__GLTF_CHECK(gltf, node, dg_item_add(gltf->scene, object, "modifiers", "SKIN", "Skin", &modifier)));
    DG__TRY(DG__GLTF_CHECK(gltf, node, dg_item_set_int(gltf->scene, modifier, "defer_to_renderer", defers)));
    for (uint32_t i = 0, index; i < count; i++) {
        dg__gltf_value joint = dg__gltf_element(&joints, i);
        const float *matrix = matrices.count != 0 ? matrices.floats + (size_t)i * MATRIX_FLOATS : NULL;
        DG__TRY(dg__gltf_index(gltf, &joint, &gltf->arrays[DG__GLTF_NODES], &index));
        DG__TRY(DG__GLTF_CHECK(gltf, &joint, store_joint(gltf->scene, modifier, gltf->objects[index], matrix)));
    }
    return DG_OK;
}

enum { TRANSLATION, ROTATION, SCALE, TRANSFORM_PARTS };

static const char *const part_names[TRANSFORM_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};

/* Every attribute's accessor has an element for each instance, and the first one says how many those are. */
static dg_status count_instances(dg__gltf *gltf, const dg__gltf_value *attributes, uint32_t *count)
{
    *count = 0;
    DG__TRY(dg__io_expect_object(gltf->io, &attributes->at, attributes->json));
    DG__JSON_EACH (each, OBJECT, attributes->json) {
        dg__gltf_value accessor;
        DG__TRY(dg__gltf_follow(gltf, attributes, each.key, DG__GLTF_ACCESSORS, &accessor));
        DG__TRY(dg__gltf_number(gltf, &accessor, "count", DG__GLTF_NONE, count));
        break;
    }
    return *count != 0 ? DG_OK : DG__GLTF_FAIL(gltf, DG_EINVAL, attributes, "there must be at least one instance");
}

static dg_status add_instance_attributes(dg__gltf *gltf, const dg__gltf_value *attributes, uint32_t count,
                                         dg_item modifier)
{
    DG__JSON_EACH (each, OBJECT, attributes->json) {
        dg_attribute made = {sizeof made, DG_DOMAIN_INSTANCE, .name = each.key, .count = count};
        dg__gltf_numbers numbers;
        uint32_t width, part = 0;
        while (part < TRANSFORM_PARTS && strcmp(each.key, part_names[part]) != 0)
            part++;
        if (part == TRANSFORM_PARTS && each.key[0] != '\0')
            DG__TRY(dg__gltf_custom_attribute_type(gltf, attributes, each.key, &made.type, &width));
        if (made.type == 0)
            continue;
        DG__TRY(dg__gltf_spend(gltf, attributes, DG__GLTF_ITEM_BYTES));
        DG__TRY(dg__gltf_read_mended(gltf, attributes, each.key, width, count, &numbers));
        made.values = numbers.floats;
        DG__TRY(DG__GLTF_CHECK(gltf, attributes, dg_attribute_set(gltf->scene, modifier, &made)));
    }
    return DG_OK;
}

static dg_matrix instance_matrix(const dg__gltf_numbers parts[TRANSFORM_PARTS], size_t index)
{
    dg_vec3 location = {0, 0, 0}, scale = {1, 1, 1};
    dg_quat rotation = {0, 0, 0, 1};
    if (parts[TRANSLATION].count != 0)
        location = dg__vec3(parts[TRANSLATION].floats + 3 * index);
    if (parts[ROTATION].count != 0)
        memcpy(&rotation, parts[ROTATION].floats + 4 * index, sizeof rotation);
    if (parts[SCALE].count != 0)
        scale = dg__vec3(parts[SCALE].floats + 3 * index);
    /* A quantised quaternion is only nearly of unit length. */
    return dg__matrix_compose(location, dg__quat_normalize(rotation), scale);
}

static dg_status add_instances(dg__gltf *gltf, const dg__gltf_value *node, const dg__gltf_value *extension)
{
    const uint32_t floats_each = sizeof(dg_matrix) / sizeof(float);
    dg__gltf_value attributes = dg__gltf_key(extension, "attributes");
    dg__gltf_numbers parts[TRANSFORM_PARTS] = {{0}};
    dg_item object = dg_object_item(gltf->objects[node->at.index]), modifier;
    dg_matrix *matrices;
    uint32_t count;
    DG__TRY(dg__gltf_expect_object(gltf, extension));
    DG__TRY(count_instances(gltf, &attributes, &count));
    if (count > INT32_MAX / floats_each)
        return DG__GLTF_FAIL(gltf, DG_ELIMIT, &attributes, "a node has at most %u instances", INT32_MAX / floats_each);
    for (int part = 0; part < TRANSFORM_PARTS; part++)
        if (dg__json_get(attributes.json, part_names[part]) != NULL)
            DG__TRY(dg__gltf_read_floats(gltf, &attributes, part_names[part], part == ROTATION ? 4 : 3, count,
                                         &parts[part]));
    /* This pays for the copies that the modifier and its result will hold. */
    DG__TRY(dg__gltf_spend(gltf, &attributes, 2 * (uint64_t)count * sizeof *matrices));
    DG__TRY(DG__GLTF_NEW(gltf, matrices, count));
    for (uint32_t i = 0; i < count; i++)
        matrices[i] = instance_matrix(parts, i);
    DG__TRY(
        DG__GLTF_CHECK(gltf, node, dg_item_add(gltf->scene, object, "modifiers", "INSTANCE", "Instances", &modifier)));
    DG__TRY(DG__GLTF_CHECK(
        gltf, &attributes,
        dg_item_set_floats(gltf->scene, modifier, "matrices", (const float *)matrices, floats_each * count)));
    return add_instance_attributes(gltf, &attributes, count, modifier);
}

dg_status dg__gltf_add_modifiers(dg__gltf *gltf, const dg__gltf_value *node, uint32_t mesh)
{
    const struct dg__gltf_block *mark = gltf->scratch;
    dg__gltf_value extensions = dg__gltf_key(node, "extensions");
    dg__gltf_value instancing = dg__gltf_key(&extensions, "EXT_mesh_gpu_instancing");
    /* Only the modifiers that end a stack can be deferred, and instances come after these. */
    bool defers = (gltf->io->options.flags & DG_LOAD_DEFER_SKINNING) != 0 && instancing.json == NULL;
    DG__TRY(add_morph(gltf, node, mesh, defers));
    if (dg__json_get(node->json, "skin") != NULL)
        DG__TRY(add_skin(gltf, node, mesh, defers));
    if (instancing.json != NULL)
        DG__TRY(add_instances(gltf, node, &instancing));
    dg__gltf_release(gltf, mark);
    return DG_OK;
}
