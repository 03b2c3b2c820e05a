/* What an editor's panels and its outliner read, and the reordering that they offer. */
#include "editor/editor_support.h"

#include <math.h>

static const dg_list_info *list_of(dg_scene *scene, const dg_list_info *owner, const char *name)
{
    const dg_list_info *list;
    for (uint32_t i = 0; strcmp((list = dg_type_list(scene, owner, NULL, i))->name, name) != 0;)
        i++;
    return list;
}

static bool is_default(const stage *s, dg_item item, const char *path)
{
    bool answer;
    OK(dg_item_is_default(s->scene, item, path, &answer));
    return answer;
}

static float evaluated(const stage *s, const char *path)
{
    float value;
    OK(dg_item_get_evaluated(s->scene, SCENE, path, &value, 1));
    return value;
}

Test(panels, a_type_is_described_as_a_new_item_of_it_is)
{
    static const char *const stacks[] = {"constraints", "modifiers"};
    stage s = open_stage(character_scene, NULL);
    uint32_t types = 0;
    for (size_t i = 0; i < LENGTH(stacks); i++) {
        const dg_list_info *list = list_of(s.scene, list_of(s.scene, NULL, "objects"), stacks[i]);
        const char *type;
        for (uint32_t k = 0; (type = dg_list_type(s.scene, list, k)) != NULL; k++, types++) {
            dg_item item, owner = item_at(&s, i == 0 ? "objects['Rig'].pose.bones[0]" : "objects['Body']");
            const dg_property_info *row;
            const void *value;
            uint32_t n = 0;
            OK(dg_item_add(s.scene, owner, stacks[i], type, NULL, &item));
            for (; (row = dg_type_property(s.scene, list, type, n, &value)) != NULL; n++) {
                float held[12];
                cr_assert_eq(row, dg_item_property(s.scene, item, n));
                cr_assert(is_default(&s, item, row->name), "%s of %s", row->name, type);
                if (row->type != DG_FLOAT || (row->flags & DG_PROPERTY_ARRAY))
                    continue;
                OK(dg_item_get_floats(s.scene, item, row->name, held, row->width));
                cr_assert(memcmp(value, held, row->width * sizeof *held) == 0);
            }
            cr_assert_null(dg_item_property(s.scene, item, n));
        }
    }
    cr_assert_geq(types, 34);
    close_stage(&s);
}

Test(panels, an_unknown_type_or_list_is_named)
{
    stage s = load_stage(NULL, NULL);
    const dg_list_info *objects = list_of(s.scene, NULL, "objects"), stranger = *objects;
    const void *fps;
    cr_assert_str_eq(dg_type_property(s.scene, NULL, NULL, 0, &fps)->name, "fps");
    cr_assert_eq(*(const float *)fps, 24);
    cr_assert_null(dg_list_type(s.scene, objects, 0));
    cr_assert_null(dg_type_property(s.scene, list_of(s.scene, objects, "modifiers"), "NOPE", 0, NULL));
    expect_words(dg_scene_error(s.scene), "no modifier type 'NOPE'", __FILE__, __LINE__);
    cr_assert_null(dg_type_list(s.scene, &stranger, NULL, 0));
    expect_words(dg_scene_error(s.scene), "not one that the scene gave", __FILE__, __LINE__);
    cr_assert_null(dg_list_type(NULL, objects, 0));
    close_stage(&s);
}

Test(panels, defaults_go_by_component_record_and_socket)
{
    static const char *const changed[] = {"objects['Camera'].location",
                                          "objects['Camera'].location[0]",
                                          "objects['Body'].parent",
                                          "objects['Sword'].parent_bone",
                                          "objects['Sword'].parent_type",
                                          "objects['Sword'].drivers[0].variables[0].path",
                                          "objects['Rig'].pose.bones['Pole'].animation[0].keys",
                                          "objects['Rig'].pose.bones['Pole'].animation[0].keys[0].interpolation",
                                          "meshes['Skin'].positions[0][0]",
                                          "node_groups['Push'].nodes['Move'].inputs['Scale'][1]"};
    static const char *const unchanged[] = {"objects['Camera'].location[1]",
                                            "objects['Camera'].scale",
                                            "objects['Camera'].parent",
                                            "objects['Rig']['dial']",
                                            "objects['Rig'].pose.bones['Pole'].animation[0].keys[1].interpolation",
                                            "node_groups['Push'].nodes['Move'].inputs['Scale'][0]",
                                            "objects['Body'].modifiers['Nodes']['By']"};
    stage s = open_stage(character_scene, NULL);
    edit(&s, "{`set`: `node_groups['Push'].nodes['Move'].inputs['Scale'][1]`, `to`: 0}");
    for (size_t i = 0; i < LENGTH(changed); i++)
        cr_assert_not(is_default(&s, SCENE, changed[i]), "%s", changed[i]);
    for (size_t i = 0; i < LENGTH(unchanged); i++)
        cr_assert(is_default(&s, SCENE, unchanged[i]), "%s", unchanged[i]);
    REFUSED(s.scene, DG_EINVAL, "not a property", dg_item_is_default(s.scene, SCENE, "objects", &(bool){0}));
    close_stage(&s);
}

Test(panels, records_are_read_at_any_stride)
{
    stage s = open_stage(character_scene, NULL);
    dg_item curve = item_at(&s, "objects['Rig'].pose.bones['Pole'].animation[0]");
    float places[5] = {[4] = -1};
    OK(dg_item_get_records(s.scene, curve, "keys", places, 2, 2 * sizeof(float)));
    cr_assert(places[0] == 1 && places[1] == 0 && places[2] == 11 && places[3] == 2 && places[4] == -1);
    OK(dg_item_get_records(s.scene, curve, "keys[1]", places, 1, 2 * sizeof(float)));
    cr_assert_eq(places[0], 11);
    REFUSED(s.scene, DG_EINVAL, "holds 2 values, not 1", dg_item_get_records(s.scene, curve, "keys", places, 1, 8));
    REFUSED(s.scene, DG_EINVAL, "stride", dg_item_get_records(s.scene, curve, "keys", places, 2, 0));
    close_stage(&s);
}

Test(panels, evaluated_values_come_from_curves_clips_and_drivers_even_if_hidden)
{
    stage s = open_stage(character_scene, NULL);
    edit(&s, "{`remove`: `objects['Camera']`}, {`set`: `collections['Cast'].hide_viewport`, `to`: true},"
             "{`set`: `collections['Props'].hide_viewport`, `to`: true}");
    OK(dg_item_set_float(s.scene, SCENE, "objects['Sword'].location[1]", 4));
    OK(dg_scene_set_frame(s.scene, 6));
    cr_assert_float_eq(evaluated(&s, "objects['Rig'].pose.bones['Pole'].location[2]"), 1, 1e-6);
    float dial = evaluated(&s, "objects['Rig']['dial']"), location[3];
    cr_assert(dial > 0.25F && dial < 1);
    OK(dg_item_get_evaluated(s.scene, SCENE, "objects['Sword'].location", location, 3));
    AT(((dg_vec3){location[0], location[1], location[2]}), dial + 3 * (2 + dial), 4, 0);
    cr_assert_eq(evaluated(&s, "objects['Sword'].scale[1]"), 1);
    cr_assert_eq(evaluated(&s, "meshes['Skin'].positions[1][1]"), 1.5F);
    cr_assert_eq(evaluated(&s, "fps"), 24);
    REFUSED(s.scene, DG_EINVAL, "holds 3 values",
            dg_item_get_evaluated(s.scene, SCENE, "objects[1].scale", location, 2));
    OK(dg_item_remove(s.scene, item_at(&s, "objects['Sword'].drivers[0]")));
    cr_assert_eq(evaluated(&s, "objects['Sword'].location[0]"), 0);
    close_stage(&s);
}

Test(panels, a_driven_switch_reads_as_0_or_1)
{
    stage s = open_stage(character_scene, NULL);
    const char *mute = "objects['Camera'].constraints['Aim'].mute";
    cr_assert_eq(evaluated(&s, mute), 0);
    OK(dg_item_drive(s.scene, SCENE, mute, "frame > 5", NULL));
    cr_assert_eq(evaluated(&s, mute), 0);
    OK(dg_scene_set_frame(s.scene, 6));
    cr_assert_eq(evaluated(&s, mute), 1);
    close_stage(&s);
}

/* Asserts the first letters of the names of a list's items. */
static void expect_order(const stage *s, dg_item owner, const char *list, const char *letters)
{
    dg_item item = SCENE;
    dg_item_info info = {.size = sizeof info};
    for (; *letters != '\0'; letters++) {
        OK(dg_item_next(s->scene, owner, list, item, &item));
        OK(dg_item_get_info(s->scene, item, &info));
        cr_assert_eq(info.name[0], *letters);
    }
    OK(dg_item_next(s->scene, owner, list, item, &item));
    cr_assert_eq(item.index, 0);
}

Test(panels, a_stack_is_reordered_with_its_animation_and_apart_from_other_lists)
{
    stage s = open_stage("`objects`: [{`name`: `O`, `properties`: {`p`: 1}, `constraints`: ["
                         " {`name`: `A`, `type`: `LIMIT_LOCATION`, `use_min_x`: true, `min_x`: 5},"
                         " {`name`: `B`, `type`: `LIMIT_LOCATION`, `use_max_x`: true}]}],"
                         "`drivers`: [{`path`: `objects['O'].constraints['B'].max_x`, `expression`: `frame`}]",
                         NULL);
    edit(&s, "{`add`: `objects['O'].modifiers`, `value`: {`name`: `M`, `type`: `ARRAY`}},"
             "{`add`: `objects['O'].constraints`, `value`: {`name`: `C`, `type`: `LIMIT_SCALE`}}");
    dg_item owner = item_at(&s, "objects['O']"), a = item_at(&s, "objects['O'].constraints['A']");
    AT(place_of(&s, dg_item_object(owner)), 1, 0, 0);
    OK(dg_scene_begin(s.scene));
    OK(dg_item_move(s.scene, a, 2));
    expect_order(&s, owner, "constraints", "BCA");
    expect_order(&s, owner, "modifiers", "M");
    step(&s);
    AT(place_of(&s, dg_item_object(owner)), 5, 0, 0);
    REFUSED(s.scene, DG_ERANGE, "there are 3", dg_item_move(s.scene, a, 3));
    OK(dg_scene_rollback(s.scene));
    expect_order(&s, owner, "constraints", "ABC");
    OK(dg_item_move(s.scene, item_at(&s, "objects['O'].constraints['C']"), 0));
    expect_order(&s, owner, "constraints", "CAB");
    edit(&s, "{`frame`: 2}");
    AT(place_of(&s, dg_item_object(owner)), 2, 0, 0);
    close_stage(&s);
}

static void expect_children(const stage *s, const char *letters)
{
    dg_object child = NO_OBJECT;
    do {
        OK(dg_object_next_child(s->scene, object_named(s, "P"), child, &child));
        cr_assert_eq(child.index, *letters != '\0' ? object_named(s, (char[]){*letters, '\0'}).index : 0);
    } while (*letters++ != '\0');
}

Test(panels, children_keep_their_order_through_renames_and_rollbacks)
{
    stage s = open_stage("`objects`: [{`name`: `P`}, {`name`: `C`, `parent`: `P`}, {`name`: `A`, `parent`: `P`},"
                         " {`name`: `B`, `parent`: `P`}]",
                         NULL);
    OK(dg_item_rename(s.scene, item_at(&s, "objects['C']"), "Z"));
    OK(dg_scene_begin(s.scene));
    OK(dg_object_destroy(s.scene, object_named(&s, "A")));
    OK(dg_object_set_parent_keep_world(s.scene, object_named(&s, "Z"), NO_OBJECT, NULL));
    OK(dg_object_set_parent_keep_world(s.scene, object_named(&s, "Z"), object_named(&s, "P"), NULL));
    expect_children(&s, "BZ");
    OK(dg_scene_rollback(s.scene));
    expect_children(&s, "ZAB");
    close_stage(&s);
}
