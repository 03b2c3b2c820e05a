/* The keys of a dump for cameras, lights and materials' shading. */
#include "dump_shading.h"

#include "dump.h"

#include <depsgraph/camera.h>
#include <depsgraph/light.h>
#include <depsgraph/shading.h>

#include <stdio.h>

static void print_number(const char *key, float value)
{
    printf(",\"%s\":", key);
    print_float(value);
}

static void print_numbers(const char *key, const float *values, uint32_t count)
{
    printf(",\"%s\":", key);
    print_floats(values, count, 1);
}

/* Leaves an empty one out. */
static void print_text(const char *key, const char *text)
{
    if (text[0] == '\0')
        return;
    printf(",\"%s\":", key);
    print_string(text);
}

static void print_camera(const dg_snapshot *snapshot, dg_object object)
{
    dg_camera_view camera = {.size = sizeof camera};
    if (dg_snapshot_get_camera(snapshot, object, 1, &camera) != DG_OK)
        return;
    printf(",\"camera\":{\"type\":\"%s\"", camera.type == DG_CAMERA_PERSPECTIVE ? "perspective" : "orthographic");
    if (camera.type == DG_CAMERA_PERSPECTIVE) {
        print_number("yfov", camera.yfov);
    } else {
        print_number("xmag", camera.xmag);
        print_number("ymag", camera.ymag);
    }
    if (camera.aspect_ratio != 0)
        print_number("aspect_ratio", camera.aspect_ratio);
    print_number("znear", camera.znear);
    print_number("zfar", camera.zfar);
    print_numbers("shift", (const float[]){camera.shift_x, camera.shift_y}, 2);
    putchar('}');
}

static void print_light(const dg_snapshot *snapshot, dg_object object)
{
    static const char *const types[] = {"POINT", "SUN", "SPOT", "AREA"};
    dg_light_view light = {.size = sizeof light};
    if (dg_snapshot_get_light(snapshot, object, &light) != DG_OK)
        return;
    printf(",\"light\":{\"type\":\"%s\"", types[light.type]);
    print_numbers("color", light.color, 3);
    print_number("intensity", light.intensity);
    print_number("range", light.range);
    if (light.type == DG_LIGHT_SPOT) {
        print_number("inner_cone_angle", light.inner_cone_angle);
        print_number("outer_cone_angle", light.outer_cone_angle);
    }
    if (light.type == DG_LIGHT_AREA) {
        print_text("area_shape", light.area_shape == DG_AREA_ELLIPSE ? "ELLIPSE" : "RECTANGLE");
        print_numbers("area_size", light.area_size, 2);
    } else if (light.type == DG_LIGHT_SUN) {
        print_number("angular_diameter", light.angular_diameter);
    } else {
        print_number("radius", light.radius);
    }
    putchar('}');
}

void dump_camera_and_light(const dg_snapshot *snapshot, dg_object object)
{
    print_camera(snapshot, object);
    print_light(snapshot, object);
}

void dump_extra_camera_and_light(dg_scene *scene, const dg_snapshot *snapshot, dg_object node)
{
    dg_item_info info = {.size = sizeof info};
    for (dg_object child = {0}; dg_object_next_child(scene, node, child, &child) == DG_OK && child.serial != 0;)
        if (dg_item_get_info(scene, dg_object_item(child), &info) == DG_OK && info.name == NULL)
            dump_camera_and_light(snapshot, child);
}

/* Leaves out the file's path, so that a dump is the same wherever its model lies. */
static void print_images(const dg_snapshot *snapshot, dg_material material, uint32_t texture)
{
    dg_image_view image = {.size = sizeof image};
    fputs(",\"images\":[", stdout);
    for (uint32_t i = 0; dg_snapshot_get_image(snapshot, material, texture, i, &image) == DG_OK; i++) {
        printf("%s{\"byte_count\":%zu", i > 0 ? "," : "", image.byte_count);
        print_text("mime_type", image.mime_type);
        print_text("uri", image.uri);
        putchar('}');
    }
    putchar(']');
}

static void print_textures(const dg_snapshot *snapshot, dg_material material)
{
    dg_texture_view texture = {.size = sizeof texture};
    fputs(",\"textures\":[", stdout);
    for (uint32_t i = 0; dg_snapshot_get_texture(snapshot, material, i, &texture) == DG_OK; i++) {
        printf("%s{\"name\":", i > 0 ? "," : "");
        print_string(texture.name);
        print_text("uv_map", texture.uv_map);
        printf(",\"wrap\":[%u,%u],\"mag_filter\":%u,\"min_filter\":%u", texture.wrap_s, texture.wrap_t,
               texture.mag_filter, texture.min_filter);
        print_numbers("offset", texture.offset, 2);
        print_number("rotation", texture.rotation);
        print_numbers("scale", texture.scale, 2);
        print_number("strength", texture.strength);
        print_text("extensions", texture.extensions);
        print_images(snapshot, material, i);
        putchar('}');
    }
    putchar(']');
}

/* Prints only what is not the default, so that a material that is just a tree has just its five inputs. */
void dump_shading(const dg_snapshot *snapshot, dg_material material)
{
    dg_shading_view shading = {.size = sizeof shading};
    if (dg_snapshot_get_shading(snapshot, material, &shading) != DG_OK)
        return;
    if (shading.alpha_mode != DG_ALPHA_OPAQUE)
        print_text("alpha_mode", shading.alpha_mode == DG_ALPHA_MASK ? "MASK" : "BLEND");
    if (shading.alpha_mode == DG_ALPHA_MASK)
        print_number("alpha_cutoff", shading.alpha_cutoff);
    if (!(shading.flags & DG_SHADING_DOUBLE_SIDED))
        fputs(",\"double_sided\":false", stdout);
    if (shading.flags & DG_SHADING_UNLIT)
        fputs(",\"unlit\":true", stdout);
    if (shading.emission_strength != 1)
        print_number("emission_strength", shading.emission_strength);
    print_text("extensions", shading.extensions);
    if (shading.texture_count != 0)
        print_textures(snapshot, material);
}
