/* SPLINE_IK: lays a chain of bones along a curve's path, from its root to its tip. */
#include "types/armature/spline_ik.h"

#include "eval/curve_path.h"
#include "scene/objects.h"
#include "types/armature/armature.h"
#include "types/constraints/types.h"

enum { LONGEST_CHAIN = 255 };
enum { Y_NONE, Y_FIT_CURVE, Y_BONE_ORIGINAL };
enum { XZ_NONE, XZ_BONE_ORIGINAL, XZ_INVERSE_PRESERVE, XZ_VOLUME_PRESERVE };

typedef struct settings {
    dg__ik_settings chain; /* first, for dg__ik_settings_of */
    int32_t y_scale_mode, xz_scale_mode;
    float bulge, bulge_min, bulge_max, bulge_smooth;
    bool use_chain_offset, use_even_divisions, use_curve_radius, use_original_scale, use_bulge_min, use_bulge_max;
} settings;

static const settings defaults = {.chain = {.chain_count = 1, .use_tail = true},
                                  .y_scale_mode = Y_FIT_CURVE,
                                  .bulge = 1,
                                  .bulge_min = 1,
                                  .bulge_max = 1,
                                  .use_curve_radius = true,
                                  .use_original_scale = true};

static const dg_property_info properties[] = {
    DG__PROPERTY(dg__ik_settings, chain_count, DG_INT, .min = 1, .max = LONGEST_CHAIN),
    DG__PROPERTY(settings, use_chain_offset, DG_BOOL),
    DG__PROPERTY(settings, use_even_divisions, DG_BOOL),
    DG__PROPERTY(settings, use_curve_radius, DG_BOOL),
    DG__PROPERTY(settings, y_scale_mode, DG_ENUM, .options = DG__OPTIONS("NONE", "FIT_CURVE", "BONE_ORIGINAL")),
    DG__PROPERTY(settings, xz_scale_mode, DG_ENUM,
                 .options = DG__OPTIONS("NONE", "BONE_ORIGINAL", "INVERSE_PRESERVE", "VOLUME_PRESERVE")),
    DG__PROPERTY(settings, use_original_scale, DG_BOOL),
    DG__PROPERTY(settings, bulge, DG_FLOAT, .max = 100),
    DG__PROPERTY(settings, use_bulge_min, DG_BOOL),
    DG__PROPERTY(settings, use_bulge_max, DG_BOOL),
    DG__PROPERTY(settings, bulge_min, DG_FLOAT, .max = 1),
    DG__PROPERTY(settings, bulge_max, DG_FLOAT, .min = 1, .max = 100),
    DG__PROPERTY(settings, bulge_smooth, DG_FLOAT, .max = 1),
    {0},
};

/* The state of the walk along one chain. */
typedef struct walk {
    const settings *own;
    float influence;
    const dg__framed_line *line;
    dg_matrix to_armature; /* from the curve's space */
    float total_length;    /* of the bones at rest */
    uint32_t count;
    float place;     /* the fraction of the path that the bones so far have taken */
    dg_matrix carry; /* the rigid motion by which those have moved the rest of the chain */
} walk;

/* The part of the path that one bone spans. */
typedef struct chord {
    dg__line_sample head, tail;
    float end;    /* as a fraction of the path */
    float within; /* the share of it that lies before the path's end */
} chord;

/* Where a sphere around `centre` last cuts the line of a segment, or comes nearest to it, as a share of the segment. */
static float cut_segment(const dg__framed_line *line, uint32_t segment, dg_vec3 centre, float radius)
{
    dg_vec3 step = dg__subtract(line->positions[segment + 1], line->positions[segment]);
    dg_vec3 toward = dg__subtract(centre, line->positions[segment]);
    float squared = dg__dot(step, step), nearest = squared > 0 ? dg__dot(toward, step) / squared : 0;
    dg_vec3 gap = dg__subtract(toward, dg__scale(step, nearest));
    float half = radius * radius - dg__dot(gap, gap);
    return half > 0 && squared > 0 ? nearest + sqrtf(half / squared) : nearest;
}

/* Puts the tail `reach` from the head. No arc is shorter than its chord, so the search starts that far along. */
static void reach_along(const walk *at, float reach, chord *found)
{
    const dg__framed_line *line = at->line;
    float along;
    uint32_t segment = dg__line_locate(line, dg__clamp(at->place + reach / line->length, 0, 1), &along);
    while (segment + 1 < line->segment_count &&
           dg__length(dg__subtract(line->positions[segment + 1], found->head.position)) < reach)
        segment++;
    along = cut_segment(line, segment, found->head.position, reach);
    found->tail = dg__line_sample_segment(line, segment, along);
    found->end =
        (line->lengths[segment] + along * (line->lengths[segment + 1] - line->lengths[segment])) / line->length;
    if (found->end > 1)
        found->within = (1 - at->place) / (found->end - at->place);
}

static chord next_chord(const walk *at, float length, float own_scale)
{
    chord found = {.head = dg__line_sample_at(at->line, at->place), .within = 1};
    if (at->own->y_scale_mode != Y_FIT_CURVE) {
        reach_along(at, at->own->y_scale_mode == Y_BONE_ORIGINAL ? length * own_scale : length, &found);
        return found;
    }
    bool is_even = at->own->use_even_divisions || at->total_length == 0;
    found.end = fminf(at->place + (is_even ? 1 / (float)at->count : length / at->total_length), 1);
    found.tail = dg__line_sample_at(at->line, found.end);
    return found;
}

/* Limits how far `area` is from 1: sharply, or by an arctangent that only approaches the bound. */
static float limit_bulge(const settings *own, float area)
{
    if (area > 1 ? !own->use_bulge_max : !own->use_bulge_min)
        return area;
    float room = (area > 1 ? own->bulge_max : own->bulge_min) - 1, excess = area - 1;
    float sharp = fabsf(excess) < fabsf(room) ? excess : room;
    float smooth = room != 0 ? room * atanf(excess / room) * (2 / DG__PI) : 0;
    return 1 + sharp + (smooth - sharp) * own->bulge_smooth;
}

static dg_vec3 fitted_scale(const settings *own, dg_vec3 before, float y, float radius)
{
    int32_t mode = own->xz_scale_mode;
    bool keeps_own = mode == XZ_BONE_ORIGINAL || (mode != XZ_NONE && own->use_original_scale);
    float stretch = keeps_own && before.y != 0 ? y / before.y : y, across = 1;
    if (mode == XZ_INVERSE_PRESERVE && stretch != 0)
        across = 1 / stretch;
    else if (mode == XZ_VOLUME_PRESERVE && stretch != 0)
        across = sqrtf(limit_bulge(own, powf(stretch, -own->bulge)));
    across *= own->use_curve_radius ? radius : 1;
    return keeps_own ? (dg_vec3){across * before.x, y, across * before.z} : (dg_vec3){across, y, across};
}

/* A share of the shortest turn between two directions. */
static dg_matrix partial_turn(dg_vec3 from, dg_vec3 to, float share)
{
    dg_vec3 axis = dg__cross(from, to);
    float angle = atan2f(dg__length(axis), dg__dot(from, to));
    if (dg__dot(axis, axis) == 0 && dg__dot(from, to) < 0)
        axis = dg__perpendicular(from);
    return dg__rotation_matrix(dg__quat_of_axis_angle(axis, angle * share));
}

/* A bone that runs off the path's end follows it in part. One that starts past the end is only carried along. */
static dg_matrix lay_bone(walk *at, const dg__rest_bone *rest, const dg_matrix *before, bool is_root)
{
    dg_matrix carried = dg__matrix_multiply(&at->carry, before);
    if (at->place >= 1 && at->own->y_scale_mode != Y_FIT_CURVE)
        return carried;
    dg_vec3 scale = dg__matrix_scale(before);
    chord span = next_chord(at, rest->length, scale.y);
    dg_vec3 head = dg__transform_point(&at->to_armature, span.head.position);
    dg_vec3 way = dg__transform_direction(&at->to_armature, dg__subtract(span.tail.position, span.head.position));
    float weight = span.within * at->influence, y = rest->length > 0 ? dg__length(way) / rest->length : scale.y;
    dg_matrix turn = partial_turn(dg__column(&carried, 1), way, weight), laid = dg__matrix_multiply(&turn, &carried);
    dg_vec3 fitted = fitted_scale(at->own, scale, y, (span.head.radius + span.tail.radius) / 2);
    dg__scale_axes(&laid, dg__multiply(dg__mix(scale, fitted, weight), dg__inverse_scale(scale)));
    /* Below full influence, only the root's head is drawn to the path. */
    float pull = at->own->use_chain_offset || (!is_root && at->influence < 1) ? 0 : at->influence;
    dg__set_column(&laid, 3, dg__mix(dg__column(&carried, 3), head, pull));
    at->place = span.end;
    at->carry = dg__matrix_multiply(&turn, &at->carry);
    dg__set_column(
        &at->carry, 3,
        dg__subtract(dg__bone_tail(rest, &laid), dg__transform_direction(&at->carry, dg__bone_tail(rest, before))));
    return laid;
}

/* False if the constraint does nothing. */
static bool begin_walk(dg_call *call, const dg__ik_effector *effector, walk *at)
{
    const dg__constraint_settings *shared = effector->constraint->settings;
    dg__object_path path;
    dg_matrix curve;
    if (shared->mute || shared->influence == 0 || effector->target == NULL)
        return false;
    if (!dg__path_of(call, effector->target, &path)) {
        dg__call_report(call, "the target of its SPLINE_IK is not a curve whose first spline has a length");
        return false;
    }
    if (!dg__object_spaces.matrix(call, effector->target, DG__WORLD_SPACE, 0, &curve))
        return false;
    *at = (walk){.own = dg__own_settings(effector->constraint->entry.type, shared),
                 .influence = shared->influence,
                 .line = path.line,
                 .to_armature =
                     dg__matrix_inverse(dg__object_world(call->eval, dg__evaluated_owner(call->eval, call->evaluated))),
                 .count = effector->length,
                 .carry = DG__IDENTITY};
    /* As in Blender, a chain with an offset ignores the curve's transform. */
    if (!at->own->use_chain_offset)
        at->to_armature = dg__matrix_multiply(&at->to_armature, &curve);
    return true;
}

static void lay_chain(dg_call *call, const dg__ik_effector *effector, walk *at, dg__ik_joint *joints)
{
    const dg__evaluated *chain[LONGEST_CHAIN], *bone = dg__ik_of(call->evaluated)->bones[effector->tip];
    for (uint32_t i = 0; i < effector->length; i++, bone = dg__bone_state_of(bone)->parent) {
        chain[i] = bone;
        at->total_length += dg__bone_rest(bone)->length;
    }
    for (uint32_t i = effector->length; i-- > 0;) {
        dg_matrix *matrix = &joints[dg__ik_of(chain[i])->layout.index].matrix;
        dg_matrix laid = lay_bone(at, dg__bone_rest(chain[i]), matrix, i + 1 == effector->length);
        if (!dg__all_finite((const float *)&laid, sizeof laid / sizeof(float))) {
            dg__call_report(call, "the result of its SPLINE_IK is not finite, so the chain stops following the curve");
            return;
        }
        *matrix = laid;
    }
}

bool dg__follow_splines(dg_call *call, dg__ik_joint *joints, bool is_solved)
{
    const dg__ik_bone *root = dg__ik_of(call->evaluated);
    uint32_t count = DG__BUFFER_COUNT(root->bones), served = 0;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(root->effectors); i++) {
        const dg__ik_effector *effector = &root->effectors[i];
        walk at;
        if (!dg__is_spline_ik(effector->constraint) || effector->constraint->entry.owner == served ||
            !begin_walk(call, effector, &at))
            continue;
        for (uint32_t k = 0; !is_solved && k < count; k++)
            joints[k].matrix = dg__ik_of(root->bones[k])->unsolved.matrix;
        is_solved = true;
        served = effector->constraint->entry.owner;
        lay_chain(call, effector, &at, joints);
        if (effector->length < count)
            dg__call_report(call, "its SPLINE_IK shares bones with another chain, whose other bones do not follow it");
    }
    return is_solved;
}

dg_status dg__add_spline_ik(dg_scene *scene)
{
    static const dg_type_info info = DG__CONSTRAINT_INFO("SPLINE_IK", DG_CONSTRAINT_TARGETED, 15);
    DG__TRY(dg__add_constraint_type(scene, &info, NULL, &dg__spline_ik_hooks));
    dg__yield_type_name(scene);
    return DG_OK;
}
