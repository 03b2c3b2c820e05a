/* Textures, images, cameras and lights of glTF models, and pointers that animate them. */
#include "io/gltf/gltf_model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define POINTER(sampler, text)                                                                                         \
    "{`sampler`: " sampler                                                                                             \
    ", `target`: {`path`: `pointer`, `extensions`: {`KHR_animation_pointer`: {`pointer`: `" text "`}}}}"
#define LIGHTS(entries) "`extensions`: {`KHR_lights_punctual`: {`lights`: [" entries "]}}"
#define LIGHT(index) "`extensions`: {`KHR_lights_punctual`: {`light`: " index "}}"
#define LIGHT_AT "/extensions/KHR_lights_punctual/lights/"
#define NEAR(found, expected) cr_assert_float_eq(found, expected, 3e-7 * fabs((double)(expected)))

static dg_texture_view texture_of(const sample *m, uint32_t index)
{
    dg_texture_view view = {.size = sizeof view};
    OK(dg_snapshot_get_texture(m->s.snapshot, m->model->materials[0], index, &view));
    return view;
}

static dg_image_view image_of(const sample *m, uint32_t texture, uint32_t index)
{
    dg_image_view view = {.size = sizeof view};
    OK(dg_snapshot_get_image(m->s.snapshot, m->model->materials[0], texture, index, &view));
    return view;
}

static dg_shading_view shading_of(const sample *m, uint32_t material)
{
    dg_shading_view view = {.size = sizeof view};
    OK(dg_snapshot_get_shading(m->s.snapshot, m->model->materials[material], &view));
    return view;
}

static dg_camera_view camera_of(const sample *m, dg_object object)
{
    dg_camera_view view = {.size = sizeof view};
    OK(dg_snapshot_get_camera(m->s.snapshot, object, 4, &view));
    return view;
}

static dg_light_view light_of(const sample *m, dg_object object)
{
    dg_light_view view = {.size = sizeof view};
    OK(dg_snapshot_get_light(m->s.snapshot, object, &view));
    return view;
}

static void play_to(sample *m, double seconds)
{
    OK(dg_object_play(m->s.scene, m->model->root, m->model->clips[0], 0, NULL));
    OK(dg_scene_set_frame(m->s.scene, seconds));
    step(&m->s);
    cr_assert_null(diagnostic_with(&m->s, ""));
}

Test(gltf_shading, a_material_keeps_every_texture_sampler_and_setting)
{
    sample m = {0};
    add_view(&m, "\x89PNG\0\1", 6);
    load_sample(
        &m,
        "`images`: [{`bufferView`: 0, `mimeType`: `image/png`}, {`uri`: `a%20b.WEBP`},"
        " {`uri`: `data:application/octet-stream;base64,/9j/AA==`}, {`uri`: `data:image/x-own,a%00`}],"
        "`samplers`: [{`wrapS`: 33071, `wrapT`: 33648, `magFilter`: 9728, `minFilter`: 9986}, {`magFilter`: 9987}],"
        "`textures`: [{`source`: 0, `sampler`: 0}, {`source`: 2, `extensions`: {`EXT_texture_webp`: {`source`: 1}}},"
        " {`sampler`: 1, `extensions`: {`KHR_texture_basisu`: {`source`: 3}}}, {}],"
        "`materials`: [{`alphaMode`: `MASK`, `alphaCutoff`: 0.25, `pbrMetallicRoughness`: {"
        "  `baseColorTexture`: {`index`: 0, `texCoord`: 1, `extensions`: {`KHR_texture_transform`: {"
        "   `texCoord`: 2, `offset`: [5, 7], `rotation`: 1.57079633, `scale`: [2, 3]}}},"
        "  `metallicRoughnessTexture`: {`index`: 1, `texCoord`: 1}},"
        " `normalTexture`: {`index`: 0, `scale`: -2}, `occlusionTexture`: {`index`: 2, `strength`: 0.5},"
        " `emissiveTexture`: {`index`: 3}, `extensions`: {"
        "  `KHR_materials_clearcoat`: {`clearcoatNormalTexture`: {`index`: 1, `scale`: 4}},"
        "  `KHR_materials_emissive_strength`: {`emissiveStrength`: 8}}},"
        " {`doubleSided`: true, `alphaMode`: `BLEND`, `extensions`: {`KHR_materials_unlit`: {}, `X`: [`a\\`b`]}}]");
    dg_shading_view masked = shading_of(&m, 0), unlit = shading_of(&m, 1);
    cr_assert(masked.flags == 0 && masked.alpha_mode == DG_ALPHA_MASK && masked.alpha_cutoff == 0.25F);
    cr_assert(masked.emission_strength == 8 && masked.texture_count == 6);
    cr_assert(unlit.flags == (DG_SHADING_DOUBLE_SIDED | DG_SHADING_UNLIT) && unlit.alpha_mode == DG_ALPHA_BLEND);
    cr_assert_str_eq(unlit.extensions, "{\"KHR_materials_unlit\": {}, \"X\": [\"a\\\"b\"]}");
    for (uint32_t i = 0; i < 6; i++)
        cr_assert_eq(texture_of(&m, i).usage, (i + 1) % 6);

    dg_texture_view base = texture_of(&m, 0), rough = texture_of(&m, 1), coat = texture_of(&m, 5);
    cr_assert(base.wrap_s == DG_WRAP_CLAMP_TO_EDGE && base.wrap_t == DG_WRAP_MIRRORED_REPEAT);
    cr_assert(base.mag_filter == DG_FILTER_NEAREST && base.min_filter == DG_FILTER_NEAREST_MIPMAP_LINEAR);
    cr_assert(rough.wrap_s == DG_WRAP_REPEAT && rough.min_filter == DG_FILTER_AUTO);
    WARNED(&m, "samplers[1].magFilter: 9987 is no value");
    cr_assert_str_eq(base.uv_map, "UVMap.002");
    cr_assert_str_eq(rough.uv_map, "UVMap.001");
    cr_assert_str_eq(coat.uv_map, "");
    AT(((dg_vec3){base.uv_matrix[0][0], base.uv_matrix[0][1], base.uv_matrix[0][2]}), 0, 3, 5);
    AT(((dg_vec3){base.uv_matrix[1][0], base.uv_matrix[1][1], base.uv_matrix[1][2]}), -2, 0, 7);
    cr_assert(texture_of(&m, 2).strength == -2 && texture_of(&m, 3).strength == 0.5F && coat.strength == 4);
    cr_assert_str_eq(coat.name, "KHR_materials_clearcoat/clearcoatNormalTexture");
    cr_assert_str_eq(coat.extensions, "{\"EXT_texture_webp\": {\"source\": 1}}");
    cr_assert(coat.image_count == 2 && texture_of(&m, 4).image_count == 0);

    dg_image_view png = image_of(&m, 0, 0), webp = image_of(&m, 5, 0), jpeg = image_of(&m, 5, 1);
    cr_assert(png.byte_count == 6 && memcmp(png.bytes, "\x89PNG\0\1", 6) == 0 && png.uri[0] == '\0');
    cr_assert_eq(image_of(&m, 2, 0).version, png.version);
    cr_assert(webp.bytes == NULL && strcmp(webp.uri, "a%20b.WEBP") == 0 && strcmp(webp.mime_type, "image/webp") == 0);
    cr_assert(jpeg.byte_count == 4 && strcmp(jpeg.mime_type, "image/jpeg") == 0);
    cr_assert(image_of(&m, 3, 0).byte_count == 2 && strcmp(image_of(&m, 3, 0).mime_type, "image/x-own") == 0);
    close_sample(&m);
}

Test(gltf_shading, an_image_has_a_path_only_within_the_folder)
{
    char folder[] = "/tmp/depsgraph-images-XXXXXX", path[64];
    sample m = {.options.folder = mkdtemp(folder)};
    cr_assert_not_null(m.options.folder);
    snprintf(path, sizeof path, "%s/a b.png", folder);
    FILE *file = fopen(path, "w");
    cr_assert(file != NULL && fclose(file) == 0);
    load_sample(&m, "`images`: [{`uri`: `a%20b.png`}, {`uri`: `../b.png`}, {`uri`: `absent.png`}],"
                    "`textures`: [{`source`: 0}, {`source`: 1}, {`source`: 2}], `materials`: [{`normalTexture`: {"
                    "`index`: 0}, `occlusionTexture`: {`index`: 1}, `emissiveTexture`: {`index`: 2}}]");
    cr_assert(remove(image_of(&m, 0, 0).filepath) == 0 && remove(folder) == 0);
    cr_assert_str_eq(image_of(&m, 1, 0).filepath, "");
    cr_assert_str_eq(image_of(&m, 1, 0).uri, "../b.png");
    cr_assert_str_eq(image_of(&m, 2, 0).filepath, "");
    WARNED(&m, "images[1].uri: the image has only its address: ../b.png is outside");
    WARNED(&m, "cannot find absent.png");
    close_sample(&m);
}

Test(gltf_shading, cameras_and_lights_come_back_as_the_file_has_them)
{
    sample m = {0};
    ADD_TRIANGLE(&m);
    /* clang-format off */
    load_sample(&m, "`meshes`: [{`primitives`: [{`attributes`: {`POSITION`: 0}}]}], `cameras`: ["
                    " {`type`: `perspective`, `perspective`: {`yfov`: 0.7, `znear`: 0.01, `zfar`: null}},"
                    " {`type`: `perspective`, `perspective`: {`yfov`: 3, `znear`: 1, `zfar`: 9, `aspectRatio`: 0.5}},"
                    " {`type`: `orthographic`, `orthographic`: {`xmag`: 0.3, `ymag`: 7, `znear`: 0, `zfar`: 5}}],"
                    LIGHTS("{`type`: `point`}, {`type`: `directional`, `intensity`: 3, `color`: [1, 0.5, -1]},"
                           "{`type`: `spot`, `range`: 6, `intensity`: 20, `spot`: {`innerConeAngle`: 0.2}}") ","
                    "`nodes`: [{`camera`: 0}, {`camera`: 1}, {`camera`: 2}, {" LIGHT("0") "}, {" LIGHT("1") "},"
                    " {`mesh`: 0, `camera`: 0, `translation`: [1, 2, 3], " LIGHT("2") "}]");
    /* clang-format on */
    const dg_object *nodes = m.model->objects;
    dg_camera_view open = camera_of(&m, nodes[0]), tall = camera_of(&m, nodes[1]), flat = camera_of(&m, nodes[2]);
    NEAR(open.yfov, 0.7);
    cr_assert(open.aspect_ratio == 0 && open.znear == 0.01F && isinf(open.zfar));
    NEAR(open.projection[0], 1 / (4 * tan(0.35)));
    cr_assert(open.projection[10] == -1 && open.projection[14] == -0.02F);
    NEAR(tall.yfov, 3);
    cr_assert(tall.aspect_ratio == 0.5F && tall.zfar == 9 && tall.projection[0] == 2 * tall.projection[5]);
    cr_assert(flat.type == DG_CAMERA_ORTHOGRAPHIC && flat.xmag == 0.3F && flat.ymag == 7 && flat.znear == 0);

    dg_light_view point = light_of(&m, nodes[3]), sun = light_of(&m, nodes[4]);
    NEAR(point.intensity, 1);
    NEAR(sun.intensity, 3);
    cr_assert(point.type == DG_LIGHT_POINT && isinf(point.range) && point.color[2] == 1);
    cr_assert(sun.type == DG_LIGHT_SUN && sun.color[1] == 0.5F && sun.color[2] == 0);
    WARNED(&m, "lights[1].color: -1 is out of range, so it becomes 0");

    dg_object eye, lamp;
    OK(dg_object_next_child(m.s.scene, nodes[5], NO_OBJECT, &eye));
    OK(dg_object_next_child(m.s.scene, nodes[5], eye, &lamp));
    cr_assert_eq(mesh_of(&m.s, nodes[5]).vertex_count, 3);
    AT(place_of(&m.s, lamp), 1, 2, 3);
    dg_light_view spot = light_of(&m, lamp);
    NEAR(spot.inner_cone_angle, 0.2);
    cr_assert(spot.outer_cone_angle == 0.78539816F && spot.range == 6);

    OK(dg_item_set_float(m.s.scene, SCENE, "cameras[0].lens", 12));
    step(&m.s);
    NEAR(camera_of(&m, eye).yfov, 1.57079633);
    close_sample(&m);
}

Test(gltf_shading, pointers_move_cameras_and_lights_evenly_in_the_files_terms)
{
    sample m = {0};
    ADD_FLOATS(&m, "SCALAR", 0, 2);
    ADD_FLOATS(&m, "SCALAR", 0.5F, 1.5F);
    ADD_FLOATS(&m, "SCALAR", 8, 2);
    ADD_FLOATS(&m, "VEC3", 0, 0, 0, 1, 0.5F, 0);
    /* clang-format off */
    load_sample(&m, "`cameras`: [{`name`: `Eye`, `type`: `perspective`, `perspective`: {`yfov`: 0.7, `znear`: 1}},"
                    " {`type`: `orthographic`, `orthographic`: {`xmag`: 1, `ymag`: 1, `znear`: 0, `zfar`: 5}}, {}],"
                    LIGHTS("{`type`: `spot`, `spot`: {`innerConeAngle`: 0.25}}") ","
                    "`nodes`: [{`name`: `Eye`, `camera`: 0}, {`camera`: 1}, {" LIGHT("0") "}], `animations`: [{"
                    "`samplers`: [{`input`: 0, `output`: 1}, {`input`: 0, `output`: 2}, {`input`: 0, `output`: 3}],"
                    "`channels`: ["
                    POINTER("0", "/cameras/0/perspective/yfov") ","
                    POINTER("1", "/cameras/0/perspective/aspectRatio") ","
                    POINTER("0", "/cameras/1/orthographic/xmag") ","
                    POINTER("1", "/cameras/1/orthographic/ymag") ","
                    POINTER("1", "/cameras/2/orthographic/ymag") ","
                    POINTER("0", LIGHT_AT "0/spot/outerConeAngle") ","
                    POINTER("1", LIGHT_AT "0/intensity") ","
                    POINTER("1", LIGHT_AT "0/range") ","
                    POINTER("2", LIGHT_AT "0/color") ","
                    POINTER("2", "/nodes/0/translation") "]}]");
    /* clang-format on */
    cr_assert_str_eq(m.warnings, "");
    cr_assert_eq(camera_of(&m, m.model->objects[0]).yfov, 0.7F);
    play_to(&m, 1);
    dg_camera_view eye = camera_of(&m, m.model->objects[0]), flat = camera_of(&m, m.model->objects[1]);
    dg_light_view spot = light_of(&m, m.model->objects[2]);
    cr_assert(eye.yfov == 1 && eye.aspect_ratio == 5 && flat.xmag == 1 && flat.ymag == 5);
    cr_assert(spot.outer_cone_angle == 1 && spot.inner_cone_angle == 0.25F && spot.range == 5);
    cr_assert(spot.color[0] == 0.5F && spot.color[1] == 0.25F);
    NEAR(spot.intensity, 5);
    dg_item target;
    OK(dg_item_get_reference(m.s.scene, dg_object_item(m.model->root), "roles['Eye']", &target));
    cr_assert_eq(dg_item_object(target).index, m.model->objects[0].index);
    close_sample(&m);
}

Test(gltf_shading, pointers_move_texture_transforms_and_the_rest_of_a_material)
{
    sample m = {0};
    ADD_FLOATS(&m, "SCALAR", 0, 2);
    ADD_FLOATS(&m, "SCALAR", 0.5F, 1);
    ADD_FLOATS(&m, "VEC2", 0, 0, 2, 6);
    /* clang-format off */
    load_sample(&m, "`textures`: [{}], `materials`: [{`pbrMetallicRoughness`: {`baseColorTexture`: {`index`: 0}},"
                    " `normalTexture`: {`index`: 0}, `occlusionTexture`: {`index`: 0},"
                    " `extensions`: {`KHR_materials_sheen`: {`sheenColorTexture`: {`index`: 0}}}}], `animations`: [{"
                    "`samplers`: [{`input`: 0, `output`: 1}, {`input`: 0, `output`: 2}], `channels`: ["
                    POINTER("1", "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/"
                                 "KHR_texture_transform/offset") ","
                    POINTER("1", "/materials/0/normalTexture/extensions/KHR_texture_transform/scale") ","
                    POINTER("0", "/materials/0/extensions/KHR_materials_sheen/sheenColorTexture/extensions/"
                                 "KHR_texture_transform/rotation") ","
                    POINTER("0", "/materials/0/normalTexture/scale") ","
                    POINTER("0", "/materials/0/occlusionTexture/strength") ","
                    POINTER("0", "/materials/0/alphaCutoff") ","
                    POINTER("0", "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength") ","
                    POINTER("0", "/materials/0/emissiveTexture/extensions/KHR_texture_transform/rotation") "]}]");
    /* clang-format on */
    WARNED(&m, "channels[7]: animating /materials/0/emissiveTexture");
    play_to(&m, 1);
    cr_assert(texture_of(&m, 0).uv_matrix[0][2] == 1 && texture_of(&m, 0).offset[1] == 3);
    cr_assert(texture_of(&m, 1).scale[1] == 3 && texture_of(&m, 1).strength == 0.75F);
    cr_assert(texture_of(&m, 2).strength == 0.75F && texture_of(&m, 3).rotation == 0.75F);
    cr_assert(shading_of(&m, 0).alpha_cutoff == 0.75F && shading_of(&m, 0).emission_strength == 0.75F);
    close_sample(&m);
}

#define WITH_IMAGE(entry)                                                                                              \
    "`images`: [" entry "], `textures`: [{`source`: 0}], `materials`: [{`normalTexture`: {`index`: 0}}]"

Test(gltf_shading, faults_are_named_with_their_places)
{
    sample m = {0};
    ADD_FLOATS(&m, "SCALAR", 0, 2);
    refuse_sample(&m, WITH_IMAGE("{`bufferView`: 5}"), DG_ERANGE, "images[0].bufferView");
    refuse_sample(&m, WITH_IMAGE("{`uri`: `data:image/png;base64,a*`}"), DG_ESYNTAX, "images[0].uri: the data is not");
    refuse_sample(&m, "`textures`: [{`sampler`: 0}], `materials`: [{`normalTexture`: {`index`: 0}}]", DG_ERANGE,
                  "textures[0].sampler");
    refuse_sample(&m, "`materials`: [{`extensions`: {`E`: {`layers`: [{`aTexture`: {`index`: 0}}]}}}]", DG_ERANGE,
                  "materials[0].extensions.E.layers[0].aTexture.index");
    refuse_sample(&m,
                  "`textures`: [{}], `materials`: [{`normalTexture`: {`index`: 0, `extensions`: {"
                  "`KHR_texture_transform`: {`scale`: [1]}}}}]",
                  DG_EINVAL, "normalTexture.extensions.KHR_texture_transform.scale");
    refuse_sample(&m, "`nodes`: [{`camera`: 1}], `cameras`: [{}]", DG_ERANGE, "nodes[0].camera");
    refuse_sample(&m, "`nodes`: [{`camera`: 0}], `cameras`: [{`type`: `perspective`}]", DG_EINVAL,
                  "cameras[0].perspective.yfov: is missing");
    refuse_sample(&m, "`nodes`: [{" LIGHT("0") "}], " LIGHTS("{`type`: `area`}"), DG_ENOTFOUND,
                  "KHR_lights_punctual.lights[0].type: 'area' is not one of point, directional, spot");
    refuse_sample(&m, "`nodes`: [{" LIGHT("1") "}], " LIGHTS("{}"), DG_ERANGE, "KHR_lights_punctual.light");
    refuse_sample(
        &m,
        "`animations`: [{`samplers`: [{`input`: 0, `output`: 0}], `channels`: [" POINTER("0", LIGHT_AT "0/range") "]}]",
        DG_ERANGE, "out of range: there are 0");
    close_sample(&m);
}
