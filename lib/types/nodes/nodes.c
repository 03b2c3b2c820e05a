/* Registers node trees with their built-in types. */
#include "types/nodes/tree.h"

/* Those of release 1.0, whose names an application cannot take. */
/* clang-format off */
#define EACH_NODE(X) \
    X(color_ramp) \
    X(combine_color) \
    X(combine_xyz) \
    X(compare) \
    X(image_texture) \
    X(map_range) \
    X(material_output) \
    X(math) \
    X(mix) \
    X(principled) \
    X(rgb) \
    X(separate_color) \
    X(separate_xyz) \
    X(value) \
    X(vector_math) \
    X(bound_box) \
    X(collection_info) \
    X(cube) \
    X(delete) \
    X(grid) \
    X(index) \
    X(instance_on_points) \
    X(join) \
    X(line) \
    X(normal) \
    X(object_info) \
    X(position) \
    X(proximity) \
    X(realize) \
    X(scene_time) \
    X(set_position) \
    X(switch) \
    X(transform)
/* clang-format on */

/* Arrays that end with a spec without a name. */
/* clang-format off */
#define EACH_FAMILY(X) \
    /* attribute/ */ \
    X(named) \
    /* curve/ */ \
    X(curve_edit) \
    X(curve_grouping) \
    X(curve_input) \
    X(curve_primitive) \
    X(curve_sample) \
    X(curve_setting) \
    /* elements/ */ \
    X(duplicate) \
    X(grouping) \
    X(material_slot) \
    X(measure) \
    X(point) \
    X(separate) \
    X(smooth) \
    X(topology) \
    /* flow/ */ \
    X(bundle) \
    X(for_each) \
    X(input) \
    X(repeat) \
    X(switch) \
    /* function/ */ \
    X(align) \
    X(integer) \
    X(matrix) \
    X(rotation) \
    X(string) \
    /* geometry/ */ \
    /* instances/ */ \
    X(instance) \
    /* mesh/ */ \
    X(dual) \
    X(face_operation) \
    X(mesh_operation) \
    X(round) \
    X(scale_elements) \
    X(sphere) \
    X(subdivision) \
    /* sample/ */ \
    X(evaluate) \
    X(nearest) \
    X(statistic) \
    X(surface) \
    /* shader/ */ \
    X(combine_rgba) \
    X(mapping_curve) \
    X(mix_rgb) \
    X(separate_rgba) \
    X(vector_rotate) \
    /* simulation/ */ \
    X(simulation) \
    /* texture/ */ \
    X(distribute) \
    X(noise) \
    X(pattern) \
    X(random)
/* clang-format on */

#define DECLARE_FAMILY(name) extern const dg__node_spec dg__##name##_nodes[];
#define FAMILY(name) dg__##name##_nodes,
#define DECLARE(name) extern const dg__node_spec dg__##name##_node;
#define ADDRESS(name) &dg__##name##_node,

EACH_NODE(DECLARE)
EACH_FAMILY(DECLARE_FAMILY)
DECLARE(id)
DECLARE(self_object)

/* This one is written on the public headers alone. */
dg_status dg__add_clamp_node(dg_scene *scene);

static dg_status add_later_node(dg_scene *scene, const dg__node_spec *spec)
{
    DG__TRY(dg__add_node_type(scene, spec));
    dg__yield_type_name(scene);
    for (uint32_t i = 0; i < spec->item_lists; i++)
        DG__TRY(dg__scene_add_list(scene, &spec->items[i]));
    return DG_OK;
}

static dg_status add_later_nodes(dg_scene *scene)
{
    static const dg__node_spec *const singles[] = {&dg__id_node, &dg__self_object_node};
    static const dg__node_spec *const families[] = {EACH_FAMILY(FAMILY)};
    for (uint32_t i = 0; i < DG__LENGTH(singles); i++)
        DG__TRY(add_later_node(scene, singles[i]));
    for (uint32_t i = 0; i < DG__LENGTH(families); i++)
        for (const dg__node_spec *spec = families[i]; spec->info.name != NULL; spec++)
            DG__TRY(add_later_node(scene, spec));
    return DG_OK;
}

dg_status dg__add_node_trees(dg_scene *scene)
{
    static const dg__node_spec *const nodes[] = {EACH_NODE(ADDRESS)};
    /* A group's ports come before its nodes, and those before its links, as they must be filled. */
    static const dg__list *const lists[] = {&dg__node_group_list,   &dg__input_ports,      &dg__output_ports,
                                            &dg__group_nodes,       &dg__group_links,      &dg__material_list,
                                            &dg__material_nodes,    &dg__material_links,   &dg__node_inputs_list,
                                            &dg__node_outputs_list, &dg__modifier_inputs,  &dg__material_textures,
                                            &dg__input_attributes,  &dg__output_attributes};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, lists[i]));
    DG__TRY(dg__add_clamp_node(scene));
    for (uint32_t i = 0; i < DG__LENGTH(nodes); i++)
        DG__TRY(dg__add_node_type(scene, nodes[i]));
    DG__TRY(add_later_nodes(scene));
    DG__TRY(dg__add_socket_types(scene, &dg__socket_class));
    DG__TRY(dg__add_group_types(scene));
    return dg__add_nodes_modifier(scene);
}
