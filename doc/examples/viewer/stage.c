#include "stage.h"

#include <cglm/cam.h>
#include <cglm/mat4.h>
#include <string.h>

#define FIELD_OF_VIEW 0.7F

static void look(stage *self, vec3 up, mat4 projection)
{
    mat4 view, both;
    glm_look(GLM_VEC3_ZERO, self->forward, up, view);
    glm_mat4_mul(projection, view, both);
    memcpy(self->view_projection, both, sizeof both);
}

static void use_orbit(stage *self, const orbit *camera, float aspect)
{
    float distance = camera->zoom * camera->radius / (sinf(FIELD_OF_VIEW / 2) * fminf(aspect, 1));
    float level = cosf(camera->pitch);
    mat4 projection;
    glm_vec3_copy((vec3){-level * sinf(camera->yaw), level * cosf(camera->yaw), -sinf(camera->pitch)}, self->forward);
    glm_vec3_copy((vec3){camera->center.x, camera->center.y, camera->center.z}, self->eye);
    glm_vec3_muladds(self->forward, -distance, self->eye);
    glm_perspective(FIELD_OF_VIEW, aspect, distance / 20, distance + 50 * camera->radius, projection);
    look(self, GLM_ZUP, projection);
}

static void use_camera(stage *self, const dg_snapshot *snapshot, dg_object object, float aspect)
{
    dg_camera_view camera = {.size = sizeof camera};
    mat4 world, projection;
    (void)dg_snapshot_get_camera(snapshot, object, aspect, &camera);
    (void)dg_snapshot_world_matrix(snapshot, object, (float *)world);
    memcpy(projection, camera.projection, sizeof projection);
    self->is_orthographic = camera.type == DG_CAMERA_ORTHOGRAPHIC;
    glm_vec3_copy(world[3], self->eye);
    glm_vec3_scale_as(world[2], -1, self->forward);
    look(self, world[1], projection);
    /* A camera with a shape of its own leaves bars at two sides of the window. */
    if (camera.aspect_ratio != 0) {
        int axis = camera.aspect_ratio > aspect, whole = self->viewport[2 + axis];
        float share = axis == 0 ? camera.aspect_ratio / aspect : aspect / camera.aspect_ratio;
        self->viewport[2 + axis] = (int)lroundf(share * (float)whole);
        self->viewport[axis] = (whole - self->viewport[2 + axis]) / 2;
    }
}

static lamp read_light(const dg_snapshot *snapshot, dg_object object)
{
    dg_light_view light = {.size = sizeof light};
    mat4 world;
    (void)dg_snapshot_get_light(snapshot, object, &light);
    (void)dg_snapshot_world_matrix(snapshot, object, (float *)world);
    lamp made = {.is_sun = light.type == DG_LIGHT_SUN, .cone_offset = 1};
    made.inverse_range = light.range > 0 ? 1 / light.range : 0;
    glm_vec3_copy(world[3], made.position);
    glm_vec3_scale_as(world[2], -1, made.direction);
    glm_vec3_scale(light.color, light.intensity, made.color);
    /* An area is drawn as a spot that fades over its whole hemisphere. */
    if (light.type == DG_LIGHT_SPOT || light.type == DG_LIGHT_AREA) {
        float outer = light.type == DG_LIGHT_SPOT ? cosf(light.outer_cone_angle) : 0;
        made.cone_scale = 1 / fmaxf(cosf(light.inner_cone_angle) - outer, 0.001F);
        made.cone_offset = -outer * made.cone_scale;
    }
    return made;
}

/* Files give anything from 1 to 100,000 candela. This dims them until none overexposes a white surface at `center`. */
static float fit_exposure(stage *self, dg_vec3 center)
{
    float exposure = 1;
    for (lamp *each = self->lamps; each < self->lamps + self->lamp_count; each++) {
        float squared = each->is_sun ? 1 : glm_vec3_distance2(each->position, (vec3){center.x, center.y, center.z});
        exposure = fminf(exposure, PI * fmaxf(squared, 1) / fmaxf(glm_vec3_max(each->color), 1));
    }
    return exposure;
}

stage stage_set_up(const drawn_scene *scene, const dg_snapshot *snapshot, orbit *camera, int width, int height)
{
    stage self = {.viewport = {0, 0, width, height}, .is_in_city = camera->is_in_city};
    float aspect = (float)width / (float)height;
    if (camera->scene_camera > scene->cameras.count)
        camera->scene_camera = 0;
    if (camera->scene_camera != 0)
        use_camera(&self, snapshot, scene->cameras.objects[camera->scene_camera - 1], aspect);
    else
        use_orbit(&self, camera, aspect);

    for (; self.lamp_count < scene->lights.count && self.lamp_count < MOST_LIGHTS; self.lamp_count++)
        self.lamps[self.lamp_count] = read_light(snapshot, scene->lights.objects[self.lamp_count]);
    if (camera->exposure == 0 && self.lamp_count != 0)
        camera->exposure = fit_exposure(&self, camera->center);
    for (lamp *each = self.lamps; each < self.lamps + self.lamp_count; each++) {
        glm_vec3_sub(each->position, self.eye, each->position);
        glm_vec3_scale(each->color, camera->exposure, each->color);
    }
    return self;
}
