/* Lattices as the caller writes them. */
#include "types/modifiers/lattice.h"

#include "eval/attributes.h"
#include "scene/objects.h"

enum { MOST_POINTS_ON_AXIS = 64 };

#define ROW(...) DG__PROPERTY(dg__lattice_settings, __VA_ARGS__)
#define NAMED(text, member, ...)                                                                                       \
    {                                                                                                                  \
        .name = (text), .offset = offsetof(dg__lattice_settings, member), .type = __VA_ARGS__                          \
    }
#define AXIS_ROWS(letter, axis)                                                                                        \
    NAMED("points_" letter, counts[axis], DG_INT, .min = 1, .max = MOST_POINTS_ON_AXIS),                               \
        NAMED("interpolation_type_" letter, interpolations[axis], DG_ENUM, .options = interpolations)

static const char *const interpolations[] = {"KEY_LINEAR", "KEY_CARDINAL", "KEY_CATMULL_ROM", "KEY_BSPLINE", NULL};

static const dg_property_info properties[] = {
    AXIS_ROWS("u", 0),
    AXIS_ROWS("v", 1),
    AXIS_ROWS("w", 2),
    ROW(size, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_FIXED, .min = 1e-6F, .max = 1e6F),
    ROW(use_outside, DG_BOOL),
    ROW(vertex_group, DG_TEXT),
    NAMED("positions", points.positions, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_ARRAY),
    {0},
};

static const dg__lattice_settings defaults = {
    .counts = {2, 2, 2},
    .interpolations = {DG__LATTICE_BSPLINE, DG__LATTICE_BSPLINE, DG__LATTICE_BSPLINE},
    .size = {1, 1, 1}};

const dg__class dg__lattice_class = {
    .noun = "lattice",
    .settings_size = sizeof defaults,
    .defaults = &defaults,
    .properties = properties,
    .edited = dg__fit_attributes,
    .state_size = sizeof(dg__mesh_state),
    .hides_geometry = true,
    .kernel = {.name = "lattice", .tally = DG__TALLY_GEOMETRY, .cost_ns = 500, .run = dg__mesh_run},
    .build_relations = dg__mesh_build_relations,
    .release = dg__mesh_release};

dg_status dg__add_lattices(dg_scene *scene)
{
    static const dg__list lists[] = {
        {{"lattices", "lattices", NULL, DG_LIST_NAMED}, &dg__scene_class, .items = &dg__lattice_class, .rank = 10},
        DG__VERTEX_GROUP_LIST(dg__lattice_class)};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, &lists[i]));
    return dg__add_lattice_modifier(scene);
}
