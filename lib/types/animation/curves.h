/* What curves and drivers share. */
#ifndef DG_TYPES_ANIMATION_CURVES_H
#define DG_TYPES_ANIMATION_CURVES_H

#include "eval/channel.h"
#include "scene/paths.h"

/* Registers the list "drivers", for dg__add_curves. */
dg_status dg__add_drivers(dg_scene *scene);

/* Finds or adds the curve or driver in `list` for the float at `path`. Call it between dg__begin and dg__end. */
dg_status dg__ensure_channel(dg_scene *scene, dg_item start, const dg__list *list, const char *path, dg_item *channel);

/* For `build_relations`: attaches the channel of a curve or a driver to the float that it animates. */
static inline dg_status dg__attach_to_driven(dg__eval *eval, const dg__evaluated *evaluated, dg__channel *channel,
                                             uint8_t rank)
{
    return dg__channel_attach(eval, channel, dg__evaluated_owner(eval, evaluated), evaluated->entry.driven, 1, rank,
                              evaluated->node);
}

/* Called while a scene is made. */
dg_status dg__add_curves(dg_scene *scene);

#endif
