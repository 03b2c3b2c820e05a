#include "painter.h"

#include <cglm/cam.h>
#include <cglm/mat4.h>

#define FIELD_OF_VIEW 0.7F
#define HAZE_DISTANCE 210.0F

/* The matrix of cofactors carries normals under any scale, and turns them over with the winding in a mirror. */
static const char vertex_shader[] = "layout(location = 0) in vec3 position;\n"
                                    "layout(location = 1) in vec3 normal;\n"
                                    "layout(location = 2) in mat4 world;\n"
                                    "uniform mat4 view_projection;\n"
                                    "uniform vec3 eye;\n"
                                    "out vec3 direction, from_eye;\n"
                                    "void main() {\n"
                                    "    vec3 x = world[0].xyz, y = world[1].xyz, z = world[2].xyz;\n"
                                    "    direction = mat3(cross(y, z), cross(z, x), cross(x, y)) * normal;\n"
                                    "    from_eye = (world * vec4(position, 1)).xyz - eye;\n"
                                    "    gl_Position = view_projection * vec4(from_eye, 1);\n"
                                    "}\n";

static const char fragment_shader[] =
    "uniform vec3 color, emission;\n"
    "uniform vec4 haze;\n"
    "in vec3 direction, from_eye;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec3 n = normalize(gl_FrontFacing ? direction : -direction);\n"
    "    vec3 sky = mix(vec3(0.14, 0.13, 0.14), vec3(0.34, 0.38, 0.48), 0.5 + 0.5 * n.z);\n"
    "    vec3 sun = vec3(0.88, 0.78, 0.62) * max(dot(n, vec3(0.12, -0.7, 0.7)), 0.0);\n"
    "    vec3 lit = sqrt(clamp(color * (sky + sun) + emission, 0.0, 1.0));\n"
    "    pixel = vec4(mix(lit, haze.rgb, smoothstep(0.25, 1.0, length(from_eye * haze.a))), 1);\n"
    "}\n";

bool painter_open(painter *self)
{
    self->program = build_program(vertex_shader, fragment_shader);
    self->view_projection = glGetUniformLocation(self->program, "view_projection");
    self->eye = glGetUniformLocation(self->program, "eye");
    self->haze = glGetUniformLocation(self->program, "haze");
    self->color = glGetUniformLocation(self->program, "color");
    self->emission = glGetUniformLocation(self->program, "emission");
    return self->program != 0;
}

static void aim_camera(const painter *self, const orbit *camera, float aspect)
{
    float distance = camera->zoom * camera->radius / (sinf(FIELD_OF_VIEW / 2) * fminf(aspect, 1));
    float level = cosf(camera->pitch);
    vec3 forward = {-level * sinf(camera->yaw), level * cosf(camera->yaw), -sinf(camera->pitch)};
    mat4 view, projection, both;
    glm_look(GLM_VEC3_ZERO, forward, GLM_ZUP, view);
    glm_perspective(FIELD_OF_VIEW, aspect, distance / 20, distance + 50 * camera->radius, projection);
    glm_mat4_mul(projection, view, both);
    glUniformMatrix4fv(self->view_projection, 1, GL_FALSE, both[0]);
    glUniform3f(self->eye, camera->center.x - distance * forward[0], camera->center.y - distance * forward[1],
                camera->center.z - distance * forward[2]);
}

static const dg_material_values *material_of(const drawn_scene *scene, const batch *drawn, uint32_t slot)
{
    static const dg_material_values plain = {.base_color = {0.6F, 0.6F, 0.6F, 1}};
    uint32_t index = slot < drawn->material_count ? drawn->materials[slot].index : 0;
    return index < scene->material_capacity && scene->materials[index].size != 0 ? &scene->materials[index] : &plain;
}

static void draw_batch(const painter *self, const drawn_scene *scene, const batch *drawn)
{
    glBindVertexArray(drawn->vertex_array);
    for (uint32_t i = 0; i < drawn->mesh->range_count; i++) {
        dg_material_range range = drawn->mesh->ranges[i];
        const dg_material_values *material = material_of(scene, drawn, range.material_index);
        glUniform3fv(self->color, 1, material->base_color);
        /* There are no textures, and a white one would make the whole surface glow. */
        glUniform3fv(self->emission, 1, material->varying & DG_INPUT_EMISSION ? GLM_VEC3_ZERO : material->emission);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers. */
        const void *offset = (const void *)(range.first_triangle * sizeof(uint32_t[3]));
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * range.triangle_count), GL_UNSIGNED_INT, offset,
                                (GLsizei)drawn->count);
    }
}

uint32_t painter_draw(const painter *self, const drawn_scene *scene, const orbit *camera, int width, int height)
{
    dg_vec3 sky = camera->is_in_city ? (dg_vec3){0.76F, 0.84F, 0.92F} : (dg_vec3){0.16F, 0.17F, 0.2F};
    glViewport(0, 0, width, height);
    glClearColor(sky.x, sky.y, sky.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    /* The city's shapes are closed. A file's may be open or mirrored, so both of their sides are drawn. */
    if (camera->is_in_city)
        glEnable(GL_CULL_FACE);
    glUseProgram(self->program);
    glUniform4f(self->haze, sky.x, sky.y, sky.z, camera->is_in_city ? 1 / HAZE_DISTANCE : 0);
    aim_camera(self, camera, (float)width / (float)height);
    uint32_t calls = 0;
    for (const batch *each = scene->batches.first; each != NULL; each = each->next) {
        draw_batch(self, scene, each);
        calls += each->mesh->range_count;
    }
    glDisable(GL_CULL_FACE);
    return calls;
}
