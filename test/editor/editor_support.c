#include "editor/editor_support.h"

#include <stdlib.h>

#define RAMP(path, end)                                                                                                \
    "{`path`: `" path "`, `keys`: [{`co`: [1, 0], `interpolation`: `LINEAR`}, {`co`: [11, " #end "]}]}"
#define TRACK(role, path) "{`role`: `" role "`, `path`: `" path "`, `times`: [0, 1], `values`: [0.25, 1]}"

/* clang-format off */
const char character_scene[] =
    "`meshes`: [{`name`: `Skin`, `positions`: [[0, 0.5, 0], [1, 1.5, 0], [0, 1.5, 1]], `faces`: [[0, 1, 2]],"
    "  `vertex_groups`: [{`name`: `Upper`, `weights`: [1, 0, 0]}, {`name`: `Lower`, `weights`: [0, 1, 1]},"
    "                    {`name`: `Mask`, `weights`: [0, 0.5, 1]}],"
    "  `shape_keys`: [{`name`: `Smile`, `positions`: [[1, 0, 0], [2, 2, 0], [0, 3, 1]]},"
    "                 {`name`: `Grin`, `positions`: [[2, 0, 0], [2, 4, 0], [0, 3, 5]], `value`: 1,"
    "                  `relative_key`: `Smile`, `vertex_group`: `Mask`}]}],"
    "`armatures`: [{`name`: `Arm`, `bones`: [{`name`: `Upper`, `tail`: [0, 1, 0]},"
    "  {`name`: `Lower`, `head`: [0, 1, 0], `tail`: [0, 2, 0.5], `parent`: `Upper`},"
    "  {`name`: `Pole`, `head`: [2, 1, 0], `tail`: [2, 2, 0]}, {`name`: `Goal`, `head`: [1, 1, 1], `tail`: [1, 2, 1]}]}],"
    "`node_groups`: [{`name`: `Push`, `type`: `GeometryNodeTree`,"
    "  `inputs`: [{`name`: `In`, `type`: `NodeSocketGeometry`}, {`name`: `By`, `type`: `NodeSocketVector`}],"
    "  `outputs`: [{`name`: `Out`, `type`: `NodeSocketGeometry`}],"
    "  `nodes`: [{`name`: `Start`, `type`: `NodeGroupInput`}, {`name`: `Move`, `type`: `GeometryNodeTransform`},"
    "            {`name`: `End`, `type`: `NodeGroupOutput`}],"
    "  `links`: [{`from_node`: `Start`, `from_socket`: `In`, `to_node`: `Move`, `to_socket`: `Geometry`},"
    "            {`from_node`: `Start`, `from_socket`: `By`, `to_node`: `Move`, `to_socket`: `Translation`},"
    "            {`from_node`: `Move`, `from_socket`: `Geometry`, `to_node`: `End`, `to_socket`: `Out`}]}],"
    "`clips`: [{`name`: `Wave`, `duration`: 1, `tracks`: ["
        TRACK("", "pose.bones['Goal'].location[0]") "," TRACK("", "['dial']") ","
        TRACK("", "pose.bones[\\`Lower\\`].constraints['Reach'].influence") ","
        TRACK("face", "shape_keys.key_blocks['Smile'].value") "," TRACK("body", "modifiers['Nodes']['By'][1]") ","
        TRACK("tree", "nodes['Move'].inputs['Scale'].default_value[0]") "]}],"
    "`objects`: ["
    "  {`name`: `Rig`, `data`: `Arm`, `location`: [1, 2, 3], `properties`: {`dial`: 0},"
    "   `roles`: {`face`: `Skin`, `body`: `Body`, `tree`: `Push`},"
    "   `players`: [{`name`: `Now`, `clip`: `Wave`}],"
    "   `pose`: {`bones`: [{`name`: `Lower`, `constraints`: [{`name`: `Reach`, `type`: `IK`, `target`: `Rig`,"
    "     `subtarget`: `Goal`, `pole_target`: `Rig`, `pole_subtarget`: `Pole`}]}]}},"
    "  {`name`: `Body`, `data`: `Skin`, `parent`: `Rig`, `modifiers`: ["
    "    {`name`: `Bend`, `type`: `ARMATURE`, `object`: `Rig`},"
    "    {`name`: `Lift`, `type`: `DISPLACE`, `direction`: `Z`, `vertex_group`: `Mask`},"
    "    {`name`: `Nodes`, `type`: `NODES`, `node_group`: `Push`}]},"
    "  {`name`: `Sword`, `parent`: `Rig`, `parent_type`: `BONE`, `parent_bone`: `Lower`},"
    "  {`name`: `Camera`, `location`: [9, 0, 0],"
    "   `constraints`: [{`name`: `Aim`, `type`: `TRACK_TO`, `target`: `Rig`, `subtarget`: `Lower`}]}],"
    "`collections`: [{`name`: `Cast`, `objects`: [`Rig`, `Body`]}, {`name`: `Props`, `objects`: [`Sword`, `Body`]}],"
    "`drivers`: [{`path`: `objects['Sword'].location[0]`, `expression`: `min(min, 9) + x * 2e0 + x`, `variables`: ["
    "  {`name`: `min`, `path`: `objects['Rig']['dial']`},"
    "  {`name`: `x`, `type`: `TRANSFORMS`, `targets`: [{`id`: `Rig`, `bone_target`: `Goal`}]}]}],"
    "`animation`: [" RAMP("objects['Rig'].pose.bones['Pole'].location[2]", 2) "]";
/* clang-format on */

void each_item(dg_scene *scene, dg_item owner, void (*visit)(dg_scene *scene, dg_item item, void *user), void *user)
{
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(scene, owner, i)) != NULL; i++) {
        dg_item item = SCENE;
        while (owner.index != 0 || !(list->flags & DG_LIST_CHANNELS)) {
            OK(dg_item_next(scene, owner, list->name, item, &item));
            if (item.index == 0)
                break;
            visit(scene, item, user);
            each_item(scene, item, visit, user);
        }
    }
}

static void mix(uint64_t *hash, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        *hash = (*hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001B3);
}

static void mix_property(uint64_t *hash, dg_scene *scene, dg_item item, const dg_property_info *row)
{
    dg_place place = {.size = sizeof place};
    const char *text;
    dg_item target;
    if (row->type == DG_REFERENCE) {
        OK(dg_item_get_reference(scene, item, row->name, &target));
        OK(dg_item_path(scene, target, &text));
    } else if (row->type == DG_TEXT || row->type == DG_ENUM) {
        OK(dg_item_get_text(scene, item, row->name, &text));
    } else {
        OK(dg_item_get_place(scene, item, row->name, &place));
        size_t each = row->type == DG_RECORD ? row->record_size : sizeof(float);
        void *values = calloc(place.count + 1, each);
        OK(row->type == DG_RECORD ? dg_item_get_records(scene, item, row->name, values, place.count, row->record_size)
           : row->type == DG_INT || row->type == DG_BOOL
               ? dg_item_get_ints(scene, item, row->name, values, place.count)
               : dg_item_get_floats(scene, item, row->name, values, place.count));
        mix(hash, values, place.count * each);
        free(values);
        return;
    }
    mix(hash, text, strlen(text) + 1);
}

static void mix_item(dg_scene *scene, dg_item item, void *hash)
{
    const char *path;
    const dg_property_info *row;
    OK(dg_item_path(scene, item, &path));
    mix(hash, path, strlen(path));
    for (uint32_t i = 0; (row = dg_item_property(scene, item, i)) != NULL; i++)
        mix_property(hash, scene, item, row);
}

uint64_t content_hash(dg_scene *scene)
{
    uint64_t hash = 1;
    each_item(scene, SCENE, mix_item, &hash);
    return hash;
}

const char *text_at(const stage *s, const char *path)
{
    const char *text;
    OK(dg_item_get_text(s->scene, SCENE, path, &text));
    return text;
}

void expect_atomic(dg_status (*change)(const stage *s))
{
    stage s = open_stage(character_scene, &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 1});
    uint64_t before = content_hash(s.scene);
    OK(dg_scene_begin(s.scene));
    OK(change(&s));
    uint64_t after = content_hash(s.scene);
    cr_assert_neq(after, before);
    OK(dg_scene_rollback(s.scene));
    cr_assert_eq(content_hash(s.scene), before);
    OK(dg_history_start(s.scene, NULL));
    OK(change(&s));
    step(&s);
    OK(dg_history_undo(s.scene));
    step(&s);
    cr_assert_eq(content_hash(s.scene), before);
    cr_assert_null(diagnostic_with(&s, ""));
    OK(dg_history_redo(s.scene));
    step(&s);
    cr_assert_eq(content_hash(s.scene), after);
    cr_assert_null(diagnostic_with(&s, ""));
    close_stage(&s);

    size_t refusals = 0;
    for (bool was_refused = true; was_refused; refusals += was_refused) {
        counter memory = {0};
        s = open_stage(character_scene, &(dg_scene_options){sizeof(dg_scene_options), 1, counting(&memory), 0, 0});
        OK(dg_scene_trim(s.scene));
        memory.refuse_at = memory.calls + refusals + 1;
        dg_status status = change(&s);
        was_refused = memory.calls >= memory.refuse_at;
        memory.refuse_at = 0;
        if (status != DG_OK) {
            GIVES(DG_ENOMEM, status);
            cr_assert_eq(content_hash(s.scene), before);
            OK(change(&s));
        }
        cr_assert_eq(content_hash(s.scene), after);
        step(&s);
        close_stage(&s);
        cr_assert_eq(memory.bytes, 0);
    }
    cr_assert_gt(refusals, 0);
}
