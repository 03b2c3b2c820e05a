#include "painter.h"

#include <stdlib.h>

#define HAZE_DISTANCE 210.0F

/* The overlay has texture unit 0. */
enum { FIRST_MAP_UNIT = 1, FIRST_POSE_UNIT = FIRST_MAP_UNIT + MAP_COUNT };

static const float city_sky[3] = {0.76F, 0.84F, 0.92F}, backdrop[3] = {0.16F, 0.17F, 0.2F};

void painter_open(painter *self)
{
    glGenVertexArrays(1, &self->vertex_array);
}

/* OpenGL ignores a value for a uniform that this program's features leave out. */
static GLint uniform(const painter *self, const char *name)
{
    return glGetUniformLocation(self->program, name);
}

static const void *as_pointer(size_t offset)
{
    return (const void *)offset; /* NOLINT(performance-no-int-to-ptr): OpenGL takes offsets as pointers. */
}

/* With no buffer, every vertex gets `fallback` in all its components. */
static void bind_vertices(GLuint location, GLuint buffer, GLint floats, float fallback)
{
    if (buffer == 0) {
        glDisableVertexAttribArray(location);
        glVertexAttrib4f(location, fallback, fallback, fallback, fallback);
        return;
    }
    glEnableVertexAttribArray(location);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, 0, NULL);
}

static void bind_members(GLuint location, size_t offset)
{
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof(member), as_pointer(offset));
    glVertexAttribDivisor(location, 1);
}

static void bind_batch(const batch *drawn, uint32_t first_slot)
{
    const gpu_mesh *mesh = drawn->mesh;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices);
    bind_vertices(IN_POSITION, mesh->positions, 3, 0);
    bind_vertices(IN_NORMAL, mesh->normals, 3, 0);
    bind_vertices(IN_TANGENT, mesh->tangents, 4, 0);
    bind_vertices(IN_COLOR, mesh->colors.buffer, 4, 1);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->sources);
    glEnableVertexAttribArray(IN_SOURCE);
    glVertexAttribIPointer(IN_SOURCE, 1, GL_INT, 0, NULL);
    glBindBuffer(GL_ARRAY_BUFFER, drawn->member_buffer);
    bind_members(IN_TINT, first_slot * sizeof(member) + offsetof(member, tint));
    for (GLuint column = 0; column < 4; column++)
        bind_members(IN_WORLD + column, first_slot * sizeof(member) + column * sizeof(float[4]));
    glFrontFace(drawn->key.is_mirrored ? GL_CW : GL_CCW);
}

static void bind_pose(const painter *self, const gpu_pose *pose)
{
    const gpu_skin *skin = pose->skin;
    const struct {
        const char *name;
        buffer_texture array;
    } arrays[] = {{"joint_indices", skin->joint_indices},   {"joint_weights", skin->joint_weights},
                  {"joint_matrices", pose->joint_matrices}, {"morph_ranges", skin->morph_ranges},
                  {"morph_offsets", skin->morph_offsets},   {"morph_weights", pose->morph_weights}};
    for (GLuint i = 0; i < LENGTH(arrays); i++) {
        glActiveTexture(GL_TEXTURE0 + FIRST_POSE_UNIT + i);
        glBindTexture(GL_TEXTURE_BUFFER, arrays[i].array.texture);
        glUniform1i(uniform(self, arrays[i].name), (GLint)(FIRST_POSE_UNIT + i));
    }
    glUniform1i(uniform(self, "joints_per_vertex"), (GLint)skin->joints_per_vertex);
    glUniform1i(uniform(self, "morph_count"), (GLint)skin->morph_count);
}

static void bind_maps(const painter *self, const gpu_material *material, const gpu_mesh *mesh)
{
    float matrices[MAP_COUNT][3][2] = {0};
    GLint units[MAP_COUNT];
    for (GLuint i = 0; i < MAP_COUNT; i++) {
        const gpu_map *map = &material->maps[i];
        gpu_attribute uvs = map->image != NULL ? mesh_uv_map(mesh, map->uv_map) : (gpu_attribute){0};
        bind_vertices(IN_UVS + i, uvs.buffer, 2, 0);
        units[i] = (GLint)(FIRST_MAP_UNIT + i);
        if (map->image == NULL)
            continue;
        glActiveTexture(GL_TEXTURE0 + FIRST_MAP_UNIT + i);
        glBindTexture(GL_TEXTURE_2D, map->image->texture);
        glBindSampler(FIRST_MAP_UNIT + i, map->sampler);
        /* Images and texture transforms start at the top left, so any other UV map has 1 - v in place of v. */
        bool is_flipped = !(uvs.flags & DG_ATTRIBUTE_TOP_LEFT);
        for (int row = 0; row < 2; row++) {
            const float *given = map->uv_matrix[row];
            matrices[i][0][row] = given[0];
            matrices[i][1][row] = is_flipped ? -given[1] : given[1];
            matrices[i][2][row] = is_flipped ? given[2] + given[1] : given[2];
        }
    }
    glUniform1iv(uniform(self, "maps"), MAP_COUNT, units);
    glUniformMatrix3x2fv(uniform(self, "uv_matrices"), MAP_COUNT, GL_FALSE, (const float *)matrices);
}

static void bind_material(const painter *self, const gpu_material *material)
{
    glUniform4fv(uniform(self, "color"), 1, material->color);
    glUniform3fv(uniform(self, "emission"), 1, material->emission);
    glUniform1f(uniform(self, "metallic"), material->metallic);
    glUniform1f(uniform(self, "roughness"), material->roughness);
    glUniform1f(uniform(self, "alpha_cutoff"), material->alpha_cutoff);
    glUniform1f(uniform(self, "normal_scale"), material->maps[NORMAL_MAP].strength);
    glUniform1f(uniform(self, "occlusion_strength"), material->maps[OCCLUSION_MAP].strength);
}

static void bind_stage(const painter *self, const stage *view)
{
    glUniformMatrix4fv(uniform(self, "view_projection"), 1, GL_FALSE, view->view_projection);
    glUniform3fv(uniform(self, "eye"), 1, view->eye);
    glUniform3fv(uniform(self, "forward"), 1, view->forward);
    glUniform1i(uniform(self, "is_orthographic"), view->is_orthographic);
    glUniform4f(uniform(self, "haze"), city_sky[0], city_sky[1], city_sky[2], 1 / HAZE_DISTANCE);
    glUniformMatrix4fv(uniform(self, "lamps"), MOST_LIGHTS, GL_FALSE, (const float *)view->lamps);
    glUniform1i(uniform(self, "lamp_count"), (GLint)view->lamp_count);
}

static uint32_t features_of(const draw_call *call, const stage *view)
{
    uint32_t features = view->is_in_city ? FEATURE_CITY : view->lamp_count != 0 ? FEATURE_LAMPS : 0;
    for (int i = 0; i < MAP_COUNT; i++)
        features |= call->material->maps[i].image != NULL ? 1U << i : 0;
    /* A pose turns flat faces in ways that the normals of the mesh at rest cannot follow. */
    if (call->batch->key.pose != NULL)
        features |= FEATURE_POSED | (call->batch->mesh->is_flat ? FEATURE_FLAT : 0);
    features |= call->material->alpha_mode == DG_ALPHA_MASK ? FEATURE_MASKED : 0;
    return features | (call->material->flags & DG_SHADING_UNLIT ? FEATURE_UNLIT : 0);
}

static void draw(painter *self, const draw_call *call, const stage *view)
{
    uint32_t features = features_of(call, view);
    if (self->programs[features] == 0 && !self->has_failed)
        self->programs[features] = build_surface_program(features);
    self->has_failed |= self->programs[features] == 0;
    if (self->has_failed)
        return;
    if (self->program != self->programs[features]) {
        glUseProgram(self->program = self->programs[features]);
        bind_stage(self, view);
    }
    bind_batch(call->batch, call->first_slot);
    bind_material(self, call->material);
    bind_maps(self, call->material, call->batch->mesh);
    if (call->batch->key.pose != NULL)
        bind_pose(self, call->batch->key.pose);
    /* The city's shapes are closed. */
    if (view->is_in_city || !(call->material->flags & DG_SHADING_DOUBLE_SIDED))
        glEnable(GL_CULL_FACE);
    else
        glDisable(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * call->range->triangle_count), GL_UNSIGNED_INT,
                            as_pointer(call->range->first_triangle * sizeof(uint32_t[3])), (GLsizei)call->slot_count);
}

/* Each member gets a call of its own, with the depth of its mesh's centre. */
static void put_off(painter *self, draw_call call, const stage *view)
{
    dg_vec3 center = call.batch->mesh->center;
    self->blended =
        reserve(self->blended, &self->blended_capacity, self->blended_count + call.slot_count, sizeof *self->blended);
    for (call.slot_count = 1; call.first_slot < call.batch->count; call.first_slot++) {
        const float *m = call.batch->members[call.first_slot].matrix;
        call.depth = 0;
        for (int i = 0; i < 3; i++)
            call.depth += view->forward[i] * (m[i] * center.x + m[4 + i] * center.y + m[8 + i] * center.z + m[12 + i]);
        self->blended[self->blended_count++] = call;
    }
}

/* The ranges of one member keep their order. */
static int farthest_first(const void *a, const void *b)
{
    const draw_call *one = a, *other = b;
    if (one->depth != other->depth)
        return one->depth > other->depth ? -1 : 1;
    return (one->range->material_index > other->range->material_index) -
           (one->range->material_index < other->range->material_index);
}

static uint32_t draw_opaque(painter *self, const drawn_scene *scene, const stage *view)
{
    uint32_t calls = 0;
    for (const batch *each = scene->batches.first; each != NULL; each = each->next)
        for (uint32_t i = 0; i < each->mesh->range_count; i++) {
            draw_call call = {.batch = each, .range = &each->mesh->ranges[i], .slot_count = each->count};
            uint32_t slot = call.range->material_index;
            call.material = materials_find(&scene->materials,
                                           slot < each->material_count ? each->materials[slot] : (dg_material){0});
            if (call.material->alpha_mode == DG_ALPHA_BLEND) {
                put_off(self, call, view);
                continue;
            }
            draw(self, &call, view);
            calls++;
        }
    return calls;
}

static uint32_t draw_blended(painter *self, const stage *view)
{
    if (self->blended_count == 0)
        return 0;
    qsort(self->blended, self->blended_count, sizeof *self->blended, farthest_first);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    for (uint32_t i = 0; i < self->blended_count; i++)
        draw(self, &self->blended[i], view);
    glDepthMask(GL_TRUE);
    return self->blended_count;
}

bool painter_draw(painter *self, const drawn_scene *scene, const stage *view, uint32_t *calls)
{
    const float *background = view->is_in_city ? city_sky : backdrop;
    glViewport(view->viewport[0], view->viewport[1], view->viewport[2], view->viewport[3]);
    glClearColor(background[0], background[1], background[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glBindVertexArray(self->vertex_array);
    self->program = self->blended_count = 0;
    *calls = draw_opaque(self, scene, view);
    *calls += draw_blended(self, view);
    glDisable(GL_CULL_FACE);
    glActiveTexture(GL_TEXTURE0);
    return !self->has_failed;
}

void painter_close(painter *self)
{
    free(self->blended);
}
