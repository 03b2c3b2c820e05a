#include "types/character/joint_pairs.h"

#include "types/animation/joint_names.h"

static const dg__evaluated *character_of(const dg__clip_pose *pose)
{
    return dg__evaluated_of_object(pose->scene->eval, pose->object.index);
}

static const dg__evaluated *role_named(const dg__clip_pose *pose, const char *name)
{
    const dg__evaluated *character = character_of(pose);
    return character != NULL ? dg__evaluated_find(pose->scene->eval, character, &dg__roles_list, name) : NULL;
}

/* 0 if there is none. The character and its ancestors are not among its joints. */
static uint32_t joint_named(const dg__clip_pose *pose, const char *name)
{
    const dg__evaluated *character = character_of(pose);
    uint32_t place =
        character != NULL ? dg__pose_find(pose, dg__find_joint(pose->scene->eval, NULL, character, name)) : 0;
    return place > pose->character ? place : 0;
}

static const char *without_prefix(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon != NULL ? colon + 1 : name;
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool are_alike(const char *a, const char *b)
{
    for (a = without_prefix(a), b = without_prefix(b); *a != '\0' && lower_case(*a) == lower_case(*b); a++)
        b++;
    return *a == *b;
}

/* The map's two names, or NULL. */
static const char *const *entry_for(const dg__joint_pairs *pairs, const char *name)
{
    for (size_t i = 0; name != NULL && i < pairs->options->map_count; i++)
        if (strcmp(pairs->options->map[2 * i], name) == 0)
            return &pairs->options->map[2 * i];
    return NULL;
}

bool dg__is_left_out(const dg__joint_pairs *pairs, const char *name)
{
    const char *const *entry = entry_for(pairs, name);
    return entry != NULL && entry[1] == NULL;
}

const char *dg__paired_role(const dg__joint_pairs *pairs, const char *role)
{
    const char *const *entry = entry_for(pairs, role);
    const dg__evaluated *same = role_named(pairs->target, entry != NULL ? entry[1] : role);
    if (same != NULL || entry != NULL)
        return same != NULL ? same->entry.name : NULL;
    DG__EACH_EVALUATED (each, pairs->target->scene->eval, character_of(pairs->target), &dg__roles_list)
        if (each->entry.name != NULL && are_alike(each->entry.name, role))
            return each->entry.name;
    return NULL;
}

static void pair_if_free(const dg__joint_pairs *pairs, uint32_t source, uint32_t target)
{
    if (source == 0 || target == 0 || pairs->of_source[source] != 0 || pairs->of_target[target] != 0)
        return;
    pairs->of_source[source] = target;
    pairs->of_target[target] = source;
}

static dg_status fail_unknown(const dg__clip_pose *pose, const char *name)
{
    return DG__FAIL(pose->scene, DG_ENOTFOUND, dg_object_item(pose->object), NULL,
                    "has no joint '%s', which the map names", name);
}

static dg_status pair_by_entry(const dg__joint_pairs *pairs, const char *from, const char *to)
{
    dg_scene *scene = pairs->source->scene;
    if (from == NULL)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "a pair in the map starts with NULL");
    uint32_t source = joint_named(pairs->source, from),
             target = to != NULL ? joint_named(pairs->target, to) : DG__LEFT_OUT;
    if (source == 0) {
        /* The map may also pair roles that are no joints, such as those of materials. */
        if (to != NULL && role_named(pairs->source, from) == NULL)
            return fail_unknown(pairs->source, from);
        return to == NULL || role_named(pairs->target, to) != NULL ? DG_OK : fail_unknown(pairs->target, to);
    }
    if (target == 0)
        return fail_unknown(pairs->target, to);
    if (pairs->of_source[source] == target)
        return DG_OK;
    if (pairs->of_source[source] != 0)
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(pairs->source->object), NULL, "the map has '%s' twice", from);
    if (to != NULL && pairs->of_target[target] != 0)
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(pairs->target->object), NULL,
                        "both '%s' and '%s' are mapped to '%s'", pairs->source->joints[pairs->of_target[target]].name,
                        from, to);
    pairs->of_source[source] = target;
    if (to != NULL)
        pairs->of_target[target] = source;
    return DG_OK;
}

/* Armatures of one character may have bones of the same name, which only their roles tell apart. */
static uint32_t bone_in_same_role(const dg__clip_pose *pose, const dg__posed_joint *bone)
{
    dg__eval *eval = pose->scene->eval;
    const dg__evaluated *role = bone->bone != NULL ? role_named(pose, bone->role) : NULL;
    const dg__evaluated *object = role != NULL ? dg__role_target(eval, role) : NULL;
    uint32_t place = object != NULL && object->entry.object != 0
                         ? dg__pose_find(pose, dg__object_find_bone(eval, object, bone->name))
                         : 0;
    return place > pose->character ? place : 0;
}

static void pair_by_names(const dg__joint_pairs *pairs)
{
    const dg__clip_pose *source = pairs->source, *target = pairs->target;
    for (uint32_t from = source->character + 1; from < source->count; from++)
        pair_if_free(pairs, from, bone_in_same_role(target, &source->joints[from]));
    for (uint32_t from = source->character + 1; from < source->count; from++)
        pair_if_free(pairs, from, joint_named(target, source->joints[from].name));
    /* An object may fill several roles, and is named for the first. */
    if (character_of(source) != NULL)
        DG__EACH_EVALUATED (role, source->scene->eval, character_of(source), &dg__roles_list)
            pair_if_free(pairs, joint_named(source, role->entry.name), joint_named(target, role->entry.name));
    for (uint32_t from = source->character + 1; from < source->count; from++) {
        const char *name = source->joints[from].name;
        for (uint32_t to = target->character + 1; name != NULL && pairs->of_source[from] == 0 && to < target->count;
             to++)
            if (pairs->of_target[to] == 0 && target->joints[to].name != NULL &&
                are_alike(name, target->joints[to].name))
                pair_if_free(pairs, from, to);
    }
}

dg_status dg__pair_joints(dg__joint_pairs *pairs, dg__scratch *scratch)
{
    pairs->of_source = dg__scratch_filled(scratch, pairs->source->count, sizeof(uint32_t), 0);
    pairs->of_target = dg__scratch_filled(scratch, pairs->target->count, sizeof(uint32_t), 0);
    if (scratch->failed)
        return DG_ENOMEM;
    for (size_t i = 0; i < pairs->options->map_count; i++)
        DG__TRY(pair_by_entry(pairs, pairs->options->map[2 * i], pairs->options->map[2 * i + 1]));
    pair_by_names(pairs);
    return DG_OK;
}
