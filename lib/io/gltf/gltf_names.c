/*
 * Names of items. An entry whose name is missing or taken gets a generated one, which is never a name that the file
 * gives to another entry of its list. The roles of animations reserve no names: stored clips hold theirs, so those must
 * never change.
 */
#include "io/gltf/gltf.h"

#include <stdio.h>
#include <stdlib.h>

static const char *given_name(const dg__json *entry)
{
    return dg__json_text(DG__JSON_IS(entry, TEXT) ? entry : dg__json_get(entry, "name"));
}

/* Says whether a name was reserved in a list, and with `reserves` makes it so. */
static dg_status look_up(dg__gltf *gltf, dg_item owner, const char *list, const char *name, bool reserves,
                         bool *was_reserved)
{
    char *key = dg__io_format("name/%u/%s/%s", owner.index, list, name);
    bool is_first;
    if (key == NULL)
        return DG__IO_NO_MEMORY(gltf->io);
    *was_reserved = dg__gltf_has_seen(gltf, key);
    dg_status status = reserves ? dg__gltf_first_time(gltf, key, &is_first) : DG_OK;
    free(key);
    return status;
}

dg_status dg__gltf_reserve_names(dg__gltf *gltf, dg_item owner, const char *list, const dg__json *entries)
{
    DG__JSON_EACH (each, ARRAY, entries) {
        const char *name = given_name(each.value);
        bool was_reserved;
        /* Every generated name has a dot. */
        if (name != NULL && strchr(name, '.') != NULL)
            DG__TRY(look_up(gltf, owner, list, name, true, &was_reserved));
    }
    return DG_OK;
}

dg_status dg__gltf_reserve_file_names(dg__gltf *gltf)
{
    static const struct {
        const char *list, *array;
    } sources[] = {{"objects", "nodes"},
                   {"meshes", "meshes"},
                   {"materials", "materials"},
                   {"clips", "animations"},
                   {"images", "images"},
                   {"cameras", "cameras"},
                   {"lights", "extensions.KHR_lights_punctual.lights"}};
    for (uint32_t i = 0; i < DG__LENGTH(sources); i++)
        DG__TRY(
            dg__gltf_reserve_names(gltf, (dg_item){0}, sources[i].list, dg__io_member(gltf->root, sources[i].array)));
    return DG_OK;
}

dg_status dg__gltf_add_item(dg__gltf *gltf, dg_item owner, const char *list, const dg__gltf_value *entry,
                            const char *noun, dg_item *item)
{
    enum { ROOM_FOR_NUMBERS = 48 };
    const char *given = given_name(entry->json);
    const char *stem = given != NULL && given[0] != '\0' ? given : noun;
    const struct dg__gltf_block *mark = gltf->scratch;
    size_t size = strlen(stem) + ROOM_FOR_NUMBERS;
    char *name;
    DG__TRY(dg__gltf_spend(gltf, entry, DG__GLTF_ITEM_BYTES));
    DG__TRY(DG__GLTF_NEW(gltf, name, size));
    dg_status status = stem == given ? dg_item_add(gltf->scene, owner, list, NULL, given, item) : DG_EEXIST;
    /*
     * Starting at the holder's index keeps the search short however often a model is loaded. Only the scene's own lists
     * do so: a role's name must be the same in every load.
     */
    uint32_t copy = owner.serial == 0 ? gltf->holder.index : 1;
    for (uint32_t attempt = 0; status == DG_EEXIST; attempt++) {
        DG__TRY(dg__gltf_spend(gltf, entry, size));
        if (attempt == 0)
            snprintf(name, size, "%s.%zu", stem, entry->at.index);
        else
            snprintf(name, size, "%s.%zu.%u", stem, entry->at.index, copy + attempt - 1);
        bool is_reserved;
        DG__TRY(look_up(gltf, owner, list, name, false, &is_reserved));
        status = is_reserved ? DG_EEXIST : dg_item_add(gltf->scene, owner, list, NULL, name, item);
    }
    dg__gltf_release(gltf, mark);
    return DG__GLTF_CHECK(gltf, entry, status);
}
