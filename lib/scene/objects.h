/* Objects on the editing side, by index. */
#ifndef DG_SCENE_OBJECTS_H
#define DG_SCENE_OBJECTS_H

#include "scene/items.h"

/* object_pool.c */
void dg__fail_stale_object(dg_scene *scene, dg_object object) __attribute__((cold));
dg_status dg__objects_reserve(dg_scene *scene, uint32_t capacity);
void dg__objects_free(dg_scene *scene);
/* Tells the attachments that this life of the slot is over for good. The slot still has its id and user pointer. */
void dg__object_ended(dg_scene *scene, dg_object object);

/* Makes room to note that many ends, and one for each step in the journal. */
static inline dg_status dg__reserve_object_ends(dg_scene *scene, uint32_t count)
{
    return DG__LIKELY(scene->reserve_ends == NULL) ? DG_OK : dg__explain(scene, scene->reserve_ends(scene, count));
}

/*
 * Takes a pooled object out of the scene as destroying it would, but keeps its slot, family, items, evaluated copies
 * and nodes. Nothing outside its instance may refer to it or be its parent or child. It loses its name and id. Call it
 * outside any group.
 */
void dg__object_park(dg_scene *scene, uint32_t object);
/* Brings it back, with new handles for it and its items. */
void dg__object_unpark(dg_scene *scene, uint32_t object);
/* Inside a group. The attachments hear nothing. */
dg_status dg__object_destroy_parked(dg_scene *scene, uint32_t object);

static inline bool dg__object_is_live(const dg_scene *scene, dg_object object)
{
    return object.index < scene->object_slots && scene->objects[object.index].serial == object.serial &&
           (object.serial & 1) != 0;
}

/* The checks of every call that takes an object. */
static inline dg_status dg__check_object(dg_scene *scene, dg_object object)
{
    if (DG__UNLIKELY(scene == NULL))
        return DG_EINVAL;
    if (DG__LIKELY(dg__object_is_live(scene, object)))
        return DG_OK;
    dg__fail_stale_object(scene, object);
    return DG_ESTALE;
}

/* None for 0. */
static inline dg_object dg__object_at(const dg_scene *scene, uint32_t index)
{
    return (dg_object){index, scene->objects[index].serial};
}

static inline dg_item dg__object_as_item(const dg_scene *scene, uint32_t index)
{
    return index != 0 ? (dg_item){index | DG__OBJECT_BIT, scene->objects[index].serial} : DG__SCENE;
}

/* The object after `object` in a walk of the subtree of `root`, or 0. */
static inline uint32_t dg__object_after(const dg__object *objects, uint32_t root, uint32_t object)
{
    if (objects[object].first_child != 0)
        return objects[object].first_child;
    while (object != root && objects[object].next == 0)
        object = objects[object].parent;
    return object == root ? 0 : objects[object].next;
}

/* `written` is DG__SET_ bits, or DG__RESENT. */
static inline void dg__mark_moved(dg_scene *scene, uint32_t index, uint8_t written)
{
    if (scene->objects[index].written == 0)
        scene->moved[scene->moved_count++] = index;
    scene->objects[index].written |= written;
}

static inline void dg__mark_updated(dg_scene *scene, uint32_t index)
{
    if (!scene->objects[index].is_updated) {
        scene->objects[index].is_updated = true;
        scene->updated[scene->updated_count++] = index;
    }
}

/* copies.c. Decides which updated objects need an evaluated copy, and marks what must be sent because of that. */
void dg__settle_copies(dg_scene *scene);
bool dg__item_needs_copy(const dg_scene *scene, uint32_t item);

/* object_tree.c. Refuses a loop. Inside a group or not. */
dg_status dg__object_reparent(dg_scene *scene, uint32_t child, uint32_t parent);

/* Takes the child out of its parent's list, with no journal step. */
void dg__unlink_child(dg__object *objects, uint32_t child);

/* object_labels.c */
/* 0 if there is none. */
uint32_t dg__object_find(const dg_scene *scene, const char *name);
uint32_t dg__object_find_id(const dg_scene *scene, uint64_t id);
/* Its "source_name", or NULL. */
const char *dg__object_source_name(const dg_scene *scene, uint32_t object);
/* Checks a new name, and makes room for it. Gives a copy. */
dg_status dg__object_prepare_name(dg_scene *scene, const char *name, const char **copy);
/* Puts the object's name and id in the scene's tables, or takes them out. */
void dg__object_list_label(dg_scene *scene, uint32_t object, bool is_listed);
/* Inside a group. */
dg_status dg__object_rename(dg_scene *scene, uint32_t object, const char *name);

/* object_values.c */
/* Sets what is kept with the object. `flags` are DG__OBJECT_HIDDEN, _WORLD_SPACE and _STANDS_IN. */
dg_status dg__object_set_values(dg_scene *scene, uint32_t object, const dg__object_values *values,
                                int32_t rotation_mode, uint8_t flags);

/* takeover.c */
/* Whether the object is a joint of a character that plays clips, and is not in world space. */
bool dg__is_attached_joint(dg_scene *scene, uint32_t object);
/* Inside a group, before such a joint is placed in world space. */
dg_status dg__take_joint_over(dg_scene *scene, uint32_t object);
/* For all the settings of an object that is leaving world space. */
void dg__hand_joint_back(const dg_scene *scene, uint32_t object, dg__object_settings *draft);

/* custom_properties.c */
extern const dg__class dg__custom_property_class;
extern const dg__list dg__object_properties_list, dg__data_properties_list;
/* Whether being in `list` gives items of `type` the second of those: it does in every list of the scene but objects. */
bool dg__takes_data_properties(const dg__type *type, const dg__list *list);
/* As a list's owner, it stands for objects and for all that has taken that list by then. No type is of this class. */
extern const dg__class dg__block_class;

/* object_item.c */
extern const dg__class dg__object_class;
extern const dg__list dg__objects_list, dg__object_slots_list;
/* All of an object's settings. The texts in them are borrowed. */
dg__object_settings dg__object_load(const dg_scene *scene, uint32_t object);
/* The same from its item's settings, or the defaults, and what the object keeps. */
dg__object_settings dg__object_compose(const void *rest, const dg__object_values *values, int32_t rotation_mode,
                                       uint8_t flags, dg_item parent);
/* As dg__item_write, for a copy of those, which it may change but does not take over. */
dg_status dg__object_write(dg_scene *scene, uint32_t object, dg__object_settings *draft);
/* Gives the parent an item, if the object is parented to its bone or its vertices. */
dg_status dg__object_provide_holder(dg_scene *scene, uint32_t object);

/* collection.c */
extern const dg__list dg__collections_list, dg__member_objects_list, dg__member_collections_list;
/* Sets DG__OBJECT_SHOWN from the object's own flag and its collections. */
void dg__object_update_shown(dg_scene *scene, uint32_t object);
/* Does so for all that edits of collections have reached. */
void dg__settle_visibility(dg_scene *scene);

/* mesh.c */
/* What the classes of meshes, curves and point clouds have in common. It needs eval/mesh.h. */
#define DG__COMPONENT_CLASS(kernel_name)                                                                               \
    .settings_size = sizeof(dg__mesh_settings), .edited = dg__fit_attributes, .state_size = sizeof(dg__mesh_state),    \
    .kernel = {.name = (kernel_name), .tally = DG__TALLY_GEOMETRY, .cost_ns = 500, .run = dg__mesh_run},               \
    .build_relations = dg__mesh_build_relations, .release = dg__mesh_release

/* An array of `count` must have one for each element, or be empty. */
dg_status dg__check_length(dg_scene *scene, uint32_t item, const char *property, uint32_t count, uint32_t expected,
                           const char *element);
/* attributes.c. Empties the owner's attributes whose lengths no longer fit. */
dg_status dg__fit_attributes(dg_scene *scene, uint32_t owner, const void *before);
dg_status dg__check_attribute_domain(dg_scene *scene, uint32_t item, const void *settings);
dg_status dg__check_attribute_values(dg_scene *scene, uint32_t item, const void *settings);
/* It needs eval/attributes.h. Ranked last, since loading a stale vertex group or shape key resizes its mesh for a
 * moment. */
#define DG__ATTRIBUTE_LIST(class_, type)                                                                               \
    {                                                                                                                  \
        .info = {"attributes", "attributes", NULL, DG_LIST_NAMED | DG_LIST_TYPED}, .owner = &(class_),                 \
        .owner_type = (type), .items = &dg__attribute_class, .rank = 10, .check = dg__check_attribute_values,          \
        .check_always = dg__check_attribute_domain                                                                     \
    }
dg_status dg__check_group_indices(dg_scene *scene, uint32_t item, const void *settings);
dg_status dg__check_group_weights(dg_scene *scene, uint32_t item, const void *settings);
/* It needs eval/attributes.h too. */
#define DG__VERTEX_GROUP_LIST(class_)                                                                                  \
    {                                                                                                                  \
        .info = {"vertex_groups", "vertex_groups", NULL, DG_LIST_NAMED}, .owner = &(class_),                           \
        .items = &dg__group_class, .check = dg__check_group_weights, .check_always = dg__check_group_indices           \
    }
/* Called while a scene is made. The second, in components.c, calls the first. */
dg_status dg__add_attributes(dg_scene *scene);
dg_status dg__add_components(dg_scene *scene);
/* curve.c. Likewise. */
dg_status dg__add_curve_objects(dg_scene *scene);

extern const dg__class dg__mesh_class, dg__curves_class, dg__points_class;
extern const dg__list dg__meshes_list, dg__mesh_slots_list, dg__vertex_groups_list;

#endif
