/* What curves and drivers share. */
#ifndef DG_TYPES_ANIMATION_CURVES_H
#define DG_TYPES_ANIMATION_CURVES_H

#include "eval/channel.h"
#include "scene/paths.h"

/* Registers the list "drivers", for dg__add_curves. */
dg_status dg__add_drivers(dg_scene *scene);

/* The item of a list of channels for the float at `path`, made now if there is none. Call it inside a group. */
dg_status dg__ensure_channel(dg_scene *scene, dg_item start, const dg__list *list, const char *path, dg_item *channel);

/* For `build_relations`: has the evaluated copy's node write the float that its item drives. */
static inline dg_status dg__attach_to_driven(dg__eval *eval, const dg__evaluated *evaluated, dg__channel *channel,
                                             uint8_t rank)
{
    return dg__channel_attach(eval, channel, dg__evaluated_owner(eval, evaluated), evaluated->entry.driven, 1, rank,
                              evaluated->node);
}

/* Called while a scene is made. */
dg_status dg__add_curves(dg_scene *scene);

#endif
