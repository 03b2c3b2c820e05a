#include "random/random.h"

#include <math.h>
#include <stdlib.h>

static const char *const aspect_names[] = {"transform", "positions", "topology", "materials",  "pose",
                                           "instances", "camera",    "light",    "attributes", "drawing"};

void mix_bytes(uint64_t *hash, const void *data, size_t bytes)
{
    for (size_t i = 0; data != NULL && i < bytes; i++)
        *hash = (*hash ^ ((const unsigned char *)data)[i]) * 0x100000001B3U + 1;
}

static const char *name_of(dg_scene *scene, dg_item item)
{
    dg_item_info info = {.size = sizeof info};
    return dg_item_get_info(scene, item, &info) == DG_OK && info.name != NULL ? info.name : "";
}

/* With no scene, it goes by the handle. */
static void mix_item(uint64_t *hash, dg_scene *scene, dg_item item)
{
    if (scene == NULL)
        mix_bytes(hash, &item, sizeof item);
    else
        mix_bytes(hash, name_of(scene, item), strlen(name_of(scene, item)) + 1);
}

static void mix_mesh(digest *sums, dg_scene *scene, const dg_mesh_view *view)
{
    uint64_t *topology = &sums->aspects[TOPOLOGY];
    mix_bytes(&sums->aspects[POSITIONS], view->positions, view->vertex_count * sizeof *view->positions);
    mix_bytes(topology, view->face_starts, (view->face_count + 1) * sizeof *view->face_starts);
    mix_bytes(topology, view->corners, view->corner_count * sizeof *view->corners);
    mix_bytes(topology, view->uvs, view->corner_count * sizeof(float[2]));
    mix_bytes(topology, view->material_indices, view->face_count * sizeof *view->material_indices);
    mix_bytes(topology, view->smooth, view->face_count * sizeof *view->smooth);
    for (uint32_t i = 0; i < view->material_count; i++)
        mix_item(&sums->aspects[MATERIALS], scene, dg_material_item(view->materials[i]));
    mix_bytes(topology, view->edges, view->edge_count * sizeof(uint32_t[2]));
    mix_bytes(topology, view->corner_edges, view->corner_count * sizeof *view->corner_edges);
    mix_attributes(&sums->aspects[ATTRIBUTES], view->attributes);
    mix_drawing(&sums->aspects[DRAWING], view);
}

static void mix_component(digest *sums, const dg_component_view *view)
{
    mix_bytes(&sums->aspects[POSITIONS], view->positions, view->point_count * sizeof *view->positions);
    mix_bytes(&sums->aspects[TOPOLOGY], view->curve_starts, (view->curve_count + 1) * sizeof *view->curve_starts);
    mix_attributes(&sums->aspects[ATTRIBUTES], view->attributes);
}

digest digest_object(dg_scene *scene, const dg_snapshot *snapshot, dg_object object)
{
    digest sums = {{0}}, instanced = {{0}};
    float matrix[16];
    dg_mesh_view view = {.size = sizeof view};
    dg_component_view component = {.size = sizeof component};
    dg_bone_pose bone = {.size = sizeof bone};
    dg_instance instance = {.size = sizeof instance};
    OK(dg_snapshot_world_matrix(snapshot, object, matrix));
    mix_bytes(&sums.aspects[TRANSFORM], matrix, sizeof matrix);
    if (dg_snapshot_get_mesh(snapshot, object, &view) == DG_OK)
        mix_mesh(&sums, scene, &view);
    for (uint32_t which = DG_COMPONENT_CURVES; which <= DG_COMPONENT_POINTS; which++)
        if (dg_snapshot_get_component(snapshot, object, which, &component) == DG_OK)
            mix_component(&sums, &component);
    for (uint32_t i = 0; dg_snapshot_get_bone(snapshot, object, i, &bone) == DG_OK; i++) {
        mix_bytes(&sums.aspects[POSE], bone.matrix, sizeof bone.matrix);
        mix_bytes(&sums.aspects[POSE], &bone.tail, sizeof bone.tail);
        mix_bytes(&sums.aspects[POSE], bone.name, bone.name != NULL ? strlen(bone.name) : 0);
    }
    for (uint32_t i = 0; dg_snapshot_get_instance(snapshot, object, i, &instance, &view) == DG_OK; i++) {
        mix_bytes(&instanced.aspects[TRANSFORM], instance.world_matrix, sizeof instance.world_matrix);
        mix_item(&instanced.aspects[INSTANCES], scene, dg_object_item(instance.source));
        mix_mesh(&instanced, scene, &view);
        mix_attributes(&instanced.aspects[ATTRIBUTES], instance.attributes);
        mix_bytes(&instanced.aspects[ATTRIBUTES], &instance.attribute_index, sizeof instance.attribute_index);
        if (dg_snapshot_get_instance_component(snapshot, object, i, &component) == DG_OK)
            mix_component(&instanced, &component);
    }
    dg_camera_view camera = {.size = sizeof camera};
    dg_light_view light = {.size = sizeof light};
    if (dg_snapshot_get_camera(snapshot, object, 1.5F, &camera) == DG_OK)
        mix_bytes(&sums.aspects[CAMERA], &camera, sizeof camera);
    if (dg_snapshot_get_light(snapshot, object, &light) == DG_OK)
        mix_bytes(&sums.aspects[LIGHT], &light, sizeof light);
    if (instanced.aspects[TRANSFORM] != 0)
        mix_bytes(&sums.aspects[INSTANCES], &instanced, sizeof instanced);
    return sums;
}

static void compare_objects(const stage *found, const stage *expected, const char *context)
{
    for (dg_object object = {0}; (object = dg_snapshot_next_object(found->snapshot, object)).index != 0;) {
        const char *name = name_of(found->scene, dg_object_item(object));
        dg_object twin = object_named(expected, name);
        dg_bounds bounds[2];
        cr_assert_eq(dg_snapshot_world_bounds(expected->snapshot, twin, &bounds[1]), DG_OK, "%s: %s is shown", context,
                     name);
        digest ours = digest_object(found->scene, found->snapshot, object);
        digest theirs = digest_object(expected->scene, expected->snapshot, twin);
        for (int i = 0; i < ASPECTS; i++)
            cr_assert_eq(ours.aspects[i], theirs.aspects[i], "%s: %s differs in its %s", context, name,
                         aspect_names[i]);
        uint64_t boxes[2] = {0};
        OK(dg_snapshot_world_bounds(found->snapshot, object, &bounds[0]));
        for (int i = 0; i < 2; i++)
            mix_bytes(&boxes[i], &bounds[i], sizeof bounds[i]);
        cr_assert_eq(boxes[0], boxes[1], "%s: %s differs in its bounds", context, name);
    }
}

static void mix_text(uint64_t *hash, const char *text)
{
    mix_bytes(hash, text, strlen(text) + 1);
}

/* The members from `first` up to, but not including, `end`. */
#define MIX_MEMBERS(hash, view, first, end)                                                                            \
    mix_bytes(hash, (const char *)&(view) + offsetof(__typeof__(view), first),                                         \
              offsetof(__typeof__(view), end) - offsetof(__typeof__(view), first))

static void mix_shading(uint64_t *hash, const stage *s, dg_material material)
{
    dg_shading_view shading = {.size = sizeof shading};
    dg_texture_view texture = {.size = sizeof texture};
    dg_image_view image = {.size = sizeof image};
    OK(dg_snapshot_get_shading(s->snapshot, material, &shading));
    MIX_MEMBERS(hash, shading, flags, texture_count);
    mix_text(hash, shading.extensions);
    for (uint32_t i = 0; dg_snapshot_get_texture(s->snapshot, material, i, &texture) == DG_OK; i++) {
        MIX_MEMBERS(hash, texture, wrap_s, image_count);
        mix_text(hash, texture.name);
        mix_text(hash, texture.uv_map);
        mix_text(hash, texture.extensions);
        for (uint32_t k = 0; dg_snapshot_get_image(s->snapshot, material, i, k, &image) == DG_OK; k++) {
            mix_bytes(hash, image.bytes, image.byte_count);
            mix_text(hash, image.mime_type);
            mix_text(hash, image.uri);
            mix_text(hash, image.filepath);
        }
    }
}

static uint64_t digest_material(const stage *s, dg_item material)
{
    uint64_t hash = 0;
    dg_material_values values = {.size = sizeof values};
    OK(dg_snapshot_get_material(s->snapshot, dg_item_material(material), &values));
    mix_bytes(&hash, &values, sizeof values);
    mix_shading(&hash, s, dg_item_material(material));
    return hash;
}

uint64_t digest_results(const stage *s)
{
    uint64_t hash = 0;
    const char *text;
    for (dg_object object = {0}; (object = dg_snapshot_next_object(s->snapshot, object)).index != 0;) {
        digest sums = digest_object(NULL, s->snapshot, object);
        dg_bounds bounds;
        OK(dg_snapshot_world_bounds(s->snapshot, object, &bounds));
        mix_bytes(&hash, &object, sizeof object);
        mix_bytes(&hash, &sums, sizeof sums);
        mix_bytes(&hash, &bounds, sizeof bounds);
    }
    for (dg_item material = SCENE;
         dg_item_next(s->scene, SCENE, "materials", material, &material) == DG_OK && material.index != 0;) {
        uint64_t sum = digest_material(s, material);
        mix_bytes(&hash, &sum, sizeof sum);
    }
    for (uint32_t i = 0; (text = dg_snapshot_diagnostic(s->snapshot, i)) != NULL; i++)
        mix_bytes(&hash, text, strlen(text));
    return hash;
}

void expect_same_results(const stage *found, const stage *expected, const char *context)
{
    dg_snapshot_info ours = {.size = sizeof ours}, theirs = ours;
    OK(dg_snapshot_get_info(found->snapshot, &ours));
    OK(dg_snapshot_get_info(expected->snapshot, &theirs));
    cr_assert_eq(ours.objects, theirs.objects, "%s: the number of objects shown differs", context);
    for (uint32_t i = 0; i < ours.diagnostics || i < theirs.diagnostics; i++) {
        const char *said = i < ours.diagnostics ? dg_snapshot_diagnostic(found->snapshot, i) : "";
        const char *wanted = i < theirs.diagnostics ? dg_snapshot_diagnostic(expected->snapshot, i) : "";
        cr_assert_str_eq(said, wanted, "%s: the diagnostic is \"%s\", not \"%s\"", context, said, wanted);
    }
    compare_objects(found, expected, context);
    dg_item material = SCENE, twin;
    while (dg_item_next(found->scene, SCENE, "materials", material, &material) == DG_OK && material.index != 0) {
        const char *name = name_of(found->scene, material);
        OK(dg_item_find(expected->scene, SCENE, "materials", name, &twin));
        cr_assert_eq(digest_material(found, material), digest_material(expected, twin), "%s: material %s differs",
                     context, name);
    }
}

static struct known *known_at(follower *self, uint32_t index)
{
    if (index >= self->capacity) {
        uint32_t capacity = 2 * index + 1;
        struct known *larger = realloc(self->objects, capacity * sizeof *larger);
        cr_assert_not_null(larger);
        memset(larger + self->capacity, 0, (capacity - self->capacity) * sizeof *larger);
        self->objects = larger;
        self->capacity = capacity;
    }
    return &self->objects[index];
}

static void apply_change(follower *self, const dg_snapshot *snapshot, const dg_change *change, const char *context)
{
    static const uint32_t causes[ASPECTS] = {
        DG_CHANGE_TRANSFORM,  DG_CHANGE_POSITIONS,
        DG_CHANGE_TOPOLOGY,   DG_CHANGE_MATERIAL,
        DG_CHANGE_POSE,       DG_CHANGE_INSTANCES | DG_CHANGE_TRANSFORM,
        DG_CHANGE_CAMERA,     DG_CHANGE_LIGHT,
        DG_CHANGE_ATTRIBUTES, DG_CHANGE_POSITIONS | DG_CHANGE_TOPOLOGY | DG_CHANGE_ATTRIBUTES};
    struct known *known = known_at(self, change->object.index);
    cr_assert_eq(known->serial, change->flags & DG_CHANGE_CREATED ? 0 : change->object.serial,
                 "%s: a change of object %u with the flags %x is out of turn", context, change->object.index,
                 change->flags);
    if (change->flags & DG_CHANGE_DESTROYED) {
        *known = (struct known){0};
        return;
    }
    digest now = digest_object(NULL, snapshot, change->object);
    known->serial = change->object.serial;
    for (int i = 0; i < ASPECTS; i++)
        if (change->flags & causes[i])
            known->results.aspects[i] = now.aspects[i];
    dg_mesh_view view = {.size = sizeof view};
    if (dg_snapshot_get_mesh(snapshot, change->object, &view) == DG_OK)
        upload_mesh(&self->uploaded, &view, context);
}

void follow(follower *self, dg_scene *scene, const dg_snapshot *snapshot, const char *context)
{
    dg_change change = {.size = sizeof change};
    dg_snapshot_info info = {.size = sizeof info};
    uint32_t known_count = 0;
    for (uint32_t i = 0; dg_snapshot_get_change(snapshot, i, &change) == DG_OK; i++)
        if (change.object.index != 0)
            apply_change(self, snapshot, &change, context);
    for (uint32_t index = 0; index < self->capacity; index++) {
        const struct known *known = &self->objects[index];
        dg_object object = {index, known->serial};
        if (known->serial == 0)
            continue;
        known_count++;
        digest now = digest_object(NULL, snapshot, object);
        for (int i = 0; i < ASPECTS; i++)
            cr_assert_eq(known->results.aspects[i], now.aspects[i], "%s: the change list lacks the %s of %s", context,
                         aspect_names[i], name_of(scene, dg_object_item(object)));
    }
    OK(dg_snapshot_get_info(snapshot, &info));
    cr_assert_eq(known_count, info.objects, "%s: the change list lacks an object", context);
}
