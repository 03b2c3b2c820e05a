/**
 * @file
 * Items and their properties: one way to reach everything in a scene, by the names and paths of the scene file.
 *
 * Every thing in a scene is an item in a list of its owner: a constraint is in its object's "constraints", a mesh in
 * the scene's "meshes". The handle that is all zero stands for the scene itself, and in a reference for "none".
 *
 * A path starts at an item. From the scene: `objects['Car'].modifiers['Row'].count`. From that modifier: `count`.
 * One value of several is `location[2]`; a name is quoted with ' or ", and \ escapes the next character.
 * Calls that take a path give DG_ESYNTAX if it is malformed, DG_ENOTFOUND for an unknown name, DG_ERANGE for an index
 * past the end, and DG_EINVAL if it leads to something of another type. All are for the editing thread.
 */
#ifndef DEPSGRAPH_ITEM_H
#define DEPSGRAPH_ITEM_H

#include <depsgraph/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is the scene itself, or "none". */
typedef struct dg_item {
    uint32_t index, serial;
} dg_item;

/** What a property holds, and its C type in a struct of settings. */
enum {
    DG_FLOAT = 1, /**< float */
    DG_INT,       /**< int32_t */
    DG_BOOL,      /**< bool */
    DG_ENUM,      /**< int32_t: an index into `options`. Set and read as text. */
    DG_TEXT,      /**< const char *, in UTF-8; NULL when empty. */
    DG_REFERENCE, /**< dg_item. It becomes none when its target is removed. */
    DG_MATRIX,    /**< dg_matrix. Set and read as 12 floats, row by row. */
    DG_RECORD     /**< A struct described by `fields`, which hold numbers, bools and enums. Only as an array. */
};

enum {
    /** Any number of elements. The settings hold a pointer to them, NULL when empty: see dg_array_bytes. */
    DG_PROPERTY_ARRAY = 1 << 0,
    DG_PROPERTY_READ_ONLY = 1 << 1,
    DG_PROPERTY_ALIAS = 1 << 2,     /**< A second name for another property. */
    DG_PROPERTY_FIXED = 1 << 3,     /**< Cannot be animated or driven. */
    DG_PROPERTY_ESSENTIAL = 1 << 4, /**< A reference whose item is removed along with its target. */
    DG_PROPERTY_CONTAINS = 1 << 5,  /**< A reference that must never lead back to its own item: DG_ECYCLE. */
    DG_PROPERTY_REQUIRED = 1 << 6,  /**< A scene file must give it. */
    DG_PROPERTY_SWITCH = 1 << 7     /**< A lone bool that can be animated and driven: 1 or more is true. */
};

/**
 * One row of a property table. A table ends with a row whose name is NULL. Later releases may add fields, so a type
 * states the size of its rows: see dg_type_info.
 */
typedef struct dg_property_info {
    const char *name; /**< May hold dots, as "color_ramp.elements" does; a scene file nests at each. */
    uint32_t type;
    uint32_t offset; /**< In the struct of settings, or of a record. */
    uint32_t width;  /**< Values in one element: 3 for a location. 0 means 1. */
    uint32_t flags;
    float min, max; /**< For numbers. Both 0: any finite value. */
    /** Ends with NULL. DG_ENUM: the values' names. DG_REFERENCE: the scene's lists in which the target may be. */
    const char *const *options;
    const struct dg_property_info *fields; /**< DG_RECORD. */
    const void *record_defaults;           /**< DG_RECORD. NULL: zeros. */
    uint32_t record_size;                  /**< DG_RECORD. */
} dg_property_info;

enum {
    DG_LIST_NAMED = 1 << 0, /**< Its items may have names, unique within it. */
    DG_LIST_TYPED = 1 << 1, /**< Adding takes a type, such as "TRACK_TO". */
    /** The scene fills it, as it gives an armature's object a pose bone for each bone. Callers only edit its items. */
    DG_LIST_MANAGED = 1 << 2,
    /**
     * Each item drives one property, and has that property's path from its owner as its name. The list can also be
     * reached from the scene, with whole paths for names: `animation["objects['Car'].location[0]"]`.
     */
    DG_LIST_CHANNELS = 1 << 3
};

/** One of an item's lists. The scene owns it. Later releases may add fields. */
typedef struct dg_list_info {
    const char *name; /**< Its key in a scene file, where dots nest, and in the calls below. */
    const char *path; /**< How paths spell it. Often the same; empty for an object's custom properties. */
    /**
     * If not NULL, each item stands for this one property of it. A scene file then gives the list as values: a map by
     * name if the list is named, and otherwise an array. The path of such an item also leads to its value.
     */
    const char *value;
    uint32_t flags;
} dg_list_info;

/** The strings are the scene's, and last until the item is renamed or removed. */
typedef struct dg_item_info {
    uint32_t size;
    dg_item owner;
    const char *list;
    const char *type; /**< NULL unless the list is typed. */
    const char *name; /**< NULL if it has none. */
} dg_item_info;

/** Where a path leads: to an item, to one of its lists, or to one of its properties. */
typedef struct dg_place {
    uint32_t size;
    /** How many values (or records) the path covers; 0 unless `property` is set. */
    uint32_t count;
    dg_item item;
    const dg_list_info *list;         /**< Set if the path ends at a list of `item`. */
    const dg_property_info *property; /**< Set if it ends at a property of `item`, or at a field of a record. */
    /** How many indices follow the property's name: 0 for all of it, 1 for `positions[2]`, 2 for `positions[2][0]`. */
    uint32_t indices;
} dg_place;

/**
 * Appends an item with default settings to a list of `owner`. `type` is NULL unless the list is typed; `name` and
 * `item` may be NULL. DG_ENOTFOUND: no such list or type. DG_EEXIST: the name is taken. DG_EINVAL: the name is empty
 * or not UTF-8, or the list is managed.
 */
DG_API dg_status dg_item_add(dg_scene *scene, dg_item owner, const char *list, const char *type, const char *name,
                             dg_item *item);

/** Removes an item with all that it owns. References to it become none. DG_EINVAL: its list is managed. */
DG_API dg_status dg_item_remove(dg_scene *scene, dg_item item);

/** Moves an item to place `index` of its list. DG_ERANGE: past the end. DG_EINVAL: objects have no order. */
DG_API dg_status dg_item_move(dg_scene *scene, dg_item item, uint32_t index);

/**
 * Renames an item; NULL leaves it unnamed. What refers to it by name follows, as doc/editors.md lists. Errors as for
 * dg_item_add; DG_EEXIST also if something that must follow finds the name taken, and DG_EINVAL if it needs a name.
 */
DG_API dg_status dg_item_rename(dg_scene *scene, dg_item item, const char *name);

/** Finds an item by name, in constant time. DG_ENOTFOUND: no such list or name. */
DG_API dg_status dg_item_find(dg_scene *scene, dg_item owner, const char *list, const char *name, dg_item *item);

/** Walks a list: pass none as `after` for the first item. Gives none after the last. DG_ENOTFOUND: no such list. */
DG_API dg_status dg_item_next(dg_scene *scene, dg_item owner, const char *list, dg_item after, dg_item *next);

/** Fills `info`, up to its `size`. */
DG_API dg_status dg_item_get_info(dg_scene *scene, dg_item item, dg_item_info *info);

/** The item's path from the scene. The scene owns `*path` until this is next called. Unnamed items go by number. */
DG_API dg_status dg_item_path(dg_scene *scene, dg_item item, const char **path);

/** Follows a path, and fills `place` up to its `size`. */
DG_API dg_status dg_item_get_place(dg_scene *scene, dg_item item, const char *path, dg_place *place);

/**
 * One of an item's properties, in the order in which to set them, or NULL past the last or for a stale handle. The
 * scene owns it.
 */
DG_API const dg_property_info *dg_item_property(dg_scene *scene, dg_item item, uint32_t index);

/** The same for its lists. The scene's come in an order in which references mostly point back. */
DG_API const dg_list_info *dg_item_list(dg_scene *scene, dg_item item, uint32_t index);

/**
 * Sets floats or a matrix. `count` must be what the path covers, except that a whole array takes any number of
 * elements. DG_EINVAL: NaN, infinity, a wrong count, or a value that the item refuses. DG_ERANGE: outside the
 * property's range. Writing the value that a property has is no change, here and below.
 */
DG_API dg_status dg_item_set_floats(dg_scene *scene, dg_item item, const char *path, const float *values,
                                    uint32_t count);

/** The same for one float. */
DG_API dg_status dg_item_set_float(dg_scene *scene, dg_item item, const char *path, float value);

/** The same for integers, and for bools as 0 and 1. */
DG_API dg_status dg_item_set_ints(dg_scene *scene, dg_item item, const char *path, const int32_t *values,
                                  uint32_t count);

/** The same for one integer or bool. */
DG_API dg_status dg_item_set_int(dg_scene *scene, dg_item item, const char *path, int32_t value);

/** Sets text, or an enum by name. NULL is the empty text. DG_ENOTFOUND: no such value. DG_EINVAL: not UTF-8. */
DG_API dg_status dg_item_set_text(dg_scene *scene, dg_item item, const char *path, const char *text);

/** Sets a reference, or clears it with none. DG_EINVAL: a target of the wrong sort. DG_ECYCLE: it would loop. */
DG_API dg_status dg_item_set_reference(dg_scene *scene, dg_item item, const char *path, dg_item target);

/**
 * Replaces a whole array of records, or one of them. They lie `stride` bytes apart and are laid out as the property's
 * `fields` say; fields past `stride` keep their defaults. Errors as for dg_item_set_floats.
 */
DG_API dg_status dg_item_set_records(dg_scene *scene, dg_item item, const char *path, const void *records,
                                     uint32_t count, uint32_t stride);

/** Reads what was last written, not what a curve or driver makes of it. `count` must be what the path covers. */
DG_API dg_status dg_item_get_floats(dg_scene *scene, dg_item item, const char *path, float *values, uint32_t count);

/** The same for integers and bools. */
DG_API dg_status dg_item_get_ints(dg_scene *scene, dg_item item, const char *path, int32_t *values, uint32_t count);

/**
 * The same for text and enums. Never gives NULL. The scene owns `*text` until the property is next set; or, for the
 * path of a driver's variable, until an edit changes how that is spelled.
 */
DG_API dg_status dg_item_get_text(dg_scene *scene, dg_item item, const char *path, const char **text);

/** The same for a reference. */
DG_API dg_status dg_item_get_reference(dg_scene *scene, dg_item item, const char *path, dg_item *target);

/**
 * The same for a whole array of records, or one of them, written `stride` bytes apart as the property's `fields` say.
 * Fields past `stride` are left out, and bytes that belong to no field are left alone.
 */
DG_API dg_status dg_item_get_records(dg_scene *scene, dg_item item, const char *path, void *records, uint32_t count,
                                     uint32_t stride);

#ifdef __cplusplus
}
#endif

#endif
