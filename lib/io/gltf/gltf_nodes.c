/* The nodes of the model's scene, as objects under one root object, the holder. */
#include "io/gltf/gltf.h"

#include "base/rotation.h"

enum { UNUSED, SHOWN, HIDDEN };

typedef struct node_link {
    uint32_t parent;
    uint32_t visitor; /* from 1: the node whose walk up first came here */
    uint8_t use;
} node_link;

static dg_status find_parents(dg__gltf *gltf, node_link *links)
{
    const dg__gltf_value *nodes = &gltf->arrays[DG__GLTF_NODES];
    for (uint32_t i = 0; i < dg__gltf_length(nodes); i++)
        links[i].parent = DG__GLTF_NONE;
    for (uint32_t i = 0; i < dg__gltf_length(nodes); i++) {
        dg__gltf_value node = dg__gltf_element(nodes, i), children = dg__gltf_key(&node, "children");
        DG__TRY(dg__gltf_expect_array(gltf, &children));
        for (uint32_t k = 0, index; k < dg__gltf_length(&children); k++) {
            dg__gltf_value child = dg__gltf_element(&children, k);
            DG__TRY(dg__gltf_index(gltf, &child, nodes, &index));
            if (links[index].parent != DG__GLTF_NONE)
                return DG__GLTF_FAIL(gltf, DG_EINVAL, &child, "node %u is a child of node %u already", index,
                                     links[index].parent);
            links[index].parent = i;
        }
    }
    return DG_OK;
}

static dg_status refuse_loops(dg__gltf *gltf, node_link *links)
{
    for (uint32_t start = 0; start < dg__gltf_count(gltf, DG__GLTF_NODES); start++) {
        uint32_t at = start;
        for (; at != DG__GLTF_NONE && links[at].visitor == 0; at = links[at].parent)
            links[at].visitor = start + 1;
        if (at == DG__GLTF_NONE || links[at].visitor != start + 1)
            continue;
        dg__gltf_value node = dg__gltf_entry(gltf, DG__GLTF_NODES, at);
        return DG__GLTF_FAIL(gltf, DG_ECYCLE, &node, "the node is among its own descendants");
    }
    return DG_OK;
}

dg_status dg__gltf_choose_scene(dg__gltf *gltf)
{
    const dg_load_options *options = &gltf->io->options;
    const dg__gltf_value *scenes = &gltf->arrays[DG__GLTF_SCENES];
    dg__gltf_value chosen = {dg__json_get(gltf->root, "scene"), {.key = "scene"}};
    if (options->scene_name != NULL && options->scene_number != 0)
        return DG__IO_FAIL(gltf->io, DG_EINVAL, NULL, "the options pick a scene both by name and by number");
    if (options->scene_number > dg__gltf_length(scenes))
        return DG__GLTF_FAIL(gltf, DG_ERANGE, scenes, "there is no scene %u: the model has %u, counted from 0",
                             options->scene_number - 1, dg__gltf_length(scenes));
    if (options->scene_number != 0) {
        gltf->file_scene = options->scene_number - 1;
        return DG_OK;
    }
    if (options->scene_name != NULL) {
        DG__JSON_EACH (each, ARRAY, scenes->json) {
            const char *name = dg__json_text(dg__json_get(each.value, "name"));
            gltf->file_scene = each.index;
            if (name != NULL && strcmp(name, options->scene_name) == 0)
                return DG_OK;
        }
        return DG__GLTF_FAIL(gltf, DG_ENOTFOUND, scenes, "there is no scene named '%s'", options->scene_name);
    }
    if (chosen.json != NULL)
        DG__TRY(dg__gltf_index(gltf, &chosen, scenes, &gltf->file_scene));
    if (dg__gltf_length(scenes) <= 1)
        return DG_OK;
    return dg__io_warn(gltf->io, DG_EUNSUPPORTED, &scenes->at,
                       "each scene besides the default one is left out; an option of the load picks another");
}

/* Starts `queue` with the roots of the chosen scene; of the whole file if it has no scene. */
static dg_status show_roots(dg__gltf *gltf, node_link *links, uint32_t *queue, uint32_t *count)
{
    const dg__gltf_value *nodes = &gltf->arrays[DG__GLTF_NODES];
    dg__gltf_value scene = dg__gltf_entry(gltf, DG__GLTF_SCENES, gltf->file_scene),
                   roots = dg__gltf_key(&scene, "nodes");
    DG__TRY(dg__gltf_expect_array(gltf, &roots));
    for (uint32_t i = 0; i < dg__gltf_length(scene.json != NULL ? &roots : nodes); i++) {
        dg__gltf_value root = dg__gltf_element(&roots, i);
        uint32_t index = i;
        if (scene.json != NULL)
            DG__TRY(dg__gltf_index(gltf, &root, nodes, &index));
        if (scene.json != NULL && links[index].parent != DG__GLTF_NONE)
            return DG__GLTF_FAIL(gltf, DG_EINVAL, &root, "node %u is no root: it is a child of node %u", index,
                                 links[index].parent);
        if (links[index].parent == DG__GLTF_NONE && links[index].use == UNUSED) {
            links[index].use = SHOWN;
            queue[(*count)++] = index;
        }
    }
    return DG_OK;
}

/* A joint outside the scene still moves its skin, so it is made, with its ancestors, and hidden. */
static dg_status use_joints(dg__gltf *gltf, const dg__gltf_value *node, node_link *links)
{
    dg__gltf_value skin;
    if (dg__json_get(node->json, "skin") == NULL)
        return DG_OK;
    DG__TRY(dg__gltf_follow(gltf, node, "skin", DG__GLTF_SKINS, &skin));
    dg__gltf_value joints = dg__gltf_key(&skin, "joints");
    DG__TRY(dg__io_expect_array(gltf->io, &joints.at, joints.json));
    DG__TRY(dg__gltf_spend(gltf, node, (uint64_t)dg__gltf_length(&joints) * DG__GLTF_ITEM_BYTES));
    for (uint32_t i = 0, at; i < dg__gltf_length(&joints); i++) {
        dg__gltf_value joint = dg__gltf_element(&joints, i);
        DG__TRY(dg__gltf_index(gltf, &joint, &gltf->arrays[DG__GLTF_NODES], &at));
        for (; at != DG__GLTF_NONE && links[at].use == UNUSED; at = links[at].parent)
            links[at].use = HIDDEN;
    }
    return DG_OK;
}

static dg_status choose_nodes(dg__gltf *gltf, node_link *links)
{
    uint32_t *queue, count = 0;
    DG__TRY(DG__GLTF_NEW(gltf, queue, dg__gltf_count(gltf, DG__GLTF_NODES)));
    DG__TRY(show_roots(gltf, links, queue, &count));
    for (uint32_t i = 0; i < count; i++) {
        dg__gltf_value node = dg__gltf_entry(gltf, DG__GLTF_NODES, queue[i]);
        const dg__json *children = dg__json_get(node.json, "children");
        DG__JSON_EACH (child, ARRAY, children) {
            queue[count] = (uint32_t)dg__json_number(child.value);
            links[queue[count++]].use = SHOWN;
        }
        DG__TRY(use_joints(gltf, &node, links));
    }
    return DG_OK;
}

dg_status dg__gltf_set_matrix(dg_scene *scene, dg_item item, const char *path, const float column_major[16])
{
    float rows[12];
    for (uint32_t i = 0; i < DG__LENGTH(rows); i++)
        rows[i] = column_major[i % 4 * 4 + i / 4];
    return dg_item_set_floats(scene, item, path, rows, DG__LENGTH(rows));
}

typedef struct transform {
    float location[3], rotation[4], scale[3];
} transform;

/* False if the matrix shears or is near singular, so that no location, rotation and scale would reproduce it. */
static bool decompose(const float matrix[16], transform *trs)
{
    const float tolerance = 1e-5F;
    transform found;
    dg_vec3 axes[3];
    for (size_t i = 0; i < 3; i++) {
        found.location[i] = matrix[12 + i];
        found.scale[i] = dg__length(dg__vec3(matrix + 4 * i));
        if (!(found.scale[i] > 1e-15F && found.scale[i] < 1e15F))
            return false;
        axes[i] = dg__normalize(dg__vec3(matrix + 4 * i));
    }
    for (int i = 0; i < 3; i++)
        if (fabsf(dg__dot(axes[i], axes[(i + 1) % 3])) > tolerance)
            return false;
    if (dg__dot(axes[0], dg__cross(axes[1], axes[2])) < 0) {
        axes[0] = dg__scale(axes[0], -1);
        found.scale[0] = -found.scale[0];
    }
    dg_matrix turn = dg__matrix_of_columns(axes[0], axes[1], axes[2], (dg_vec3){0, 0, 0});
    dg_quat rotation = dg__quat_of_matrix(&turn);
    memcpy(found.rotation, &rotation, sizeof rotation);
    *trs = found;
    return true;
}

/* Follows a column-major matrix with a quarter turn about X, which is exact. */
static void turn_to_z_up(float matrix[16])
{
    for (float *column = matrix; column < matrix + 16; column += 4) {
        float y = column[1];
        column[1] = 0 - column[2];
        column[2] = y;
    }
}

static dg_status place(dg__gltf *gltf, const dg__gltf_value *node, dg_object object, bool is_turned)
{
    float parent_inverse[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    bool is_whole_matrix = false;
    transform trs = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    if (dg__json_get(node->json, "matrix") == NULL) {
        DG__TRY(dg__gltf_floats(gltf, node, "translation", trs.location, 3));
        DG__TRY(dg__gltf_floats(gltf, node, "rotation", trs.rotation, 4));
        DG__TRY(dg__gltf_floats(gltf, node, "scale", trs.scale, 3));
    } else {
        float matrix[16] = {0};
        DG__TRY(dg__gltf_floats(gltf, node, "matrix", matrix, 16));
        if (fabsf(matrix[3]) + fabsf(matrix[7]) + fabsf(matrix[11]) + fabsf(matrix[15] - 1) > 1e-4F)
            return DG__GLTF_FAIL(gltf, DG_EINVAL, node, "its matrix is not affine; it must be given column by column");
        is_whole_matrix = !decompose(matrix, &trs);
        if (is_whole_matrix)
            memcpy(parent_inverse, matrix, sizeof matrix);
    }
    if (is_turned)
        turn_to_z_up(parent_inverse);
    if (is_turned || is_whole_matrix)
        DG__TRY(DG__GLTF_CHECK(
            gltf, node,
            dg__gltf_set_matrix(gltf->scene, dg_object_item(object), "matrix_parent_inverse", parent_inverse)));
    dg_quat rotation = {trs.rotation[0], trs.rotation[1], trs.rotation[2], trs.rotation[3]};
    DG__TRY(DG__GLTF_CHECK(gltf, node, dg_object_set_location(gltf->scene, object, dg__vec3(trs.location))));
    DG__TRY(DG__GLTF_CHECK(gltf, node, dg_object_set_rotation(gltf->scene, object, rotation)));
    return DG__GLTF_CHECK(gltf, node, dg_object_set_scale(gltf->scene, object, dg__vec3(trs.scale)));
}

static dg_status set_visibility(dg__gltf *gltf, const dg__gltf_value *node, dg_object object)
{
    dg__gltf_value extensions = dg__gltf_key(node, "extensions");
    dg__gltf_value extension = dg__gltf_key(&extensions, "KHR_node_visibility");
    dg__gltf_value visible = dg__gltf_key(&extension, "visible");
    bool is_visible;
    DG__TRY(dg__gltf_expect_object(gltf, &extension));
    if (visible.json == NULL)
        return DG_OK;
    DG__TRY(dg__io_bool(gltf->io, &visible.at, visible.json, &is_visible));
    return DG__GLTF_CHECK(gltf, node,
                          dg_item_set_float(gltf->scene, dg_object_item(object), "visibility", is_visible ? 1 : 0));
}

static dg_status fill_object(dg__gltf *gltf, const dg__gltf_value *node, const node_link *self)
{
    dg_object object = gltf->objects[node->at.index];
    dg_object parent = self->parent != DG__GLTF_NONE ? gltf->objects[self->parent] : gltf->holder;
    uint32_t mesh;
    DG__TRY(DG__GLTF_CHECK(gltf, node, dg_object_set_parent(gltf->scene, object, parent)));
    DG__TRY(place(gltf, node, object, self->parent == DG__GLTF_NONE && (gltf->io->options.flags & DG_LOAD_Z_UP)));
    const char *name = dg__json_text(dg__json_get(node->json, "name"));
    if (name != NULL)
        DG__TRY(DG__GLTF_CHECK(gltf, node, dg_item_set_text(gltf->scene, dg_object_item(object), "source_name", name)));
    DG__TRY(set_visibility(gltf, node, object));
    if (self->use == HIDDEN)
        return DG__GLTF_CHECK(gltf, node, dg_item_set_int(gltf->scene, dg_object_item(object), "hide_viewport", true));
    DG__TRY(dg__gltf_add_camera_and_light(gltf, node));
    DG__TRY(dg__gltf_optional_index(gltf, node, "mesh", DG__GLTF_MESHES, &mesh));
    if (mesh == DG__GLTF_NONE && dg__io_member(node->json, "extensions.EXT_mesh_gpu_instancing") != NULL)
        DG__TRY(dg__gltf_leave_out(gltf, node, "instancing on a node with no mesh"));
    if (mesh == DG__GLTF_NONE)
        return DG_OK;
    if (gltf->meshes[mesh].serial == 0)
        DG__TRY(dg__gltf_add_mesh(gltf, mesh));
    DG__TRY(DG__GLTF_CHECK(gltf, node, dg_object_set_mesh(gltf->scene, object, gltf->meshes[mesh])));
    return dg__gltf_add_modifiers(gltf, node, mesh);
}

dg_status dg__gltf_add_nodes(dg__gltf *gltf)
{
    uint32_t count = dg__gltf_count(gltf, DG__GLTF_NODES);
    node_link *links;
    DG__TRY(DG__GLTF_NEW(gltf, links, count));
    DG__TRY(find_parents(gltf, links));
    DG__TRY(refuse_loops(gltf, links));
    DG__TRY(choose_nodes(gltf, links));
    for (uint32_t i = 0; i < count; i++) {
        dg__gltf_value node = dg__gltf_entry(gltf, DG__GLTF_NODES, i);
        dg_item item = {0};
        if (links[i].use != UNUSED)
            DG__TRY(dg__gltf_add_item(gltf, (dg_item){0}, "objects", &node, "Node", &item));
        gltf->objects[i] = dg_item_object(item);
    }
    for (uint32_t i = 0; i < count; i++) {
        dg__gltf_value node = dg__gltf_entry(gltf, DG__GLTF_NODES, i);
        if (links[i].use != UNUSED)
            DG__TRY(fill_object(gltf, &node, &links[i]));
    }
    return DG_OK;
}
