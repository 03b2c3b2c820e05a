/* What a model holds for the application, as custom properties: "extras", and shading extensions outside materials. */
#include "io/gltf/gltf.h"

#include "io/json/decimal.h"
#include "io/json/printer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The parser reads numbers as doubles, which may have rounded a 64-bit id. */
static bool note_long_integer(void *user, const dg__json *json)
{
    double size = fabs(dg__json_number(json));
    *(bool *)user |= size >= 0x1p53 && size <= 0x1p64;
    return false;
}

/* Sets the property's "text" to the value's JSON, on one line. */
static dg_status set_json(dg__gltf *gltf, const dg__gltf_value *value, dg_item property)
{
    bool has_long_integer = false;
    char *text = dg__json_line(value->json, note_long_integer, &has_long_integer);
    if (text == NULL)
        return DG__IO_NO_MEMORY(gltf->io);
    dg_status status = DG__GLTF_CHECK(gltf, value, dg_item_set_text(gltf->scene, property, "text", text));
    free(text);
    if (status != DG_OK || !has_long_integer)
        return status;
    return dg__io_warn(gltf->io, DG_ERANGE, &value->at,
                       "a whole number of 2^53 or more may be rounded; write it as text");
}

/* Gives the nearest float, and sets `*is_rounded` unless that is the number or is spelled as it is. */
static float narrow(const dg__json *json, bool *is_rounded)
{
    char whole[DG__DECIMAL_SIZE], narrowed[DG__DECIMAL_SIZE];
    double number = dg__json_number(json);
    float value = (float)fmax(-FLT_MAX, fmin(number, FLT_MAX));
    if (!*is_rounded && value != number) {
        dg__spell_double(number, whole);
        dg__spell_float(value, narrowed);
        *is_rounded = strcmp(whole, narrowed) != 0;
    }
    *is_rounded |= fabs(number) >= 0x1p53;
    return value;
}

static bool holds_only_numbers(const dg__json *array)
{
    DG__JSON_EACH (each, ARRAY, array)
        if (!DG__JSON_IS(each.value, NUMBER))
            return false;
    return dg__json_length(array) != 0;
}

static dg_status set_value(dg__gltf *gltf, const dg__gltf_value *value, dg_item property)
{
    const dg__json *json = value->json;
    const char *type = "JSON";
    bool needs_json = false;
    dg_status status = DG_OK;
    if (DG__JSON_IS(json, NUMBER)) {
        type = "NUMBER";
        status = dg_item_set_float(gltf->scene, property, "value", narrow(json, &needs_json));
    } else if (DG__JSON_IS(json, TRUE) || DG__JSON_IS(json, FALSE)) {
        type = "BOOLEAN";
        status = dg_item_set_float(gltf->scene, property, "value", DG__JSON_IS(json, TRUE) ? 1 : 0);
    } else if (DG__JSON_IS(json, TEXT)) {
        type = "TEXT";
        status = dg_item_set_text(gltf->scene, property, "text", dg__json_text(json));
    } else if (holds_only_numbers(json)) {
        const struct dg__gltf_block *mark = gltf->scratch;
        float *numbers;
        type = "NUMBERS";
        DG__TRY(DG__GLTF_NEW(gltf, numbers, dg__json_length(json)));
        DG__JSON_EACH (each, ARRAY, json)
            numbers[each.index] = narrow(each.value, &needs_json);
        status = dg_item_set_floats(gltf->scene, property, "values", numbers, dg__json_length(json));
        dg__gltf_release(gltf, mark);
    } else {
        needs_json = true;
    }
    DG__TRY(DG__GLTF_CHECK(gltf, value, status));
    DG__TRY(DG__GLTF_CHECK(gltf, value, dg_item_set_text(gltf->scene, property, "value_type", type)));
    return needs_json ? set_json(gltf, value, property) : DG_OK;
}

/* A key that cannot be a name is no reason to refuse a model. */
static dg_status add_property(dg__gltf *gltf, const dg__gltf_value *value, dg_item item, const char *name)
{
    dg_item property;
    if (value->json == NULL)
        return DG_OK;
    DG__TRY(dg__gltf_spend(gltf, value, DG__GLTF_ITEM_BYTES));
    dg_status status = dg_item_add(gltf->scene, item, "properties", NULL, name, &property);
    if (status == DG_EINVAL || status == DG_ELIMIT || status == DG_EEXIST)
        return dg__io_warn(gltf->io, status, &value->at, "it is left out: %s", dg_scene_error(gltf->scene));
    DG__TRY(DG__GLTF_CHECK(gltf, value, status));
    return set_value(gltf, value, property);
}

/* Each becomes the property `prefix` + "extensions.NAME". */
static dg_status add_extensions(dg__gltf *gltf, const dg__gltf_value *extensions, dg_item item, const char *prefix)
{
    DG__JSON_EACH (each, OBJECT, extensions->json) {
        if (!dg__gltf_is_for_shading(each.key))
            continue;
        dg__gltf_value value = {each.value, {.outer = &extensions->at, .name = each.key}};
        char *name = dg__io_format("%sextensions.%s", prefix, each.key);
        dg_status status = name != NULL ? add_property(gltf, &value, item, name) : DG__IO_NO_MEMORY(gltf->io);
        free(name);
        DG__TRY(status);
    }
    return DG_OK;
}

static dg_status add_keys(dg__gltf *gltf, const dg__gltf_value *entry, dg_item item)
{
    dg__gltf_value extras = dg__gltf_key(entry, "extras");
    if (!DG__JSON_IS(extras.json, OBJECT))
        return add_property(gltf, &extras, item, "extras");
    DG__JSON_EACH (each, OBJECT, extras.json) {
        dg__gltf_value value = {each.value, {.outer = &extras.at, .name = each.key}};
        DG__TRY(add_property(gltf, &value, item, each.key));
    }
    return DG_OK;
}

/* For an entry that is no item itself: its "extras" become one property of `item`. */
static dg_status add_whole(dg__gltf *gltf, const dg__gltf_value *entry, dg_item item, const char *name)
{
    dg__gltf_value extras = dg__gltf_key(entry, "extras");
    return add_property(gltf, &extras, item, name);
}

static dg_status add_to_node(dg__gltf *gltf, uint32_t index)
{
    dg__gltf_value node = dg__gltf_entry(gltf, DG__GLTF_NODES, index);
    dg_item object = dg_object_item(gltf->objects[index]);
    uint32_t skin_index;
    dg__gltf_value extensions = dg__gltf_key(&node, "extensions");
    DG__TRY(add_keys(gltf, &node, object));
    DG__TRY(add_extensions(gltf, &extensions, object, ""));
    DG__TRY(dg__gltf_optional_index(gltf, &node, "skin", DG__GLTF_SKINS, &skin_index));
    if (skin_index == DG__GLTF_NONE)
        return DG_OK;
    dg__gltf_value skin = dg__gltf_entry(gltf, DG__GLTF_SKINS, skin_index), extras = dg__gltf_key(&skin, "extras");
    /* Any number of nodes can use one skin, and each gets a copy. */
    if (extras.json != NULL)
        DG__TRY(dg__gltf_spend(gltf, &extras, (uint64_t)(dg__json_next(extras.json) - extras.json)));
    return add_property(gltf, &extras, object, "skin.extras");
}

static dg_status add_to_mesh(dg__gltf *gltf, uint32_t index)
{
    dg__gltf_value mesh = dg__gltf_entry(gltf, DG__GLTF_MESHES, index), primitives = dg__gltf_key(&mesh, "primitives");
    dg_item item = dg_mesh_item(gltf->meshes[index]);
    DG__TRY(add_keys(gltf, &mesh, item));
    for (uint32_t i = 0; i < dg__gltf_length(&primitives); i++) {
        dg__gltf_value primitive = dg__gltf_element(&primitives, i),
                       extensions = dg__gltf_key(&primitive, "extensions");
        char name[sizeof "primitives.4294967295.extras"];
        snprintf(name, sizeof name, "primitives.%u.extras", i);
        DG__TRY(add_whole(gltf, &primitive, item, name));
        snprintf(name, sizeof name, "primitives.%u.", i);
        DG__TRY(add_extensions(gltf, &extensions, item, name));
    }
    return DG_OK;
}

static dg_status add_to_root(dg__gltf *gltf)
{
    dg_item root = dg_object_item(gltf->holder);
    dg__gltf_value scene = dg__gltf_entry(gltf, DG__GLTF_SCENES, gltf->file_scene);
    dg__gltf_value asset = {dg__json_get(gltf->root, "asset"), {.key = "asset"}};
    dg__gltf_value of_file = {dg__json_get(gltf->root, "extras"), {.key = "extras"}};
    dg__gltf_value scene_extensions = dg__gltf_key(&scene, "extensions");
    dg__gltf_value file_extensions = {dg__json_get(gltf->root, "extensions"), {.key = "extensions"}};
    DG__TRY(add_keys(gltf, &scene, root));
    DG__TRY(add_extensions(gltf, &scene_extensions, root, ""));
    DG__TRY(add_extensions(gltf, &file_extensions, root, "file."));
    DG__TRY(add_whole(gltf, &asset, root, "asset.extras"));
    return add_property(gltf, &of_file, root, "file.extras");
}

/* These arrays become no items. */
static dg_status name_the_rest(dg__gltf *gltf)
{
    static const char *const keys[] = {"accessors", "buffers", "bufferViews", "samplers", "textures"};
    for (uint32_t which = 0; which < DG__LENGTH(keys); which++) {
        dg__gltf_value array = {dg__json_get(gltf->root, keys[which]), {.key = keys[which]}};
        char what[64];
        snprintf(what, sizeof what, "\"extras\" in \"%s\"", keys[which]);
        DG__JSON_EACH (each, ARRAY, array.json) {
            dg__gltf_value entry = {each.value, {.outer = &array.at, .index = each.index}};
            if (dg__json_get(each.value, "extras") != NULL)
                DG__TRY(dg__gltf_leave_out(gltf, &entry, what));
        }
    }
    return DG_OK;
}

static dg_status add_to_data(dg__gltf *gltf, const dg__gltf_record *record, int sort)
{
    const dg__gltf_record *shared = dg__gltf_record_of(gltf->io->options.share);
    const char *key = dg__gltf_data_keys[sort];
    dg__gltf_value array = {dg__io_member(gltf->root, key), {.key = key}};
    for (uint32_t i = 0; i < record->data_counts[sort]; i++) {
        dg__gltf_value entry = dg__gltf_element(&array, i);
        if (record->data[sort][i].serial != 0 && (shared == NULL || shared->data[sort][i].serial == 0))
            DG__TRY(add_keys(gltf, &entry, record->data[sort][i]));
    }
    return DG_OK;
}

dg_status dg__gltf_add_extras(dg__gltf *gltf, const dg__gltf_record *record)
{
    const dg_model *shared = gltf->io->options.share;
    DG__TRY(add_to_root(gltf));
    for (uint32_t i = 0; i < dg__gltf_count(gltf, DG__GLTF_NODES); i++)
        if (gltf->objects[i].serial != 0)
            DG__TRY(add_to_node(gltf, i));
    for (uint32_t i = 0; i < dg__gltf_count(gltf, DG__GLTF_MESHES); i++)
        if (gltf->meshes[i].serial != 0 && (shared == NULL || shared->meshes[i].serial == 0))
            DG__TRY(add_to_mesh(gltf, i));
    for (uint32_t i = 0; shared == NULL && i < dg__gltf_count(gltf, DG__GLTF_MATERIALS); i++) {
        dg__gltf_value material = dg__gltf_entry(gltf, DG__GLTF_MATERIALS, i);
        DG__TRY(add_keys(gltf, &material, dg_material_item(gltf->materials[i])));
    }
    for (uint32_t i = 0; !gltf->shares_clips && i < dg__gltf_count(gltf, DG__GLTF_ANIMATIONS); i++) {
        dg__gltf_value animation = dg__gltf_entry(gltf, DG__GLTF_ANIMATIONS, i);
        DG__TRY(add_keys(gltf, &animation, dg_clip_item(gltf->clips[i])));
    }
    for (int sort = 0; sort < DG__GLTF_DATA_SORTS; sort++)
        DG__TRY(add_to_data(gltf, record, sort));
    return name_the_rest(gltf);
}
