/* Cameras, and the lights of KHR_lights_punctual, as the data of objects. Each is made when a node first uses it. */
#include "io/gltf/gltf_shading.h"

#include <math.h>

#define LIGHTS "KHR_lights_punctual"
#define PI 3.14159265358979323846

/* As Blender's importer and exporter have it. A watt is 683 lumens, which a point or a spot spreads over a sphere. */
#define WATTS_PER_LUX (1.0 / 683)
#define WATTS_PER_CANDELA (4 * PI / 683)

enum { PERSPECTIVE, ORTHOGRAPHIC };
enum { POINT, DIRECTIONAL, SPOT };

static const char *const camera_types[] = {"perspective", "orthographic", NULL};
static const char *const light_types[] = {"point", "directional", "spot", NULL};

/* A key that is missing gives 0, which stands for no far plane and for the viewport's aspect ratio. */
static const dg__gltf_property camera_rows[][5] = {
    [PERSPECTIVE] = {{"perspective/yfov", "yfov", 1, .factor = 1, .is_required = true, .needs = "use_yfov"},
                     {"perspective/aspectRatio", "aspect_ratio", 1, .factor = 1},
                     {"perspective/znear", "clip_start", 1, .factor = 1, .is_required = true},
                     {"perspective/zfar", "clip_end", 1, .factor = 1}},
    [ORTHOGRAPHIC] = {{"orthographic/xmag", "ortho_width", 1, .factor = 2, .is_required = true},
                      {"orthographic/ymag", "ortho_scale", 1, .factor = 2, .is_required = true},
                      {"orthographic/znear", "clip_start", 1, .factor = 1, .is_required = true},
                      {"orthographic/zfar", "clip_end", 1, .factor = 1, .is_required = true}},
};

/* clang-format off */
#define COLOR {"color", "color", 3, .fallback = 1, .factor = 1}
#define INTENSITY(watts) {"intensity", "energy", 1, .fallback = 1, .factor = (watts)}
/* The fallback is the property's default, which counts only once "use_custom_distance" is on. */
#define RANGE {"range", "cutoff_distance", 1, .fallback = 40, .factor = 1, .needs = "use_custom_distance"}
#define CONE(key, property, ...) {"spot/" key, property, 1, .needs = "use_inner_cone_angle", __VA_ARGS__}

static const dg__gltf_property light_rows[][6] = {
    [POINT] = {COLOR, INTENSITY(WATTS_PER_CANDELA), RANGE},
    [DIRECTIONAL] = {COLOR, INTENSITY(WATTS_PER_LUX)},
    [SPOT] = {COLOR, INTENSITY(WATTS_PER_CANDELA), RANGE,
              CONE("innerConeAngle", "inner_cone_angle", .factor = 1),
              CONE("outerConeAngle", "spot_size", .fallback = (float)(PI / 4), .factor = 2)},
};
/* clang-format on */

dg_status dg__gltf_find_lights(dg__gltf *gltf)
{
    static const dg__io_at extensions = {.key = "extensions"}, extension = {.outer = &extensions, .key = LIGHTS};
    const dg__json *json = dg__json_get(dg__json_get(dg__json_get(gltf->root, "extensions"), LIGHTS), "lights");
    gltf->arrays[DG__GLTF_LIGHTS] = (dg__gltf_value){json, {.outer = &extension, .key = "lights"}};
    return dg__gltf_expect_objects(gltf, &gltf->arrays[DG__GLTF_LIGHTS]);
}

/* Sets the lens that gives the camera's "yfov", which itself counts only if an animation moves it. */
static dg_status set_lens(dg_scene *scene, dg_item camera)
{
    float yfov, height;
    DG__TRY(dg_item_get_floats(scene, camera, "yfov", &yfov, 1));
    DG__TRY(dg_item_get_floats(scene, camera, "sensor_height", &height, 1));
    return dg_item_set_float(scene, camera, "lens", (float)(height / 2 / tan(yfov / 2.0)));
}

/* The same for a spot's "inner_cone_angle". */
static dg_status set_spot_blend(dg_scene *scene, dg_item light)
{
    float inner, size;
    DG__TRY(dg_item_get_floats(scene, light, "inner_cone_angle", &inner, 1));
    DG__TRY(dg_item_get_floats(scene, light, "spot_size", &size, 1));
    return dg_item_set_float(scene, light, "spot_blend", 2 * inner < size ? (float)(1 - 2.0 * inner / size) : 0);
}

static dg_status add_camera(dg__gltf *gltf, const dg__gltf_value *camera, dg_item *item)
{
    uint32_t type;
    DG__TRY(dg__gltf_choice(gltf, camera, "type", camera_types, DG__GLTF_NONE, &type));
    DG__TRY(dg__gltf_add_item(gltf, (dg_item){0}, "cameras", camera, "Camera", item));
    DG__TRY(dg__gltf_set_properties(gltf, camera, camera_rows[type], *item));
    DG__TRY(DG__GLTF_CHECK(gltf, camera, dg_item_set_text(gltf->scene, *item, "sensor_fit", "VERTICAL")));
    return DG__GLTF_CHECK(gltf, camera,
                          type == PERSPECTIVE ? set_lens(gltf->scene, *item)
                                              : dg_item_set_text(gltf->scene, *item, "type", "ORTHO"));
}

static dg_status add_light(dg__gltf *gltf, const dg__gltf_value *light, dg_item *item)
{
    static const char *const types[] = {[POINT] = "POINT", [DIRECTIONAL] = "SUN", [SPOT] = "SPOT"};
    uint32_t type;
    DG__TRY(dg__gltf_choice(gltf, light, "type", light_types, DG__GLTF_NONE, &type));
    DG__TRY(dg__gltf_add_item(gltf, (dg_item){0}, "lights", light, "Light", item));
    DG__TRY(DG__GLTF_CHECK(gltf, light, dg_item_set_text(gltf->scene, *item, "type", types[type])));
    DG__TRY(dg__gltf_set_properties(gltf, light, light_rows[type], *item));
    /* Some writers give a range of 0 for none, which early drafts of the extension allowed. */
    bool has_range = type != DIRECTIONAL && dg__json_number(dg__json_get(light->json, "range")) > 0;
    DG__TRY(DG__GLTF_CHECK(gltf, light, dg_item_set_int(gltf->scene, *item, "use_custom_distance", has_range)));
    return type == SPOT ? DG__GLTF_CHECK(gltf, light, set_spot_blend(gltf->scene, *item)) : DG_OK;
}

/* An object has one "data", so if the node's own is taken, an unnamed child in the same place gets this. */
static dg_status attach(dg__gltf *gltf, const dg__gltf_value *node, bool *is_taken, dg_item data)
{
    dg_object object = gltf->objects[node->at.index], holder = object;
    DG__TRY(dg__gltf_spend(gltf, node, DG__GLTF_ITEM_BYTES));
    if (*is_taken) {
        DG__TRY(DG__GLTF_CHECK(gltf, node, dg_object_create(gltf->scene, NULL, &holder)));
        DG__TRY(DG__GLTF_CHECK(gltf, node, dg_object_set_parent(gltf->scene, holder, object)));
    }
    *is_taken = true;
    return DG__GLTF_CHECK(gltf, node, dg_item_set_reference(gltf->scene, dg_object_item(holder), "data", data));
}

static dg_status attach_camera(dg__gltf *gltf, const dg__gltf_value *node, bool *is_taken)
{
    dg__gltf_value camera;
    /* Release 1.0 loads a model that has been stripped of its cameras. */
    if (gltf->arrays[DG__GLTF_CAMERAS].json == NULL)
        return dg__io_warn(gltf->io, DG_ENOTFOUND, &node->at,
                           "a camera's lens is left out, since the model has no \"cameras\"");
    DG__TRY(dg__gltf_follow(gltf, node, "camera", DG__GLTF_CAMERAS, &camera));
    dg_item *item = &gltf->cameras[camera.at.index];
    if (item->serial == 0)
        DG__TRY(add_camera(gltf, &camera, item));
    return attach(gltf, node, is_taken, *item);
}

dg_status dg__gltf_add_camera_and_light(dg__gltf *gltf, const dg__gltf_value *node)
{
    dg__gltf_value extensions = dg__gltf_key(node, "extensions"), extension = dg__gltf_key(&extensions, LIGHTS), light;
    bool is_taken = dg__json_get(node->json, "mesh") != NULL;
    if (dg__json_get(node->json, "camera") != NULL)
        DG__TRY(attach_camera(gltf, node, &is_taken));
    if (extension.json == NULL)
        return DG_OK;
    DG__TRY(dg__gltf_expect_object(gltf, &extension));
    DG__TRY(dg__gltf_follow(gltf, &extension, "light", DG__GLTF_LIGHTS, &light));
    dg_item *item = &gltf->lights[light.at.index];
    if (item->serial == 0)
        DG__TRY(add_light(gltf, &light, item));
    return attach(gltf, node, &is_taken, *item);
}

/* The entry's type was checked when its item was made. */
static uint32_t type_of(const dg__gltf_value *entry, const char *const *types)
{
    uint32_t type = 0;
    while (types[type + 1] != NULL && strcmp(types[type], dg__json_text(dg__json_get(entry->json, "type"))) != 0)
        type++;
    return type;
}

bool dg__gltf_camera_target(dg__gltf *gltf, uint32_t index, const char *pointer, dg__gltf_target *target)
{
    dg__gltf_value camera = dg__gltf_entry(gltf, DG__GLTF_CAMERAS, index);
    return dg__gltf_find_property(camera_rows[type_of(&camera, camera_types)], pointer, "", target);
}

bool dg__gltf_light_target(dg__gltf *gltf, uint32_t index, const char *pointer, dg__gltf_target *target)
{
    dg__gltf_value light = dg__gltf_entry(gltf, DG__GLTF_LIGHTS, index);
    return dg__gltf_find_property(light_rows[type_of(&light, light_types)], pointer, "", target);
}
