/* Nodes, meshes and materials of glTF models. */
#include "io/gltf/gltf_model.h"

#define ONE_MESH "`nodes`: [{`mesh`: 0}], `meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0}}]}]"

Test(gltf_scene, the_default_scene_hangs_under_one_root)
{
    sample m = {0};
    load_sample(&m, "`scene`: 1, `scenes`: [{`nodes`: [3]}, {`nodes`: [1]}], `nodes`: ["
                    "{`name`: `Arm`, `translation`: [1, 0, 0]},"
                    "{`name`: `Arm`, `children`: [0, 2], `rotation`: [0, 0, 1, 1], `scale`: [2, 2, 2]},"
                    "{`camera`: 0}, {}]");
    cr_assert_eq(m.model->node_count, 4);
    cr_assert_eq(m.model->objects[3].serial, 0);
    cr_assert_eq(object_named(&m.s, "Arm.1").index, m.model->objects[1].index);
    WARNED(&m, "scene besides");
    WARNED(&m, "nodes[2]: a camera");
    OK(dg_object_set_location(m.s.scene, m.model->root, (dg_vec3){0, 0, 5}));
    step(&m.s);
    AT(place_of(&m.s, object_named(&m.s, "Arm")), 0, 2, 5);
    close_sample(&m);
}

Test(gltf_scene, matrices_that_mirror_shear_or_flatten_are_kept)
{
    const float expected[3][16] = {{0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1},
                                   {1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 2, 1},
                                   {0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1}};
    sample m = {0};
    load_sample(&m,
                "`nodes`: [{`matrix`: [0,2,0,0, 3,0,0,0, 0,0,4,0, 5,6,7,1]},"
                "{`matrix`: [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,2,1]}, {`matrix`: [0,0,0,0, 0,0,1,0, 0,1,0,0, 0,0,0,1]}]");
    for (int node = 0; node < 3; node++) {
        float found[16];
        OK(dg_snapshot_world_matrix(m.s.snapshot, m.model->objects[node], found));
        for (int i = 0; i < 16; i++)
            cr_assert_float_eq(found[i], expected[node][i], 1e-5);
    }
    close_sample(&m);
}

Test(gltf_scene, primitives_are_joined_in_one_shared_mesh)
{
    const uint32_t corners[] = {2, 1, 0, 4, 5, 6, 5, 7, 6, 9, 10, 8, 10, 11, 8};
    sample m = {0};
    ADD_FLOATS(&m, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD_BYTES(&m, "SCALAR", 2, 1, 0, 3, 3, 1);
    ADD_FLOATS(&m, "VEC2", 0, 0, 1, 0, 0, 0.5F, 1, 1);
    load_sample(&m, "`nodes`: [{`mesh`: 0}, {`mesh`: 0}], `materials`: [{}, {}], `meshes`: [{`primitives`: ["
                    "{`attributes`: {`POSITION`: 0, `TEXCOORD_0`: 2, `COLOR_0`: 0}, `indices`: 1, `material`: 1},"
                    "{`attributes`: {`POSITION`: 0, `NORMAL`: 0}, `mode`: 5},"
                    "{`attributes`: {`POSITION`: 0}, `mode`: 6, `material`: 1},"
                    "{`attributes`: {`POSITION`: 0}, `mode`: 1}, {`attributes`: {`POSITION`: 0}, `mode`: 0}]}]");
    dg_mesh_view mesh = mesh_of(&m.s, m.model->objects[0]);
    cr_assert_eq(mesh.positions, mesh_of(&m.s, m.model->objects[1]).positions);
    cr_assert_eq(mesh.vertex_count, 20);
    cr_assert_eq(mesh.corner_count, LENGTH(corners));
    cr_assert_eq(memcmp(mesh.corners, corners, sizeof corners), 0);
    cr_assert_eq(mesh.uvs[1], 0.5F);
    cr_assert(!mesh.smooth[0] && mesh.smooth[1]);
    cr_assert_eq(mesh.material_count, 2);
    cr_assert_eq(mesh.materials[mesh.material_indices[3]].index, m.model->materials[1].index);
    cr_assert_eq(mesh.materials[mesh.material_indices[2]].serial, 0);
    cr_assert_str_eq(m.warnings, "");
    close_sample(&m);
}

Test(gltf_scene, a_sparse_accessor_needs_no_view)
{
    sample m = {0};
    add_view(&m, (const uint8_t[]){2}, 1);
    add_view(&m, (const float[]){4, 5, 6}, sizeof(dg_vec3));
    add_accessor(&m, "`type`: `VEC3`, `componentType`: 5126, `count`: 3, `sparse`: {`count`: 1,"
                     "`indices`: {`bufferView`: 0, `componentType`: 5121}, `values`: {`bufferView`: 1}}");
    load_sample(&m, ONE_MESH);
    AT(mesh_of(&m.s, m.model->objects[0]).positions[1], 0, 0, 0);
    AT(mesh_of(&m.s, m.model->objects[0]).positions[2], 4, 5, 6);
    m.data[0] = 3;
    refuse_sample(&m, ONE_MESH, DG_ERANGE, "accessors[0].sparse.indices: the index 3");
    close_sample(&m);
}

Test(gltf_scene, quantised_positions_come_from_a_data_uri)
{
    /* The bytes 127, -128, 0 and a gap, and then 1, 2, -127 and a gap. */
    sample m = {.uri = "data:application/octet-stream;base64,f4AAAAECgQA%3D",
                .views = "{`buffer`: 0, `byteLength`: 8, `byteStride`: 4}",
                .data_size = 8};
    add_accessor(&m, "`bufferView`: 0, `type`: `VEC3`, `componentType`: 5120, `count`: 2, `normalized`: true");
    load_sample(&m, "`extensionsRequired`: [`KHR_mesh_quantization`], " ONE_MESH);
    AT(mesh_of(&m.s, m.model->objects[0]).positions[0], 1, -1, 0);
    AT(mesh_of(&m.s, m.model->objects[0]).positions[1], 1 / 127.0F, 2 / 127.0F, -1);
    m.uri = "data:application/octet-stream;base64,f4AA*AECgQA=";
    refuse_sample(&m, ONE_MESH, DG_ESYNTAX, "buffers[0].uri: the data is not base64");
    close_sample(&m);
}

Test(gltf_scene, materials_are_factors_times_textures)
{
    sample m = {0};
    dg_material_values plain = {.size = sizeof plain}, textured = plain;
    const char *image;
    load_sample(&m, "`images`: [{`uri`: `absent.png`}], `textures`: [{`source`: 0}], `materials`: ["
                    "{`pbrMetallicRoughness`: {`baseColorFactor`: [1, 0.5, 0, 0.5]}, `emissiveFactor`: [0, 0, 1]},"
                    "{`alphaMode`: `BLEND`, `normalTexture`: {`index`: 0}, `pbrMetallicRoughness`: {"
                    " `baseColorFactor`: [1, 0.25, 0, 0.5], `baseColorTexture`: {`index`: 0},"
                    " `roughnessFactor`: 0.75, `metallicRoughnessTexture`: {`index`: 0}}}]");
    OK(dg_snapshot_get_material(m.s.snapshot, m.model->materials[0], &plain));
    cr_assert(plain.base_color[1] == 0.5F && plain.alpha == 1 && plain.metallic == 1 && plain.emission[2] == 1);
    cr_assert_eq(plain.varying, 0);
    OK(dg_snapshot_get_material(m.s.snapshot, m.model->materials[1], &textured));
    cr_assert(textured.base_color[1] == 0.25F && textured.alpha == 0.5F && textured.roughness == 0.75F);
    cr_assert_eq(textured.varying, DG_INPUT_BASE_COLOR | DG_INPUT_ALPHA | DG_INPUT_METALLIC | DG_INPUT_ROUGHNESS);
    OK(dg_item_get_text(m.s.scene, SCENE, "materials[1].node_tree.nodes['baseColorTexture'].image", &image));
    cr_assert_str_eq(image, "absent.png");
    close_sample(&m);
}
