/* A file that uses plug-in types, in a program that lacks them. */
#include "io/scene_file/save_support.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct settings {
    float offset[3];
    dg_item anchor;
    const char *note;
} settings;

static dg_status shift(void *user, const dg_constraint_batch *batch)
{
    (void)user;
    for (uint32_t i = 0; i < batch->count; i++)
        batch->owners[i].rows[0][3] += ((const settings *)batch->settings[i])->offset[0];
    return DG_OK;
}

static dg_status empty(void *user, const void *own, dg_call *call)
{
    (void)user;
    (void)own;
    return dg_call_build(call, &(dg_mesh_builder){0}) == DG_ENOMEM ? DG_ENOMEM : DG_OK;
}

static void halve(void *user, const void *own, uint32_t count, const void *const *inputs, void *const *outputs)
{
    (void)user;
    (void)own;
    for (uint32_t i = 0; i < count; i++)
        ((float *)outputs[0])[i] = ((const float *)inputs[0])[i] / 2;
}

static void register_plug_in(dg_scene *scene)
{
    static const char *const objects[] = {"objects", NULL};
    static const dg_property_info rows[] = {
        {.name = "offset", .type = DG_FLOAT, .width = 3},
        {.name = "anchor", .type = DG_REFERENCE, .offset = offsetof(settings, anchor), .options = objects},
        {.name = "more.note", .type = DG_TEXT, .offset = offsetof(settings, note)},
        {0}};
    static const dg_socket_info sockets[] = {
        {"In", DG_SOCKET_FLOAT, 0, {0}}, {"Out", DG_SOCKET_FLOAT, DG_SOCKET_OUTPUT, {0}}, {0}};
    dg_type_info info = {.name = "PLUG", .settings_size = sizeof(settings), .properties = rows};
    OK(dg_scene_add_modifier_type(scene, &info, empty));
    OK(dg_scene_add_tree_function(scene, &info, sockets, halve));
    info.flags = DG_CONSTRAINT_TARGETED;
    OK(dg_scene_add_constraint_type(scene, &info, shift));
}

#define LINK(from, output, to, input)                                                                                  \
    "{`from_node`: `" from "`, `from_socket`: `" output "`, `to_node`: `" to "`, `to_socket`: `" input "`}"

static stage with_plug_in(void)
{
    stage s = open_stage(
        "`meshes`: [{`name`: `M`, `positions`: [[0,0,0]]}], `objects`: [{`name`: `Spare`}, {`name`: `Post`}]", NULL);
    register_plug_in(s.scene);
    edit(
        &s,
        "{`add`: `objects`, `value`: {`name`: `A`, `data`: `M`,"
        " `constraints`: [{`name`: `C`, `type`: `PLUG`, `target`: `Post`, `influence`: 0.5, `offset`: [4, 0.1, -0.0]}],"
        " `modifiers`: [{`name`: `P`, `type`: `PLUG`, `anchor`: `Post`, `more`: {`note`: `Post`}}]}},"
        "{`add`: `materials`, `value`: {`name`: `Paint`, `nodes`: [{`name`: `S`, `type`: `ShaderNodeBsdfPrincipled`},"
        " {`name`: `N`, `type`: `PLUG`, `inputs`: {`In`: 3}}, {`name`: `V`, `type`: `ShaderNodeValue`, `outputs`: "
        "{`Value`: 0.5}}],"
        " `links`: [" LINK("V", "Value", "N", "In") ", " LINK(
            "N", "Out", "S",
            "Alpha") "]}},"
                     "{`add`: `animation`, `value`: {`path`: `objects['A'].modifiers['P'].offset[1]`, `keys`: [{`co`: "
                     "[1, 2]}]}},"
                     "{`add`: `drivers`, `value`: {`path`: `objects['A'].location[1]`, `expression`: `a + b`, "
                     "`variables`: ["
                     " {`name`: `a`, `path`: `objects['A'].constraints['C'].offset[0]`},"
                     " {`name`: `b`, `path`: `materials['Paint'].node_tree.nodes['N'].inputs['In'].default_value`}]}}");
    return s;
}

static void count_warning(void *count, const dg_io_error *warning)
{
    expect_words(dg_io_error_text(warning), "']: the type 'PLUG' is misspelt or not registered", __FILE__, __LINE__);
    ++*(int *)count;
}

/* Closes `from`. */
static stage pass_on(stage from, bool has_plug_in, int expected_warnings)
{
    stage s = open_stage(NULL, NULL);
    char *text = saved_text(from.scene);
    int warnings = 0;
    dg_io_error *error;
    if (has_plug_in)
        register_plug_in(s.scene);
    dg_load_options options = {.warn = count_warning, .user = &warnings};
    cr_assert_eq(dg_scene_load_memory(s.scene, text, strlen(text), NULL, &options, &error), DG_OK, "%s",
                 dg_io_error_text(error));
    cr_assert_eq(warnings, expected_warnings);
    free(text);
    close_stage(&from);
    step(&s);
    return s;
}

static float alpha_of(const stage *s)
{
    dg_material_values values = {.size = sizeof values};
    OK(dg_snapshot_get_material(s->snapshot, dg_item_material(item_at(s, "materials['Paint']")), &values));
    return values.alpha;
}

Test(unregistered_types, do_nothing_are_named_and_are_saved_as_they_were)
{
    stage s = with_plug_in();
    char *before = saved_text(s.scene);
    s = pass_on(s, false, 3);
    AT(place_of(&s, object_named(&s, "A")), 0, 7, 0);
    cr_assert_eq(mesh_of(&s, object_named(&s, "A")).vertex_count, 1);
    cr_assert_eq(alpha_of(&s), 1);
    edit(&s, "{`set`: `objects['A'].hide_viewport`, `to`: true}");
    cr_assert_not_null(diagnostic_with(&s, "objects['A'].constraints['C'].unregistered['PLUG']: this type is not"));
    cr_assert_not_null(diagnostic_with(&s, "objects['A'].modifiers['P'].unregistered['PLUG']"));
    cr_assert_not_null(diagnostic_with(&s, "nodes['N'].unregistered['PLUG']"));
    edit(&s, "{`set`: `objects['A'].hide_viewport`, `to`: false}");
    char *after = saved_text(s.scene);
    cr_assert_str_eq(after, before);
    free(before);
    free(after);
    close_stage(&s);
}

Test(unregistered_types, follow_edits_around_them_and_work_again_with_the_plug_in)
{
    stage s = pass_on(with_plug_in(), false, 3);
    OK(dg_item_rename(s.scene, item_at(&s, "objects['Post']"), NULL));
    OK(dg_item_rename(s.scene, item_at(&s, "objects['A'].modifiers['P']"), "Q"));
    OK(dg_item_rename(s.scene, item_at(&s, "materials['Paint'].node_tree.nodes['N']"), "Half"));
    edit(&s, "{`remove`: `objects['Spare']`}, {`set`: `objects['A'].constraints['C'].influence`, `to`: 1}");
    cr_assert(is_saved_with(s.scene, "`anchor`: {`objects`: 0}, `more`: {`note`: `Post`}"));
    cr_assert(is_saved_with(s.scene, "`path`: `objects['A'].modifiers['Q'].offset[1]`"));
    s = pass_on(s, true, 0);
    AT(place_of(&s, object_named(&s, "A")), 4, 7, 0);
    cr_assert_eq(alpha_of(&s), 0.25F);
    cr_assert_null(diagnostic_with(&s, "not registered"));
    close_stage(&s);
}

Test(unregistered_types, lose_what_is_removed_or_replaced)
{
    stage s = pass_on(with_plug_in(), false, 3);
    edit(&s, "{`remove`: `objects['Post']`}, {`remove`: `objects['A'].constraints['C']`},"
             "{`add`: `materials['Paint'].node_tree.links`, `value`: " LINK("V", "Value", "S", "Alpha") "}");
    cr_assert(is_saved_with(s.scene, "`anchor`: null"));
    cr_assert(is_saved_with(s.scene, "`to_node`: `N`") && !is_saved_with(s.scene, "`from_node`: `N`"));
    cr_assert_null(diagnostic_with(&s, "constraints['C']"));
    edit(&s, "{`remove`: `materials['Paint'].node_tree.nodes['N']`}");
    cr_assert_not(is_saved_with(s.scene, "`N`"));
    s = pass_on(s, true, 0);
    close_stage(&s);
}

Test(unregistered_types, keep_any_json_even_under_a_key_that_others_share)
{
    stage s = open_stage("`objects`: [{`constraints`: [{`type`: `X`, `mute`: false, `target`: 2.5,"
                         " `b`: [{}, [], null, true, 1e300, 9007199254740991], `a`: ``}]}]",
                         NULL);
    cr_assert(is_saved_with(s.scene, "{`type`: `X`, `mute`: false, `target`: 2.5,"
                                     " `b`: [{}, [], null, true, 1e300, 9007199254740991], `a`: ``}"));
    close_stage(&s);
}

Test(unregistered_types, hand_geometry_on_through_their_nodes)
{
    stage s = open_stage("`meshes`: [{`name`: `M`, `positions`: [[0,0,0], [1,0,0]]}],"
                         "`objects`: [{`name`: `A`, `data`: `M`, `modifiers`: [{`type`: `NODES`, `node_group`: `G`}]}],"
                         "`node_groups`: [{`name`: `G`, `type`: `GeometryNodeTree`, `inputs`: [{`name`: `g`, `type`: "
                         "`NodeSocketGeometry`}],"
                         " `outputs`: [{`name`: `g`, `type`: `NodeSocketGeometry`}],"
                         " `nodes`: [{`name`: `I`, `type`: `NodeGroupInput`}, {`name`: `O`, `type`: `NodeGroupOutput`},"
                         "  {`name`: `X`, `type`: `X`}, {`name`: `Y`, `type`: `Y`}],"
                         " `links`: [" LINK("Y", "out", "X", "loop") ", " LINK("I", "g", "X", "in") ", " LINK(
                             "X", "out", "Y", "in") ", " LINK("Y", "out", "O", "g") "]}]",
                         NULL);
    cr_assert_eq(mesh_of(&s, object_named(&s, "A")).vertex_count, 2);
    edit(&s, "{`remove`: `node_groups['G'].links[1]`}");
    cr_assert_eq(mesh_of(&s, object_named(&s, "A")).vertex_count, 0);
    close_stage(&s);
}

static dg_status expect_piece(void *user, const char *text, size_t length)
{
    const char **rest = (const char **)user;
    cr_assert_eq(strncmp(*rest, text, length), 0);
    *rest += length;
    return DG_OK;
}

Test(unregistered_types, load_and_save_whichever_allocation_is_refused)
{
    stage source = with_plug_in();
    char *text = saved_text(source.scene);
    counter count = {0};
    stage s = open_stage(NULL, &(dg_scene_options){.workers = 1, .allocator = counting(&count)});
    for (size_t nth = 1;; nth++) {
        OK(dg_scene_trim(s.scene));
        count.refuse_at = count.calls + nth;
        dg_status status = dg_scene_load_memory(s.scene, text, strlen(text), NULL, NULL, NULL);
        count.refuse_at = 0;
        if (status == DG_OK)
            break;
        GIVES(DG_ENOMEM, status);
        cr_assert(is_saved_with(s.scene, "{`depsgraph`: 1}"));
    }
    for (size_t nth = 1, was_refused = 1; was_refused; nth++) {
        const char *rest = text;
        OK(dg_scene_trim(s.scene));
        count.refuse_at = count.calls + nth;
        dg_status status = dg_scene_write(s.scene, expect_piece, (void *)&rest, NULL, NULL);
        was_refused = count.calls >= count.refuse_at;
        count.refuse_at = 0;
        cr_assert(status == DG_OK ? *rest == '\0' : status == DG_ENOMEM && was_refused);
    }
    free(text);
    close_stage(&source);
    close_stage(&s);
}

Test(unregistered_types, pass_through_a_recording)
{
    char path[] = "/tmp/depsgraph-kept-XXXXXX";
    stage s = pass_on(with_plug_in(), false, 3), replay = load_stage(NULL, NULL);
    bool has_frame;
    cr_assert_eq(close(mkstemp(path)), 0);
    OK(dg_recording_start(s.scene, path, NULL));
    step(&s);
    OK(dg_recording_stop(s.scene));
    OK(dg_replay_start(replay.scene, path));
    cr_assert_eq(dg_replay_next_frame(replay.scene, &has_frame), DG_OK, "%s", dg_scene_error(replay.scene));
    step(&replay);
    OK(dg_replay_check(replay.scene));
    cr_assert_not_null(diagnostic_with(&replay, "modifiers['P'].unregistered['PLUG']"));
    char *recorded = saved_text(s.scene), *played = saved_text(replay.scene);
    cr_assert_str_eq(played, recorded);
    free(recorded);
    free(played);
    close_stage(&s);
    close_stage(&replay);
    unlink(path);
}
