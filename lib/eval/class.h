/*
 * How a kind of item is described.
 *
 * Everything that a caller writes is an *item* (lib/scene). Once a frame, changed items are sent to their *evaluated
 * copies*, which belong to the evaluating thread and own the graph's nodes. A *class* says how an item and its copy
 * behave. A *list* says where items of a class can be added. A *type* is a class as one scene registered it, with any
 * settings of its own: TRACK_TO is a type of the constraint class.
 */
#ifndef DG_EVAL_CLASS_H
#define DG_EVAL_CLASS_H

#include "base/text.h"

#include <depsgraph/type.h>

typedef struct dg__eval dg__eval;
typedef struct dg__evaluated dg__evaluated;

/* A row of a property table: DG__PROPERTY(settings, location, DG_FLOAT, .width = 3). */
#define DG__PROPERTY(owner, member, ...)                                                                               \
    {                                                                                                                  \
        .name = #member, .offset = offsetof(owner, member), .type = __VA_ARGS__                                        \
    }
#define DG__OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Callers never see the property. Its row is there so that its buffer or reference is tracked. */
#define DG__PROPERTY_HIDDEN 0x80000000U

/* The bit of dg_item.index that marks an object. */
#define DG__OBJECT_BIT 0x80000000U

/*
 * The serial of a reference that stays valid when its target gets a new handle, as references within a pooled instance
 * must. No handle has this serial.
 */
#define DG__ANY_LIFE UINT32_MAX

/* The item that stands for the scene. */
enum { DG__ROOT = 1 };
/* For any item but a curve or a driver, whose name is a path. */
enum { DG__MAX_NAME_BYTES = 1024 };

/* Which field of dg_scene_stats counts a kind's runs. */
enum {
    DG__TALLY_APPLICATION,
    DG__TALLY_TRANSFORMS,
    DG__TALLY_CONSTRAINTS,
    DG__TALLY_GEOMETRY,
    DG__TALLY_MODIFIERS,
    DG__TALLY_MATERIALS,
    DG__TALLY_ANIMATION
};

/* A kind of node. A node's slot is the index of the copy that it serves, unless `slots_are_objects`. */
typedef struct dg__kernel {
    const char *name;
    uint8_t tally;
    bool slots_are_objects;
    uint32_t (*item_of_slot)(const dg__eval *eval, uint32_t slot); /* for slots of another kind */
    uint32_t cost_ns;
    /* Set `run` or `run_batch`. `run` clears `*changed` if the result is as it was: see dg_batch. */
    dg_status (*run)(dg_call *call, bool *changed);
    /* `user` is the dg__type for a class's own kernel, and otherwise the dg__eval. */
    dg_kernel run_batch;
} dg__kernel;

/* Why a copy's relations are being built. */
enum {
    DG__EDITED = 1 << 0,       /* it is new, or its settings or its name changed */
    DG__CHILD_EDITED = 1 << 1, /* the same for a descendant that has no `build_relations` of its own */
    DG__RESHAPED = 1 << 2,     /* it, or such a descendant, gained, lost or reordered children or channels */
    DG__WATCHED = 1 << 3,      /* something that it watches changed */
    /* Only for those who ask, with dg__watch_detail. */
    DG__TARGET_RENAMED = 1 << 4,
    DG__TARGET_CHILD_RENAMED = 1 << 5,
    DG__TARGET_REPAINTED = 1 << 6, /* a mesh's material slots may have changed; or the scene lost a material */
    /* An object began or ceased to defer its deformation. No hook needs to tell this from other watches. */
    DG__TARGET_DEFERRED = DG__WATCHED
};

/* Items of these run in the order of their list, each on the result of the one before: see dg__chain. */
enum { DG__NO_STACK, DG__CONSTRAINT_STACK, DG__MODIFIER_STACK };

/* Every hook is optional. */
typedef struct dg__class {
    const char *noun; /* for messages: "mesh" */
    uint32_t settings_size;
    const void *defaults;
    const dg_property_info *properties;

    /* On the editing thread. All but `touched` may fail, which takes the whole edit back. */

    /* Checks new settings before they are stored. */
    dg_status (*check)(dg_scene *scene, uint32_t item, const void *settings);
    /* These three may make more edits. */
    dg_status (*added)(dg_scene *scene, uint32_t item);
    /* After a change of settings, of name or of place in its list; `before` is the settings as they were. */
    dg_status (*edited)(dg_scene *scene, uint32_t item, const void *before);
    dg_status (*removing)(dg_scene *scene, uint32_t item);
    /* Keeps derived state: runs on every change, rollbacks too, with NULL for the side where the item is absent. */
    void (*touched)(dg_scene *scene, uint32_t item, const void *before, const void *after);

    /*
     * For a class whose one text property is derived from hidden properties, as a path is from the item that it leads
     * to. `parse_text` fills those in a draft from the text; `spell_text` writes the text with the present names.
     */
    dg_status (*parse_text)(dg_scene *scene, uint32_t item, const char *text, void *draft);
    void (*spell_text)(dg__text *text, const dg_scene *scene, const void *settings);

    /* On the evaluating thread. */

    uint32_t state_size; /* of dg__evaluated.state, which starts zeroed */
    uint8_t stack;
    bool ignores_name;   /* no result depends on the name, so a rename builds no relations; implied in top lists */
    bool hides_geometry; /* of an object's data: other nodes read its points, and no snapshot shows them */
    bool always_wanted;  /* its node runs even if nothing shown depends on it */
    /* If this has a function, each copy gets a node of this kind, which is tagged whenever its relations are built. */
    dg__kernel kernel;
    /*
     * Links the copy's nodes, after all of the frame's updates have been applied. If it fails, it is called again
     * before anything runs. If a class has none, edits of its items go to the nearest owner that has one.
     */
    dg_status (*build_relations)(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons);
    /* Replaces `build_relations` when only floats changed, here or in a watched copy: tags the nodes that use them. */
    void (*tag_values)(dg__eval *eval, dg__evaluated *evaluated);
    /* Frees what the state holds, and any nodes but the copy's own. Other copies may be gone already. */
    void (*release)(dg__eval *eval, dg__evaluated *evaluated);
    /* For a class with one float, whose range is among its settings: what a channel's value becomes. */
    float (*limit)(const void *settings, float value);
    /* Set if its settings start with a dg__transform, and it can take a local matrix in their place from its mixer. */
    bool can_be_posed;
    bool can_fade; /* its settings start with a weight and its fade, which a spawn starts anew */
    /* For the profiler: another node that computes the same result, so that the copy's own may sleep; or 0. */
    uint32_t (*stand_in)(const dg__eval *eval, const dg__evaluated *evaluated);
    /* Set if constraints can own or target it. */
    const struct dg__spaces *spaces;
} dg__class;

typedef struct dg__list {
    dg_list_info info;        /* first, so that the public pointer leads back here */
    const dg__class *owner;   /* NULL in a list of channels, which any item can own */
    const char *owner_type;   /* if set, only owners of this type have the list */
    const dg__class *items;   /* its types are those registered for this class */
    const char *default_type; /* for a typed list, when the caller names none */
    /* An owner's lists are loaded in order of this, then of registration. Rank a list after those that it refers to. */
    uint8_t rank;
    /* Its items have no names, and go by that of the item that their first property refers to. */
    bool named_by_target;
    /* Whether the object that this item refers to is a joint of a character that plays clips. */
    bool (*names_joint)(dg_scene *scene, uint32_t item);
    /* As the class's, and after it: for a rule that holds only in this list. */
    dg_status (*check)(dg_scene *scene, uint32_t item, const void *settings);
    /* The same for a rule that edits of the owner cannot break, so that it also applies to restored settings. */
    dg_status (*check_always)(dg_scene *scene, uint32_t item, const void *settings);
} dg__list;

enum { DG__MAX_LISTS_OF_TYPE = 16 };

typedef struct dg__type {
    const dg__class *class_;
    dg_type_info info;    /* `name` is NULL for a class's plain type */
    void (*kernel)(void); /* the type's own, which the class casts back */
    const void *extra;    /* whatever else the class wants to know of the type */
    uint32_t own_offset;  /* where the type's settings start, after the class's */
    uint32_t settings_size;
    uint32_t property_count, visible_count;       /* hidden rows come last */
    dg_property_info *properties;                 /* the class's and then the type's, with offsets in the whole */
    const void *defaults;                         /* settings, shared by every new item */
    const dg__list *lists[DG__MAX_LISTS_OF_TYPE]; /* that its items own, by rank */
    uint32_t list_count;
    uint32_t *buffer_offsets, buffer_count; /* of its texts and arrays, in rising order */
    bool has_arrays, has_references, holds_extra, yields_name;
    bool is_displaced;         /* an application's type has taken its name */
    bool moves_control_points; /* a modifier that, on a curve object, runs before the splines are evaluated */
    uint16_t kind;
    dg__eval *eval;
    const struct dg__live_state *live_state; /* or NULL: see scene/live_state.h */
} dg__type;

/* An item as both threads know it. Links are indices of items. */
typedef struct dg__entry {
    const dg__type *type;
    const dg__list *list;
    const char *name;                  /* a buffer, or NULL. An object's is kept with the object. */
    const void *settings;              /* a buffer that never changes */
    uint32_t serial;                   /* odd while alive */
    uint32_t owner, first_child, next; /* children of all lists share one order */
    uint32_t object;                   /* the index of the object that it extends, or 0 */
    /* Version stamps, which a rollback restores. A child's move changes both; adding or removing one, `shape`. */
    uint32_t shape, order;
    uint32_t driven; /* for a channel: the offset of its float in the owner's settings */
} dg__entry;

static inline bool dg__is_none(dg_item item)
{
    return item.index == 0 && item.serial == 0;
}

static inline bool dg__same_item(dg_item a, dg_item b)
{
    return a.index == b.index && a.serial == b.serial;
}

#endif
