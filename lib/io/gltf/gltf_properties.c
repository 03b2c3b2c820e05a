/* Copies the values of a glTF object to the properties of an item, by tables that animation pointers use too. */
#include "io/gltf/gltf_shading.h"
#include "io/json/printer.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* `value` may be missing, or null, which is how JavaScript writes an infinite far plane. */
static dg_status set_property(dg__gltf *gltf, const dg__gltf_value *value, const dg__gltf_property *row, dg_item item)
{
    float numbers[4] = {row->fallback, row->fallback, row->fallback, row->fallback};
    dg_place place = {.size = sizeof place};
    if ((value->json != NULL && !DG__JSON_IS(value->json, NULL)) || row->is_required)
        DG__TRY(row->width == 1 ? dg__io_float(gltf->io, &value->at, value->json, numbers)
                                : dg__io_floats(gltf->io, &value->at, value->json, numbers, row->width));
    DG__TRY(DG__GLTF_CHECK(gltf, value, dg_item_get_place(gltf->scene, item, row->property, &place)));
    bool has_range = place.property->min != 0 || place.property->max != 0;
    double min = has_range ? place.property->min : -FLT_MAX, max = has_range ? place.property->max : FLT_MAX;
    for (uint32_t i = 0; i < row->width; i++) {
        double wanted = numbers[i] * row->factor, held = DG__MAX(min, DG__MIN(wanted, max));
        if (held != wanted)
            DG__TRY(dg__io_warn(gltf->io, DG_ERANGE, &value->at, "%g is out of range, so it becomes %g", numbers[i],
                                held / row->factor));
        numbers[i] = (float)held;
    }
    return DG__GLTF_CHECK(gltf, value, dg_item_set_floats(gltf->scene, item, row->property, numbers, row->width));
}

/* `rest` is what is left of the row's key. */
static dg_status follow_key(dg__gltf *gltf, const dg__gltf_value *object, const char *rest,
                            const dg__gltf_property *row, dg_item item)
{
    char key[48];
    int length = (int)strcspn(rest, "/");
    snprintf(key, sizeof key, "%.*s", length, rest);
    DG__TRY(dg__gltf_expect_object(gltf, object));
    dg__gltf_value value = dg__gltf_key(object, key);
    return rest[length] == '/' ? follow_key(gltf, &value, rest + length + 1, row, item)
                               : set_property(gltf, &value, row, item);
}

dg_status dg__gltf_set_properties(dg__gltf *gltf, const dg__gltf_value *object, const dg__gltf_property *rows,
                                  dg_item item)
{
    for (; rows->key != NULL; rows++)
        DG__TRY(follow_key(gltf, object, rows->key, rows, item));
    return DG_OK;
}

bool dg__gltf_find_property(const dg__gltf_property *rows, const char *pointer, const char *prefix,
                            dg__gltf_target *target)
{
    while (rows->key != NULL && strcmp(rows->key, pointer) != 0)
        rows++;
    if (rows->key == NULL)
        return false;
    *target = (dg__gltf_target){
        .width = rows->width, .value_width = rows->width, .factor = rows->factor, .needs = rows->needs};
    snprintf(target->path, sizeof target->path, "%s%s", prefix, rows->property);
    return true;
}

dg_status dg__gltf_choice(dg__gltf *gltf, const dg__gltf_value *object, const char *key, const char *const *names,
                          uint32_t fallback, uint32_t *choice)
{
    dg__gltf_value value = dg__gltf_key(object, key);
    char known[128];
    size_t used = 0;
    *choice = fallback;
    if ((value.json == NULL || DG__JSON_IS(value.json, NULL)) && fallback != DG__GLTF_NONE)
        return DG_OK;
    DG__TRY(dg__io_expect(gltf->io, &value.at, value.json, DG__JSON_IS(value.json, TEXT), "text"));
    for (*choice = 0; names[*choice] != NULL; ++*choice) {
        if (strcmp(names[*choice], dg__json_text(value.json)) == 0)
            return DG_OK;
        if (used < sizeof known)
            used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", used != 0 ? ", " : "", names[*choice]);
    }
    return DG__GLTF_FAIL(gltf, DG_ENOTFOUND, &value, "'%s' is not one of %s", dg__json_text(value.json), known);
}

dg_status dg__gltf_pass_extensions(dg__gltf *gltf, const dg__gltf_value *object, dg_item item)
{
    dg__gltf_value extensions = dg__gltf_key(object, "extensions");
    DG__TRY(dg__gltf_expect_object(gltf, &extensions));
    if (dg__json_count(extensions.json, DG__JSON_OBJECT) == 0)
        return DG_OK;
    char *text = dg__json_line(extensions.json, NULL, NULL);
    if (text == NULL)
        return DG__IO_NO_MEMORY(gltf->io);
    dg_status status = dg__gltf_spend(gltf, NULL, strlen(text) + 1);
    if (status == DG_OK)
        status = DG__GLTF_CHECK(gltf, &extensions, dg_item_set_text(gltf->scene, item, "extensions", text));
    free(text);
    return status;
}
