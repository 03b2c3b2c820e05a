#include "types/armature/skeleton.h"

#include "types/armature/armature.h"

/* Closer than this to -Y, a bone's direction no longer says which way it was turned. */
static const double opposite_sine = 2.5e-4;

/* The shortest turn from +Y to the bone, and then its roll. In doubles, since rounding here adds up along a chain. */
static dg_matrix stand_bone(dg_vec3 head, dg_vec3 tail, float roll, float *length)
{
    double x = (double)tail.x - head.x, y = (double)tail.y - head.y, z = (double)tail.z - head.z;
    double across = sqrt(x * x + z * z), whole = sqrt(across * across + y * y);
    /* The bone leans from +Y toward (lean_x, 0, lean_z). */
    double lean_x = 1, lean_z = 0, cosine = y < 0 ? -1 : 1, sine = 0;
    if (across > (y < 0 ? opposite_sine * whole : 0)) {
        lean_x = x / across;
        lean_z = z / across;
        cosine = y / whole;
        sine = across / whole;
    }
    const double side[3] = {1 + (cosine - 1) * lean_x * lean_x, -sine * lean_x, (cosine - 1) * lean_x * lean_z};
    const double along[3] = {sine * lean_x, cosine, sine * lean_z};
    const double up[3] = {side[2], -sine * lean_z, 1 + (cosine - 1) * lean_z * lean_z};
    double roll_cosine = cos((double)roll), roll_sine = sin((double)roll);
    dg_matrix stood;
    for (int row = 0; row < 3; row++) {
        stood.rows[row][0] = (float)(side[row] * roll_cosine - up[row] * roll_sine);
        stood.rows[row][1] = (float)along[row];
        stood.rows[row][2] = (float)(side[row] * roll_sine + up[row] * roll_cosine);
    }
    dg__set_column(&stood, 3, head);
    *length = (float)whole;
    return stood;
}

float dg__envelope_falloff(const dg__rest_bone *bone, dg_vec3 point)
{
    const dg__envelope *envelope = &bone->envelope;
    dg_vec3 local = dg__transform_point(&bone->inverse, point);
    float along = dg__clamp(local.y, 0, bone->length), share = bone->length > 0 ? along / bone->length : 0;
    float radius = envelope->head_radius + (envelope->tail_radius - envelope->head_radius) * share;
    float outside = dg__length((dg_vec3){local.x, local.y - along, local.z}) - radius;
    if (outside < 0)
        return 1;
    return outside < envelope->distance ? 1 - (outside / envelope->distance) * (outside / envelope->distance) : 0;
}

static void finish_skeleton(void *data)
{
    const dg__rest_bone *skeleton = data;
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(skeleton); i < count; i++) {
        dg__buffer_release(skeleton[i].name);
        dg__buffer_release(skeleton[i].missing_parent);
    }
}

typedef struct builder {
    dg__rest_bone *skeleton;
    const dg__bone_settings **settings;
    bool is_at_rest;
    dg__table names; /* of indices plus 1 */
} builder;

static dg_status list_bones(dg__eval *eval, const dg__evaluated *armature, builder *b)
{
    uint32_t index = 0;
    DG__EACH_EVALUATED (bone, eval, armature, &dg__bones_list) {
        b->settings[index] = bone->settings;
        b->skeleton[index++].name = dg__buffer_retain(bone->entry.name);
        if (bone->entry.name == NULL)
            continue;
        DG__TRY(dg__table_reserve(eval->heap, &b->names));
        dg__table_insert(&b->names, dg__hash_string(bone->entry.name, 0), index);
    }
    return DG_OK;
}

static uint32_t find_bone(const builder *b, const char *name)
{
    uint32_t hash = name == NULL ? 0 : dg__hash_string(name, 0), probe = 0, found;
    while (name != NULL && (found = dg__table_next(&b->names, hash, &probe)) != 0)
        if (strcmp(b->skeleton[found - 1].name, name) == 0)
            return found;
    return 0;
}

static void place_bone(const builder *b, uint32_t index)
{
    const dg__bone_settings *settings = b->settings[index];
    dg__rest_bone *bone = &b->skeleton[index];
    dg__bone_options *options = &bone->options;
    bone->parent = find_bone(b, settings->parent);
    bool is_root = bone->parent == 0;
    bone->missing_parent = is_root ? dg__buffer_retain(settings->parent) : NULL;
    bone->use_deform = settings->use_deform;
    memcpy(&bone->envelope, &settings->envelope, sizeof bone->envelope);
    options->inherit_scale = is_root ? DG__INHERIT_FULL : settings->options.inherit_scale;
    options->use_connect = !is_root && settings->options.use_connect;
    options->use_inherit_rotation = is_root || settings->options.use_inherit_rotation;
    options->use_local_location = settings->options.use_local_location;
    bone->use_relative_parent = settings->use_relative_parent;
    bone->is_at_rest = b->is_at_rest;
    bone->is_plain = !bone->is_at_rest && options->inherit_scale == DG__INHERIT_FULL && options->use_inherit_rotation &&
                     options->use_local_location;

    const float *head = options->use_connect ? b->settings[bone->parent - 1]->tail : settings->head;
    bone->matrix = stand_bone(dg__vec3(head), dg__vec3(settings->tail), settings->roll, &bone->length);
    bone->inverse = dg__matrix_inverse(&bone->matrix);
}

/* By itself, a bendy bone follows the bone that it is connected to, and the first that is connected to it. */
static void find_handles(const builder *b, uint32_t index)
{
    const dg__bone_settings *settings = b->settings[index];
    dg__rest_bone *bone = &b->skeleton[index];
    bone->bendy = settings->bendy;
    if (bone->options.use_connect) {
        uint32_t *next = &b->skeleton[bone->parent - 1].handles[DG__END];
        if (*next == 0 && b->settings[bone->parent - 1]->bendy.handle_types[DG__END] == DG__HANDLE_AUTO)
            *next = index + 1;
        bone->handles[DG__START] = bone->parent;
    }
    for (int end = DG__START; end <= DG__END; end++) {
        if (settings->bendy.handle_types[end] == DG__HANDLE_AUTO)
            continue;
        bone->handles[end] = find_bone(b, settings->custom_handles[end]);
        bone->lacks_handle |= bone->handles[end] == 0 && settings->custom_handles[end] != NULL;
    }
}

static void hang_bone(dg__rest_bone *skeleton, dg__rest_bone *bone)
{
    const dg__rest_bone *parent = bone->parent != 0 ? &skeleton[bone->parent - 1] : NULL;
    bone->parent_matrix = parent != NULL ? parent->matrix : dg__identity;
    bone->offset = parent != NULL ? dg__matrix_multiply(&parent->inverse, &bone->matrix) : bone->matrix;
    if (parent != NULL && bone->options.use_connect)
        dg__set_column(&bone->offset, 3, (dg_vec3){0, parent->length, 0});
}

static void measure_depth(dg__rest_bone *skeleton, uint32_t index)
{
    uint32_t depth = 0, at = index + 1;
    for (; at != 0 && skeleton[at - 1].depth == 0; at = skeleton[at - 1].parent)
        depth++;
    depth += at != 0 ? skeleton[at - 1].depth : 0;
    for (at = index + 1; at != 0 && skeleton[at - 1].depth == 0; at = skeleton[at - 1].parent)
        skeleton[at - 1].depth = depth--;
}

/* A counting sort. In this order a bone seldom waits for the one just before it. `starts` has room for `count` + 1. */
static void order_bones(dg__rest_bone *skeleton, uint32_t count, uint32_t *starts)
{
    for (uint32_t i = 0; i < count; i++) {
        measure_depth(skeleton, i);
        starts[skeleton[i].depth]++;
    }
    for (uint32_t depth = 1; depth < count; depth++)
        starts[depth] += starts[depth - 1];
    for (uint32_t i = 0; i < count; i++)
        skeleton[starts[skeleton[i].depth - 1]++].in_order = i;
}

dg_status dg__armature_build_relations(dg__eval *eval, dg__evaluated *armature, uint32_t reasons)
{
    (void)reasons;
    dg__armature_state *state = dg__evaluated_state(armature);
    uint32_t count = dg__count_children(eval, armature, dg__bones_list.items);
    builder b = {.skeleton = dg__buffer_new_record(eval->heap, count * sizeof *b.skeleton, finish_skeleton),
                 .settings = dg__buffer_new(eval->heap, count * sizeof(void *)),
                 .is_at_rest = ((const dg__armature_settings *)armature->settings)->pose_position == DG__REST_POSITION,
                 .names = state->names};
    uint32_t *starts = dg__buffer_new_record(eval->heap, (count + 1) * sizeof *starts, NULL);
    dg_status status =
        b.skeleton != NULL && b.settings != NULL && starts != NULL ? list_bones(eval, armature, &b) : DG_ENOMEM;
    if (status == DG_OK) {
        for (uint32_t i = 0; i < count; i++)
            place_bone(&b, i);
        for (uint32_t i = 0; i < count; i++) {
            hang_bone(b.skeleton, &b.skeleton[i]);
            find_handles(&b, i);
        }
        order_bones(b.skeleton, count, starts);
        if (state->skeleton == NULL || !dg__buffer_equal(state->skeleton, b.skeleton))
            dg__buffer_assign(&state->skeleton, b.skeleton);
    }
    state->names = b.names;
    dg__table_clear(eval->heap, &state->names);
    dg__buffer_release(starts);
    dg__buffer_release(b.settings);
    dg__buffer_release(b.skeleton);
    return status;
}

void dg__armature_release(dg__eval *eval, dg__evaluated *armature)
{
    dg__armature_state *state = dg__evaluated_state(armature);
    dg__buffer_release(state->skeleton);
    dg__table_free(eval->heap, &state->names);
}
