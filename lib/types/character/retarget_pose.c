#include "types/character/retarget_pose.h"

#define TOLERANCE 2.5e-4F
#define PART(name) (1U << DG__##name##_PART)

typedef struct dg__joint_rest {
    dg_quat rotation; /* in the character's space */
    dg_vec3 scale;    /* its own, with 1 for 0, so that a joint that is hidden at rest can still be scaled */
} joint_rest;

/* The directions from a joint to the paired joints that it anchors. */
typedef struct limb {
    dg_vec3 source, target; /* sums of unit vectors */
    uint32_t count;
} limb;

typedef struct dg__joint_follower {
    uint32_t anchor; /* the character, if no ancestor is paired */
    uint32_t parts;  /* a bit for each that gets a track */
    uint32_t columns[DG__PARTS];
    limb limb;
    dg_quat alignment;                    /* turns its rest pose onto the source's */
    dg_vec3 source_offset, target_offset; /* its place at rest, in the anchor's own space on each side */
    dg_matrix between_anchors;            /* takes a displacement from the first of those spaces to the second */
} follower;

static uint32_t source_anchor(const dg__retargeting *self, const follower *f)
{
    return f->anchor == self->target.character ? self->source.character : self->pairs.of_target[f->anchor];
}

static dg_vec3 point_in(const dg__posed_joint *space, const dg__posed_joint *joint)
{
    dg_matrix inverse = dg__matrix_inverse(&space->model);
    return dg__transform_direction(&inverse, dg__subtract(dg__joint_point(joint), dg__joint_point(space)));
}

static dg_vec3 own_scale(const dg__posed_joint *joint)
{
    return dg__multiply(dg__vec3(joint->settings.transform.scale), dg__vec3(joint->settings.delta_scale));
}

static dg_vec3 without_zeros(dg_vec3 v)
{
    return (dg_vec3){v.x != 0 ? v.x : 1, v.y != 0 ? v.y : 1, v.z != 0 ? v.z : 1};
}

/* How the source's joint is scaled from its rest, along the target joint's axes. */
static dg_vec3 stretch_of(const dg__retargeting *self, uint32_t from, uint32_t to)
{
    const joint_rest *rest = &self->source_rests[from];
    dg_vec3 scale = own_scale(&self->source.joints[from]);
    dg_vec3 growth = {scale.x / rest->scale.x - 1, scale.y / rest->scale.y - 1, scale.z / rest->scale.z - 1};
    dg_quat aligned = dg__quat_multiply(self->followers[to].alignment, self->target_rests[to].rotation);
    dg_matrix axes = dg__rotation_matrix(
        dg__quat_multiply(dg__quat_conjugate(aligned), dg__quat_multiply(self->rotation, rest->rotation)));
    for (int i = 0; i < 3; i++)
        dg__set_column(&axes, i, dg__multiply(dg__column(&axes, i), dg__column(&axes, i)));
    return dg__add((dg_vec3){1, 1, 1}, dg__transform_direction(&axes, growth));
}

/* The source's next joint whose scale goes to the same target joint as this one's, or 0. */
static uint32_t unpaired_parent(const dg__retargeting *self, uint32_t from)
{
    uint32_t parent = self->source.joints[from].parent;
    return parent > self->source.character && dg__partner_of(&self->pairs, parent) == NULL ? parent : 0;
}

static void follow(dg__retargeting *self, uint32_t to, const float *previous, float *row)
{
    const follower *f = &self->followers[to];
    uint32_t from = self->pairs.of_target[to];
    const dg__posed_joint *source = &self->source.joints[from];
    dg__posed_joint *target = &self->target.joints[to];
    const dg__bake_column *columns = self->bake.columns;
    if (f->parts & PART(LOCATION)) {
        dg_vec3 moved = dg__subtract(point_in(&self->source.joints[source_anchor(self, f)], source), f->source_offset);
        dg_vec3 offset = dg__add(f->target_offset, dg__transform_direction(&f->between_anchors, moved));
        dg_vec3 location = dg__pose_location_for(&self->target, target,
                                                 dg__transform_point(&self->target.joints[f->anchor].model, offset));
        memcpy(row + columns[f->columns[DG__LOCATION_PART]].first, &location, sizeof location);
    }
    if (f->parts & PART(ROTATION)) {
        dg_quat rest = dg__quat_multiply(self->rotation, self->source_rests[from].rotation);
        dg_quat turn = dg__quat_multiply(dg__quat_multiply(self->rotation, source->rotation), dg__quat_conjugate(rest));
        dg_quat wanted = dg__quat_multiply(turn, dg__quat_multiply(f->alignment, self->target_rests[to].rotation));
        dg__bake_rotation(&columns[f->columns[DG__ROTATION_PART]], dg__pose_rotation_for(&self->target, target, wanted),
                          previous, row);
    }
    if (f->parts & PART(SCALE)) {
        dg_vec3 scale = self->target_rests[to].scale;
        for (uint32_t each = from; each != 0; each = unpaired_parent(self, each))
            scale = dg__multiply(scale, stretch_of(self, each, to));
        memcpy(row + columns[f->columns[DG__SCALE_PART]].first, &scale, sizeof scale);
    }
    DG__EACH_BIT (part, 0, f->parts)
        memcpy(dg__joint_part(target, part), row + columns[f->columns[part]].first,
               columns[f->columns[part]].width * sizeof *row);
}

static void fill_row(void *user, const float *previous, float *row)
{
    dg__retargeting *self = user;
    for (uint32_t to = self->target.character + 1; to < self->target.count; to++) {
        if (self->followers[to].parts != 0)
            follow(self, to, previous, row);
        dg__pose_place(&self->target, &self->target.joints[to]);
    }
}

static void find_anchors(dg__retargeting *self)
{
    const dg__clip_pose *target = &self->target;
    for (uint32_t to = 0; to < target->count; to++) {
        uint32_t parent = target->joints[to].parent;
        self->followers[to].alignment = (dg_quat){0, 0, 0, 1};
        self->followers[to].anchor = parent <= target->character          ? target->character
                                     : self->pairs.of_target[parent] != 0 ? parent
                                                                          : self->followers[parent].anchor;
    }
}

static dg_vec3 span(const dg__clip_pose *pose, uint32_t from, uint32_t to)
{
    return dg__subtract(dg__joint_point(&pose->joints[to]), dg__joint_point(&pose->joints[from]));
}

/* The ratio of the skeletons' lengths. Joints with no anchor are measured from the first of them. */
static float measure_scale(const dg__retargeting *self)
{
    const uint32_t *partners = self->pairs.of_target;
    uint32_t first = 0;
    float source = 0, target = 0;
    for (uint32_t to = 0; to < self->target.count; to++) {
        if (partners[to] == 0)
            continue;
        first = first != 0 ? first : to;
        uint32_t anchor = self->followers[to].anchor != self->target.character ? self->followers[to].anchor : first;
        source += dg__length(span(&self->source, partners[anchor], partners[to]));
        target += dg__length(span(&self->target, anchor, to));
    }
    if (source == 0 || target == 0) {
        source = dg__length(dg__joint_point(&self->source.joints[partners[first]]));
        target = dg__length(dg__joint_point(&self->target.joints[first]));
    }
    return source > 0 && target > 0 ? target / source : 1;
}

static void find_limbs(dg__retargeting *self)
{
    /* A joint that lies on its anchor, but for rounding, gives no direction. */
    float least_source = 1e-4F * dg__pose_size(&self->source), least_target = 1e-4F * dg__pose_size(&self->target);
    for (uint32_t to = 0; to < self->target.count; to++) {
        const follower *f = &self->followers[to];
        if (self->pairs.of_target[to] == 0)
            continue;
        dg_vec3 source = span(&self->source, source_anchor(self, f), self->pairs.of_target[to]),
                target = span(&self->target, f->anchor, to);
        limb *sum = &self->followers[f->anchor].limb;
        if (dg__length(source) > least_source && dg__length(target) > least_target)
            *sum = (limb){dg__add(sum->source, dg__normalize(source)), dg__add(sum->target, dg__normalize(target)),
                          sum->count + 1};
    }
}

static dg_quat shortest_arc(dg_vec3 from, dg_vec3 to)
{
    dg_vec3 across = dg__cross(from, to);
    float sine = dg__length(across);
    return dg__quat_of_axis_angle(sine > 1e-6F ? across : dg__perpendicular(from), atan2f(sine, dg__dot(from, to)));
}

/* Where limbs lead off in all directions, as from the hips, none is the joint's own. An end keeps to its limb. */
static dg_quat alignment_of(const dg__retargeting *self, uint32_t to)
{
    const dg__posed_joint *source = &self->source.joints[self->pairs.of_target[to]], *target = &self->target.joints[to];
    limb l = self->followers[to].limb;
    if (l.count == 0 && (source->bone == NULL || target->bone == NULL))
        return self->followers[self->followers[to].anchor].alignment;
    if (l.count == 0)
        l = (limb){dg__normalize(dg__column(&source->model, 1)), dg__normalize(dg__column(&target->model, 1)), 1};
    if (DG__MIN(dg__length(l.source), dg__length(l.target)) < 0.75F * (float)l.count)
        return (dg_quat){0, 0, 0, 1};
    return shortest_arc(dg__normalize(l.target), dg__normalize(dg__turned(self->rotation, l.source)));
}

static bool ignores_parent_rotation(const dg__posed_joint *joint)
{
    return joint->bone != NULL && !joint->bone->options.use_inherit_rotation;
}

/* The parts that the clip can move: the tracks on the source's way from the anchor's partner to the joint's decide. */
static uint32_t moved_parts(const dg__retargeting *self, uint32_t to)
{
    const dg__posed_joint *joints = self->source.joints;
    const follower *f = &self->followers[to];
    uint32_t from = self->pairs.of_target[to], parts = 0;
    bool is_hinged = false;
    for (uint32_t each = to; each != f->anchor && each > self->target.character;
         each = self->target.joints[each].parent)
        is_hinged |= ignores_parent_rotation(&self->target.joints[each]);
    /* Parents come first, so the later of two joints is not their common ancestor. */
    for (uint32_t a = from, b = source_anchor(self, f); a != b;) {
        uint32_t *later = a > b ? &a : &b, tracked = *later > self->source.character ? joints[*later].tracked : 0;
        parts |= (tracked & ~PART(SCALE)) | (tracked != 0 && *later != from ? PART(LOCATION) : 0);
        is_hinged |= ignores_parent_rotation(&joints[*later]);
        *later = joints[*later].parent;
    }
    for (uint32_t each = from; is_hinged && each > self->source.character; each = joints[each].parent)
        parts |= joints[each].tracked & PART(ROTATION);
    for (uint32_t each = from; each != 0; each = unpaired_parent(self, each))
        parts |= joints[each].tracked & PART(SCALE);
    return parts;
}

/* A connected bone keeps its length. But one that carries the whole skeleton would lose the strides with that. */
static dg_status check_connected(const dg__retargeting *self, uint32_t to)
{
    uint32_t from = self->pairs.of_target[to], moving = 0;
    if (self->followers[to].anchor != self->target.character || (self->pairs.options->flags & DG_RETARGET_PARTIAL))
        return DG_OK;
    for (uint32_t each = from; each != 0; each = unpaired_parent(self, each))
        moving |= self->source.joints[each].moving;
    if (!(moving & PART(LOCATION)))
        return DG_OK;
    return DG__FAIL(self->target.scene, DG_ENOTFOUND, dg_object_item(self->target.object), NULL,
                    "the bone '%s' is connected and none above it is paired, so none can take the movement of '%s'",
                    self->target.joints[to].name, self->source.joints[from].name);
}

static void relate_offsets(dg__retargeting *self, uint32_t to)
{
    follower *f = &self->followers[to];
    const dg__posed_joint *source = &self->source.joints[source_anchor(self, f)],
                          *target = &self->target.joints[f->anchor];
    f->source_offset = point_in(source, &self->source.joints[self->pairs.of_target[to]]);
    f->target_offset = point_in(target, &self->target.joints[to]);
    dg_quat turn = dg__quat_multiply(dg__quat_conjugate(self->followers[f->anchor].alignment), self->rotation);
    dg_matrix across = dg__matrix_compose((dg_vec3){0}, turn, (dg_vec3){self->scale, self->scale, self->scale});
    dg_matrix inverse = dg__matrix_inverse(&target->model);
    across = dg__matrix_multiply(&across, &source->model);
    f->between_anchors = dg__matrix_multiply(&inverse, &across);
}

static dg_status add_follower(dg__retargeting *self, uint32_t to, float size)
{
    follower *f = &self->followers[to];
    const dg__posed_joint *joint = &self->target.joints[to];
    f->parts = moved_parts(self, to);
    if (dg__joint_is_connected(joint)) {
        DG__TRY(check_connected(self, to));
        f->parts &= ~PART(LOCATION);
    }
    /* With no track of its own, a joint turns as its anchor does. */
    bool is_aligned = (self->pairs.options->flags & DG_RETARGET_ALIGN_LIMBS) && (f->parts & PART(ROTATION));
    f->alignment = is_aligned ? alignment_of(self, to) : self->followers[f->anchor].alignment;
    relate_offsets(self, to);
    DG__EACH_BIT (part, 0, f->parts) {
        f->columns[part] = self->bake.column_count;
        DG__TRY(dg__bake_add_part(&self->bake, &self->target, joint, part, TOLERANCE, size));
    }
    return DG_OK;
}

dg_status dg__retarget_bake(dg__retargeting *self, dg__scratch *scratch)
{
    dg__clip_pose *source = &self->source, *target = &self->target;
    self->source_rests = dg__scratch_take(scratch, source->count, sizeof(joint_rest));
    self->target_rests = dg__scratch_take(scratch, target->count, sizeof(joint_rest));
    self->followers = dg__scratch_filled(scratch, target->count, sizeof(follower), 0);
    if (scratch->failed)
        return DG_ENOMEM;
    dg__pose_place_all(source);
    dg__pose_place_all(target);
    for (uint32_t i = 0; i < source->count; i++)
        self->source_rests[i] = (joint_rest){source->joints[i].rotation, without_zeros(own_scale(&source->joints[i]))};
    /* The target's delta scale stays as it is, so its tracks must leave that out. */
    for (uint32_t i = 0; i < target->count; i++)
        self->target_rests[i] = (joint_rest){target->joints[i].rotation,
                                             without_zeros(dg__vec3(target->joints[i].settings.transform.scale))};
    find_anchors(self);
    find_limbs(self);
    self->scale = self->scale != 0 ? self->scale : measure_scale(self);
    float size = dg__pose_size(target);
    for (uint32_t to = target->character + 1; to < target->count; to++)
        if (self->pairs.of_target[to] != 0)
            DG__TRY(add_follower(self, to, size));
    self->bake.fill = fill_row;
    self->bake.user = self;
    return dg__bake_run(&self->bake);
}
