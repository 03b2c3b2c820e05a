/*
 * The type UNREGISTERED, which stands in for a constraint, a modifier or a node whose own type the scene lacks. It does
 * nothing. The item in its list "unregistered" is named for that type, and holds what a file said of it.
 */
#include "editor/editing.h"
#include "eval/call.h"
#include "scene/objects.h"
#include "types/constraints/constraint.h"
#include "types/modifiers/modifier.h"
#include "types/nodes/tree.h"

#define TYPE_NAME "UNREGISTERED"

typedef struct original_settings {
    const char *settings;
} original_settings;

static dg_status relate_nothing(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    (void)eval;
    (void)evaluated;
    (void)reasons;
    return DG_OK;
}

static dg_status report(dg_call *call, bool *changed)
{
    *changed = false;
    dg__call_report(call, "this type is not registered, so the %s is kept but does nothing",
                    dg__evaluated_class(dg__evaluated_owner(call->eval, call->evaluated))->noun);
    return DG_OK;
}

static const dg_property_info original_properties[] = {DG__PROPERTY(original_settings, settings, DG_TEXT), {0}};

/* With a node of its own, it is reported even while its owner is hidden, muted or unused. */
static const dg__class original_class = {.noun = "unregistered type",
                                         .settings_size = sizeof(original_settings),
                                         .properties = original_properties,
                                         .always_wanted = true,
                                         .kernel = {.name = "unregistered type", .cost_ns = 100, .run = report},
                                         .build_relations = relate_nothing};

static const dg_property_info reference_properties[] = {
    {.name = "target",
     .type = DG_REFERENCE,
     .options = DG__OPTIONS("objects", "meshes", "armatures", "node_groups", "materials", "collections", "clips",
                            "hair_curves", "pointclouds", "cameras", "lights", "images", "curves", "lattices")},
    {0},
};

static const dg__class reference_class = {.noun = "reference",
                                          .settings_size = sizeof(dg_item),
                                          .properties = reference_properties,
                                          .build_relations = relate_nothing};

#define ORIGINALS(class_)                                                                                              \
    {                                                                                                                  \
        .info = {"unregistered", "unregistered", NULL, DG_LIST_NAMED}, .owner = &(class_), .owner_type = TYPE_NAME,    \
        .items = &original_class                                                                                       \
    }

static const dg__list lists[] = {
    ORIGINALS(dg__constraint_class),
    ORIGINALS(dg__modifier_class),
    ORIGINALS(dg__tree_node_class),
    /* What the settings refer to, so that they can follow renaming and removal. */
    {.info = {"references", "references", "target", 0}, .owner = &original_class, .items = &reference_class},
    /* A float for each setting that a curve or a driver uses. */
    {.info = {"properties", "", "value", DG_LIST_NAMED}, .owner = &original_class, .items = &dg__custom_property_class},
};

const dg__node_spec dg__placeholder_node = {.info.name = TYPE_NAME, .role = DG__CONSTANT_NODE};

static dg_status pass_mesh_on(void *user, const void *settings, dg_call *call)
{
    (void)user;
    (void)settings;
    (void)call;
    return DG_OK;
}

dg_status dg__add_placeholders(dg_scene *scene)
{
    static const dg__constraint_hooks idle = {.passes_through = true};
    static const dg_type_info constraint = {.name = TYPE_NAME, .flags = DG_CONSTRAINT_TARGETED};
    static const dg_type_info modifier = {.name = TYPE_NAME};
    DG__TRY(dg__add_constraint_type(scene, &constraint, NULL, &idle));
    DG__TRY(dg__add_modifier_type(scene, &modifier, pass_mesh_on, NULL));
    DG__TRY(dg__add_node_type(scene, &dg__placeholder_node));
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, &lists[i]));
    return DG_OK;
}
