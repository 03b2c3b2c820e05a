/**
 * @file
 * Curves and drivers. Each owns one float, named by a path as in item.h, and overrides what was set there; a driver
 * overrides a curve. They are items in the lists "animation" and "drivers", so the calls of item.h set their other
 * properties and remove them. They go with the item that they write to. All calls are for the editing thread, and give
 * the errors of a path that item.h lists.
 */
#ifndef DEPSGRAPH_ANIMATION_H
#define DEPSGRAPH_ANIMATION_H

#include <depsgraph/item.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How a curve goes from a key to the next. From DG_KEY_SINE on, these are Penner's easing equations. */
enum {
    DG_KEY_BEZIER,
    DG_KEY_LINEAR,
    DG_KEY_CONSTANT,
    DG_KEY_SINE,
    DG_KEY_QUAD,
    DG_KEY_CUBIC,
    DG_KEY_QUART,
    DG_KEY_QUINT,
    DG_KEY_EXPO,
    DG_KEY_CIRC,
    DG_KEY_BACK,
    DG_KEY_BOUNCE,
    DG_KEY_ELASTIC
};

/** The end of a span at which an easing equation acts. */
enum {
    DG_EASE_AUTO, /**< Out for BACK, BOUNCE and ELASTIC, and in for the others. */
    DG_EASE_IN,
    DG_EASE_OUT,
    DG_EASE_IN_OUT
};

enum {
    DG_HANDLE_AUTO_CLAMPED, /**< Placed for a smooth curve that does not overshoot its keys. */
    DG_HANDLE_FREE          /**< Where the key says. */
};

/** A record of a curve's "keys". Zero is the default in every field. Later releases may add fields: hence `stride`. */
typedef struct dg_key {
    float co[2]; /**< The frame and the value. */
    int32_t interpolation;
    int32_t handle_left_type, handle_right_type;
    float handle_left[2], handle_right[2]; /**< Like `co`, and not relative to it. Used if the handle is free. */
    int32_t easing;
    float back;              /**< How far BACK overshoots: 1.70158 gives a tenth of the change. */
    float amplitude, period; /**< Of ELASTIC. The period is in frames; 0 chooses one from the span. */
} dg_key;

/**
 * Gives the float at `path` these keys, in any order, and first a curve if it has none. `stride` is sizeof(dg_key).
 * `curve` may be NULL. DG_EINVAL: NaN or infinity. DG_ERANGE: an unknown interpolation, easing or handle type.
 * DG_EUNSUPPORTED: the property cannot be animated.
 */
DG_API dg_status dg_item_animate(dg_scene *scene, dg_item item, const char *path, const dg_key *keys, uint32_t count,
                                 uint32_t stride, dg_item *curve);

/**
 * Gives the float at `path` this expression, and first a driver if it has none. Names other than `frame`, `pi`, `True`
 * and `False` are those of the driver's variables, which may be added later. `driver` may be NULL. DG_ESYNTAX: the
 * expression is malformed; the scene's error names the column. DG_ELIMIT: it nests more than 64 deep.
 * DG_EUNSUPPORTED: the property cannot be driven, or the expression uses a part of Python that is not supported.
 */
DG_API dg_status dg_item_drive(dg_scene *scene, dg_item item, const char *path, const char *expression,
                               dg_item *driver);

/**
 * Gives a driver a variable that reads the float at `path` from `source`, after curves and drivers. It follows that
 * float through renames. `variable` may be NULL. DG_EINVAL: `driver` is no driver, or the name is empty. DG_EEXIST: the
 * name is taken. DG_EUNSUPPORTED: the property is not a float, or is in an array.
 */
DG_API dg_status dg_driver_add_variable(dg_scene *scene, dg_item driver, const char *name, dg_item source,
                                        const char *path, dg_item *variable);

#ifdef __cplusplus
}
#endif

#endif
