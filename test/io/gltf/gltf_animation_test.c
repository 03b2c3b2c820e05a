/* Animations, morph targets and skins of glTF models. */
#include "io/gltf/gltf_model.h"

static void show(sample *m, double seconds)
{
    OK(dg_scene_set_frame(m->s.scene, seconds));
    step(&m->s);
}

static void play_to(sample *m, double seconds)
{
    OK(dg_object_play(m->s.scene, m->model->root, m->model->clips[0], 0, NULL));
    show(m, seconds);
    cr_assert_null(diagnostic_with(&m->s, ""));
}

static dg_vec3 world_vertex(const sample *m, uint32_t node, uint32_t vertex)
{
    float w[16];
    dg_vec3 p = mesh_of(&m->s, m->model->objects[node]).positions[vertex];
    OK(dg_snapshot_world_matrix(m->s.snapshot, m->model->objects[node], w));
    return (dg_vec3){w[0] * p.x + w[4] * p.y + w[8] * p.z + w[12], w[1] * p.x + w[5] * p.y + w[9] * p.z + w[13],
                     w[2] * p.x + w[6] * p.y + w[10] * p.z + w[14]};
}

Test(gltf_animation, each_interpolation_gives_its_own_curve)
{
    sample m = {0};
    ADD_FLOATS(&m, "SCALAR", 1, 3);
    ADD_FLOATS(&m, "VEC3", 0, 0, 0, 8, 0, 0);
    ADD_FLOATS(&m, "VEC3", 9, 9, 9, 0, 0, 0, 0, 4, 0, 0, 0, 4, 8, 0, 0, 9, 9, 9);
    load_sample(&m, "`nodes`: [{}, {}, {}], `animations`: [{`samplers`: [{`input`: 0, `output`: 1},"
                    "{`input`: 0, `output`: 1, `interpolation`: `STEP`},"
                    "{`input`: 0, `output`: 2, `interpolation`: `CUBICSPLINE`}], `channels`: ["
                    "{`sampler`: 0, `target`: {`node`: 0, `path`: `translation`}},"
                    "{`sampler`: 1, `target`: {`node`: 1, `path`: `translation`}},"
                    "{`sampler`: 2, `target`: {`node`: 2, `path`: `translation`}}]}]");
    play_to(&m, 1.5);
    AT(place_of(&m.s, m.model->objects[0]), 2, 0, 0);
    AT(place_of(&m.s, m.model->objects[1]), 0, 0, 0);
    AT(place_of(&m.s, m.model->objects[2]), 1.25F, 1.125F, -0.375F);
    show(&m, 7);
    for (int node = 0; node < 3; node++)
        AT(place_of(&m.s, m.model->objects[node]), 8, 0, 0);
    show(&m, -1);
    AT(place_of(&m.s, m.model->objects[2]), 0, 0, 0);
    close_sample(&m);
}

Test(gltf_animation, opposite_signs_turn_the_short_way_on_any_load)
{
    const float half = 0.70710678F;
    sample m = {0};
    ADD_FLOATS(&m, "SCALAR", 0, 2);
    ADD_FLOATS(&m, "VEC4", 0, 0, 0, 1, 0, 0, -half, -half);
    load_sample(&m, "`nodes`: [{`children`: [1]}, {`translation`: [1, 0, 0]}], `animations`: [{"
                    "`samplers`: [{`input`: 0, `output`: 1}],"
                    "`channels`: [{`sampler`: 0, `target`: {`node`: 0, `path`: `rotation`}}]}]");
    dg_clip first_clip = m.model->clips[0];
    dg_object first_tip = m.model->objects[1];
    OK(load_packed(&m));
    OK(dg_object_play(m.s.scene, m.model->root, first_clip, 0, NULL));
    show(&m, 1);
    AT(place_of(&m.s, m.model->objects[1]), half, half, 0);
    AT(place_of(&m.s, first_tip), 1, 0, 0);
    close_sample(&m);
}

#define POINTER(sampler, text)                                                                                         \
    "{`sampler`: " sampler                                                                                             \
    ", `target`: {`path`: `pointer`, `extensions`: {`KHR_animation_pointer`: {`pointer`: `" text "`}}}}"

Test(gltf_animation, pointers_reach_nodes_weights_and_materials)
{
    sample m = {0};
    dg_material_values values = {.size = sizeof values};
    ADD_TRIANGLE(&m);
    ADD_FLOATS(&m, "SCALAR", 0, 2, 4);
    ADD_FLOATS(&m, "VEC4", 0, 0, 0, 0, 1, 0.5F, 0, 0.5F, 0, 0, 0, 0);
    /* clang-format off */
    load_sample(&m, "`nodes`: [{`mesh`: 0}], `materials`: [{`alphaMode`: `BLEND`}],"
                    "`meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0}, `targets`: [{}, {`POSITION`: 0}]}]}],"
                    "`animations`: [{`samplers`: [{`input`: 1, `output`: 0}, {`input`: 1, `output`: 1},"
                    "{`input`: 1, `output`: 2}], `channels`: ["
                    POINTER("0", "/nodes/0/translation") ","
                    POINTER("1", "/nodes/0/weights/1") ","
                    POINTER("1", "/materials/0/pbrMetallicRoughness/roughnessFactor") ","
                    POINTER("2", "/materials/0/pbrMetallicRoughness/baseColorFactor") ","
                    POINTER("1", "/materials/0/extensions/KHR_materials_ior/ior") "]}]");
    /* clang-format on */
    WARNED(&m, "channels[4]: animating /materials/0/extensions/KHR_materials_ior/ior");
    play_to(&m, 1);
    AT(world_vertex(&m, 0, 1), 2.5F, 0, 0);
    OK(dg_snapshot_get_material(m.s.snapshot, m.model->materials[0], &values));
    cr_assert(values.base_color[0] == 0.5F && values.base_color[1] == 0.25F && values.alpha == 0.25F);
    cr_assert_eq(values.roughness, 1);
    close_sample(&m);
}

Test(gltf_animation, morph_weights_are_each_nodes_own_and_may_be_cubic)
{
    sample m = {0};
    ADD_TRIANGLE(&m);
    ADD_FLOATS(&m, "VEC3", 1, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&m, "VEC3", 0, 1, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&m, "SCALAR", 0, 2);
    ADD_FLOATS(&m, "SCALAR", 9, 9, 0, 0, 0, 4, 0, 0, 8, 0, 9, 9);
    load_sample(&m, "`nodes`: [{`mesh`: 0}, {`mesh`: 0}, {`mesh`: 0, `weights`: [-2, 0]}],"
                    "`meshes`: [{`weights`: [0, 0.5], `extras`: {`targetNames`: [`Smile`]}, `primitives`: ["
                    "{`attributes`: {`POSITION`: 0}},"
                    "{`attributes`: {`POSITION`: 0}, `targets`: [{`POSITION`: 1}, {`POSITION`: 2}]}]}],"
                    "`animations`: [{`samplers`: [{`input`: 3, `output`: 4, `interpolation`: `CUBICSPLINE`}],"
                    "`channels`: [{`sampler`: 0, `target`: {`node`: 0, `path`: `weights`}}]}]");
    play_to(&m, 0.5);
    AT(world_vertex(&m, 0, 0), 0, 0, 0);
    AT(world_vertex(&m, 0, 3), 1.25F, 1.125F, 0);
    AT(world_vertex(&m, 1, 3), 0, 0.5F, 0);
    AT(world_vertex(&m, 2, 3), -2, 0, 0);
    item_at(&m.s, "meshes[0].shape_keys.key_blocks['Smile']");
    close_sample(&m);
}

Test(gltf_animation, a_skin_takes_many_weights_normalised_and_ignores_its_node)
{
    sample m = {0};
    ADD_FLOATS(&m, "VEC3", 1, 0, 0, 0, 0, 0);
    ADD_BYTES(&m, "VEC4", 0, 1, 2, 3, 0, 1, 99, 99);
    ADD_FLOATS(&m, "VEC4", 0.125F, 0.125F, 0.125F, 0.125F, 0.6F, 0.6F, 0, 0);
    ADD_BYTES(&m, "VEC4", 4, 5, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&m, "VEC4", 0.25F, 0.25F, 0, 0, 0, 0, 0, 0);
    load_sample(&m,
                "`scenes`: [{`nodes`: [0, 1, 2, 3, 4, 5, 6]}], `nodes`: [{`mesh`: 0, `skin`: 0},"
                "{`mesh`: 0, `skin`: 0, `rotation`: [1, 0, 0, 1], `translation`: [3, 4, 5]},"
                "{`translation`: [0, 100, 0]}, {`translation`: [0, 100, 0]}, {}, {},"
                "{`translation`: [0, 0, 4]}, {`translation`: [8, 0, 0]}], `skins`: [{`joints`: [2, 3, 4, 5, 6, 7]}],"
                "`meshes`: [{`primitives`: [{`mode`: 0, `attributes`: {`POSITION`: 0,"
                "`JOINTS_0`: 1, `WEIGHTS_0`: 2, `JOINTS_1`: 3, `WEIGHTS_1`: 4}}]}]");
    for (uint32_t node = 0; node < 2; node++) {
        AT(world_vertex(&m, node, 0), 3, 25, 1);
        AT(world_vertex(&m, node, 1), 0, 100, 0);
    }
    bool is_shown;
    OK(dg_object_is_visible(m.s.scene, m.model->objects[7], &is_shown));
    cr_assert_not(is_shown);
    close_sample(&m);
}
