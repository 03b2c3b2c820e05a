#include "dump_geometry.h"

#include "base/common.h"
#include "dump.h"

#include <stdio.h>

static const struct {
    const char *name;
    uint32_t width;
} types[] = {[DG_ATTRIBUTE_BOOLEAN] = {"BOOLEAN", 1},
             [DG_ATTRIBUTE_INT] = {"INT", 1},
             [DG_ATTRIBUTE_FLOAT] = {"FLOAT", 1},
             [DG_ATTRIBUTE_FLOAT2] = {"FLOAT2", 2},
             [DG_ATTRIBUTE_FLOAT_VECTOR] = {"FLOAT_VECTOR", 3},
             [DG_ATTRIBUTE_FLOAT4] = {"FLOAT4", 4},
             [DG_ATTRIBUTE_FLOAT_COLOR] = {"FLOAT_COLOR", 4},
             [DG_ATTRIBUTE_QUATERNION] = {"QUATERNION", 4},
             [DG_ATTRIBUTE_FLOAT4X4] = {"FLOAT4X4", 16}};

static void print_value(uint32_t type, const void *values, size_t index)
{
    if (type == DG_ATTRIBUTE_BOOLEAN)
        fputs(((const bool *)values)[index] ? "true" : "false", stdout);
    else if (type == DG_ATTRIBUTE_INT)
        printf("%d", ((const int32_t *)values)[index]);
    else if (type == DG_ATTRIBUTE_FLOAT)
        print_float(((const float *)values)[index]);
    else
        print_floats((const float *)values + index * types[type].width, types[type].width, 1);
}

/* `key` comes with the punctuation before it. */
static void print_values(const char *key, uint32_t type, const void *values, uint32_t count)
{
    printf("%s:[", key);
    for (uint32_t i = 0; i < count; i++) {
        fputs(i > 0 ? "," : "", stdout);
        print_value(type, values, i);
    }
    putchar(']');
}

/* Runs of `indices`, or of the numbers from 0 if that is NULL. They begin at `starts`, or are pairs if that is NULL. */
static void print_runs(const char *key, const uint32_t *starts, const uint32_t *indices, uint32_t count)
{
    printf(",\"%s\":[", key);
    for (size_t run = 0; run < count; run++) {
        size_t first = starts != NULL ? starts[run] : 2 * run, end = starts != NULL ? starts[run + 1] : first + 2;
        fputs(run > 0 ? ",[" : "[", stdout);
        for (size_t i = first; i < end; i++)
            printf(i > first ? ",%zu" : "%zu", indices != NULL ? indices[i] : i);
        putchar(']');
    }
    putchar(']');
}

/* Spelt as in a scene file. */
static void print_attributes(const dg_attributes *attributes, uint32_t group_flag)
{
    static const char *const domains[] = {"POINT", "EDGE", "FACE", "CORNER", "CURVE", "INSTANCE"};
    dg_attribute each = {.size = sizeof each};
    uint32_t listed = 0;
    for (uint32_t i = 0; dg_attributes_get(attributes, i, &each) == DG_OK; i++) {
        if ((each.flags & DG_ATTRIBUTE_VERTEX_GROUP) != group_flag)
            continue;
        if (listed++ == 0)
            printf(",\"%s\":[", group_flag ? "vertex_groups" : "attributes");
        fputs(listed > 1 ? ",{\"name\":" : "{\"name\":", stdout);
        print_string(each.name);
        if (!group_flag)
            printf(",\"type\":\"%s\",\"domain\":\"%s\"", types[each.type].name, domains[each.domain]);
        if (each.indices != NULL)
            print_values(",\"indices\"", DG_ATTRIBUTE_INT, each.indices, each.count);
        print_values(group_flag ? ",\"weights\"" : ",\"values\"", each.type, each.values, each.count);
        putchar('}');
    }
    if (listed != 0)
        putchar(']');
}

/* The name of the material in each slot; null for an empty slot. */
static dg_status print_slots(dg_scene *scene, const dg_material *materials, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        fputs(i == 0 ? ",\"materials\":[" : ",", stdout);
        if (materials[i].serial == 0)
            fputs("null", stdout);
        else
            DG__TRY(print_name(scene, dg_material_item(materials[i])));
    }
    fputs(count != 0 ? "]" : "", stdout);
    return DG_OK;
}

dg_status dump_mesh(dg_scene *scene, const dg_mesh_view *mesh)
{
    print_values("\"mesh\":{\"positions\"", DG_ATTRIBUTE_FLOAT_VECTOR, mesh->positions, mesh->vertex_count);
    print_runs("faces", mesh->face_starts, mesh->corners, mesh->face_count);
    if (mesh->edges != NULL)
        print_runs("edges", NULL, mesh->edges, mesh->edge_count);
    if (mesh->normals != NULL)
        print_values(",\"normals\"", DG_ATTRIBUTE_FLOAT_VECTOR, mesh->normals, mesh->corner_count);
    if (mesh->tangents != NULL)
        print_values(",\"tangents\"", DG_ATTRIBUTE_FLOAT4, mesh->tangents, mesh->corner_count);
    print_attributes(mesh->attributes, 0);
    print_attributes(mesh->attributes, DG_ATTRIBUTE_VERTEX_GROUP);
    DG__TRY(print_slots(scene, mesh->materials, mesh->edges != NULL ? mesh->material_count : 0));
    putchar('}');
    return DG_OK;
}

dg_status dump_component(dg_scene *scene, const dg_component_view *component)
{
    bool is_curves = component->component == DG_COMPONENT_CURVES;
    print_values(is_curves ? "\"curves\":{\"positions\"" : "\"points\":{\"positions\"", DG_ATTRIBUTE_FLOAT_VECTOR,
                 component->positions, component->point_count);
    if (is_curves)
        print_runs("curves", component->curve_starts, NULL, component->curve_count);
    print_attributes(component->attributes, 0);
    DG__TRY(print_slots(scene, component->materials, component->material_count));
    putchar('}');
    return DG_OK;
}

void dump_instance_attributes(const dg_instance *instance)
{
    dg_attribute each = {.size = sizeof each};
    for (uint32_t i = 0; dg_attributes_get(instance->attributes, i, &each) == DG_OK; i++) {
        fputs(i == 0 ? ",\"attributes\":{" : ",", stdout);
        print_string(each.name);
        putchar(':');
        print_value(each.type, each.values, instance->attribute_index);
    }
    if (instance->attributes != NULL)
        putchar('}');
}
