/* Names, load options, extras, visibility and instancing of glTF models. */
#include "io/gltf/gltf_model.h"

#include <depsgraph/import.h>
#include <depsgraph/save.h>

#include <stdio.h>

#define MESH "`meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0}}]}]"
#define MOVE(node) "{`sampler`: 0, `target`: {`node`: " #node ", `path`: `translation`}}"
#define HIDDEN "`extensions`: {`KHR_node_visibility`: {`visible`: false}}"

static const char *name_of(const sample *m, dg_item item)
{
    dg_item_info info = {.size = sizeof info};
    OK(dg_item_get_info(m->s.scene, item, &info));
    return info.name;
}

static dg_object below(const sample *m, dg_object root, const char *name)
{
    dg_object found;
    OK(dg_object_find_descendant(m->s.scene, root, name, &found));
    return found;
}

/* The caller destroys the record. */
static dg_model *take_model(sample *m)
{
    dg_model *model = m->model;
    m->model = NULL;
    return model;
}

static void go_to(stage *s, double frame)
{
    OK(dg_scene_set_frame(s->scene, frame));
    step(s);
}

Test(gltf_nodes, a_generated_name_never_displaces_a_given_one)
{
    sample m = {0};
    ADD_TRIANGLE(&m);
    ADD_FLOATS(&m, "SCALAR", 0, 1, 2);
    load_sample(&m,
                "`nodes`: [{`mesh`: 0}, {`name`: `A`, `mesh`: 1}, {`name`: `A`}, {`name`: `A.2`}, {`name`: `Node.0`}],"
                "`materials`: [{}, {`name`: `Material.0`}],"
                "`meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0}, `targets`: [{}, {}]}],"
                " `extras`: {`targetNames`: [``, `Key.0`]}},"
                " {`name`: `Mesh.0`, `primitives`: [{`attributes`: {`POSITION`: 0}}]}],"
                "`animations`: [{`samplers`: [{`input`: 1, `output`: 0}], `channels`: [" MOVE(0) "," MOVE(
                    4) "]},"
                       " {`name`: `Animation.0`}]");
    const char *const names[] = {"Node.0.1", "A", "A.2.1", "A.2", "Node.0"};
    for (size_t i = 0; i < LENGTH(names); i++)
        cr_assert_str_eq(name_of(&m, dg_object_item(m.model->objects[i])), names[i]);
    cr_assert_str_eq(name_of(&m, dg_mesh_item(m.model->meshes[1])), "Mesh.0");
    cr_assert_str_eq(name_of(&m, dg_material_item(m.model->materials[1])), "Material.0");
    cr_assert_str_eq(name_of(&m, dg_clip_item(m.model->clips[1])), "Animation.0");
    cr_assert_str_eq(name_of(&m, item_at(&m.s, "meshes[0].shape_keys.key_blocks[1]")), "Key.0");
    /* Roles are as release 1.0 named them, since its stored clips hold those names. */
    dg_item target;
    OK(dg_item_get_reference(m.s.scene, dg_object_item(m.model->root), "roles['Node.0']", &target));
    cr_assert_eq(dg_item_object(target).index, m.model->objects[0].index);
    OK(dg_item_get_reference(m.s.scene, dg_object_item(m.model->root), "roles['Node.0.4']", &target));
    cr_assert_eq(dg_item_object(target).index, m.model->objects[4].index);
    close_sample(&m);
}

/* The root has these roles and no others, in this order. */
static void expect_roles(sample *m, const char *const *names, const uint32_t *nodes, uint32_t count)
{
    dg_item root = dg_object_item(m->model->root), role = {0}, target;
    for (uint32_t i = 0; i < count; i++) {
        OK(dg_item_next(m->s.scene, root, "roles", role, &role));
        cr_assert_str_eq(name_of(m, role), names[i]);
        OK(dg_item_get_reference(m->s.scene, role, "target", &target));
        cr_assert_eq(dg_item_object(target).index, m->model->objects[nodes[i]].index);
    }
    OK(dg_item_next(m->s.scene, root, "roles", role, &role));
    cr_assert_eq(role.serial, 0);
}

/* Node 5 is no joint, and node 6 is outside the scene. */
#define SKELETON                                                                                                       \
    "`scenes`: [{`nodes`: [0, 5]}], `skins`: [{`joints`: [0, 1, 2, 3]}, {`joints`: [3, 4, 6, 99, `x`]}],"              \
    "`nodes`: [{`name`: `Hips`, `children`: [1, 2, 3, 4]}, {`name`: `Arm`}, {`name`: `Arm`}, {`name`: `Arm.1`}, {},"   \
    " {`name`: `Prop`}, {`name`: `Stray`}]"

Test(gltf_nodes, every_joint_is_a_role_after_those_that_animations_give)
{
    sample m = {0};
    ADD_TRIANGLE(&m);
    ADD_FLOATS(&m, "SCALAR", 0, 1, 2);
    load_sample(&m, SKELETON);
    const char *const names[] = {"Hips", "Arm", "Arm.2", "Arm.1", "Node.4"};
    expect_roles(&m, names, (const uint32_t[]){0, 1, 2, 3, 4}, LENGTH(names));
    close_sample(&m);

    m = (sample){0};
    ADD_TRIANGLE(&m);
    ADD_FLOATS(&m, "SCALAR", 0, 1, 2);
    load_sample(&m, SKELETON
                ", `animations`: [{`samplers`: [{`input`: 1, `output`: 0}], `channels`: [" MOVE(5) "," MOVE(2) "]}]");
    const char *const animated_names[] = {"Prop", "Arm", "Hips", "Arm.1.1", "Arm.1", "Node.4"};
    expect_roles(&m, animated_names, (const uint32_t[]){5, 2, 0, 1, 3, 4}, LENGTH(animated_names));
    close_sample(&m);
}

Test(gltf_nodes, a_node_is_found_under_any_load_duplicate_or_pooled_copy)
{
    sample m = {0};
    dg_object roots[3], found;
    dg_pool pool;
    load_sample(&m, "`nodes`: [{`name`: `Left`, `children`: [1]}, {`name`: `Hand`, `translation`: [1, 0, 0]},"
                    "{`name`: `Right`, `children`: [3]}, {`name`: `Hand`, `translation`: [2, 0, 0]}]");
    OK(load_packed(&m));
    roots[0] = m.model->root;
    OK(dg_object_duplicate(m.s.scene, roots[0], &roots[1]));
    OK(dg_pool_create(m.s.scene, roots[0], NULL, &pool));
    OK(dg_pool_spawn(m.s.scene, pool, NULL, &roots[2], NULL));
    for (int i = 0; i < 3; i++)
        OK(dg_object_set_location(m.s.scene, roots[i], (dg_vec3){0, (float)i + 1, 0}));
    step(&m.s);
    for (int i = 0; i < 3; i++) {
        AT(place_of(&m.s, below(&m, roots[i], "Hand")), 1, (float)i + 1, 0);
        AT(place_of(&m.s, below(&m, below(&m, roots[i], "Right"), "Hand")), 2, (float)i + 1, 0);
    }
    OK(dg_pool_find_copy(m.s.scene, roots[2], "Hand", &found));
    AT(place_of(&m.s, found), 1, 3, 0);
    OK(dg_object_create(m.s.scene, "Sword", &found));
    REFUSED(m.s.scene, DG_ENOTFOUND, "Sword", dg_object_find_descendant(m.s.scene, roots[0], "Sword", &found));
    OK(dg_object_set_parent(m.s.scene, found, below(&m, roots[0], "Hand")));
    cr_assert_eq(below(&m, roots[0], "Sword").index, found.index);
    close_sample(&m);
}

#define TWO_SCENES                                                                                                     \
    "`scenes`: [{`nodes`: [0]}, {`name`: `Night`, `nodes`: [1]}], `nodes`: [{}, {`translation`: [1, 2, 3]}]"

Test(gltf_nodes, a_scene_is_picked_by_number_or_name)
{
    sample m = {.options.scene_number = 2};
    load_sample(&m, TWO_SCENES);
    cr_assert(m.model->objects[0].serial == 0 && m.model->objects[1].serial != 0);
    m.options = (dg_load_options){.scene_name = "Night"};
    load_sample(&m, TWO_SCENES);
    cr_assert(m.model->objects[0].serial == 0 && m.model->objects[1].serial != 0);
    cr_assert_str_eq(m.warnings, "");
    m.options.scene_number = 1;
    refuse_sample(&m, TWO_SCENES, DG_EINVAL, "both");
    m.options = (dg_load_options){.scene_name = "Day"};
    refuse_sample(&m, TWO_SCENES, DG_ENOTFOUND, "no scene named 'Day'");
    GIVES(DG_EINVAL, dg_scene_load_memory(m.s.scene, "{\"depsgraph\": 1}", 16, NULL, &m.options, NULL));
    m.options = (dg_load_options){.scene_number = 3};
    refuse_sample(&m, TWO_SCENES, DG_ERANGE, "no scene 2: the model has 2");
    close_sample(&m);
}

static dg_import *import_packed(sample *m, dg_import_options options)
{
    dg_import *import;
    options.size = sizeof options;
    OK(dg_import_start_memory(m->s.scene, m->file, m->file_size, NULL, &options, &import, NULL));
    while (dg_import_model(import) == NULL)
        OK(dg_import_step(import, 100, NULL));
    step(&m->s);
    return import;
}

Test(gltf_nodes, an_import_takes_the_options_and_can_be_shared)
{
    sample m = {.s = open_stage(NULL, NULL)};
    const char *text;
    ADD_TRIANGLE(&m);
    pack(&m, MESH ", `scenes`: [{}, {`name`: `Night`, `nodes`: [0]}],"
                  "`nodes`: [{`name`: `Lamp`, `mesh`: 0, `translation`: [1, 2, 3], `extras`: {`fuel`: `oil`}}]");
    dg_import *import =
        import_packed(&m, (dg_import_options){.flags = DG_LOAD_Z_UP, .prefix = "a/", .scene_name = "Night"});
    dg_object lamp = below(&m, dg_import_model(import)->root, "Lamp");
    AT(place_of(&m.s, lamp), 1, -3, 2);
    OK(dg_item_get_text(m.s.scene, dg_object_item(lamp), "['fuel'].text", &text));
    cr_assert_str_eq(text, "oil");
    m.options = (dg_load_options){.share = dg_import_model(import), .scene_number = 2};
    OK(load_packed(&m));
    step(&m.s);
    cr_assert_eq(mesh_of(&m.s, m.model->objects[0]).positions, mesh_of(&m.s, lamp).positions);
    dg_import_destroy(import);
    close_sample(&m);
}

/* A triangle with a morph target, skinned to a joint that the clip moves to (0, 2, 0). It also fades the material. */
static const char *add_character(sample *m)
{
    ADD_TRIANGLE(m);
    ADD_BYTES(m, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(m, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(m, "SCALAR", 0, 1);
    ADD_FLOATS(m, "VEC3", 0, 0, 0, 0, 2, 0);
    return "`nodes`: [{`mesh`: 0, `skin`: 0, `weights`: [1]}, {`name`: `Hip`}, {`matrix`: [1,0,0,0, 1,1,0,0, 0,0,1,0, "
           "0,0,2,1]}],"
           "`skins`: [{`joints`: [1]}], `materials`: [{`extras`: {`a`: 1}}],"
           "`meshes`: [{`extras`: {`b`: 2}, `primitives`: [{`material`: 0, `targets`: [{`POSITION`: 0}],"
           " `attributes`: {`POSITION`: 0, `JOINTS_0`: 1, `WEIGHTS_0`: 2}}]}],"
           "`animations`: [{`samplers`: [{`input`: 3, `output`: 4}, {`input`: 3, `output`: 3}], `channels`: [" MOVE(
               1) ","
                  " {`sampler`: 1, `target`: {`path`: `pointer`, `extensions`: {`KHR_animation_pointer`: {"
                  "  `pointer`: `/materials/0/pbrMetallicRoughness/roughnessFactor`}}}}]}]";
}

static uint32_t count_items(const sample *m, const char *path)
{
    uint32_t count = 0;
    for (dg_item item = SCENE; dg_item_next(m->s.scene, SCENE, path, item, &item) == DG_OK && item.serial != 0;)
        count++;
    return count;
}

Test(gltf_nodes, loads_share_meshes_materials_and_clips)
{
    sample m = {0};
    dg_material_values values = {.size = sizeof values};
    const char *character = add_character(&m);
    load_sample(&m, character);
    dg_model *first = take_model(&m);
    OK(dg_object_destroy(m.s.scene, first->root));
    m.options.share = first;
    OK(load_packed(&m));
    cr_assert_str_eq(m.warnings, "");
    cr_assert(count_items(&m, "meshes") == 1 && count_items(&m, "materials") == 1 && count_items(&m, "clips") == 1);
    OK(dg_object_play(m.s.scene, m.model->root, m.model->clips[0], 0, NULL));
    go_to(&m.s, 0.5);
    AT(mesh_of(&m.s, m.model->objects[0]).positions[1], 2, 1, 0);
    AT(mesh_of(&m.s, first->objects[0]).positions[1], 2, 0, 0);
    OK(dg_snapshot_get_material(m.s.snapshot, first->materials[0], &values));
    cr_assert_float_eq(values.roughness, 0.5, 1e-6);

    sample other = m;
    other.s = (stage){0};
    other.model = NULL;
    refuse_sample(&other, character, DG_EINVAL, "another scene");
    close_sample(&other);
    m.data[0] ^= 1;
    refuse_sample(&m, character, DG_EINVAL, "another file");
    m.data[0] ^= 1;
    OK(dg_item_remove(m.s.scene, dg_clip_item(first->clips[0])));
    step(&m.s);
    refuse_sample(&m, character, DG_ESTALE, "animations[0]: it cannot be shared");
    dg_model_destroy(first);
    close_sample(&m);
}

Test(gltf_nodes, z_up_leaves_the_root_free)
{
    sample m = {.options.flags = DG_LOAD_Z_UP};
    float matrix[16];
    load_sample(&m, add_character(&m));
    OK(dg_object_play(m.s.scene, m.model->root, m.model->clips[0], 0, NULL));
    OK(dg_object_set_rotation(m.s.scene, m.model->root, (dg_quat){0, 0, 1, 1}));
    OK(dg_object_set_location(m.s.scene, m.model->root, (dg_vec3){10, 0, 0}));
    go_to(&m.s, 1);
    AT(place_of(&m.s, m.model->objects[1]), 10, 0, 2);
    AT(mesh_of(&m.s, m.model->objects[0]).positions[1], 2, 2, 0);
    AT(place_of(&m.s, m.model->objects[2]), 12, 0, 0);
    OK(dg_snapshot_world_matrix(m.s.snapshot, m.model->objects[2], matrix));
    AT(((dg_vec3){matrix[4], matrix[5], matrix[6]}), 0, 1, 1);
    close_sample(&m);
}

Test(gltf_nodes, skinning_is_deferred)
{
    sample m = {.options.flags = DG_LOAD_DEFER_SKINNING};
    dg_skin_view skin = {.size = sizeof skin};
    load_sample(&m, add_character(&m));
    AT(mesh_of(&m.s, m.model->objects[0]).positions[1], 1, 0, 0);
    OK(dg_snapshot_get_skin(m.s.snapshot, m.model->objects[0], &skin));
    cr_assert(skin.morph_count == 1 && skin.joint_count == 2 && skin.morph_weights[0] == 1);
    close_sample(&m);
}

static void expect_custom(dg_scene *scene, const char *path, const char *type, float value, const char *text)
{
    dg_place place = {.size = sizeof place};
    const char *found;
    float number;
    OK(dg_item_get_place(scene, SCENE, path, &place));
    OK(dg_item_get_text(scene, place.item, "value_type", &found));
    cr_assert_str_eq(found, type);
    OK(dg_item_get_text(scene, place.item, "text", &found));
    cr_assert_str_eq(found, text);
    OK(dg_item_get_floats(scene, SCENE, path, &number, 1));
    cr_assert_eq(number, value, "%s", path);
}

static void expect_extras(dg_scene *scene)
{
    float tint[2];
    expect_custom(scene, "objects['N']['speed']", "NUMBER", 0.1F, "");
    expect_custom(scene, "objects['N']['id']", "NUMBER", 123456792.0F, "123456789");
    expect_custom(scene, "objects['N']['boss']", "BOOLEAN", 1, "");
    expect_custom(scene, "objects['N']['says']", "TEXT", 0, "[\"1\"]");
    expect_custom(scene, "objects['N']['loot']", "JSON", 0, "{\"a\": [1, \"x\\\"\", null], \"b\": {}}");
    expect_custom(scene, "objects['N']['tint']", "NUMBERS", 0, "");
    OK(dg_item_get_floats(scene, SCENE, "objects['N']['tint'].values", tint, 2));
    cr_assert(tint[0] == 0.25F && tint[1] == 3);
    expect_custom(scene, "objects['Model']['level']", "NUMBER", 7, "");
    expect_custom(scene, "objects['Model']['asset.extras']", "JSON", 0, "{\"author\": \"me\"}");
    expect_custom(scene, "meshes[0]['solid']", "BOOLEAN", 0, "");
    expect_custom(scene, "meshes[0]['primitives.0.extras']", "NUMBER", 4, "");
    expect_custom(scene, "materials[0]['extras']", "TEXT", 0, "wood");
    expect_custom(scene, "clips[0]['event']", "JSON", 0, "null");
}

Test(gltf_nodes, shading_extensions_outside_materials_are_passed_on)
{
    sample m = {0};
    dg_item property;
    ADD_TRIANGLE(&m);
    load_sample(&m, "`extensionsRequired`: [`KHR_materials_variants`], `materials`: [{}],"
                    "`extensions`: {`KHR_materials_variants`: {`variants`: [{`name`: `red`}]}, `ACME_sound`: {}},"
                    "`scenes`: [{`nodes`: [0], `extensions`: {`EXT_lights_image_based`: {`light`: 1}}}],"
                    "`nodes`: [{`name`: `N`, `mesh`: 0, `extensions`: {`EXT_lights_ies`: {`light`: 2}}}],"
                    "`meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0},"
                    " `extensions`: {`KHR_materials_variants`: {`mappings`: []}}}]}]");
    expect_custom(m.s.scene, "objects['Model']['file.extensions.KHR_materials_variants']", "JSON", 0,
                  "{\"variants\": [{\"name\": \"red\"}]}");
    expect_custom(m.s.scene, "objects['Model']['extensions.EXT_lights_image_based']", "JSON", 0, "{\"light\": 1}");
    expect_custom(m.s.scene, "objects['N']['extensions.EXT_lights_ies']", "JSON", 0, "{\"light\": 2}");
    expect_custom(m.s.scene, "meshes[0]['primitives.0.extensions.KHR_materials_variants']", "JSON", 0,
                  "{\"mappings\": []}");
    GIVES(DG_ENOTFOUND, dg_item_find(m.s.scene, dg_object_item(m.model->root), "properties",
                                     "file.extensions.ACME_sound", &property));
    close_sample(&m);
}

static dg_status keep_text(void *user, const char *text, size_t length)
{
    strncat(user, text, length);
    return DG_OK;
}

Test(gltf_nodes, extras_are_custom_properties_that_survive_undo_and_a_save)
{
    static const char file[] =
        "{\"asset\": {\"version\": \"2.0\", \"extras\": {\"author\": \"me\"}}, \"samplers\": [{\"extras\": 1}],"
        "\"scenes\": [{\"nodes\": [0], \"extras\": {\"level\": 7}}], \"materials\": [{\"extras\": \"wood\"}],"
        "\"animations\": [{\"extras\": {\"event\": null}}],"
        "\"accessors\": [{\"type\": \"VEC3\", \"componentType\": 5126, \"count\": 3}],"
        "\"meshes\": [{\"extras\": {\"solid\": false}, \"primitives\": [{\"attributes\": {\"POSITION\": 0}, "
        "\"extras\": 4}]}],"
        "\"nodes\": [{\"name\": \"N\", \"mesh\": 0, \"extras\": {\"speed\": 0.1, \"id\": 123456789, \"boss\": true,"
        " \"says\": \"[\\\"1\\\"]\", \"loot\": {\"a\": [1, \"x\\\"\", null], \"b\": {}}, \"tint\": [0.25, 3], \"\": 1,"
        " \"guid\": 9007199254740993}}]}";
    sample m = {.s = open_stage(NULL, NULL), .file_size = sizeof file - 1};
    stage saved = open_stage(NULL, NULL);
    char text[MODEL_ROOM] = "";
    memcpy(m.file, file, sizeof file);
    OK(dg_history_start(m.s.scene, NULL));
    OK(load_packed(&m));
    WARNED(&m, "nodes[0].extras['']: it is left out");
    WARNED(&m, "extras['guid']: a whole number");
    WARNED(&m, "samplers[0]: \"extras\"");
    OK(dg_history_commit(m.s.scene, "load", 0));
    OK(dg_history_undo(m.s.scene));
    OK(dg_history_redo(m.s.scene));
    expect_extras(m.s.scene);
    OK(dg_scene_write(m.s.scene, keep_text, text, NULL, NULL));
    OK(dg_scene_load_memory(saved.scene, text, strlen(text), NULL, NULL, NULL));
    expect_extras(saved.scene);
    close_stage(&saved);
    close_sample(&m);
}

static bool is_drawn(const stage *s, dg_object object)
{
    float matrix[16];
    return dg_snapshot_world_matrix(s->snapshot, object, matrix) == DG_OK;
}

/* A bit for each node that the snapshot has. */
static uint32_t drawn_nodes(const sample *m)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < m->model->node_count; i++)
        bits |= (uint32_t)is_drawn(&m->s, m->model->objects[i]) << i;
    return bits;
}

Test(gltf_nodes, visibility_hides_a_subtree_and_is_animated)
{
    sample m = {0};
    dg_player player;
    bool is_visible;
    ADD_TRIANGLE(&m);
    ADD_FLOATS(&m, "SCALAR", 0, 1, 2);
    ADD_BYTES(&m, "SCALAR", 0, 1, 0);
    load_sample(&m, MESH
                ", `nodes`: [{`children`: [1, 2], " HIDDEN "}, {`mesh`: 0}, {`children`: [3], " HIDDEN "}, {}, {}],"
                "`animations`: [{`samplers`: [{`input`: 1, `output`: 2, `interpolation`: `STEP`}],"
                " `channels`: [{`sampler`: 0, `target`: {`path`: `pointer`, `extensions`: {"
                "  `KHR_animation_pointer`: {`pointer`: `/nodes/0/extensions/KHR_node_visibility/visible`}}}}]}]");
    cr_assert_eq(drawn_nodes(&m), 0x10);
    OK(dg_object_is_visible(m.s.scene, m.model->objects[1], &is_visible));
    cr_assert(!is_visible);
    OK(dg_object_play(m.s.scene, m.model->root, m.model->clips[0], 0, &player));
    go_to(&m.s, 1);
    cr_assert_eq(drawn_nodes(&m), 0x13);
    cr_assert_eq(mesh_of(&m.s, m.model->objects[1]).vertex_count, 3);
    cr_assert(changes_of(&m.s, m.model->objects[1]) & DG_CHANGE_CREATED);
    go_to(&m.s, 1.5);
    cr_assert_eq(change_count(&m.s), 0);
    go_to(&m.s, 2);
    cr_assert_eq(drawn_nodes(&m), 0x10);
    cr_assert(changes_of(&m.s, m.model->objects[1]) & DG_CHANGE_DESTROYED);
    go_to(&m.s, 1);
    OK(dg_player_stop(m.s.scene, player));
    OK(dg_object_set_parent(m.s.scene, m.model->objects[3], m.model->root));
    OK(dg_object_set_parent(m.s.scene, m.model->objects[4], m.model->objects[1]));
    step(&m.s);
    cr_assert_eq(drawn_nodes(&m), 0x08);
    refuse_sample(&m, "`nodes`: [{`extensions`: {`KHR_node_visibility`: {`visible`: `no`}}}]", DG_EINVAL,
                  "nodes[0].extensions.KHR_node_visibility.visible");
    close_sample(&m);
}

Test(gltf_nodes, an_invisible_object_is_not_instanced_with_its_collection)
{
    stage s = open_stage(
        "`meshes`: [{`name`: `M`, `positions`: [[0, 0, 0]]}], `collections`: [{`name`: `C`, `objects`: [`B`]}],"
        "`objects`: [{`name`: `A`, `visibility`: 0}, {`name`: `B`, `parent`: `A`, `data`: `M`},"
        " {`name`: `I`, `instance_type`: `COLLECTION`, `instance_collection`: `C`}]",
        NULL);
    cr_assert_eq(dg_snapshot_instance_count(s.snapshot, object_named(&s, "I")), 0);
    edit(&s, "{`set`: `objects['A'].visibility`, `to`: 1}");
    cr_assert_eq(dg_snapshot_instance_count(s.snapshot, object_named(&s, "I")), 1);
    close_stage(&s);
}

Test(gltf_nodes, snapshots_follow_visibility_through_random_edits)
{
    enum { COUNT = 300 };
    stage s = open_stage(NULL, NULL);
    dg_object objects[COUNT];
    uint64_t seed = 5;
    uint32_t hidden = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        OK(dg_object_create(s.scene, NULL, &objects[i]));
        OK(dg_object_set_parent(s.scene, objects[i], i != 0 ? objects[random_below(&seed, i)] : NO_OBJECT));
    }
    for (int frame = 0; frame < 200; frame++) {
        for (int edits = 0; edits < 8; edits++) {
            uint32_t at = 1 + random_below(&seed, COUNT - 1), kind = random_below(&seed, 6);
            dg_item item = dg_object_item(objects[at]);
            if (kind == 0) {
                OK(dg_object_destroy(s.scene, objects[at]));
                OK(dg_object_create(s.scene, NULL, &objects[at]));
            }
            if (kind <= 2)
                OK(dg_object_set_parent(s.scene, objects[at], objects[random_below(&seed, at)]));
            else if (kind == 3)
                OK(dg_item_set_int(s.scene, item, frame % 2 ? "world_space" : "hide_viewport",
                                   random_below(&seed, 4) == 0));
            else
                OK(dg_item_set_float(s.scene, item, "visibility", random_below(&seed, 4) != 0 ? 1 : 0));
        }
        step(&s);
        for (uint32_t i = 0; i < COUNT; i++) {
            bool is_visible;
            OK(dg_object_is_visible(s.scene, objects[i], &is_visible));
            cr_assert_eq(is_drawn(&s, objects[i]), is_visible, "frame %d, object %u", frame, i);
            hidden += !is_visible;
        }
    }
    cr_assert_gt(hidden, 1000);
    close_stage(&s);
}

#define INSTANCED(attributes)                                                                                          \
    "`meshes`: [{`weights`: [1], `primitives`: [{`attributes`: {`POSITION`: 0}, `targets`: [{`POSITION`: 0}]}]}],"     \
    "`nodes`: [{`mesh`: 0, `translation`: [0, 0, 5], `scale`: [2, 2, 2],"                                              \
    " `extensions`: {`EXT_mesh_gpu_instancing`: {`attributes`: {" attributes "}}}}]"

Test(gltf_nodes, instances_share_the_morphed_mesh_in_place_of_the_node)
{
    sample m = {.options.flags = DG_LOAD_DEFER_SKINNING};
    dg_instance instance = {.size = sizeof instance};
    dg_mesh_view first = {.size = sizeof first}, second = first;
    ADD_TRIANGLE(&m);
    ADD_FLOATS(&m, "VEC3", 1, 1, 1, 3, 2, 1);
    add_view(&m, (const int8_t[]){0, 0, 0, 127, 0, 0, 90, 90}, 8);
    add_accessor(&m, "`bufferView`: 2, `type`: `VEC4`, `componentType`: 5120, `count`: 2, `normalized`: true");
    add_accessor(&m, "`type`: `SCALAR`, `componentType`: 5126, `count`: 100000000");
    load_sample(&m, INSTANCED("`TRANSLATION`: 1, `ROTATION`: 2, `SCALE`: 1, `_ID`: 1"));
    dg_object node = m.model->objects[0];
    cr_assert_str_eq(m.warnings, "");
    cr_assert_null(dg_snapshot_diagnostic(m.s.snapshot, 0));
    cr_assert_eq(m.s.stats.objects, 2);
    cr_assert_eq(mesh_of(&m.s, node).vertex_count, 0);
    cr_assert_eq(dg_snapshot_instance_count(m.s.snapshot, node), 2);
    OK(dg_snapshot_get_instance(m.s.snapshot, node, 0, &instance, &first));
    OK(dg_snapshot_get_instance(m.s.snapshot, node, 1, &instance, &second));
    cr_assert_eq(first.positions, second.positions);
    AT(second.positions[1], 2, 0, 0);
    const float expected[16] = {0, 6, 0, 0, -4, 0, 0, 0, 0, 0, 2, 0, 6, 4, 7, 1};
    for (int i = 0; i < 16; i++)
        cr_assert_float_eq(instance.world_matrix[i], expected[i], 1e-5);
    refuse_sample(&m, INSTANCED("`TRANSLATION`: 1, `SCALE`: 0"), DG_EINVAL, "SCALE");
    refuse_sample(&m, INSTANCED(""), DG_EINVAL, "at least one instance");
    refuse_sample(&m, INSTANCED("`_ID`: 3"), DG_ELIMIT, "unfolds");
    close_sample(&m);
}
