/* A primitive's attributes besides positions, joints and weights, under the names that Blender's importer gives. */
#include "io/gltf/gltf.h"

#include <stdio.h>
#include <stdlib.h>

/* What a key of "attributes" becomes. */
typedef struct meaning {
    const char *name; /* NULL if it is not known */
    char text[32];
    uint32_t type; /* 0 to go by the accessor */
    bool is_on_corners;
} meaning;

/* Whether `key` is `stem` and a set's number, as glTF spells it. Names the first set `name`, and others `name.001` on.
 */
static bool name_set(const char *key, const char *stem, const char *name, meaning *found)
{
    if (strncmp(key, stem, strlen(stem)) != 0)
        return false;
    const char *digits = key + strlen(stem);
    size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > 9 || digits[length] != '\0' || (digits[0] == '0' && length > 1))
        return false;
    snprintf(found->text, sizeof found->text, "%s.%03lu", name, strtoul(digits, NULL, 10));
    found->name = digits[0] == '0' ? name : found->text;
    return true;
}

static void find_meaning(const char *key, meaning *found)
{
    if (strcmp(key, "NORMAL") == 0)
        *found = (meaning){.name = "custom_normal", .type = DG_ATTRIBUTE_FLOAT_VECTOR};
    else if (strcmp(key, "TANGENT") == 0)
        *found = (meaning){.name = "tangent", .type = DG_ATTRIBUTE_FLOAT4};
    else if ((found->is_on_corners = name_set(key, "TEXCOORD_", "UVMap", found)))
        found->type = DG_ATTRIBUTE_FLOAT2;
    else if (name_set(key, "COLOR_", "Color", found))
        found->type = DG_ATTRIBUTE_FLOAT_COLOR;
    else if (key[0] == '_')
        found->name = key;
}

static uint32_t type_of_width(uint32_t width)
{
    static const uint32_t types[] = {0, DG_ATTRIBUTE_FLOAT, DG_ATTRIBUTE_FLOAT2, DG_ATTRIBUTE_FLOAT_VECTOR,
                                     DG_ATTRIBUTE_FLOAT4};
    return width < DG__LENGTH(types) ? types[width] : DG_ATTRIBUTE_FLOAT4X4;
}

dg_status dg__gltf_custom_attribute_type(dg__gltf *gltf, const dg__gltf_value *attributes, const char *key,
                                         uint32_t *type, uint32_t *width)
{
    dg__gltf_value accessor;
    DG__TRY(dg__gltf_follow(gltf, attributes, key, DG__GLTF_ACCESSORS, &accessor));
    const char *shape = dg__json_text(dg__json_get(accessor.json, "type"));
    if (shape != NULL && (strcmp(shape, "MAT2") == 0 || strcmp(shape, "MAT3") == 0)) {
        *type = 0;
        return dg__gltf_leave_out(gltf, attributes, key);
    }
    DG__TRY(dg__gltf_accessor_width(gltf, attributes, key, width));
    *type = type_of_width(*width);
    return DG_OK;
}

/* Copies one primitive's values into those of the joined mesh, which have `width` numbers for each vertex. */
static dg_status read_values(dg__gltf *gltf, const dg__gltf_primitive *primitive, const char *key, uint32_t type,
                             uint32_t width, float *values)
{
    const struct dg__gltf_block *mark = gltf->scratch;
    dg__gltf_numbers numbers;
    uint32_t given = width;
    if (type == DG_ATTRIBUTE_FLOAT_COLOR || key[0] == '_')
        DG__TRY(dg__gltf_accessor_width(gltf, &primitive->attributes, key, &given));
    if (type == DG_ATTRIBUTE_FLOAT_COLOR && given != 3)
        given = width;
    DG__TRY(dg__gltf_read_mended(gltf, &primitive->attributes, key, given, primitive->positions.count, &numbers));
    for (size_t i = 0; i < numbers.count; i++)
        memcpy(values + (primitive->first_vertex + i) * width, numbers.floats + i * given,
               DG__MIN(given, width) * sizeof *values);
    dg__gltf_release(gltf, mark);
    return DG_OK;
}

static dg_status add_attribute(dg__gltf *gltf, const dg__gltf_geometry *geometry, uint32_t first, const char *key,
                               const meaning *as)
{
    dg_attribute made = {sizeof made, DG_DOMAIN_POINT, as->type, .name = as->name, .count = geometry->vertex_count};
    uint32_t width = DG__MIN(as->type - DG_ATTRIBUTE_FLOAT + 1, 4U);
    float *values, *of_corners;
    if (as->type == 0)
        DG__TRY(dg__gltf_custom_attribute_type(gltf, &geometry->primitives[first].attributes, key, &made.type, &width));
    if (made.type == 0)
        return DG_OK;
    DG__TRY(DG__GLTF_NEW(gltf, values, (size_t)made.count * width));
    /* A primitive without colours is white, and a colour without alpha is opaque. */
    for (size_t i = 0; made.type == DG_ATTRIBUTE_FLOAT_COLOR && i < (size_t)made.count * width; i++)
        values[i] = 1;
    for (const dg__gltf_primitive *each = geometry->primitives + first;
         each < geometry->primitives + geometry->primitive_count; each++) {
        DG__TRY(dg__gltf_spend(gltf, geometry->value, 1 + dg__json_length(each->attributes.json))); /* the search */
        /* glTF has tangents ignored where normals are missing. */
        if (dg__json_get(each->attributes.json, key) != NULL &&
            (strcmp(key, "TANGENT") != 0 || dg__json_get(each->attributes.json, "NORMAL") != NULL))
            DG__TRY(read_values(gltf, each, key, made.type, width, values));
    }
    made.values = values;
    if (as->is_on_corners) {
        DG__TRY(DG__GLTF_NEW(gltf, of_corners, (size_t)geometry->corner_count * width));
        for (size_t i = 0; i < geometry->corner_count; i++)
            memcpy(of_corners + i * width, values + (size_t)geometry->corners[i] * width, width * sizeof *values);
        made.domain = DG_DOMAIN_CORNER;
        made.count = geometry->corner_count;
        made.values = of_corners;
    }
    if (strcmp(key, "TEXCOORD_0") == 0)
        return DG__GLTF_CHECK(gltf, geometry->value,
                              dg_item_set_floats(gltf->scene, geometry->mesh, "uvs", made.values, width * made.count));
    DG__TRY(dg__gltf_spend(gltf, geometry->value, DG__GLTF_ITEM_BYTES));
    return DG__GLTF_CHECK(gltf, geometry->value, dg_attribute_set(gltf->scene, geometry->mesh, &made));
}

static bool is_read_elsewhere(const char *key)
{
    return strcmp(key, "POSITION") == 0 || strncmp(key, "JOINTS_", strlen("JOINTS_")) == 0 ||
           strncmp(key, "WEIGHTS_", strlen("WEIGHTS_")) == 0;
}

dg_status dg__gltf_add_attributes(dg__gltf *gltf, const dg__gltf_geometry *geometry)
{
    bool has_first_uvs = false;
    for (uint32_t i = 0; i < geometry->primitive_count; i++) {
        const dg__gltf_value *attributes = &geometry->primitives[i].attributes;
        DG__JSON_EACH (each, OBJECT, attributes->json) {
            const struct dg__gltf_block *mark = gltf->scratch;
            bool is_first_uvs = strcmp(each.key, "TEXCOORD_0") == 0;
            meaning as = {0};
            dg_item known;
            find_meaning(each.key, &as);
            if (as.is_on_corners && !geometry->primitives[i].has_faces)
                DG__TRY(dg__gltf_leave_out(gltf, attributes, "a UV map of points or lines"));
            if (as.name == NULL && !is_read_elsewhere(each.key))
                DG__TRY(dg__gltf_leave_out(gltf, attributes, each.key));
            if (as.name == NULL || (is_first_uvs && has_first_uvs) ||
                dg_item_find(gltf->scene, geometry->mesh, "attributes", as.name, &known) == DG_OK)
                continue;
            has_first_uvs |= is_first_uvs;
            DG__TRY(add_attribute(gltf, geometry, i, each.key, &as));
            dg__gltf_release(gltf, mark);
        }
    }
    return DG__GLTF_CHECK(gltf, geometry->value,
                          dg_item_set_text(gltf->scene, geometry->mesh, "uv_origin", "TOP_LEFT"));
}
