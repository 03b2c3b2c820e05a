/*
 * Rewrites the tracks of clips after a rename. A track resolves relative to the object that plays it, so players of one
 * clip may disagree on whether it passes through the renamed item. Those for which it does get a copy of the clip.
 * NLA strips and ACTION constraints count as players here.
 */
#include "editor/rename.h"

#include "eval/path.h"
#include "scene/duplicate.h"
#include "types/animation/nla.h"
#include "types/constraints/action.h"

/* What the renaming does to one track for one player. */
typedef struct track_effect {
    enum { UNRESOLVED, UNAFFECTED, ROLE_RENAMED, PATH_RENAMED } kind;
    const char *start, *end; /* the brackets in the path that hold the old name */
} track_effect;

static track_effect trace_path(const dg_scene *scene, uint32_t item, const char *text)
{
    dg__path path;
    track_effect found = {.kind = UNAFFECTED};
    dg__path_open(&path, scene->heap, text != NULL ? text : "");
    path.is_lenient = true;
    while (found.kind == UNAFFECTED &&
           dg__path_step(&path, dg__entry_of(scene, item)->type, dg__entry_of(scene, item)->list)) {
        item = path.name != NULL ? dg__item_find(scene, item, path.place.list, path.name)
                                 : dg__child_at(scene->directory, item, path.place.list, path.index);
        if (item == 0 || (path.name != NULL && scene->items[item].is_visited))
            found = (track_effect){item == 0 ? UNRESOLVED : PATH_RENAMED, path.key, path.at};
    }
    dg__path_close(&path);
    return found;
}

/* Where a player's settings hold its clip. */
static uint32_t clip_offset(const dg_scene *scene, uint32_t player)
{
    const dg__type *type = dg__entry_of(scene, player)->type;
    if (type->class_ == &dg__player_class)
        return offsetof(dg__player_settings, clip);
    return dg__is_action_constraint(type) ? type->own_offset : 0;
}

static track_effect trace(const dg__renaming *r, uint32_t player, uint32_t track)
{
    const dg_scene *scene = r->scene;
    const dg__track_settings *settings = dg__settings_of(scene, track);
    uint32_t start = dg__item_outermost(scene, player);
    if (dg__entry_of(scene, player)->list != &dg__players_list) {
        const dg__action_use *use =
            (const void *)((const char *)dg__settings_of(scene, player) + clip_offset(scene, player));
        return dg__compare_names(settings->role, use->action_slot) == 0 ? trace_path(scene, start, settings->path)
                                                                        : (track_effect){.kind = UNRESOLVED};
    }
    if (settings->role == NULL)
        return trace_path(scene, start, settings->path);
    uint32_t role = dg__item_find(scene, start, &dg__roles_list, settings->role);
    if (role == 0 || scene->items[role].is_visited)
        return (track_effect){.kind = role == 0 ? UNRESOLVED : ROLE_RENAMED};
    if ((start = dg__target_of(scene, dg__reference_at(dg__settings_of(scene, role), 0))) == 0)
        return (track_effect){.kind = strcmp(settings->role, r->old) == 0 ? UNAFFECTED : UNRESOLVED};
    return trace_path(scene, start, settings->path);
}

static uint32_t clip_of(const dg_scene *scene, uint32_t player)
{
    return dg__reference_at(dg__settings_of(scene, player), clip_offset(scene, player)).index;
}

static bool is_player(const dg_scene *scene, uint32_t item)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    return entry->list == &dg__players_list || entry->list == &dg__strips_list ||
           entry->list == &dg__inner_strips_list || dg__is_action_constraint(entry->type);
}

static bool is_affected(const dg__renaming *r, uint32_t player)
{
    DG__EACH_CHILD (track, r->scene, clip_of(r->scene, player), &dg__tracks_list)
        if (trace(r, player, track).kind >= ROLE_RENAMED)
            return true;
    return false;
}

/* Whether rewriting the clip for `lead` leaves it right for `other`, which plays it too. */
static bool agrees(const dg__renaming *r, uint32_t lead, uint32_t other)
{
    DG__EACH_CHILD (track, r->scene, clip_of(r->scene, other), &dg__tracks_list)
        if (trace(r, lead, track).kind >= ROLE_RENAMED && trace(r, other, track).kind == UNAFFECTED)
            return false;
    return true;
}

static dg_status rewrite_path(const dg__renaming *r, uint32_t track, track_effect found)
{
    const char *path = ((const dg__track_settings *)dg__settings_of(r->scene, track))->path;
    dg__text text = {.heap = r->scene->heap};
    dg__text_add(&text, "%.*s", (int)(found.start - path), path);
    dg__text_add_key(&text, r->name);
    dg__text_add(&text, "%s", found.end);
    /* Texts are compared as whole buffers, so it must have no room to spare. */
    const char *exact = text.failed ? NULL : dg__string_copy(r->scene->heap, text.data);
    dg_status status =
        exact == NULL ? DG_ENOMEM : dg__store_text(r->scene, track, offsetof(dg__track_settings, path), exact);
    dg__buffer_release(exact);
    dg__text_free(&text);
    return status;
}

static dg_status rewrite_clip(const dg__renaming *r, uint32_t lead)
{
    DG__EACH_CHILD (track, r->scene, clip_of(r->scene, lead), &dg__tracks_list) {
        track_effect found = trace(r, lead, track);
        if (found.kind == ROLE_RENAMED)
            DG__TRY(dg__store_text(r->scene, track, offsetof(dg__track_settings, role), r->name));
        else if (found.kind == PATH_RENAMED)
            DG__TRY(rewrite_path(r, track, found));
    }
    return DG_OK;
}

static dg_status copy_clip(dg_scene *scene, uint32_t clip, uint32_t *copy)
{
    const char *name = dg__entry_of(scene, clip)->name;
    if (name != NULL && (name = dg__free_name(scene, &dg__clips_list, name)) == NULL)
        return DG_ENOMEM;
    dg_status status = dg__copy_item(scene, clip, DG__ROOT, name, copy);
    dg__buffer_release(name);
    return status;
}

/* Moves `lead` to a copy of its clip, with the other players that need the same. */
static dg_status split_off(const dg__renaming *r, uint32_t lead)
{
    dg_scene *scene = r->scene;
    uint32_t clip = clip_of(scene, lead), copy;
    DG__TRY(copy_clip(scene, clip, &copy));
    for (uint32_t relation = dg__first_relation_to(scene, clip), next; relation != 0; relation = next) {
        uint32_t player = scene->references.relations[relation].holder;
        next = scene->references.relations[relation].next_of_target;
        if (!is_player(scene, player) || !is_affected(r, player) || !agrees(r, lead, player))
            continue;
        char *draft = dg__item_draft(scene, player);
        if (draft != NULL)
            *(dg_item *)(draft + clip_offset(scene, player)) = dg__handle_of(scene, copy);
        DG__TRY(dg__store_draft(scene, player, draft));
    }
    return DG_OK;
}

static dg_status follow_player(const dg__renaming *r, uint32_t lead)
{
    dg_scene *scene = r->scene;
    if (clip_of(scene, lead) == 0 || !is_affected(r, lead))
        return DG_OK;
    DG__TRY(dg__check_follower(r, lead));
    bool is_agreed = true;
    DG__EACH_USER (other, scene, clip_of(scene, lead))
        is_agreed = is_agreed && (!is_player(scene, other) || agrees(r, lead, other));
    if (!is_agreed)
        DG__TRY(split_off(r, lead));
    return rewrite_clip(r, lead);
}

/* The players among `item` and all that it owns. */
static dg_status follow_tree(const dg__renaming *r, uint32_t item)
{
    if (is_player(r->scene, item))
        DG__TRY(follow_player(r, item));
    DG__EACH_CHILD (child, r->scene, item, NULL)
        DG__TRY(follow_tree(r, child));
    return DG_OK;
}

/* By place, since a walk of an object's children would pass all of its pose bones. */
static dg_status follow_list(const dg__renaming *r, uint32_t owner, const dg__list *list)
{
    for (uint32_t i = 0, item; (item = dg__child_at(r->scene->directory, owner, list, i)) != 0; i++)
        DG__TRY(follow_tree(r, item));
    return DG_OK;
}

dg_status dg__rename_in_tracks(const dg__renaming *r)
{
    dg_scene *scene = r->scene;
    for (uint32_t i = 0; i < r->count; i++) {
        uint32_t start = dg__item_outermost(scene, r->items[i]);
        DG__TRY(follow_list(r, start, &dg__players_list));
        DG__TRY(follow_list(r, start, &dg__nla_list));
        /* An ACTION constraint reads only the curves of its own bone. */
        if (start != r->items[i])
            DG__TRY(follow_tree(r, r->items[i]));
        DG__EACH_USER (role, scene, start)
            if (dg__entry_of(scene, role)->list == &dg__roles_list)
                DG__TRY(follow_list(r, dg__entry_of(scene, role)->owner, &dg__players_list));
    }
    return DG_OK;
}
