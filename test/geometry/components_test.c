#include "attribute_support.h"

#define STRANDS                                                                                                        \
    "`materials`: [{`name`: `Fur`}, {`name`: `Bare`}],"                                                                \
    "`hair_curves`: [{`name`: `H`, `positions`: [[0,0,0], [0,0,1], [1,0,0], [1,0,1], [1,0,2]], `curve_sizes`: [2],"    \
    " `materials`: [`Fur`], `attributes`: [{`name`: `cyclic`, `type`: `BOOLEAN`, `domain`: `CURVE`,"                   \
    " `values`: [false, true]}]}],"                                                                                    \
    "`pointclouds`: [{`name`: `P`, `positions`: [[5,0,0], [6,0,0]],"                                                   \
    " `attributes`: [{`name`: `radius`, `type`: `FLOAT`, `values`: [0.25, 0.5]}]}],"                                   \
    "`collections`: [{`name`: `C`, `objects`: [`Dust`]}],"                                                             \
    "`objects`: [{`name`: `Hair`, `data`: `H`}, {`name`: `Dust`, `data`: `P`},"                                        \
    " {`name`: `Copy`, `instance_type`: `COLLECTION`, `instance_collection`: `C`}]"

static dg_component_view component_of(const stage *s, const char *object, uint32_t component)
{
    dg_component_view view = {.size = sizeof view};
    OK(dg_snapshot_get_component(s->snapshot, object_named(s, object), component, &view));
    return view;
}

Test(components, reach_snapshots_with_their_attributes_and_bounds)
{
    stage s = open_drawn(STRANDS, DG_MESH_INDEXED);
    dg_object hair = object_named(&s, "Hair");
    dg_component_view curves = component_of(&s, "Hair", DG_COMPONENT_CURVES), view = {.size = sizeof view};
    dg_mesh_view mesh = {.size = sizeof mesh};
    dg_bounds bounds;
    cr_assert(curves.point_count == 5 && curves.curve_count == 2 && curves.material_count == 1);
    cr_assert(curves.curve_starts[1] == 2 && curves.curve_starts[2] == 5, "the points left over make a curve");
    cr_assert(((const bool *)attribute_in(curves.attributes, "cyclic").values)[1]);
    cr_assert(changes_of(&s, hair) & DG_CHANGE_POSITIONS);
    GIVES(DG_ENOTFOUND, dg_snapshot_get_mesh(s.snapshot, hair, &mesh));
    GIVES(DG_ENOTFOUND, dg_snapshot_get_component(s.snapshot, hair, DG_COMPONENT_POINTS, &view));
    GIVES(DG_EINVAL, dg_snapshot_get_component(s.snapshot, hair, 3, &view));
    OK(dg_snapshot_world_bounds(s.snapshot, hair, &bounds));
    AT(bounds.max, 1, 0, 2);

    dg_instance instance = {.size = sizeof instance};
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "Copy"), 0, &instance, &mesh));
    OK(dg_snapshot_get_instance_component(s.snapshot, object_named(&s, "Copy"), 0, &view));
    cr_assert(mesh.id == 0 && view.component == DG_COMPONENT_POINTS);
    cr_assert_eq(view.positions, component_of(&s, "Dust", DG_COMPONENT_POINTS).positions);
    GIVES(DG_ERANGE, dg_snapshot_get_instance_component(s.snapshot, object_named(&s, "Copy"), 1, &view));
    close_stage(&s);
}

Test(components, list_just_what_changed)
{
    stage s = open_drawn(STRANDS, DG_MESH_ATTRIBUTES);
    dg_object hair = object_named(&s, "Hair"), dust = object_named(&s, "Dust");
    edit(&s, "{`set`: `hair_curves['H'].positions[0][1]`, `to`: 3}");
    cr_assert(changes_of(&s, hair) == DG_CHANGE_POSITIONS && change_count(&s) == 1);
    edit(&s, "{`set`: `pointclouds['P'].attributes['radius'].values[0]`, `to`: 3}");
    cr_assert_eq(changes_of(&s, dust), DG_CHANGE_ATTRIBUTES);
    cr_assert_eq(changes_of(&s, object_named(&s, "Copy")), DG_CHANGE_INSTANCES);
    edit(&s, "{`set`: `hair_curves['H'].curve_sizes`, `to`: [2, 1]}");
    cr_assert_eq(changes_of(&s, hair), DG_CHANGE_TOPOLOGY | DG_CHANGE_ATTRIBUTES);
    cr_assert_eq(attribute_in(component_of(&s, "Hair", DG_COMPONENT_CURVES).attributes, "cyclic").count, 3);
    edit(&s, "{`set`: `objects['Hair'].material_slots`, `to`: [`Bare`]}");
    cr_assert_eq(changes_of(&s, hair), DG_CHANGE_MATERIAL);
    cr_assert_eq(component_of(&s, "Hair", DG_COMPONENT_CURVES).materials->index,
                 item_at(&s, "materials['Bare']").index);
    edit(&s, "{`remove`: `hair_curves['H']`}");
    cr_assert(changes_of(&s, hair) & DG_CHANGE_TOPOLOGY);
    close_stage(&s);
}

Test(components, refuse_sizes_past_their_points_and_name_an_idle_modifier)
{
    stage s = open_drawn(STRANDS, 0);
    dg_item curves = item_at(&s, "hair_curves['H']");
    REFUSED(s.scene, DG_ERANGE, "add up to 6",
            dg_item_set_ints(s.scene, curves, "curve_sizes", (const int32_t[]){3, 3}, 2));
    REFUSED(s.scene, DG_EINVAL, "no faces", dg_item_set_text(s.scene, curves, "attributes['cyclic'].domain", "FACE"));
    edit(&s, "{`add`: `objects['Dust'].modifiers`, `value`: {`type`: `ARRAY`}}");
    cr_assert_not_null(diagnostic_with(&s, "works on meshes"));
    cr_assert_eq(component_of(&s, "Dust", DG_COMPONENT_POINTS).point_count, 2);
    close_stage(&s);
}

Test(components, an_instances_attributes_come_through_a_collection)
{
    stage s = open_drawn(TWO_QUADS("") ", `collections`: [{`name`: `C`, `objects`: [`A`]}]", DG_MESH_ATTRIBUTES);
    edit(&s, "{`add`: `objects`, `value`: {`name`: `Copy`, `instance_type`: `COLLECTION`, `instance_collection`: `C`}},"
             "{`add`: `objects['A'].modifiers`, `value`: {`type`: `INSTANCE`,"
             " `matrices`: [[1,0,0,0, 0,1,0,0, 0,0,1,0], [1,0,0,4, 0,1,0,0, 0,0,1,0]],"
             " `attributes`: [{`name`: `id`, `type`: `INT`, `domain`: `INSTANCE`, `values`: [7, 8]}]}}");
    dg_instance own = {.size = sizeof own}, nested = own;
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "A"), 1, &own, NULL));
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "Copy"), 2, &nested, NULL));
    dg_attribute id = attribute_in(own.attributes, "id");
    cr_assert_eq(((const int32_t *)id.values)[own.attribute_index], 8);
    cr_assert_eq(((const int32_t *)attribute_in(nested.attributes, "id").values)[nested.attribute_index], 8);
    edit(&s, "{`set`: `objects['A'].modifiers[0].matrices[1][3]`, `to`: 5}");
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "A"), 1, &own, NULL));
    cr_assert(own.world_matrix[12] == 5 && attribute_in(own.attributes, "id").version == id.version);
    edit(&s, "{`set`: `objects['A'].modifiers[0].attributes['id'].values[0]`, `to`: 1}");
    cr_assert_eq(changes_of(&s, object_named(&s, "Copy")), DG_CHANGE_INSTANCES);
    close_stage(&s);
}

Test(components, instances_of_other_objects_add_up_beside_the_mesh)
{
    stage s = open_drawn(TWO_QUADS(""), DG_MESH_ATTRIBUTES);
    edit(&s, "{`add`: `objects`, `value`: {`name`: `Part`, `data`: `M`, `hide_viewport`: true}},"
             "{`add`: `objects`, `value`: {`name`: `Mark`}},"
             "{`add`: `objects['A'].modifiers`, `value`: {`type`: `INSTANCE`, `source`: `OBJECT`, `object`: `Mark`,"
             " `matrices`: [[1,0,0,2, 0,1,0,0, 0,0,1,0]]}},"
             "{`add`: `objects['A'].modifiers`, `value`: {`type`: `INSTANCE`, `source`: `OBJECT`, `object`: `Part`,"
             " `matrices`: [[1,0,0,3, 0,1,0,0, 0,0,1,0], [1,0,0,4, 0,1,0,0, 0,0,1,0]],"
             " `attributes`: [{`name`: `id`, `type`: `INT`, `domain`: `INSTANCE`, `values`: [7, 8]}]}}");
    cr_assert_eq(view_named(&s, "A").vertex_count, 6);
    dg_instance last = {.size = sizeof last};
    dg_mesh_view mesh = {.size = sizeof mesh};
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "A"), 2, &last, &mesh));
    cr_assert(last.world_matrix[12] == 4 && mesh.vertex_count == 6);
    cr_assert_eq(((const int32_t *)attribute_in(last.attributes, "id").values)[last.attribute_index], 8);
    edit(&s, "{`add`: `objects['Part'].modifiers`, `value`: {`type`: `ARRAY`}}");
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "A"), 2, &last, &mesh));
    cr_assert_eq(mesh.vertex_count, 12);
    edit(&s, "{`remove`: `objects['Part']`}");
    cr_assert_eq(dg_snapshot_instance_count(s.snapshot, object_named(&s, "A")), 1);
    cr_assert_eq(view_named(&s, "A").vertex_count, 6);
    close_stage(&s);
}

Test(components, an_applications_type_keeps_a_name_that_was_free_in_1_0)
{
    stage s = open_drawn(TWO_QUADS(""), 0);
    dg_type_info info = {.size = sizeof info, .name = "INSTANCE"};
    OK(dg_scene_add_modifier_type(s.scene, &info, pass_input_on));
    GIVES(DG_EEXIST, dg_scene_add_modifier_type(s.scene, &info, pass_input_on));
    edit(&s, "{`add`: `objects['A'].modifiers`, `value`: {`type`: `INSTANCE`}}");
    cr_assert_eq(view_named(&s, "A").vertex_count, 6);
    GIVES(DG_ENOTFOUND,
          dg_item_add(s.scene, item_at(&s, "objects['A'].modifiers[0]"), "attributes", "INT", NULL, NULL));
    info.name = "ARRAY";
    GIVES(DG_EEXIST, dg_scene_add_modifier_type(s.scene, &info, pass_input_on));
    close_stage(&s);
}
