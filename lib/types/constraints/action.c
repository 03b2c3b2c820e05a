/* ACTION: poses the owner as a clip does, at a frame that the target's location, rotation or scale chooses. */
#include "types/constraints/action.h"

#include "scene/objects.h"
#include "types/animation/track_target.h"
#include "types/constraints/types.h"

/* Each is followed by its Y and Z. */
enum { LOCATION_X = 0, ROTATION_X = 3, SCALE_X = 6 };
enum { AFTER_FULL = 4 };

typedef struct settings {
    dg__action_use use;
    int32_t transform_channel, mix_mode, frame_start, frame_end;
    float min, max, eval_time;
    bool use_eval_time, use_bone_object_action;
} settings;

/* A curve, and its float in a dg__object_settings. */
typedef struct binding {
    const dg__curve_shape *shape;
    uint32_t offset;
} binding;

typedef struct bindings {
    const dg__evaluated *posed; /* the bone or the object whose curves are read */
    dg__track_faults faults;
    uint32_t count;
    binding curves[offsetof(dg__object_settings, matrix_parent_inverse) / sizeof(float)];
} bindings;

static const settings defaults = {.mix_mode = AFTER_FULL};

static const dg_property_info properties[] = {
    DG__ACTION_USE_PROPERTIES,
    DG__PROPERTY(settings, transform_channel, DG_ENUM,
                 .options = DG__OPTIONS("LOCATION_X", "LOCATION_Y", "LOCATION_Z", "ROTATION_X", "ROTATION_Y",
                                        "ROTATION_Z", "SCALE_X", "SCALE_Y", "SCALE_Z")),
    DG__PROPERTY(settings, mix_mode, DG_ENUM, .options = dg__mix_modes),
    DG__PROPERTY(settings, frame_start, DG_INT),
    DG__PROPERTY(settings, frame_end, DG_INT),
    DG__PROPERTY(settings, min, DG_FLOAT),
    DG__PROPERTY(settings, max, DG_FLOAT),
    DG__PROPERTY(settings, use_eval_time, DG_BOOL),
    DG__PROPERTY(settings, eval_time, DG_FLOAT, .max = 1),
    DG__PROPERTY(settings, use_bone_object_action, DG_BOOL),
    {0},
};

/* Of two curves on one float, the later counts. */
static void add_binding(bindings *found, const dg__track_target *target)
{
    size_t offset = target->property->offset + target->first * sizeof(float);
    size_t end =
        found->posed->entry.object != 0 ? offsetof(dg__object_settings, matrix_parent_inverse) : sizeof(dg__transform);
    uint32_t place = 0;
    if (offset >= end)
        return;
    while (place < found->count && found->curves[place].offset != offset)
        place++;
    found->curves[place] = (binding){target->shape, (uint32_t)offset};
    found->count = DG__MAX(found->count, place + 1);
}

static dg_status bind_curves(dg__eval *eval, dg__evaluated *constraint)
{
    const settings *s = dg__own_settings(constraint->entry.type, constraint->settings);
    const dg__evaluated *clip = dg__evaluated_of(eval, s->use.action);
    dg__evaluated *owner = dg__evaluated_owner(eval, constraint);
    dg__track_resolver resolver = {eval, owner->entry.object != 0 ? owner : dg__evaluated_owner(eval, owner), NULL};
    dg__constraint_state *state = dg__constraint_state_of(constraint);
    bindings found = {.posed = s->use_bone_object_action ? resolver.object : owner};
    state->is_idle = clip == NULL || (state->target == NULL && !s->use_eval_time);
    if (state->is_idle)
        return DG_OK;
    DG__EACH_EVALUATED (track, eval, clip, &dg__tracks_list) {
        dg__track_target target;
        DG__TRY(dg__find_slot_target(&resolver, track, s->use.action_slot, &target));
        if (target.evaluated == found.posed)
            add_binding(&found, &target);
        /* Curves that lead nowhere are for other bones, which this constraint ignores anyway. */
        if (((const dg__track_settings *)track->settings)->times != NULL)
            dg__note_track_fault(&found.faults, track, target.fault);
    }
    DG__TRY(dg__watch(eval, constraint, clip));
    DG__TRY(dg__watch(eval, constraint, owner));
    DG__TRY(dg__watch(eval, constraint, resolver.object));
    DG__TRY(dg__watch_detail(eval, constraint, owner, DG__TARGET_RENAMED));
    return dg__buffer_replace(eval->heap, &state->bindings, &found, sizeof found);
}

static void build_relations(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    dg__reads_check(reads, bind_curves(reads->eval, reads->evaluated));
}

/* Angles are in degrees, as `min` and `max` are in Blender. */
static double read_channel(int32_t channel, const dg_matrix *target)
{
    float angles[3];
    if (channel < ROTATION_X)
        return target->rows[channel][3];
    if (channel >= SCALE_X)
        return dg__length(dg__column(target, channel - SCALE_X));
    dg__euler_of_matrix(target, DG__XYZ, angles);
    return angles[channel - ROTATION_X] * (180 / (double)DG__PI);
}

/* From 0 at the first frame to 1 at the last. */
static double progress(const settings *s, const dg_matrix *target)
{
    if (s->use_eval_time)
        return s->eval_time;
    double value = read_channel(s->transform_channel, target), range = (double)s->max - s->min;
    double along = range != 0 ? (value - s->min) / range : value >= s->min;
    return along > 0 ? DG__MIN(along, 1) : 0;
}

static dg_matrix pose_at(const bindings *found, double frame)
{
    dg__object_settings pose = dg__object_defaults;
    dg__transform *transform = (dg__transform *)&pose;
    /* For an object, Blender starts the quaternions and the axis from zero. A zero quaternion is half a turn about X.
     */
    if (found->posed->entry.object != 0)
        transform->rotation_quaternion[0] = pose.delta_rotation_quaternion[0] = transform->rotation_axis_angle[2] = 0;
    for (const binding *each = found->curves; each < found->curves + found->count; each++) {
        float value = dg__curve_shape_sample(each->shape, frame, 0);
        memcpy((char *)&pose + each->offset, &value, sizeof value);
    }
    int32_t mode = transform->rotation_mode = dg__rotation_mode_of(found->posed);
    dg_quat rotation = dg__quat_of_mode(dg__transform_rotation(transform), mode);
    return dg__matrix_compose(dg__add(dg__vec3(transform->location), dg__vec3(pose.delta_location)),
                              dg__object_add_delta_rotation(&pose, mode, rotation),
                              dg__multiply(dg__vec3(transform->scale), dg__vec3(pose.delta_scale)));
}

static void solve(const settings *s, dg__solving at)
{
    double frame = s->frame_start + progress(s, at.target) * ((double)s->frame_end - s->frame_start);
    const bindings *found = dg__constraint_state_of(at.call->evaluated)->bindings;
    dg_matrix pose = pose_at(found, frame);
    dg__report_track_faults(at.call, &found->faults);
    at.target = &pose;
    dg__mix_transforms(at, s->mix_mode);
}

DG__CONSTRAINT_KERNEL(run, solve)

static const dg__constraint_hooks hooks = {.runs_without_target = true, .build_relations = build_relations};

bool dg__is_action_constraint(const dg__type *type)
{
    return type->extra == &hooks;
}

dg_status dg__add_action_constraint(dg_scene *scene)
{
    static const dg_type_info info = DG__CONSTRAINT_INFO("ACTION", DG_CONSTRAINT_TARGETED, 400);
    DG__TRY(dg__add_constraint_type(scene, &info, run, &hooks));
    dg__yield_type_name(scene);
    return DG_OK;
}
