/* Compressed geometry, with and without its decoders; and which extensions stop a load. */
#include "io/gltf/compressed_data.h"
#include "io/gltf/gltf.h"
#include "io/gltf/gltf_model.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef DG_HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

#define BYTES(text) text, sizeof(text) - 1
#define MESH(primitives) "`nodes`: [{`mesh`: 0}], `meshes`: [{`primitives`: [" primitives "]}]"
#define POINTS MESH("{`mode`: 0, `attributes`: {`POSITION`: 0}}")
#define FOUR_VERTICES "`mode`: `ATTRIBUTES`, `count`: 4, `byteStride`: 12"
#define FOUR_FLOAT_VECTORS "`type`: `VEC3`, `componentType`: 5126, `count`: 4"
#define FOUR_SHORT_VECTORS "`type`: `VEC3`, `normalized`: true, `count`: 4"
#define DRACO_PRIMITIVE(view, ids)                                                                                     \
    "{`indices`: 2, `attributes`: {`POSITION`: 0, `TEXCOORD_0`: 1}, "                                                  \
    "`extensions`: {`KHR_draco_mesh_compression`: {`bufferView`: " view ", `attributes`: {" ids "}}}}"
#define BOTH_IDS "`POSITION`: 0, `TEXCOORD_0`: 1"
#define DRACO_QUAD MESH(DRACO_PRIMITIVE("0", BOTH_IDS))

static const dg_vec3 quad[] = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 4}};

/* Adds a view of buffer 1, which has no data, with these compressed bytes and these members of the extension. */
static void add_meshopt(sample *m, const char *prefix, const char *bytes, size_t size, const char *members)
{
    size_t used = strlen(m->views);
    snprintf(m->views + used, sizeof m->views - used,
             "%s{`buffer`: 1, `byteLength`: 48, %s`extensions`: {`%s_meshopt_compression`: "
             "{`buffer`: 0, `byteOffset`: %zu, `byteLength`: %zu, %s}}}",
             used != 0 ? ", " : "", strstr(members, "OCT") || strstr(members, "COLOR") ? "`byteStride`: 8, " : "",
             prefix, m->data_size, size, members);
    memcpy(m->data + m->data_size, bytes, size);
    m->data_size += (size + 3) / 4 * 4;
    m->view_count++;
    m->more_buffers = ", {`byteLength`: 48}";
}

static void add_draco_accessors(sample *m, uint32_t vertices, uint32_t indices)
{
    snprintf(m->accessors, sizeof m->accessors,
             "{`type`: `VEC3`, `componentType`: 5126, `count`: %u},"
             "{`type`: `VEC2`, `componentType`: 5123, `normalized`: true, `count`: %u},"
             "{`type`: `SCALAR`, `componentType`: 5123, `count`: %u}",
             vertices, vertices, indices);
}

static bool is_near(dg_vec3 a, dg_vec3 b, float sign)
{
    dg_vec3 gap = {a.x - sign * b.x, a.y - sign * b.y, a.z - sign * b.z};
    return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z < 1e-6F;
}

/* Two faces from `first` on are the quad's, times `sign`. Encoders keep a winding, but no order or first corner. */
static void expect_quad(const dg_mesh_view *mesh, uint32_t first, float sign)
{
    uint32_t found[2] = {0};
    for (uint32_t face = first; face < first + 2; face++)
        for (uint32_t turn = 0; turn < 3; turn++)
            for (uint32_t half = 0; half < 2; half++) {
                bool is_same = true;
                for (uint32_t i = 0; i < 3; i++)
                    is_same &= is_near(mesh->positions[mesh->corners[3 * face + (turn + i) % 3]],
                                       quad[i == 0 ? 0 : i + half], sign);
                found[half] += is_same;
            }
    cr_assert_eq(found[0], 1);
    cr_assert_eq(found[1], 1);
}

Test(gltf_accessors, a_width_needs_no_data)
{
    static const char text[] = "[[{\"type\": \"VEC4\"}, {\"type\": \"MAT4\"}, {\"type\": \"MAT2\"}],"
                               " {\"a\": 0, \"b\": 1, \"c\": 2}]";
    dg__io io = dg__io_start(NULL, "sample", NULL);
    dg__json *root;
    uint32_t width;
    OK(dg__io_parse(&io, BYTES(text), &root));
    dg__gltf gltf = {.io = &io, .arrays[DG__GLTF_ACCESSORS] = {dg__json_at(root, 0), {.key = "accessors"}}};
    dg__gltf_value user = {dg__json_at(root, 1), {.key = "attributes"}};
    OK(dg__gltf_accessor_width(&gltf, &user, "a", &width));
    cr_assert_eq(width, 4);
    OK(dg__gltf_accessor_width(&gltf, &user, "b", &width));
    cr_assert_eq(width, 16);
    GIVES(DG_EUNSUPPORTED, dg__gltf_accessor_width(&gltf, &user, "c", &width));
    free(root);
}

Test(gltf_extensions, shading_and_image_formats_never_stop_a_load)
{
    sample m = {0};
    load_sample(&m,
                "`extensionsRequired`: [`KHR_materials_unlit`, `KHR_materials_of_next_year`, `EXT_texture_webp`,"
                " `EXT_texture_avif`, `KHR_texture_basisu`, `MSFT_texture_dds`, `ADOBE_materials_thin_transparency`]");
    cr_assert_str_eq(m.warnings, "");
    load_sample(&m, "`extensionsUsed`: [`KHR_physics_rigid_bodies`]");
    WARNED(&m, "extensionsUsed[0]: KHR_physics_rigid_bodies is not supported");
    refuse_sample(&m, "`extensionsRequired`: [`KHR_materials_unlit`, `KHR_physics_rigid_bodies`]", DG_EUNSUPPORTED,
                  "extensionsRequired[1]: the model needs KHR_physics_rigid_bodies");
    close_sample(&m);
}

Test(gltf_extensions, a_channel_that_a_tool_has_stripped_of_its_pointer_is_left_out)
{
    sample m = {0};
    ADD_FLOATS(&m, "SCALAR", 0, 1);
    load_sample(&m, "`animations`: [{`samplers`: [{`input`: 0, `output`: 0}],"
                    " `channels`: [{`sampler`: 0, `target`: {`path`: `pointer`}}]}]");
    WARNED(&m, "no pointer");
    close_sample(&m);
}

/* The data is too new for meshoptimizer 0.18, so there too the fallback serves. */
Test(gltf_meshopt, a_model_with_a_fallback_loads_in_any_build)
{
    sample m = {0};
    add_meshopt(&m, "KHR", BYTES(meshopt_version_1), FOUR_VERTICES);
    add_accessor(&m, "`bufferView`: 0, " FOUR_FLOAT_VECTORS);
    m.more_buffers = ", {`byteLength`: 48, `extensions`: {`KHR_meshopt_compression`: {`fallback`: true}}, `uri`: "
                     "`data:;base64,AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAQAAAgD8AAAAAAAAAAAAAgD8AAIBA`}";
    load_sample(&m, POINTS);
    AT(mesh_of(&m.s, m.model->objects[0]).positions[3], 0, 1, 4);
    close_sample(&m);
}

Test(gltf_draco, a_model_with_a_fallback_loads_in_any_build)
{
    sample m = {0};
    add_array(&m, "VEC3", 5126, quad, sizeof quad);
    ADD_FLOATS(&m, "VEC2", 0, 0, 1, 0, 1, 1, 0, 1);
    ADD_BYTES(&m, "SCALAR", 0, 1, 2, 0, 2, 3);
    add_view(&m, BYTES(draco_edgebreaker));
    load_sample(&m, MESH(DRACO_PRIMITIVE("3", BOTH_IDS)));
    dg_mesh_view mesh = mesh_of(&m.s, m.model->objects[0]);
    expect_quad(&mesh, 0, 1);
    close_sample(&m);
}

#ifdef DG_HAVE_MESHOPT

Test(gltf_meshopt, every_mode_decodes_under_both_names)
{
    sample m = {0};
    add_meshopt(&m, "EXT", BYTES(meshopt_positions), FOUR_VERTICES);
    add_meshopt(&m, "KHR", BYTES(meshopt_exponential), FOUR_VERTICES ", `filter`: `EXPONENTIAL`");
    add_meshopt(&m, "EXT", BYTES(meshopt_triangles), "`mode`: `TRIANGLES`, `count`: 6, `byteStride`: 2");
    add_meshopt(&m, "KHR", BYTES(meshopt_indices), "`mode`: `INDICES`, `count`: 6, `byteStride`: 4");
    add_accessor(&m, "`bufferView`: 0, " FOUR_FLOAT_VECTORS);
    add_accessor(&m, "`bufferView`: 1, " FOUR_FLOAT_VECTORS);
    add_accessor(&m, "`bufferView`: 2, `type`: `SCALAR`, `componentType`: 5123, `count`: 6");
    add_accessor(&m, "`bufferView`: 3, `type`: `SCALAR`, `componentType`: 5125, `count`: 6");
    load_sample(&m,
                "`extensionsRequired`: [`EXT_meshopt_compression`, `KHR_meshopt_compression`], " MESH(
                    "{`indices`: 2, `attributes`: {`POSITION`: 0}}, {`indices`: 3, `attributes`: {`POSITION`: 1}}"));
    dg_mesh_view mesh = mesh_of(&m.s, m.model->objects[0]);
    cr_assert_eq(mesh.face_count, 4);
    expect_quad(&mesh, 0, 1);
    expect_quad(&mesh, 2, 1);
    cr_assert_str_eq(m.warnings, "");
    close_sample(&m);
}

Test(gltf_meshopt, filters_give_unit_vectors_and_an_animation_s_rotations)
{
    sample m = {0};
    add_meshopt(&m, "EXT", BYTES(meshopt_octahedral),
                "`mode`: `ATTRIBUTES`, `filter`: `OCTAHEDRAL`, `count`: 4, `byteStride`: 8");
    add_meshopt(&m, "EXT", BYTES(meshopt_quaternion),
                "`mode`: `ATTRIBUTES`, `filter`: `QUATERNION`, `count`: 2, `byteStride`: 8");
    add_accessor(&m, "`bufferView`: 0, `componentType`: 5122, " FOUR_SHORT_VECTORS);
    add_accessor(&m, "`bufferView`: 1, `type`: `VEC4`, `componentType`: 5122, `normalized`: true, `count`: 2");
    ADD_FLOATS(&m, "SCALAR", 0, 1);
    load_sample(&m, "`nodes`: [{`mesh`: 0, `children`: [1]}, {`translation`: [1, 0, 0]}],"
                    "`meshes`: [{`primitives`: [{`mode`: 0, `attributes`: {`POSITION`: 0}}]}],"
                    "`animations`: [{`samplers`: [{`input`: 2, `output`: 1}],"
                    " `channels`: [{`sampler`: 0, `target`: {`node`: 0, `path`: `rotation`}}]}]");
    dg_mesh_view mesh = mesh_of(&m.s, m.model->objects[0]);
    cr_assert(is_near(mesh.positions[2], (dg_vec3){0, 0, -1}, 1));
    cr_assert(is_near(mesh.positions[3], (dg_vec3){0.6F, 0, 0.8F}, 1));
    OK(dg_object_play(m.s.scene, m.model->root, m.model->clips[0], 0, NULL));
    OK(dg_scene_set_frame(m.s.scene, 1));
    step(&m.s);
    cr_assert(is_near(place_of(&m.s, m.model->objects[1]), (dg_vec3){0.28F, 0.96F, 0}, 1));
    close_sample(&m);
}

Test(gltf_meshopt, the_newer_codec_decodes_or_names_the_way_out)
{
    sample m = {0};
    add_meshopt(&m, "KHR", BYTES(meshopt_version_1), FOUR_VERTICES);
    add_accessor(&m, "`bufferView`: 0, " FOUR_FLOAT_VECTORS);
#if MESHOPTIMIZER_VERSION >= 230
    load_sample(&m, POINTS);
    AT(mesh_of(&m.s, m.model->objects[0]).positions[3], 0, 1, 4);
#else
    refuse_sample(&m, POINTS, DG_EUNSUPPORTED, "version 1 of the vertex codec");
    expect_words(m.error, "gltfpack -cc", __FILE__, __LINE__);
#endif
    close_sample(&m);
}

Test(gltf_meshopt, the_color_filter_decodes_or_is_named)
{
    sample m = {0};
    add_meshopt(&m, "KHR", BYTES(meshopt_color),
                "`mode`: `ATTRIBUTES`, `filter`: `COLOR`, `count`: 4, `byteStride`: 8");
    add_accessor(&m, "`bufferView`: 0, `componentType`: 5123, " FOUR_SHORT_VECTORS);
#ifdef HAVE_MESHOPT_DECODEFILTERCOLOR
    load_sample(&m, POINTS);
    cr_assert(is_near(mesh_of(&m.s, m.model->objects[0]).positions[3], (dg_vec3){0.5F, 0.5F, 0.25F}, 1));
#else
    refuse_sample(&m, POINTS, DG_EUNSUPPORTED, "the COLOR filter");
#endif
    close_sample(&m);
}

Test(gltf_meshopt, bad_streams_are_refused)
{
    static const struct {
        const char *members;
        size_t missing_bytes;
        dg_status status;
        const char *words;
    } faults[] = {
        {FOUR_VERTICES, 1, DG_ESYNTAX, "bufferViews[0].extensions.EXT_meshopt_compression: the compressed data is dam"},
        {FOUR_VERTICES, sizeof meshopt_positions - 1, DG_ESYNTAX, "its 0 bytes do not decode"},
        {"`mode`: `TRIANGLES`, `count`: 6, `byteStride`: 2", 0, DG_ESYNTAX, "damaged"},
        {"`mode`: `ATTRIBUTES`, `count`: 100000, `byteStride`: 12", 0, DG_ESYNTAX, "damaged"},
        {"`mode`: `ATTRIBUTES`, `count`: 4000000000, `byteStride`: 256", 0, DG_ELIMIT, "unfolds"},
        {"`mode`: `ATTRIBUTES`, `count`: 0, `byteStride`: 12", 0, DG_ERANGE, "a count of 0"},
        {"`mode`: `TRIANGLES`, `count`: 4, `byteStride`: 2", 0, DG_ERANGE, "a count of 4 does not suit TRIANGLES"},
        {"`mode`: `ATTRIBUTES`, `count`: 4, `byteStride`: 0", 0, DG_EINVAL, "a byteStride of 0"},
        {"`mode`: `ATTRIBUTES`, `count`: 4, `byteStride`: 6", 0, DG_EINVAL, "a byteStride of 6"},
        {"`mode`: `ATTRIBUTES`, `count`: 4, `byteStride`: 260", 0, DG_EINVAL, "a byteStride of 260"},
        {"`mode`: `INDICES`, `count`: 4, `byteStride`: 1", 0, DG_EINVAL, "1 does not suit INDICES"},
        {FOUR_VERTICES ", `filter`: `QUATERNION`", 0, DG_EINVAL, "12 does not suit QUATERNION"},
        {"`mode`: `INDICES`, `count`: 4, `byteStride`: 4, `filter`: `EXPONENTIAL`", 0, DG_EINVAL, "takes no filter"},
        {FOUR_VERTICES ", `filter`: `BLUR`", 0, DG_EINVAL, "there is no filter BLUR"},
        {"`count`: 4, `byteStride`: 12", 0, DG_EINVAL, "mode: is missing"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++) {
        sample m = {0};
        add_meshopt(&m, "EXT", meshopt_positions, sizeof meshopt_positions - 1 - faults[i].missing_bytes,
                    faults[i].members);
        add_accessor(&m, "`bufferView`: 0, " FOUR_FLOAT_VECTORS);
        refuse_sample(&m, POINTS, faults[i].status, faults[i].words);
        close_sample(&m);
    }
}

#else

Test(gltf_meshopt, a_build_without_it_names_the_package)
{
    sample m = {0};
    add_meshopt(&m, "EXT", BYTES(meshopt_positions), FOUR_VERTICES);
    add_accessor(&m, "`bufferView`: 0, " FOUR_FLOAT_VECTORS);
    refuse_sample(&m, POINTS, DG_EUNSUPPORTED, "libmeshoptimizer-dev");
    close_sample(&m);
}

#endif

#ifdef DG_HAVE_DRACO

Test(gltf_draco, primitives_that_share_accessors_keep_their_own_data)
{
    sample m = {0};
    add_view(&m, BYTES(draco_edgebreaker));
    add_view(&m, BYTES(draco_sequential));
    add_draco_accessors(&m, 4, 6);
    load_sample(&m, "`extensionsRequired`: [`KHR_draco_mesh_compression`], " MESH(
                        DRACO_PRIMITIVE("0", BOTH_IDS) "," DRACO_PRIMITIVE("1", BOTH_IDS)));
    dg_mesh_view mesh = mesh_of(&m.s, m.model->objects[0]);
    cr_assert_eq(mesh.face_count, 4);
    expect_quad(&mesh, 0, 1);
    expect_quad(&mesh, 2, -1);
    for (size_t i = 0; i < mesh.corner_count; i++) {
        dg_vec3 at = mesh.positions[mesh.corners[i]];
        cr_assert(
            is_near((dg_vec3){2 * mesh.uvs[2 * i], mesh.uvs[2 * i + 1], 0}, (dg_vec3){at.x, at.y, 0}, i < 6 ? 1 : -1));
    }
    cr_assert_str_eq(m.warnings, "");
    close_sample(&m);
}

Test(gltf_draco, other_attributes_and_morph_targets_come_from_their_views)
{
    sample m = {0};
    add_view(&m, BYTES(draco_sequential));
    add_draco_accessors(&m, 4, 6);
    ADD_FLOATS(&m, "VEC2", 7, 8, 7, 8, 7, 8, 7, 8);
    ADD_FLOATS(&m, "VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 10);
    load_sample(&m, "`nodes`: [{`mesh`: 0, `weights`: [1]}], `meshes`: [{`primitives`: [{`indices`: 2,"
                    "`attributes`: {`POSITION`: 0, `TEXCOORD_0`: 3}, `targets`: [{`POSITION`: 4}], `extensions`:"
                    "{`KHR_draco_mesh_compression`: {`bufferView`: 0, `attributes`: {`POSITION`: 0}}}}]}]");
    dg_mesh_view mesh = mesh_of(&m.s, m.model->objects[0]);
    AT(mesh.positions[3], 0, -1, 6);
    cr_assert_eq(mesh.uvs[1], 8);
    close_sample(&m);
}

Test(gltf_draco, the_data_s_counts_prevail_with_a_warning)
{
    sample m = {0};
    add_view(&m, BYTES(draco_edgebreaker));
    add_draco_accessors(&m, 6, 9);
    load_sample(&m, DRACO_QUAD);
    dg_mesh_view mesh = mesh_of(&m.s, m.model->objects[0]);
    cr_assert_eq(mesh.vertex_count, 4);
    cr_assert_eq(mesh.face_count, 2);
    WARNED(&m, "of the Draco data are used");
    close_sample(&m);
}

Test(gltf_draco, metadata_is_skipped)
{
    /* Attribute 1 has the value a = xy. The mesh has the children b, which has the child c, and d. */
    static const char start[] = "DRACO\2\2\1\0\0\x80"
                                "\1\1\1\1a\2xy\0"
                                "\0\2\1b\0\1\1c\0\0\1d\0\0";
    enum { HEADER_SIZE = 11 };
    char bytes[sizeof start - 1 + sizeof draco_sequential - 1 - HEADER_SIZE];
    memcpy(bytes, start, sizeof start - 1);
    memcpy(bytes + sizeof start - 1, draco_sequential + HEADER_SIZE, sizeof bytes - (sizeof start - 1));
    sample m = {0};
    add_view(&m, bytes, sizeof bytes);
    add_view(&m, BYTES(start) - 1);
    add_draco_accessors(&m, 4, 6);
    load_sample(&m, DRACO_QUAD);
    dg_mesh_view mesh = mesh_of(&m.s, m.model->objects[0]);
    expect_quad(&mesh, 0, -1);
    refuse_sample(&m, MESH(DRACO_PRIMITIVE("1", BOTH_IDS)), DG_ESYNTAX, "damaged");
    close_sample(&m);
}

Test(gltf_draco, a_large_mesh_in_a_tiny_file_loads)
{
    sample m = {0};
    add_view(&m, BYTES(draco_grid));
    add_draco_accessors(&m, 1024 * 576, 1023 * 575 * 6);
    load_sample(&m, MESH("{`indices`: 2, `attributes`: {`POSITION`: 0}, `extensions`:"
                         "{`KHR_draco_mesh_compression`: {`bufferView`: 0, `attributes`: {`POSITION`: 0}}}}"));
    cr_assert_eq(mesh_of(&m.s, m.model->objects[0]).face_count, 1023 * 575 * 2);
    close_sample(&m);
}

Test(gltf_draco, claims_are_checked_before_decoding)
{
    /* A header ends with the version, the geometry's type, the method and two bytes of flags. Counts follow. */
    static const struct {
        const char *bytes;
        size_t size;
        uint32_t indices;
        dg_status status;
        const char *words;
    } faults[] = {
        {BYTES("DRACO\2\2\1\1\0\0\0\4\xff\xff\xff\x7f"), 6, DG_ERANGE, "more triangles than the primitive's 2"},
        {BYTES("DRACO\2\2\1\1\0\0\0\4\xff\xff\xff\x7f"), 4000000000, DG_ELIMIT, "unfolds"},
        {BYTES("DRACO\2\2\1\1\0\0\0\xff\xff\xff\x7f\2"), 6, DG_ELIMIT, "unfolds"},
        {BYTES("DRACO\2\2\1\0\0\0\2\xff\xff\xff\x7f"), 6, DG_ELIMIT, "unfolds"},
        {BYTES("DRACO\2\3\0\0\0\0"), 6, DG_EUNSUPPORTED, "not a triangle mesh"},
        {BYTES("DRAGO\2\2\1\0\0\0"), 6, DG_ESYNTAX, "primitives[0].extensions.KHR_draco_mesh_compression: the compr"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++) {
        sample m = {0};
        add_view(&m, faults[i].bytes, faults[i].size);
        add_draco_accessors(&m, 4, faults[i].indices);
        refuse_sample(&m, DRACO_QUAD, faults[i].status, faults[i].words);
        close_sample(&m);
    }
}

Test(gltf_draco, the_size_of_attributes_is_checked_before_they_are_decoded)
{
    enum { COMPONENT_COUNT_AT = 499 };
    sample m = {0};
    add_view(&m, BYTES(draco_grid));
    add_draco_accessors(&m, 1024 * 576, 1023 * 575 * 6);
    cr_assert_eq(m.data[COMPONENT_COUNT_AT], 3);
    m.data[COMPONENT_COUNT_AT] = 127;
    refuse_sample(&m, DRACO_QUAD, DG_ELIMIT, "unfolds");
    close_sample(&m);
}

Test(gltf_draco, data_that_is_cut_off_anywhere_is_refused)
{
    for (size_t size = 0; size < sizeof draco_edgebreaker - 1; size++) {
        sample m = {0};
        add_view(&m, draco_edgebreaker, size);
        add_draco_accessors(&m, 4, 6);
        refuse_sample(&m, DRACO_QUAD, DG_ESYNTAX, "the compressed data is damaged");
        close_sample(&m);
    }
}

Test(gltf_draco, attributes_must_be_in_the_data_and_fit_their_accessors)
{
    sample m = {0};
    add_view(&m, BYTES(draco_edgebreaker));
    add_draco_accessors(&m, 4, 6);
    refuse_sample(&m, MESH(DRACO_PRIMITIVE("0", "`POSITION`: 5")), DG_ERANGE, "no attribute 5 for POSITION");
    refuse_sample(&m, MESH(DRACO_PRIMITIVE("0", "`POSITION`: 1")), DG_EINVAL, "needs 3 numbers an element");
    refuse_sample(&m, MESH(DRACO_PRIMITIVE("1", BOTH_IDS)), DG_ERANGE, "bufferView: the index 1 is out of range");
    close_sample(&m);
}

#else

Test(gltf_draco, a_build_without_it_names_the_package)
{
    sample m = {0};
    add_view(&m, BYTES(draco_edgebreaker));
    add_draco_accessors(&m, 4, 6);
    refuse_sample(&m, DRACO_QUAD, DG_EUNSUPPORTED, "libdraco-dev");
    close_sample(&m);
}

#endif
