/* Lights: from Blender's watts to candela and lux. */
#include "types/shading/object_data.h"

#include "base/matrix.h"
#include "scene/scene.h"

#include <float.h>

enum { SQUARE, RECTANGLE, DISK, ELLIPSE };

typedef struct light_settings {
    int32_t type, shape;
    float color[3], energy, exposure, cutoff_distance, shadow_soft_size, angle, spot_size, spot_blend, size, size_y;
    /* Blender lacks this and its switch. glTF animates the two cones apart, which is not linear in `spot_blend`. */
    float inner_cone_angle;
    bool use_inner_cone_angle, use_custom_distance;
} light_settings;

#define ROW(...) DG__PROPERTY(light_settings, __VA_ARGS__)

static const dg_property_info properties[] = {
    ROW(type, DG_ENUM, .options = DG__OPTIONS("POINT", "SUN", "SPOT", "AREA")), /* as the DG_LIGHT_ values are */
    ROW(color, DG_FLOAT, .width = 3, .max = FLT_MAX),
    ROW(energy, DG_FLOAT),
    ROW(exposure, DG_FLOAT, .min = -32, .max = 32),
    ROW(use_custom_distance, DG_BOOL),
    ROW(cutoff_distance, DG_FLOAT, .max = FLT_MAX),
    ROW(shadow_soft_size, DG_FLOAT, .max = FLT_MAX),
    ROW(angle, DG_FLOAT, .max = DG__PI),
    ROW(spot_size, DG_FLOAT, .max = DG__PI),
    ROW(spot_blend, DG_FLOAT, .max = 1),
    ROW(use_inner_cone_angle, DG_BOOL),
    ROW(inner_cone_angle, DG_FLOAT, .max = DG__PI / 2),
    ROW(shape, DG_ENUM, .options = DG__OPTIONS("SQUARE", "RECTANGLE", "DISK", "ELLIPSE")),
    ROW(size, DG_FLOAT, .max = FLT_MAX),
    ROW(size_y, DG_FLOAT, .max = FLT_MAX),
    {0},
};

static const light_settings defaults = {.color = {1, 1, 1},
                                        .energy = 10,
                                        .cutoff_distance = 40,
                                        .angle = 0.009180432F,
                                        .spot_size = DG__PI / 4,
                                        .spot_blend = 0.15F,
                                        .size = 0.25F,
                                        .size_y = 0.25F};

static const dg__class light_class = {
    .noun = "light", .settings_size = sizeof defaults, .defaults = &defaults, .properties = properties};

const dg__list dg__lights_list = {
    .info = {"lights", "lights", NULL, DG_LIST_NAMED}, .owner = &dg__scene_class, .items = &light_class, .rank = 24};

/*
 * Blender's glTF exporter takes a watt for 683 lumens. A point spreads them over a sphere, and so does a spot, whose
 * cone only masks it. An area is a diffuse emitter. A sun's energy is irradiance already.
 */
static float intensity_of(const light_settings *light)
{
    const double lumens_per_watt = 683, pi = 3.14159265358979323846;
    double spread = light->type == DG_LIGHT_SUN ? 1 : light->type == DG_LIGHT_AREA ? pi : 4 * pi;
    double intensity = light->energy * exp2((double)light->exposure) * (lumens_per_watt / spread);
    return (float)DG__MAX(-FLT_MAX, DG__MIN(intensity, FLT_MAX));
}

dg_light_view dg__light_view(const dg__shown_data *shown)
{
    light_settings light;
    memcpy(&light, shown->settings, sizeof light);
    bool has_range = light.use_custom_distance && light.type != DG_LIGHT_SUN;
    dg_light_view view = {.type = (uint32_t)light.type,
                          .color = {light.color[0], light.color[1], light.color[2]},
                          .intensity = intensity_of(&light),
                          .range = has_range ? light.cutoff_distance : INFINITY};
    if (light.type == DG_LIGHT_SPOT) {
        view.outer_cone_angle = light.spot_size / 2;
        view.inner_cone_angle = light.use_inner_cone_angle ? DG__MIN(light.inner_cone_angle, view.outer_cone_angle)
                                                           : (float)(view.outer_cone_angle * (1.0 - light.spot_blend));
    }
    if (light.type == DG_LIGHT_AREA) {
        view.area_shape = light.shape == DISK || light.shape == ELLIPSE ? DG_AREA_ELLIPSE : DG_AREA_RECTANGLE;
        view.area_size[0] = light.size;
        view.area_size[1] = light.shape == SQUARE || light.shape == DISK ? light.size : light.size_y;
    } else if (light.type == DG_LIGHT_SUN) {
        view.angular_diameter = light.angle;
    } else {
        view.radius = light.shadow_soft_size;
    }
    return view;
}
