/* Materials' shading, textures and images. */
#include "io/scene_file/save_support.h"
#include "io/streaming/import_support.h"
#include "recording/recording_support.h"

#include <stdlib.h>

#define TWO_MATERIALS                                                                                                  \
    "`images`: [{`name`: `I`, `mime_type`: `image/png`, `base64`: `AQID`}],"                                           \
    "`materials`: [{`name`: `M`, `nodes`: [{`name`: `P`, `type`: `ShaderNodeBsdfPrincipled`}],"                        \
    "  `textures`: [{`name`: `baseColorTexture`, `images`: [`I`]}]},"                                                  \
    " {`name`: `N`, `textures`: [{`name`: `dirt`, `images`: [null, `I`]}]}, {`name`: `Plain`}],"                       \
    "`meshes`: [{`name`: `T`, `positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]], `materials`: [`M`]}],"     \
    "`objects`: [{`name`: `O`, `data`: `T`}]"

static dg_material material_at(const stage *s, const char *path)
{
    return dg_item_material(item_at(s, path));
}

static dg_image_view first_image(const stage *s, const char *material)
{
    dg_image_view view = {.size = sizeof view};
    OK(dg_snapshot_get_image(s->snapshot, material_at(s, material), 0, 0, &view));
    return view;
}

static void expect_bytes(const stage *s, const void *bytes, size_t count)
{
    dg_image_view view = first_image(s, "materials['M']");
    cr_assert_eq(view.byte_count, count);
    cr_assert(count == 0 ? view.bytes == NULL : memcmp(view.bytes, bytes, count) == 0);
}

Test(textures, a_shared_image_has_one_version_which_only_its_own_edits_change)
{
    stage s = open_stage(TWO_MATERIALS, NULL);
    dg_image_view first = first_image(&s, "materials['M']"), other = first_image(&s, "materials['N']");
    cr_assert(first.image.index == item_at(&s, "images['I']").index && first.image.index == other.image.index);
    cr_assert(first.version != 0 && first.version == other.version && first.bytes == other.bytes);
    expect_bytes(&s, "\1\2\3", 3);

    OK(dg_item_set_float(s.scene, SCENE, "materials['M'].textures[0].offset[1]", 0.5F));
    OK(dg_item_rename(s.scene, first.image, "J"));
    step(&s);
    cr_assert(change_count(&s) == 2 && changes_of(&s, object_named(&s, "O")) == DG_CHANGE_MATERIAL);
    cr_assert_eq(first_image(&s, "materials['M']").version, first.version);

    OK(dg_image_set_bytes(s.scene, first.image, "\xFF", 1));
    step(&s);
    cr_assert_eq(change_count(&s), 3);
    cr_assert_neq(first_image(&s, "materials['N']").version, first.version);

    OK(dg_item_remove(s.scene, first.image));
    step(&s);
    GIVES(DG_ERANGE, dg_snapshot_get_image(s.snapshot, material_at(&s, "materials['M']"), 0, 0, &other));
    close_stage(&s);
}

Test(textures, a_new_colour_runs_one_node_and_a_plain_material_has_the_defaults)
{
    stage s = open_stage(TWO_MATERIALS, NULL);
    dg_shading_view shading = {.size = sizeof shading};
    dg_texture_view texture = {.size = sizeof texture};
    dg_material plain = material_at(&s, "materials['Plain']");
    OK(dg_item_set_float(s.scene, SCENE, "materials['M'].node_tree.nodes['P'].inputs['Base Color'].default_value[0]",
                         0.25F));
    step(&s);
    cr_assert_eq(s.stats.materials, 1);
    OK(dg_snapshot_get_shading(s.snapshot, plain, &shading));
    cr_assert(shading.flags == DG_SHADING_DOUBLE_SIDED && shading.alpha_mode == DG_ALPHA_OPAQUE);
    cr_assert(shading.alpha_cutoff == 0.5F && shading.emission_strength == 1 && shading.extensions[0] == '\0');
    GIVES(DG_ERANGE, dg_snapshot_get_texture(s.snapshot, plain, 0, &texture));
    GIVES(DG_ESTALE, dg_snapshot_get_shading(s.snapshot, (dg_material){0}, &shading));
    close_stage(&s);
}

Test(textures, bytes_of_each_length_come_back_and_bad_text_is_refused)
{
    stage s = open_stage(TWO_MATERIALS, NULL);
    dg_item image = item_at(&s, "images['I']");
    for (size_t count = 0; count <= 6; count++) {
        OK(dg_image_set_bytes(s.scene, image, "\xFB\0\xFF\xFE=\x80", count));
        step(&s);
        expect_bytes(&s, "\xFB\0\xFF\xFE=\x80", count);
    }
    OK(dg_image_set_bytes(s.scene, image, "light w", 7));
    cr_assert(is_saved_with(s.scene, "`bGlnaHQgdw==`"));
    REFUSED(s.scene, DG_EINVAL, "not base64", dg_item_set_text(s.scene, image, "base64", "a-b"));
    REFUSED(s.scene, DG_ELIMIT, "1 GiB", dg_image_set_bytes(s.scene, image, "", ((size_t)1 << 30) + 1));
    GIVES(DG_EINVAL, dg_image_set_bytes(s.scene, item_at(&s, "materials['M']"), "a", 1));
    GIVES(DG_EINVAL, dg_image_set_bytes(s.scene, image, NULL, 1));
    close_stage(&s);
}

Test(textures, a_snapshot_keeps_them_beyond_its_scene)
{
    stage s = open_stage(TWO_MATERIALS, NULL);
    dg_material material = material_at(&s, "materials['M']");
    dg_image_view view = {.size = sizeof view};
    dg_scene_destroy(s.scene);
    OK(dg_snapshot_get_image(s.snapshot, material, 0, 0, &view));
    cr_assert_str_eq(view.mime_type, "image/png");
    cr_assert_eq(memcmp(view.bytes, "\1\2\3", 3), 0);
    dg_reader_destroy(s.reader);
}

Test(textures, bytes_survive_undo_a_save_an_import_and_a_recording_at_four_for_three)
{
    enum { COUNT = 300000, MOST = COUNT / 3 * 4 + 4000 };
    static uint8_t bytes[COUNT];
    uint64_t state = 1;
    for (size_t i = 0; i < COUNT; i++)
        bytes[i] = (uint8_t)random_below(&state, 256);
    stage s = open_stage(TWO_MATERIALS, NULL);
    dg_item image = item_at(&s, "images['I']");
    tape t = new_tape();
    OK(dg_image_set_bytes(s.scene, image, bytes, COUNT));
    OK(dg_recording_start(s.scene, t.path, NULL));
    step(&s);
    /* Edits beside the bytes must not record them again. */
    OK(dg_item_set_text(s.scene, image, "mime_type", "image/webp"));
    OK(dg_item_set_float(s.scene, SCENE, "materials['M'].textures[0].rotation", 1));
    step(&s);
    OK(dg_recording_stop(s.scene));
    read_tape(&t);
    cr_assert_lt(t.length, MOST);
    stage played = open_replay(&t, NULL);
    (void)play_to_end(&played);
    step(&played);
    expect_bytes(&played, bytes, COUNT);

    OK(dg_history_start(s.scene, NULL));
    OK(dg_image_set_bytes(s.scene, image, NULL, 0));
    OK(dg_history_commit(s.scene, "Clear", 0));
    step(&s);
    OK(dg_history_undo(s.scene));
    step(&s);
    expect_bytes(&s, bytes, COUNT);

    char *text = saved_text(s.scene);
    cr_assert_lt(strlen(text), MOST);
    stage loaded = reloaded(&s), imported = open_stage(NULL, NULL);
    expect_bytes(&loaded, bytes, COUNT);
    dg_import *import = read_text(imported.scene, text, NULL);
    (void)run_import(&imported, import, 5);
    expect_bytes(&imported, bytes, COUNT);
    unload_import(&imported, import, 5);

    free(text);
    drop_tape(&t);
    stage *stages[] = {&s, &played, &loaded, &imported};
    for (size_t i = 0; i < LENGTH(stages); i++)
        close_stage(stages[i]);
}
