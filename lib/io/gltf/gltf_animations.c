/*
 * Animations, as clips. Each node, material, camera or light that one moves becomes a role of the model's holder, and
 * so does each joint of a skin.
 */
#include "io/gltf/gltf_shading.h"

#include <stdio.h>
#include <stdlib.h>

/* The arrays of the file whose entries have properties that pointers can animate, besides a material's factors. */
enum { SHADING, CAMERA, LIGHT, SORT_COUNT };

typedef struct animator {
    dg__gltf *gltf;
    const char **node_roles, **material_roles; /* NULL until needed; the scene owns the names */
    const char **property_roles[SORT_COUNT];
    dg_clip clip;
    dg__gltf_value channel, sampler;
    /* Of that sampler, once it is read. */
    dg__gltf_numbers times, output;
    uint32_t interpolation, floats_in_value;
} animator;

static dg_status read_interpolation(animator *self)
{
    static const char *const names[] = {
        [DG_TRACK_LINEAR] = "LINEAR", [DG_TRACK_STEP] = "STEP", [DG_TRACK_CUBICSPLINE] = "CUBICSPLINE", NULL};
    return dg__gltf_choice(self->gltf, &self->sampler, "interpolation", names, DG_TRACK_LINEAR, &self->interpolation);
}

static size_t value_count(const animator *self)
{
    return (size_t)self->times.count * (self->interpolation == DG_TRACK_CUBICSPLINE ? 3 : 1);
}

/* A value is `elements` of the accessor's, each of `width` floats. */
static dg_status read_sampler(animator *self, uint32_t width, uint32_t elements)
{
    if (self->gltf->shares_clips)
        return DG_OK;
    DG__TRY(read_interpolation(self));
    DG__TRY(dg__gltf_read_floats(self->gltf, &self->sampler, "input", 1, 0, &self->times));
    self->floats_in_value = width * elements;
    return dg__gltf_read_floats(self->gltf, &self->sampler, "output", width, (uint64_t)value_count(self) * elements,
                                &self->output);
}

/* Makes a track of `width` floats of each value, starting at `first` and wrapping around. */
static dg_status add_scaled_track(animator *self, const char *role, const char *path, uint32_t first, uint32_t width,
                                  double factor)
{
    dg__gltf *gltf = self->gltf;
    const struct dg__gltf_block *mark = gltf->scratch;
    uint32_t stride = self->floats_in_value;
    float *values;
    if (gltf->shares_clips)
        return DG_OK;
    /* Each track has a copy of the times, and of its role's name. */
    DG__TRY(
        dg__gltf_spend(gltf, &self->channel, DG__GLTF_ITEM_BYTES + strlen(role) + self->times.count * sizeof(float)));
    DG__TRY(DG__GLTF_NEW(gltf, values, value_count(self) * width));
    for (size_t value = 0; value < value_count(self); value++)
        for (uint32_t i = 0; i < width; i++)
            values[value * width + i] = (float)(self->output.floats[value * stride + (first + i) % stride] * factor);
    dg_track_data data = {sizeof data, self->interpolation, role,  path, self->times.count,
                          width,       self->times.floats,  values};
    dg_status status = dg_clip_add_track(gltf->scene, self->clip, &data, NULL);
    dg__gltf_release(gltf, mark);
    return DG__GLTF_CHECK(gltf, &self->sampler, status);
}

static dg_status add_track(animator *self, const char *role, const char *path, uint32_t first, uint32_t width)
{
    return add_scaled_track(self, role, path, first, width, 1);
}

static dg_status ensure_role(dg__gltf *gltf, const dg__gltf_value *entry, const char *noun, dg_item target,
                             const char **name)
{
    dg_item role;
    dg_item_info info = {.size = sizeof info};
    if (*name != NULL)
        return DG_OK;
    DG__TRY(dg__gltf_add_item(gltf, dg_object_item(gltf->holder), "roles", entry, noun, &role));
    DG__TRY(DG__GLTF_CHECK(gltf, entry, dg_item_set_reference(gltf->scene, role, "target", target)));
    DG__TRY(DG__GLTF_CHECK(gltf, entry, dg_item_get_info(gltf->scene, role, &info)));
    *name = info.name;
    return DG_OK;
}

static dg_status leave_out(animator *self, const char *target)
{
    return dg__io_warn(self->gltf->io, DG_EUNSUPPORTED, &self->channel.at,
                       "animating %s is not supported, so the channel is left out", target);
}

/* Reads "/stem/INDEX". Gives the rest of the pointer, or NULL if it does not start so. */
static const char *skip_entry(const char *pointer, const char *stem, uint32_t *index)
{
    size_t length = strlen(stem);
    char *rest;
    if (strncmp(pointer, stem, length) != 0 || pointer[length] < '0' || pointer[length] > '9')
        return NULL;
    unsigned long long number = strtoull(pointer + length, &rest, 10);
    *index = (uint32_t)DG__MIN(number, DG__GLTF_NONE);
    return rest;
}

/* `count` of the node's morph weights, from `first` on. */
static dg_status animate_weights(animator *self, const char *role, uint32_t first, uint32_t count)
{
    DG__TRY(read_sampler(self, 1, count));
    for (uint32_t i = 0; i < count; i++) {
        char path[64];
        snprintf(path, sizeof path, "modifiers['" DG__GLTF_MORPH "'].weights[%u]", first + i);
        DG__TRY(add_track(self, role, path, i, 1));
    }
    return DG_OK;
}

/* `whole` is how the file spells the target. */
static dg_status animate_node(animator *self, uint32_t index, const char *property, const char *whole)
{
    /* Quaternions have w last in glTF, and first here. */
    static const struct {
        const char *name, *path;
        uint32_t first, width;
    } vectors[] = {{"translation", "location", 0, 3},
                   {"rotation", "rotation_quaternion", 3, 4},
                   {"scale", "scale", 0, 3},
                   {"extensions/KHR_node_visibility/visible", "visibility", 0, 1}};
    dg__gltf *gltf = self->gltf;
    dg__gltf_value node = dg__gltf_entry(gltf, DG__GLTF_NODES, index);
    const char **role = &self->node_roles[index];
    uint32_t mesh, weight;
    if (gltf->objects[index].serial == 0)
        return DG_OK;
    DG__TRY(ensure_role(gltf, &node, "Node", dg_object_item(gltf->objects[index]), role));
    for (uint32_t i = 0; i < DG__LENGTH(vectors); i++) {
        if (strcmp(property, vectors[i].name) != 0)
            continue;
        DG__TRY(read_sampler(self, vectors[i].width, 1));
        return add_track(self, *role, vectors[i].path, vectors[i].first, vectors[i].width);
    }
    const char *rest = skip_entry(property, "weights/", &weight);
    if (rest != NULL ? rest[0] != '\0' : strcmp(property, "weights") != 0)
        return leave_out(self, whole);
    DG__TRY(dg__gltf_optional_index(gltf, &node, "mesh", DG__GLTF_MESHES, &mesh));
    uint32_t count = mesh != DG__GLTF_NONE ? gltf->mesh_needs[mesh].morph_weights : 0;
    if (count == 0)
        return leave_out(self, "the weights of a node with no morph targets");
    if (rest != NULL && weight >= count)
        return DG__GLTF_FAIL(gltf, DG_ERANGE, &self->channel, "%s is out of range: there are %u", whole, count);
    return rest != NULL ? animate_weights(self, *role, weight, 1) : animate_weights(self, *role, 0, count);
}

/* The targets share the sampler's values. Each float gets a track. */
static dg_status add_target_tracks(animator *self, const char *role, const dg__gltf_target *targets, uint32_t count)
{
    DG__TRY(read_sampler(self, targets[0].value_width, 1));
    for (const dg__gltf_target *target = targets; target < targets + count; target++) {
        for (uint32_t i = 0; i < target->width; i++) {
            char path[sizeof target->path + 16];
            snprintf(path, sizeof path, target->width == 1 ? "%s" : "%s[%u]", target->path, i);
            DG__TRY(add_scaled_track(self, role, path, target->first + i, 1, target->factor));
        }
    }
    return DG_OK;
}

/*
 * These roles go by index and not by name: a camera is often named as its node is, and must not take the name that the
 * node's role has in clips that release 1.0 stored.
 */
static dg_status animate_property(animator *self, int sort, uint32_t index, dg_item item, const char *key,
                                  const char *whole)
{
    static const struct {
        const char *noun;
        bool (*find)(dg__gltf *gltf, uint32_t index, const char *pointer, dg__gltf_target *target);
    } sorts[] = {[SHADING] = {"Shading", dg__gltf_shading_target},
                 [CAMERA] = {"Camera data", dg__gltf_camera_target},
                 [LIGHT] = {"Light data", dg__gltf_light_target}};
    dg__gltf *gltf = self->gltf;
    dg__gltf_value nameless = {NULL, {.outer = self->channel.at.outer, .index = index}};
    const char **role = &self->property_roles[sort][index];
    dg__gltf_target target;
    if (item.serial == 0)
        return DG_OK;
    if (!sorts[sort].find(gltf, index, key, &target))
        return leave_out(self, whole);
    DG__TRY(ensure_role(gltf, &nameless, sorts[sort].noun, item, role));
    if (target.needs != NULL)
        DG__TRY(DG__GLTF_CHECK(gltf, &self->channel, dg_item_set_int(gltf->scene, item, target.needs, true)));
    return add_target_tracks(self, *role, &target, 1);
}

static dg_status animate_material(animator *self, uint32_t index, const char *key, const char *whole)
{
    dg__gltf *gltf = self->gltf;
    dg__gltf_value material = dg__gltf_entry(gltf, DG__GLTF_MATERIALS, index);
    dg_item item = dg_material_item(gltf->materials[index]);
    dg__gltf_target targets[2];
    uint32_t count = dg__gltf_factor_targets(&material, key, targets);
    const char **role = &self->material_roles[index];
    if (count == 0)
        return animate_property(self, SHADING, index, item, key, whole);
    DG__TRY(ensure_role(gltf, &material, "Material", item, role));
    return add_target_tracks(self, *role, targets, count);
}

static dg_status animate_camera(animator *self, uint32_t index, const char *key, const char *whole)
{
    return animate_property(self, CAMERA, index, self->gltf->cameras[index], key, whole);
}

static dg_status animate_light(animator *self, uint32_t index, const char *key, const char *whole)
{
    return animate_property(self, LIGHT, index, self->gltf->lights[index], key, whole);
}

static dg_status follow_pointer(animator *self, const dg__gltf_value *pointer)
{
    dg__gltf *gltf = self->gltf;
    const struct {
        const char *stem;
        uint32_t count;
        dg_status (*animate)(animator *self, uint32_t index, const char *key, const char *whole);
    } arrays[] = {{"/nodes/", dg__gltf_count(gltf, DG__GLTF_NODES), animate_node},
                  {"/materials/", dg__gltf_count(gltf, DG__GLTF_MATERIALS), animate_material},
                  {"/cameras/", dg__gltf_count(gltf, DG__GLTF_CAMERAS), animate_camera},
                  {"/extensions/KHR_lights_punctual/lights/", dg__gltf_count(gltf, DG__GLTF_LIGHTS), animate_light}};
    DG__TRY(dg__io_expect(gltf->io, &pointer->at, pointer->json, DG__JSON_IS(pointer->json, TEXT), "text"));
    const char *text = dg__json_text(pointer->json);
    for (uint32_t i = 0, index; i < DG__LENGTH(arrays); i++) {
        const char *rest = skip_entry(text, arrays[i].stem, &index);
        if (rest == NULL || rest[0] != '/')
            continue;
        if (index >= arrays[i].count)
            return DG__GLTF_FAIL(gltf, DG_ERANGE, pointer, "%s is out of range: there are %u", text, arrays[i].count);
        return arrays[i].animate(self, index, rest + 1, text);
    }
    return leave_out(self, text);
}

static dg_status add_channel(animator *self, const dg__gltf_value *samplers)
{
    dg__gltf *gltf = self->gltf;
    dg__gltf_value sampler = dg__gltf_key(&self->channel, "sampler"), target = dg__gltf_key(&self->channel, "target");
    dg__gltf_value path = dg__gltf_key(&target, "path"), extensions = dg__gltf_key(&target, "extensions");
    dg__gltf_value extension = dg__gltf_key(&extensions, "KHR_animation_pointer");
    dg__gltf_value pointer = dg__gltf_key(&extension, "pointer");
    uint32_t index;
    DG__TRY(dg__gltf_index(gltf, &sampler, samplers, &index));
    self->sampler = dg__gltf_element(samplers, index);
    DG__TRY(dg__io_expect(gltf->io, &path.at, path.json, DG__JSON_IS(path.json, TEXT), "text"));
    const char *property = dg__json_text(path.json);
    /* A tool that does not know the extension drops it, and keeps the channel. */
    if (strcmp(property, "pointer") == 0)
        return extension.json != NULL ? follow_pointer(self, &pointer) : leave_out(self, "no pointer");
    DG__TRY(dg__gltf_optional_index(gltf, &target, "node", DG__GLTF_NODES, &index));
    return index != DG__GLTF_NONE ? animate_node(self, index, property, property) : leave_out(self, "no node");
}

static dg_status add_clip(animator *self, const dg__gltf_value *animation)
{
    dg__gltf *gltf = self->gltf;
    dg__gltf_value channels = dg__gltf_key(animation, "channels"), samplers = dg__gltf_key(animation, "samplers");
    const struct dg__gltf_block *mark = gltf->scratch;
    dg_item clip = dg_clip_item(gltf->clips[animation->at.index]);
    DG__TRY(dg__gltf_expect_objects(gltf, &channels));
    DG__TRY(dg__gltf_expect_objects(gltf, &samplers));
    if (!gltf->shares_clips)
        DG__TRY(dg__gltf_add_item(gltf, (dg_item){0}, "clips", animation, "Animation", &clip));
    gltf->clips[animation->at.index] = self->clip = dg_item_clip(clip);
    for (uint32_t i = 0; i < dg__gltf_length(&channels); i++) {
        self->channel = dg__gltf_element(&channels, i);
        DG__TRY(add_channel(self, &samplers));
        dg__gltf_release(gltf, mark);
    }
    return DG_OK;
}

/*
 * These come after the roles of the animations, whose names stored clips hold. A skin that no node uses has not been
 * checked and cannot fail the load, so an entry of it that is no node is passed over.
 */
static dg_status add_joint_roles(animator *self)
{
    dg__gltf *gltf = self->gltf;
    const dg__json *skins = gltf->arrays[DG__GLTF_SKINS].json;
    if (dg__json_length(skins) != 0)
        DG__TRY(dg__gltf_reserve_names(gltf, dg_object_item(gltf->holder), "roles", gltf->arrays[DG__GLTF_NODES].json));
    DG__JSON_EACH (skin, ARRAY, skins) {
        const dg__json *joints = dg__json_get(skin.value, "joints");
        DG__JSON_EACH (joint, ARRAY, joints) {
            double number = DG__JSON_IS(joint.value, NUMBER) ? dg__json_number(joint.value) : -1;
            if (!(number >= 0 && number < dg__gltf_count(gltf, DG__GLTF_NODES)))
                continue;
            uint32_t index = (uint32_t)number;
            dg__gltf_value node = dg__gltf_entry(gltf, DG__GLTF_NODES, index);
            if (gltf->objects[index].serial != 0)
                DG__TRY(
                    ensure_role(gltf, &node, "Node", dg_object_item(gltf->objects[index]), &self->node_roles[index]));
        }
    }
    return DG_OK;
}

dg_status dg__gltf_add_animations(dg__gltf *gltf)
{
    animator self = {.gltf = gltf};
    DG__TRY(DG__GLTF_NEW(gltf, self.node_roles, dg__gltf_count(gltf, DG__GLTF_NODES)));
    DG__TRY(DG__GLTF_NEW(gltf, self.material_roles, dg__gltf_count(gltf, DG__GLTF_MATERIALS)));
    DG__TRY(DG__GLTF_NEW(gltf, self.property_roles[SHADING], dg__gltf_count(gltf, DG__GLTF_MATERIALS)));
    DG__TRY(DG__GLTF_NEW(gltf, self.property_roles[CAMERA], dg__gltf_count(gltf, DG__GLTF_CAMERAS)));
    DG__TRY(DG__GLTF_NEW(gltf, self.property_roles[LIGHT], dg__gltf_count(gltf, DG__GLTF_LIGHTS)));
    for (uint32_t i = 0; i < dg__gltf_count(gltf, DG__GLTF_ANIMATIONS); i++) {
        dg__gltf_value animation = dg__gltf_entry(gltf, DG__GLTF_ANIMATIONS, i);
        DG__TRY(add_clip(&self, &animation));
    }
    return add_joint_roles(&self);
}
