/* Short forms for the JSON of node trees. */
#ifndef DG_TEST_TREES_H
#define DG_TEST_TREES_H

#include "support.h"

/* `rest` is empty, or more keys after a comma. */
#define NODE(name, type, rest) "{`name`: `" name "`, `type`: `" type "`" rest "}"
#define LINK(from, output, to, input)                                                                                  \
    "{`from_node`: `" from "`, `from_socket`: `" output "`, `to_node`: `" to "`, `to_socket`: `" input "`}"
#define PIPE(from, to) LINK(from, "Geometry", to, "Geometry")
#define SET(path, value) "{`set`: `" path "`, `to`: " value "}"
#define ADD(path, value) "{`add`: `" path "`, `value`: " value "}"
#define REMOVE(path) "{`remove`: `" path "`}"

/* The object O, a unit quad in the material M, runs the group G. The object S is a triangle in N at x = 10. */
#define GEOMETRY_SCENE(ports, nodes, links)                                                                            \
    "`materials`: [{`name`: `M`}, {`name`: `N`}],"                                                                     \
    "`meshes`: [{`name`: `Quad`, `positions`: [[0,0,0], [1,0,0], [1,1,0], [0,1,0]], `faces`: [[0,1,2,3]],"             \
    "   `materials`: [`M`], `uvs`: [[0,0], [1,0], [1,1], [0,1]], `vertex_groups`: [{`name`: `W`, `weights`: "          \
    "[1,0,0,0]}]},"                                                                                                    \
    "  {`name`: `Triangle`, `positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]], `materials`: [`M`, `N`],"    \
    "   `material_indices`: [1], `smooth`: [true]}],"                                                                  \
    "`collections`: [{`name`: `C`, `objects`: [`S`]}],"                                                                \
    "`node_groups`: [{`name`: `G`, `type`: `GeometryNodeTree`,"                                                        \
    "   `inputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}" ports "],"                                      \
    "   `outputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}],"                                              \
    "   `nodes`: [{`name`: `In`, `type`: `NodeGroupInput`}, {`name`: `Out`, `type`: `NodeGroupOutput`}" nodes "],"     \
    "   `links`: [" links "]}],"                                                                                       \
    "`objects`: [{`name`: `O`, `data`: `Quad`, `modifiers`: [{`name`: `Nodes`, `type`: `NODES`, `node_group`: `G`}]}," \
    "  {`name`: `S`, `data`: `Triangle`, `location`: [10,0,0]}]"
/* One of `nodes` above. */
#define WITH(name, type, rest) "," NODE(name, "GeometryNode" type, rest)
#define INPUT(node, socket) "node_groups['G'].nodes['" node "'].inputs['" socket "'].default_value"

static inline dg_mesh_view result_of(const stage *s)
{
    return mesh_of(s, object_named(s, "O"));
}

static inline dg_material_values values_of(const stage *s, const char *path)
{
    dg_material_values values = {.size = sizeof values};
    OK(dg_snapshot_get_material(s->snapshot, dg_item_material(item_at(s, path)), &values));
    return values;
}

static inline dg_item add_node(const stage *s, dg_item tree, const char *type)
{
    dg_item node;
    OK(dg_tree_add_node(s->scene, tree, type, NULL, &node));
    return node;
}

#endif
