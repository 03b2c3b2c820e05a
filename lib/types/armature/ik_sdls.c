/*
 * Takes bones into the SDLS solver and out again. All of this follows measurements of Blender's standard solver, also
 * where that treats a sheared matrix as if it were a rotation.
 */
#include "types/armature/ik_sdls.h"

#include "base/common.h"
#include "types/armature/sdls.h"
#include "types/armature/sdls_tree.h"
#include "types/armature/sheared.h"
#include "types/constraints/decompose.h"

/* For one solve: rows squared times rows and columns, over all its steps. It amounts to some seconds. */
static const uint64_t max_work = UINT64_C(1) << 29;

/* What the solver keeps of each joint beside its dg__ik_joint. */
typedef struct place {
    dg__sdls_bone *bone; /* NULL unless it is in the tree in hand */
    dg_matrix before;    /* that tree was solved */
    dg__axes first_turn;
    double scale; /* by stretching */
    bool is_in_tree, is_solved;
} place;

typedef struct solver {
    dg__ik_joint *joints;
    const dg__ik_goal *goals;
    uint32_t joint_count, goal_count;
    const dg_matrix *above; /* the first joint */
    place *places;
    uint32_t *leaders; /* for each goal, the first of its tree */

    /* The tree in hand. */
    dg__sdls_tree tree;
    uint32_t root;
    dg__axes to_tree, tilt; /* tilt: the root's turn towards a pole, in its space at rest */
    double unit;
    /* From the first goal that names a pole on, influence scales the bones' movement instead of moving the targets. */
    const dg__ik_goal *scaling;
} solver;

size_t dg__ik_sdls_bytes(uint32_t joint_count, uint32_t goal_count)
{
    return joint_count * (sizeof(place) + sizeof(dg__sdls_bone)) +
           goal_count * (sizeof(dg__sdls_goal) + sizeof(uint32_t)) +
           dg__sdls_size((size_t)6 * goal_count, (size_t)DG__JOINT_DEGREES * joint_count) * sizeof(double);
}

static uint32_t root_of(const solver *s, const dg__ik_goal *goal)
{
    uint32_t index = goal->tip;
    for (uint32_t i = 1; i < goal->length; i++)
        index = s->joints[index].parent;
    return index;
}

/* Whether all the tips that a tree has so far lie on a goal's chain. */
static bool covers(const solver *s, uint32_t goal, uint32_t leader)
{
    for (uint32_t other = leader; other < goal; other++) {
        uint32_t index = s->goals[goal].tip;
        while (index > s->goals[other].tip)
            index = s->joints[index].parent;
        if (s->leaders[other] == leader && index != s->goals[other].tip)
            return false;
    }
    return true;
}

/* A chain joins the first tree with its root, unless it only continues that tree. */
static uint32_t find_leader(const solver *s, uint32_t goal)
{
    uint32_t root = root_of(s, &s->goals[goal]);
    for (uint32_t leader = 0; leader < goal; leader++)
        if (s->leaders[leader] == leader && root_of(s, &s->goals[leader]) == root && !covers(s, goal, leader))
            return leader;
    return goal;
}

/* Trees are solved in the order of their last chains. */
static bool is_last_of_tree(const solver *s, uint32_t goal)
{
    for (uint32_t later = goal + 1; later < s->goal_count; later++)
        if (s->leaders[later] == s->leaders[goal])
            return false;
    return true;
}

static bool has_influence(const solver *s, uint32_t leader)
{
    for (uint32_t goal = leader; goal < s->goal_count; goal++)
        if (s->leaders[goal] == leader && s->goals[goal].influence != 0)
            return true;
    return false;
}

static dg__dvec head_of(const dg_matrix *matrix)
{
    return dg__dvec_of(dg__column(matrix, 3));
}

static const dg_matrix *matrix_above(const solver *s, uint32_t index)
{
    return index == 0 ? s->above : &s->joints[s->joints[index].parent].matrix;
}

static void add_bone(solver *s, uint32_t index, bool may_stretch)
{
    const dg__ik_joint *joint = &s->joints[index];
    place *own = &s->places[index];
    dg__axes above = dg__axes_normalize(dg__axes_of(matrix_above(s, index))), axes = dg__axes_of(&joint->matrix);
    dg__axes to_parent = dg__axes_inverse(&above), rest = dg__axes_of(joint->offset),
             to_rest = dg__axes_transpose(rest);
    own->first_turn = dg__axes_multiply(&to_rest, dg__axes_multiply(&to_parent, dg__axes_normalize(axes)));
    own->bone = &s->tree.bones[s->tree.bone_count++];
    *own->bone = (dg__sdls_bone){.joint = dg__sdls_joint_start(joint->freedom, own->first_turn,
                                                               joint->length * dg__dvec_length(axes.y), may_stretch),
                                 .rest = rest};
    if (index == s->root) {
        s->to_tree = to_parent;
        return;
    }
    const dg__ik_joint *parent = &s->joints[joint->parent];
    dg__dvec tail = dg__dvec_add(head_of(&parent->matrix), parent->length, dg__axes_of(&parent->matrix).y);
    own->bone->parent = s->places[joint->parent].bone;
    own->bone->offset = dg__axes_apply(&to_parent, dg__dvec_add(head_of(&joint->matrix), -1, tail));
}

static double extent_of(const dg__sdls_bone *bone)
{
    return bone->joint.first_length + dg__dvec_length(bone->offset);
}

/* Shrinks the tree to a size of 1, which sets how a distance weighs against an angle. */
static void normalize_size(solver *s)
{
    double size = 0;
    for (uint32_t i = 0; i < s->tree.bone_count; i++)
        size += extent_of(&s->tree.bones[i]);
    s->unit = size > 0 ? 1 / size : 1;
    for (dg__sdls_bone *bone = s->tree.bones; bone < s->tree.bones + s->tree.bone_count; bone++) {
        bone->offset = dg__dvec_scale(bone->offset, s->unit);
        bone->joint.now.length = bone->joint.next.length = bone->joint.first_length *= s->unit;
    }
}

static dg__dvec in_tree(const solver *s, dg_vec3 point)
{
    dg__dvec way = dg__dvec_add(dg__dvec_of(point), -1, head_of(&s->joints[s->root].matrix));
    return dg__dvec_scale(dg__axes_apply(&s->to_tree, way), s->unit);
}

/* The paper clamps an error to half of a link's typical length. A bone that both turns and stretches is two links. */
static double max_error(const dg__sdls_bone *tip)
{
    double size = 0, links = 0;
    for (const dg__sdls_bone *bone = tip; bone != NULL; bone = bone->parent) {
        size += extent_of(bone);
        links += bone->joint.degrees > 1U << DG__STRETCHING ? 2 : 1;
    }
    return size / links / 2;
}

static dg_matrix without_shear(const dg_matrix *m)
{
    return dg__matrix_compose(dg__column(m, 3), dg__quat_normalize(dg__quat_of_sheared(m)), dg__factors_of(m).scale);
}

/* Location, rotation and scale, each by itself. */
static dg_matrix blend(const dg_matrix *from, const dg_matrix *to, float part)
{
    dg_matrix a = without_shear(from), b = without_shear(to);
    return dg__matrix_blend(&a, &b, part);
}

static dg_matrix matrix_in_tree(const solver *s, const dg_matrix *m, dg_vec3 point)
{
    return dg__axes_round(dg__axes_multiply(&s->to_tree, dg__axes_of(m)), in_tree(s, point));
}

static void add_goal(solver *s, const dg__ik_goal *goal)
{
    const dg__sdls_bone *tip = s->places[goal->tip].bone;
    dg_matrix target = matrix_in_tree(s, &goal->matrix, goal->target);
    s->scaling = goal->names_pole ? goal : s->scaling;
    if (s->scaling == NULL && goal->influence < 1) {
        const dg__ik_joint *joint = &s->joints[goal->tip];
        dg_vec3 tail = dg__transform_point(&joint->matrix, (dg_vec3){0, joint->length, 0});
        dg_matrix end = matrix_in_tree(s, &joint->matrix, tail);
        target = blend(&end, &target, goal->influence);
    }
    s->tree.goals[s->tree.goal_count++] = (dg__sdls_goal){.tip = tip,
                                                          .target = head_of(&target),
                                                          .rotation = dg__axes_normalize(dg__axes_of(&target)),
                                                          .weight = sqrt((double)goal->weight),
                                                          .turn_weight = sqrt((double)goal->turn_weight),
                                                          .max_error = max_error(tip)};
    s->tree.iterations = DG__MAX(s->tree.iterations, goal->rounds);
}

/* Blender stretches a tree if its first goal asks for that, and no other does. */
static bool stretches(const solver *s, uint32_t leader)
{
    for (uint32_t goal = leader + 1; goal < s->goal_count; goal++)
        if (s->leaders[goal] == leader && s->goals[goal].stretches)
            return false;
    return s->goals[leader].stretches;
}

static void mark_tree(const solver *s, uint32_t leader)
{
    for (uint32_t i = 0; i < s->joint_count; i++)
        s->places[i] = (place){.before = s->joints[i].matrix, .scale = 1, .is_solved = s->places[i].is_solved};
    for (uint32_t goal = leader; goal < s->goal_count; goal++)
        for (uint32_t left = s->leaders[goal] == leader ? s->goals[goal].length : 0, i = s->goals[goal].tip; left-- > 0;
             i = s->joints[i].parent)
            s->places[i].is_in_tree = s->places[i].is_solved = true;
}

static void build_tree(solver *s, uint32_t leader)
{
    s->root = root_of(s, &s->goals[leader]);
    s->tree.bone_count = s->tree.goal_count = s->tree.iterations = 0;
    s->scaling = NULL;
    for (uint32_t i = s->root; i < s->joint_count; i++)
        if (s->places[i].is_in_tree)
            add_bone(s, i, stretches(s, leader));
    normalize_size(s);
    for (uint32_t goal = leader; goal < s->goal_count; goal++)
        if (s->leaders[goal] == leader)
            add_goal(s, &s->goals[goal]);
    s->tilt = DG__UNIT_AXES;
    dg__sdls_place(&s->tree);
}

/* A pole acts only if some joint can move, and its goal is the tree's only one that seeks a place. */
static const dg__ik_goal *goal_with_pole(const solver *s, uint32_t leader)
{
    const dg__ik_goal *found = NULL;
    unsigned degrees = 0;
    for (uint32_t i = 0; i < s->tree.bone_count; i++)
        degrees |= s->tree.bones[i].joint.degrees;
    for (uint32_t goal = leader; goal < s->goal_count; goal++) {
        if (s->leaders[goal] != leader || s->goals[goal].weight == 0)
            continue;
        if (found != NULL || !s->goals[goal].has_pole)
            return NULL;
        found = &s->goals[goal];
    }
    return degrees != 0 ? found : NULL;
}

/* Axes at right angles: X along `line`, and Y across both that and `side`. */
static dg__axes look_along(dg__dvec line, dg__dvec side)
{
    dg__dvec across = dg__dvec_cross(line, side);
    return dg__axes_normalize((dg__axes){line, across, dg__dvec_cross(line, across)});
}

/* Points the whole chain at its target, and rolls it about that line until its side faces the pole. */
static void face_pole(solver *s, const dg__ik_goal *goal)
{
    dg__sdls_bone *root = s->tree.bones;
    const dg__sdls_goal *seeker = s->tree.goals;
    while (seeker->weight == 0)
        seeker++;
    double angle = goal->pole_angle;
    dg__axes from =
        look_along(s->places[goal->tip].bone->tail, dg__axes_apply(&root->axes, (dg__dvec){cos(angle), 0, sin(angle)}));
    dg__axes to = look_along(seeker->target, in_tree(s, goal->pole)), to_rest = dg__axes_transpose(root->rest);
    if (dg__dvec_length(from.y) == 0 || dg__dvec_length(to.y) == 0)
        return;
    dg__axes turn = dg__axes_multiply(&to, dg__axes_transpose(from));
    root->rest = dg__axes_multiply(&turn, root->rest);
    s->tilt = dg__axes_multiply(&to_rest, root->rest);
    dg__sdls_place(&s->tree);
}

/* Where a joint is if it only follows its parent. */
static dg_matrix carried(const solver *s, uint32_t index)
{
    uint32_t parent = s->joints[index].parent;
    dg__axes old = dg__axes_of(&s->places[parent].before), back = dg__axes_inverse(&old);
    dg__axes now = dg__axes_of(&s->joints[parent].matrix), change = dg__axes_multiply(&now, back);
    const dg_matrix *own = &s->places[index].before;
    dg__axes axes = dg__axes_multiply(&change, dg__axes_of(own));
    dg__dvec arm = dg__axes_apply(&change, dg__dvec_add(head_of(own), -1, head_of(&s->places[parent].before)));
    return dg__axes_round(axes, dg__dvec_add(head_of(&s->joints[parent].matrix), 1, arm));
}

/* Gives a bone, which has followed its parent, a part of the solver's turn about its own axes, and of its stretch. */
static void move_bone(solver *s, uint32_t index, float influence)
{
    place *own = &s->places[index];
    const dg__sdls_joint *joint = &own->bone->joint;
    dg__axes turn = index == s->root ? dg__axes_multiply(&s->tilt, joint->now.turn) : joint->now.turn;
    dg__axes back = dg__axes_transpose(own->first_turn), change = dg__axes_multiply(&back, turn);
    own->scale = joint->first_length > 0 ? joint->now.length / joint->first_length : 1;
    double scale = own->scale / (index == s->root ? 1 : s->places[s->joints[index].parent].scale);
    change =
        (dg__axes){dg__dvec_scale(change.x, scale), dg__dvec_scale(change.y, scale), dg__dvec_scale(change.z, scale)};
    if (influence < 1) {
        dg_matrix whole = dg__axes_round(change, (dg__dvec){0, 0, 0}), part = blend(&dg__identity, &whole, influence);
        change = dg__axes_of(&part);
    }
    dg_matrix *matrix = &s->joints[index].matrix;
    dg__axes old = dg__axes_of(matrix), unit = dg__axes_normalize(old), axes = dg__axes_multiply(&unit, change);
    axes.x = dg__dvec_resize(axes.x, dg__dvec_length(old.x) * dg__dvec_length(change.x));
    axes.y = dg__dvec_scale(axes.y, dg__dvec_length(old.y));
    axes.z = dg__dvec_resize(axes.z, dg__dvec_length(old.z) * dg__dvec_length(change.z));
    *matrix = dg__axes_round(axes, head_of(matrix));
}

static void move_joints(solver *s)
{
    for (uint32_t i = s->root; i < s->joint_count; i++) {
        if (!s->places[i].is_in_tree)
            continue;
        if (i != s->root)
            s->joints[i].matrix = carried(s, i);
        move_bone(s, i, s->scaling != NULL ? s->scaling->influence : 1);
    }
    /* A bone that an earlier tree has solved stays behind, as in Blender. */
    for (uint32_t i = s->root + 1; i < s->joint_count; i++) {
        uint32_t parent = s->joints[i].parent;
        if (!s->places[i].is_solved &&
            !dg__same_bits(&s->joints[parent].matrix, &s->places[parent].before, sizeof(dg_matrix)))
            s->joints[i].matrix = carried(s, i);
    }
}

bool dg__ik_solve_sdls(dg__ik_joint *joints, uint32_t joint_count, const dg__ik_goal *goals, uint32_t goal_count,
                       const dg_matrix *above, void *memory)
{
    solver s = {joints, goals, joint_count, goal_count, above, .places = memory, .tree.work_left = max_work};
    s.tree.bones = (dg__sdls_bone *)(s.places + joint_count);
    s.tree.goals = (dg__sdls_goal *)(s.tree.bones + joint_count);
    s.tree.memory = (double *)(s.tree.goals + goal_count);
    s.leaders =
        (uint32_t *)(s.tree.memory + dg__sdls_size((size_t)6 * goal_count, (size_t)DG__JOINT_DEGREES * joint_count));
    bool is_finished = true;
    for (uint32_t i = 0; i < joint_count; i++)
        s.places[i].is_solved = false;
    for (uint32_t goal = 0; goal < goal_count; goal++)
        s.leaders[goal] = find_leader(&s, goal);
    for (uint32_t goal = 0; goal < goal_count; goal++) {
        uint32_t leader = s.leaders[goal];
        if (!is_last_of_tree(&s, goal))
            continue;
        mark_tree(&s, leader);
        if (!has_influence(&s, leader))
            continue;
        build_tree(&s, leader);
        const dg__ik_goal *poled = goal_with_pole(&s, leader);
        if (poled != NULL)
            face_pole(&s, poled);
        is_finished &= dg__sdls_iterate(&s.tree);
        move_joints(&s);
    }
    return is_finished;
}
