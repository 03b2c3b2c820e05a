/* ARMATURE: each vertex group follows the bone of its name, and other vertices the bones whose envelopes hold them. */
#include "base/lanes_matrix.h"
#include "types/armature/bendy.h"
#include "types/armature/dual_quat.h"
#include "types/armature/pose.h"
#include "types/modifiers/armature_binding.h"
#include "types/modifiers/deferrable.h"

typedef struct armature_settings {
    dg__deferrable_settings shared;
    bool use_deform_preserve_volume, use_vertex_groups, use_bone_envelopes;
    int32_t scale_pivot;
    dg_item object;
} armature_settings;

static const armature_settings defaults = {.use_vertex_groups = true};

static const dg_property_info properties[] = {
    DG__PROPERTY(armature_settings, object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(armature_settings, use_deform_preserve_volume, DG_BOOL),
    DG__DEFERRABLE_PROPERTY,
    DG__PROPERTY(armature_settings, use_vertex_groups, DG_BOOL),
    DG__PROPERTY(armature_settings, use_bone_envelopes, DG_BOOL),
    DG__SCALE_PIVOT_PROPERTY(armature_settings),
    {0},
};

static const armature_settings *settings_of(const dg__evaluated *modifier)
{
    return dg__own_settings(modifier->entry.type, modifier->settings);
}

static bool preserves_volume(const dg__evaluated *modifier)
{
    return settings_of(modifier)->use_deform_preserve_volume;
}

static void declare(dg_reads *reads, const dg__evaluated *modifier)
{
    dg_item object = settings_of(modifier)->object;
    if (dg__is_none(object))
        return;
    dg__model_joint armature = {object.index & ~DG__OBJECT_BIT, &dg__identity};
    dg__model_space_bind(reads, dg__evaluated_owner(reads->eval, modifier)->entry.object, &armature, 1,
                         dg__model_space_of(modifier));
    dg__reads_pose(reads, dg__evaluated_of(reads->eval, object));
    dg__reads_bends(reads, dg__evaluated_of(reads->eval, object));
}

/* The inputs of one run. */
typedef struct rig {
    const dg__armature_binding *pairs; /* NULL if nothing moves */
    const dg__influences *influences;
    dg__pose pose;
    dg_matrix there, back; /* from the mesh's space to the armature's, and its inverse */
} rig;

/*
 * The mesh usually has the same transform as its armature. When constraints move both, rounding noise in the relative
 * matrix would have the weights recomputed in every frame. So values very near a multiple of 1/64 are snapped to it.
 */
static dg_matrix snapped(dg_matrix m)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            float *value = &m.rows[row][column], whole = floorf(*value * 64 + 0.5F) / 64;
            if (fabsf(*value - whole) < (column < 3 ? 2e-6F : 1e-4F))
                *value = whole;
        }
    return m;
}

static void lay_rows(const rig *found, dg__joint_row *rows)
{
    dg_matrix there = snapped(found->there);
    for (uint32_t i = 0, joint = 1; i < DG__BUFFER_COUNT(found->pairs->bones); i++) {
        const dg__rest_bone *rest = &found->pose.rest[found->pairs->bones[i]];
        rows[i + 1].first = joint;
        joint += dg__joints_of_bone(rest);
        if (dg__joints_of_bone(rest) > 1) {
            dg_matrix to_bone = dg__matrix_multiply(&rest->inverse, &there);
            rows[i + 1].ruler = dg__bone_ruler(rest, &to_bone);
        }
    }
}

static dg_status split_among_segments(dg_call *call, const dg__mesh *mesh, dg__armature_binding *pairs, rig *found)
{
    dg__context context = dg__call_context(call);
    dg__joint_row *rows =
        dg__buffer_new_record(context.heap, (DG__BUFFER_COUNT(pairs->bones) + 1) * sizeof *rows, NULL);
    if (rows == NULL)
        return DG_ENOMEM;
    lay_rows(found, rows);
    if (pairs->by_segment == NULL || pairs->positions != mesh->positions || !dg__buffer_equal(pairs->rows, rows)) {
        dg__buffer_release(pairs->by_segment);
        pairs->by_segment = dg__influences_along_rows(&context, pairs->influences, rows, mesh->positions);
        dg__buffer_assign(&pairs->rows, rows);
        dg__buffer_assign(&pairs->positions, mesh->positions);
    }
    dg__buffer_release(rows);
    found->influences = pairs->by_segment;
    return found->influences != NULL ? DG_OK : DG_ENOMEM;
}

static dg_status update_binding(dg_call *call, const dg__evaluated *modifier, const dg__mesh *mesh, const rig *found,
                                void **cache)
{
    const dg__modifier_settings *shared = modifier->settings;
    dg__binding_inputs inputs = {.groups = mesh->attributes,
                                 .skeleton = found->pose.rest,
                                 .mask.is_inverted = shared->invert_vertex_group,
                                 .use_vertex_groups = settings_of(modifier)->use_vertex_groups,
                                 .use_bone_envelopes = settings_of(modifier)->use_bone_envelopes,
                                 .positions = mesh->positions,
                                 .to_armature = found->there};
    /* A linear blend takes its mask as one more weight. */
    if (shared->vertex_group != NULL && !preserves_volume(modifier))
        DG__TRY(dg__mesh_weights(call->eval->heap, mesh, shared->vertex_group, &inputs.mask.weights));
    return dg__armature_bind(call, &inputs, mesh->topology->vertex_count, cache);
}

static dg_status find_rig(dg_call *call, const dg__evaluated *modifier, const dg__mesh *mesh, void **cache, rig *found)
{
    const dg__eval *eval = call->eval;
    dg_item object = settings_of(modifier)->object;
    dg__joint_matrix armature;
    dg__palette_notes notes = {0};
    found->pairs = NULL;
    if (!dg__is_none(object))
        DG__TRY(dg__model_space_palette(call, *dg__model_space_of(modifier), &armature, &notes));
    if (!notes.is_whole || !dg__call_pose(call, dg__evaluated_of(eval, object), &found->pose))
        return DG_OK;
    found->back = dg__matrix_of_joint(&armature);
    found->there = dg__matrix_inverse(&found->back);
    DG__TRY(update_binding(call, modifier, mesh, found, cache));
    dg__armature_binding *pairs = *cache;
    if (pairs == NULL || pairs->influences == NULL)
        return DG_OK;
    found->pairs = pairs;
    found->influences = pairs->influences;
    return pairs->joint_count > DG__BUFFER_COUNT(pairs->bones) ? split_among_segments(call, mesh, pairs, found) : DG_OK;
}

/* A bone, or an end of one of its segments, in the armature's space. */
typedef struct joint_pose {
    const dg_matrix *posed, *inverse; /* the inverse is of its matrix at rest */
} joint_pose;

/* NULL if the bone has one joint. Segments that are left out to break a cycle move as their bone does. */
static const dg__bendy_bone *segments_of(const dg_call *call, const rig *found, uint32_t bone)
{
    return dg__joints_of_bone(&found->pose.rest[bone]) > 1 ? dg__call_bend(call, found->pose.bones[bone]) : NULL;
}

DG__INLINE joint_pose joint_of(const rig *found, uint32_t bone, const dg__bendy_bone *bendy, uint32_t joint)
{
    return bendy != NULL ? (joint_pose){&bendy->joints[joint].posed, &bendy->joints[joint].inverse}
                         : (joint_pose){&found->pose.posed[bone], &found->pose.rest[bone].inverse};
}

/* Writes the matrix that takes a vertex into a joint's space at rest, through its pose, and then through `after`. */
static void carry_through(const rig *found, joint_pose joint, const dg_matrix *after, dg__joint_matrix *matrix)
{
    dg_matrix to_joint = dg__matrix_multiply(joint.inverse, &found->there);
    dg_matrix posed = dg__matrix_multiply(after, joint.posed), whole = dg__matrix_multiply(&posed, &to_joint);
    dg__matrix_to_column_major(&whole, matrix->column_major);
}

static void fetch(const dg__eval *eval, const dg__evaluated *modifier, const void *cache, uint32_t step)
{
    const dg__evaluated *object = dg__evaluated_of(eval, settings_of(modifier)->object);
    const dg__armature_binding *pairs = cache;
    if (object == NULL || pairs == NULL)
        return;
    if (step == 0) {
        dg__fetch(pairs, sizeof *pairs);
        dg__fetch(object, sizeof *object + sizeof(dg__object_state));
    } else if (step == 1) {
        dg__fetch(dg__extras_of(object), sizeof(dg__object_extras));
        dg__fetch_buffer(pairs->bones, 4 * (size_t)DG__CACHE_LINE);
        dg__fetch_line(pairs->influences);
    } else {
        dg__fetch_pose(object, pairs->inputs.skeleton);
    }
}

static dg_status describe(dg_call *call, const dg__evaluated *modifier, const dg__mesh *mesh, void **cache,
                          dg__deformation *deformation)
{
    rig found;
    DG__TRY(find_rig(call, modifier, mesh, cache, &found));
    if (found.pairs == NULL)
        return DG_OK;
    DG__TRY(dg__deformation_add_skin(call->eval->heap, deformation, found.influences, found.pairs->joint_count + 1));
    /* The common case: the mesh has the same transform as its armature. */
    bool is_aligned = dg__same_bits(&found.back, &dg__identity, sizeof dg__identity);
    dg__joint_matrix *matrix = deformation->matrices + 1;
    if (is_aligned && found.pairs->joint_count == DG__BUFFER_COUNT(found.pairs->bones)) {
        DG__PICK_KERNEL(call->eval->avx2, dg__fill_bone_palette)
        (matrix, &found.pose, found.pairs->bones, found.pairs->joint_count);
        return DG_OK;
    }
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(found.pairs->bones); i < count; i++) {
        uint32_t bone = found.pairs->bones[i];
        const dg__bendy_bone *bendy = segments_of(call, &found, bone);
        for (uint32_t k = 0; k < dg__joints_of_bone(&found.pose.rest[bone]); k++, matrix++) {
            joint_pose joint = joint_of(&found, bone, bendy, k);
            if (is_aligned)
                dg__rows_store_columns(matrix->column_major,
                                       dg__rows_multiply(dg__rows_load(joint.posed), joint.inverse));
            else
                carry_through(&found, joint, &found.back, matrix);
        }
    }
    return DG_OK;
}

/* See dg__collapsed_frame. */
static dg_matrix inherited_motion(const dg__pose *pose, uint32_t bone)
{
    dg_matrix frame;
    for (uint32_t parent = pose->rest[bone].parent; parent != 0; parent = pose->rest[parent - 1].parent)
        if (dg__rigid_frame(&pose->posed[parent - 1], &frame))
            return dg__matrix_multiply(&frame, &pose->rest[parent - 1].inverse);
    return dg__identity;
}

/* Splits a joint's motion into a stretch, and a dual quaternion that follows it. */
static dg__dual_quat split_motion(const rig *found, uint32_t bone, joint_pose joint, dg__joint_matrix *stretch)
{
    dg_matrix frame, unscaled = *joint.inverse;
    /* At rest, a segment may be scaled along its own axes. */
    for (int row = 0; row < 3; row++) {
        float length = dg__length(dg__vec3(unscaled.rows[row]));
        for (int column = 0; column < 4 && length > 0; column++)
            unscaled.rows[row][column] /= length;
    }
    if (!dg__rigid_frame(joint.posed, &frame)) {
        dg_matrix at_rest = dg__matrix_inverse(&unscaled), inherited = inherited_motion(&found->pose, bone);
        frame = dg__collapsed_frame(joint.posed, &at_rest, &inherited);
    }
    dg_matrix motion = dg__matrix_multiply(&frame, &unscaled), undo = dg__matrix_inverse(&motion);
    carry_through(found, joint, &undo, stretch);
    return dg__dual_quat_of_motion(&motion);
}

static dg_status run_dual_quats(dg_call *call)
{
    const dg__mesh *mesh = dg__modifier_input(call);
    rig found;
    DG__TRY(find_rig(call, call->evaluated, mesh, dg__modifier_cache(call), &found));
    if (found.pairs == NULL)
        return DG_OK;
    dg__dual_quat_job job = {.stretch = {.influences = found.influences, .in = mesh->positions}, .back = found.back};
    job.there = settings_of(call->evaluated)->scale_pivot == DG__PIVOT_AT_POINT ? &found.there : NULL;
    DG__TRY(dg_call_mask(call, &job.mask));
    DG__TRY(dg_call_deform(call, &job.stretch.out));
    uint32_t count = found.pairs->joint_count + 1;
    dg__joint_matrix *stretches =
        dg__scratch_filled(dg__modifier_scratch(call), count, sizeof *stretches + sizeof(dg__dual_quat), 0);
    if (stretches == NULL)
        return DG_ENOMEM;
    dg__dual_quat *dual_quats = (dg__dual_quat *)(stretches + count);
    for (uint32_t i = 0, joint = 1; i < DG__BUFFER_COUNT(found.pairs->bones); i++) {
        uint32_t bone = found.pairs->bones[i];
        const dg__bendy_bone *bendy = segments_of(call, &found, bone);
        for (uint32_t k = 0; k < dg__joints_of_bone(&found.pose.rest[bone]); k++, joint++)
            dual_quats[joint] = split_motion(&found, bone, joint_of(&found, bone, bendy, k), &stretches[joint]);
    }
    job.stretch.matrices = stretches;
    job.dual_quats = dual_quats;
    dg_call_parallel(call, mesh->topology->vertex_count, DG__SKIN_GRAIN,
                     DG__PICK_KERNEL(call->eval->avx2, dg__dual_quat_range), &job);
    return DG_OK;
}

const dg__deferrable dg__armature_modifier = {.hooks.build_relations = dg__deferrable_build_relations,
                                              .info = {.flags = DG_MODIFIER_MASKED,
                                                       .name = "ARMATURE",
                                                       .settings_size = sizeof(armature_settings),
                                                       .defaults = &defaults,
                                                       .properties = properties},
                                              .step = DG__SKIN_STEP,
                                              .follows_surface = true,
                                              .must_run_here = preserves_volume,
                                              .run_here = run_dual_quats,
                                              .declare = declare,
                                              .fetch = fetch,
                                              .describe = describe};
