#include "dump.h"

#include "base/common.h"
#include "dump_geometry.h"
#include "dump_shading.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void print(const char *text)
{
    fputs(text, stdout);
}

/* Puts a comma before every element but the first. */
static void separate(uint32_t index)
{
    if (index > 0)
        putchar(',');
}

void print_string(const char *text)
{
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c++) {
        if (*c == '"' || *c == '\\')
            printf("\\%c", *c);
        else if (*c < ' ')
            printf("\\u%04x", *c);
        else
            putchar(*c);
    }
    putchar('"');
}

/* Prints digits that read back as the same float, directly or through a double. JSON has no NaN or infinity. */
void print_float(float value)
{
    char text[32];
    if (!isfinite(value)) {
        print("null");
    } else if (value == 0) {
        print(signbit(value) ? "-0.0" : "0");
    } else if (value == 1) {
        print("1");
    } else {
        for (int digits = 7; digits <= 9; digits++) {
            snprintf(text, sizeof text, "%.*g", digits, value);
            if (digits < 9 && strtof(text, NULL) == value && (float)strtod(text, NULL) == value)
                break;
        }
        print(text);
    }
}

void print_floats(const float *values, uint32_t count, uint32_t stride)
{
    putchar('[');
    for (uint32_t i = 0; i < count; i++) {
        separate(i);
        print_float(values[i * stride]);
    }
    putchar(']');
}

static void print_vector(dg_vec3 vector)
{
    print_floats((const float[]){vector.x, vector.y, vector.z}, 3, 1);
}

static void print_matrix(const float column_major[16])
{
    putchar('[');
    for (uint32_t row = 0; row < 4; row++) {
        separate(row);
        print_floats(&column_major[row], 4, 4);
    }
    putchar(']');
}

static dg_status print_path(dg_scene *scene, dg_item item)
{
    const char *path;
    DG__TRY(dg_item_path(scene, item, &path));
    print_string(path);
    return DG_OK;
}

dg_status print_name(dg_scene *scene, dg_item item)
{
    dg_item_info info = {.size = sizeof info};
    DG__TRY(dg_item_get_info(scene, item, &info));
    if (info.name == NULL)
        return print_path(scene, item);
    print_string(info.name);
    return DG_OK;
}

static void print_bones(const dg_snapshot *snapshot, dg_object object)
{
    dg_bone_pose bone = {.size = sizeof bone};
    if (dg_snapshot_get_bone(snapshot, object, 0, &bone) == DG_ENOTFOUND)
        return;
    print(",\"bones\":{");
    for (uint32_t i = 0; dg_snapshot_get_bone(snapshot, object, i, &bone) == DG_OK; i++) {
        separate(i);
        if (bone.name != NULL && bone.name[0] != '\0')
            print_string(bone.name);
        else
            printf("\"bones[%u]\"", i);
        print(":{\"matrix\":");
        print_matrix(bone.matrix);
        print(",\"tail\":");
        print_vector(bone.tail);
        putchar('}');
    }
    putchar('}');
}

static dg_status print_instances(dg_scene *scene, const dg_snapshot *snapshot, dg_object object)
{
    dg_instance instance = {.size = sizeof instance};
    dg_mesh_view mesh = {.size = sizeof mesh};
    uint32_t count = 0;
    for (; dg_snapshot_get_instance(snapshot, object, count, &instance, &mesh) == DG_OK; count++) {
        print(count == 0 ? ",\"instances\":[{" : ",{");
        dg_component_view shown = {.size = sizeof shown};
        if (instance.source.serial == 0 &&
            dg_snapshot_get_instance_component(snapshot, object, count, &shown) == DG_OK &&
            shown.component != DG_COMPONENT_MESH) {
            DG__TRY(dump_component(scene, &shown));
        } else if (instance.source.serial == 0) {
            DG__TRY(dump_mesh(scene, &mesh));
        } else {
            print("\"object\":");
            DG__TRY(print_name(scene, dg_object_item(instance.source)));
        }
        print(",\"matrix_world\":");
        print_matrix(instance.world_matrix);
        dump_instance_attributes(&instance);
        putchar('}');
    }
    if (count > 0)
        putchar(']');
    return DG_OK;
}

/* Leaves the entry open. */
static dg_status print_object(dg_scene *scene, const dg_snapshot *snapshot, dg_object object)
{
    float matrix[16];
    dg_mesh_view mesh = {.size = sizeof mesh};
    DG__TRY(dg_snapshot_world_matrix(snapshot, object, matrix));
    DG__TRY(print_name(scene, dg_object_item(object)));
    print(":{\"matrix_world\":");
    print_matrix(matrix);
    if (dg_snapshot_get_mesh(snapshot, object, &mesh) == DG_OK) {
        putchar(',');
        DG__TRY(dump_mesh(scene, &mesh));
    }
    dg_component_view other = {.size = sizeof other};
    for (uint32_t component = DG_COMPONENT_CURVES; component <= DG_COMPONENT_POINTS; component++)
        if (dg_snapshot_get_component(snapshot, object, component, &other) == DG_OK) {
            putchar(',');
            DG__TRY(dump_component(scene, &other));
        }
    print_bones(snapshot, object);
    dump_camera_and_light(snapshot, object);
    return print_instances(scene, snapshot, object);
}

static dg_status print_objects(dg_scene *scene, const dg_snapshot *snapshot)
{
    dg_object object = dg_snapshot_next_object(snapshot, (dg_object){0});
    for (uint32_t i = 0; object.serial != 0; i++, object = dg_snapshot_next_object(snapshot, object)) {
        separate(i);
        DG__TRY(print_object(scene, snapshot, object));
        putchar('}');
    }
    return DG_OK;
}

/* A model's dump has the nodes of its file, and so not the object that was made to hold them. */
static dg_status print_nodes(dg_scene *scene, const dg_snapshot *snapshot, const dg_model *model)
{
    float matrix[16];
    for (uint32_t node = 0, listed = 0; node < model->node_count; node++) {
        if (dg_snapshot_world_matrix(snapshot, model->objects[node], matrix) != DG_OK)
            continue;
        separate(listed++);
        DG__TRY(print_object(scene, snapshot, model->objects[node]));
        dump_extra_camera_and_light(scene, snapshot, model->objects[node]);
        printf(",\"node\":%u}", node);
    }
    return DG_OK;
}

/* A shader's colour input has no alpha of its own. */
static void print_color(const float color[4])
{
    print_floats((const float[]){color[0], color[1], color[2], 1}, 4, 1);
}

static dg_status print_materials(dg_scene *scene, const dg_snapshot *snapshot)
{
    dg_item item = {0};
    for (uint32_t i = 0;; i++) {
        DG__TRY(dg_item_next(scene, (dg_item){0}, "materials", item, &item));
        if (item.serial == 0)
            return DG_OK;
        dg_material_values values = {.size = sizeof values};
        DG__TRY(dg_snapshot_get_material(snapshot, dg_item_material(item), &values));
        separate(i);
        DG__TRY(print_name(scene, item));
        print(":{\"Base Color\":");
        print_color(values.base_color);
        print(",\"Metallic\":");
        print_float(values.metallic);
        print(",\"Roughness\":");
        print_float(values.roughness);
        print(",\"Emission\":");
        print_color(values.emission);
        print(",\"Alpha\":");
        print_float(values.alpha);
        dump_shading(snapshot, dg_item_material(item));
        putchar('}');
    }
}

/* Lists only what has an entry in the dump that the change can have touched. */
static dg_status print_changed(dg_scene *scene, const dg_snapshot *snapshot, const dg_model *model)
{
    dg_change change = {.size = sizeof change};
    for (uint32_t i = 0, listed = 0; dg_snapshot_get_change(snapshot, i, &change) == DG_OK; i++) {
        bool is_object = change.object.serial != 0 && change.flags != DG_CHANGE_MATERIAL;
        is_object &= model == NULL || change.object.index != model->root.index;
        if ((change.flags & DG_CHANGE_DESTROYED) || !(is_object || change.material.serial != 0))
            continue;
        separate(listed++);
        DG__TRY(print_path(scene, is_object ? dg_object_item(change.object) : dg_material_item(change.material)));
    }
    return DG_OK;
}

dg_status dump_frame(dg_scene *scene, const dg_snapshot *snapshot, const dg_model *model, uint64_t evaluated)
{
    print("{\"objects\":{");
    DG__TRY(model != NULL ? print_nodes(scene, snapshot, model) : print_objects(scene, snapshot));
    print("},\"materials\":{");
    DG__TRY(print_materials(scene, snapshot));
    print("},\"changed\":[");
    DG__TRY(print_changed(scene, snapshot, model));
    printf("],\"evaluated\":%" PRIu64 "}\n", evaluated);
    return DG_OK;
}
