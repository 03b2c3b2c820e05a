/* Reads properties with their curves and drivers applied. */
#include "scene/paths.h"

#include <depsgraph/editor.h>

/* Evaluates the channels that write these bytes, and gives the evaluated settings; NULL if no channel does. */
static dg_status catch_up(dg_scene *scene, dg_item item, size_t start, size_t bytes, const char **settings)
{
    *settings = NULL;
    DG__TRY(dg__scene_catch_up(scene));
    dg__evaluated *evaluated = dg__evaluated_of(scene->eval, item);
    if (evaluated != NULL && evaluated->is_posed) {
        DG__TRY(dg__explain(scene, dg__evaluated_expose(scene->eval, evaluated)));
        DG__TRY(dg__scene_catch_up(scene));
    }
    for (const dg__channel *channel = evaluated != NULL ? evaluated->channels : NULL; channel != NULL;
         channel = channel->next) {
        if (channel->offset >= start + bytes || channel->offset + channel->width * sizeof(float) <= start)
            continue;
        /* It sleeps if nothing shown depends on it. */
        DG__TRY(dg__explain(scene, dg__eval_run(scene->eval, channel->node)));
        *settings = evaluated->settings;
    }
    return DG_OK;
}

static dg_status read_switch(dg_scene *scene, dg_item item, const char *path, const dg__place *place, float *value,
                             uint32_t count)
{
    int32_t written;
    const char *settings;
    DG__REQUIRE(scene, value);
    DG__TRY(dg_item_get_ints(scene, item, path, &written, count));
    DG__TRY(catch_up(scene, place->item, place->property->offset, sizeof(bool), &settings));
    *value = (float)(settings != NULL ? *(const bool *)(settings + place->property->offset) : written);
    return DG_OK;
}

dg_status dg_item_get_evaluated(dg_scene *scene, dg_item item, const char *path, float *values, uint32_t count)
{
    dg__place place;
    const char *settings;
    DG__REQUIRE(scene, path);
    DG__TRY(dg__check_item(scene, item));
    DG__TRY(dg__resolve_property(scene, item, path, &place));
    if (place.property->flags & DG_PROPERTY_SWITCH)
        return read_switch(scene, item, path, &place, values, count);
    DG__TRY(dg_item_get_floats(scene, item, path, values, count));
    if (place.property->flags & (DG_PROPERTY_ARRAY | DG_PROPERTY_FIXED))
        return DG_OK;
    size_t start = place.property->offset + (place.component == DG__ALL ? 0 : place.component * sizeof(float));
    DG__TRY(catch_up(scene, place.item, start, count * sizeof(float), &settings));
    if (settings != NULL)
        memcpy(values, settings + start, count * sizeof(float));
    return DG_OK;
}
