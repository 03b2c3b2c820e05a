/* Cameras: from Blender's lens and sensor to a field of view and a projection. */
#include "types/shading/object_data.h"

#include "base/matrix.h"
#include "scene/scene.h"

#include <float.h>

enum { AUTO, HORIZONTAL, VERTICAL };

typedef struct camera_settings {
    int32_t type, sensor_fit;
    float lens, sensor_width, sensor_height, ortho_scale, shift_x, shift_y, clip_start, clip_end;
    /* Blender lacks the rest. They hold what a glTF file can say, in the terms in which its animations are linear. */
    float aspect_ratio, ortho_width, yfov;
    bool use_yfov;
} camera_settings;

#define ROW(...) DG__PROPERTY(camera_settings, __VA_ARGS__)
#define POSITIVE DG_FLOAT, .min = 1e-6F, .max = FLT_MAX

static const dg_property_info properties[] = {
    ROW(type, DG_ENUM, .options = DG__OPTIONS("PERSP", "ORTHO")), /* in the order of the DG_CAMERA_ values */
    ROW(lens, POSITIVE),
    ROW(sensor_fit, DG_ENUM, .options = DG__OPTIONS("AUTO", "HORIZONTAL", "VERTICAL")),
    ROW(sensor_width, POSITIVE),
    ROW(sensor_height, POSITIVE),
    ROW(ortho_scale, DG_FLOAT),
    ROW(shift_x, DG_FLOAT),
    ROW(shift_y, DG_FLOAT),
    ROW(clip_start, DG_FLOAT, .max = FLT_MAX),
    ROW(clip_end, DG_FLOAT, .max = FLT_MAX),
    ROW(aspect_ratio, DG_FLOAT, .max = FLT_MAX),
    ROW(ortho_width, DG_FLOAT),
    ROW(use_yfov, DG_BOOL),
    ROW(yfov, DG_FLOAT, .min = 1e-6F, .max = 3.1415F),
    {0},
};

static const camera_settings defaults = {.lens = 50,
                                         .sensor_width = 36,
                                         .sensor_height = 24,
                                         .ortho_scale = 6,
                                         .clip_start = 0.1F,
                                         .clip_end = 1000,
                                         .yfov = 0.47108996F};

static const dg__class camera_class = {
    .noun = "camera", .settings_size = sizeof defaults, .defaults = &defaults, .properties = properties};

const dg__list dg__cameras_list = {
    .info = {"cameras", "cameras", NULL, DG_LIST_NAMED}, .owner = &dg__scene_class, .items = &camera_class, .rank = 22};

/* Finite, so that a camera that sees nothing still has a matrix that a GPU can take. */
static float ratio(double a, double b)
{
    return b != 0 ? (float)DG__MAX(-FLT_MAX, DG__MIN(a / b, FLT_MAX)) : 0;
}

/* Half of the height that the camera sees: at a distance of 1, if it has perspective. */
static double half_height_of(const camera_settings *camera, double aspect, bool fits_width)
{
    double fitted_side = fits_width ? aspect : 1;
    if (camera->type == DG_CAMERA_ORTHOGRAPHIC)
        return camera->ortho_scale / 2.0 / (camera->ortho_width != 0 ? 1 : fitted_side);
    if (camera->use_yfov)
        return tan(camera->yfov / 2.0);
    /* AUTO puts the sensor's width along the longer side, whichever that is. */
    double sensor = camera->sensor_fit == VERTICAL ? camera->sensor_height : camera->sensor_width;
    return sensor / 2 / camera->lens / fitted_side;
}

static void project(dg_camera_view *view, double half_width, double half_height)
{
    float *matrix = view->projection;
    double start = view->znear, end = view->zfar;
    matrix[0] = ratio(1, half_width);
    matrix[5] = ratio(1, half_height);
    if (view->type == DG_CAMERA_PERSPECTIVE) {
        matrix[8] = view->shift_x;
        matrix[9] = view->shift_y;
        matrix[10] = isinf(end) ? -1 : ratio(end + start, start - end);
        matrix[11] = -1;
        matrix[14] = isinf(end) ? ratio(-2 * start, 1) : ratio(2 * end * start, start - end);
    } else {
        matrix[10] = isinf(end) ? 0 : ratio(2, start - end);
        matrix[12] = 0 - view->shift_x;
        matrix[13] = 0 - view->shift_y;
        matrix[14] = isinf(end) ? -1 : ratio(end + start, start - end);
        matrix[15] = 1;
    }
}

dg_camera_view dg__camera_view(const dg__shown_data *shown, float viewport_aspect)
{
    camera_settings camera;
    memcpy(&camera, shown->settings, sizeof camera);
    bool is_orthographic = camera.type == DG_CAMERA_ORTHOGRAPHIC,
         has_width = is_orthographic && camera.ortho_width != 0;
    dg_camera_view view = {.type = (uint32_t)camera.type,
                           .aspect_ratio =
                               has_width ? fabsf(ratio(camera.ortho_width, camera.ortho_scale)) : camera.aspect_ratio,
                           .znear = camera.clip_start,
                           .zfar = camera.clip_end != 0 ? camera.clip_end : INFINITY};
    double aspect = view.aspect_ratio != 0 ? view.aspect_ratio : viewport_aspect;
    bool fits_width = camera.sensor_fit == HORIZONTAL || (camera.sensor_fit == AUTO && aspect >= 1);
    double half_height = half_height_of(&camera, aspect, fits_width);
    double half_width = has_width ? camera.ortho_width / 2.0 : half_height * aspect;
    if (is_orthographic) {
        view.xmag = ratio(half_width, 1);
        view.ymag = ratio(half_height, 1);
    } else {
        view.yfov = camera.use_yfov ? camera.yfov : (float)(2 * atan(half_height));
    }
    /* Blender measures both shifts in lengths of the side that is fitted. */
    view.shift_x = ratio(2.0 * camera.shift_x, fits_width ? 1 : aspect);
    view.shift_y = ratio(2.0 * camera.shift_y, fits_width ? 1 / aspect : 1);
    project(&view, half_width, half_height);
    return view;
}
