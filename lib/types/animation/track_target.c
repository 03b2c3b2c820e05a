#include "types/animation/track_target.h"

#include "base/table.h"
#include "pose/keys.h"

/* Where the role of this name is, or the gap where it would go. */
static uint32_t *place_of_role(const dg__track_resolver *resolver, const char *name)
{
    uint32_t size = resolver->role_places, at = dg__hash_string(name, 0) % size;
    while (resolver->roles[at] != 0 &&
           strcmp(dg__evaluated_at(resolver->eval, resolver->roles[at])->entry.name, name) != 0)
        at = (at + 1) % size;
    return &resolver->roles[at];
}

dg_status dg__track_resolver_open(dg__track_resolver *resolver, dg__eval *eval, dg__evaluated *object,
                                  dg__evaluated_list *passed)
{
    *resolver = (dg__track_resolver){.eval = eval, .object = object, .passed = passed, .role_places = 1};
    DG__EACH_EVALUATED (role, eval, object, &dg__roles_list)
        resolver->role_places += 2;
    DG__TRY(dg__buffer_replace(eval->heap, &resolver->roles, NULL, resolver->role_places * sizeof *resolver->roles));
    DG__EACH_EVALUATED (role, eval, object, &dg__roles_list)
        if (role->entry.name != NULL)
            *place_of_role(resolver, role->entry.name) = role->index;
    return DG_OK;
}

void dg__track_resolver_close(dg__track_resolver *resolver)
{
    dg__buffer_release(resolver->roles);
}

static void pass(dg__track_resolver *resolver, const dg__evaluated *evaluated)
{
    dg__evaluated_list *list = resolver->passed;
    if (evaluated == resolver->object || (list->count != 0 && list->copies[list->count - 1] == evaluated->index))
        return;
    if (list->count == DG__BUFFER_COUNT(list->copies)) {
        uint32_t *larger = dg__buffer_new(resolver->eval->heap, dg__grown_capacity(list->count) * sizeof *larger);
        if (larger == NULL) {
            resolver->status = DG_ENOMEM;
            return;
        }
        if (list->count != 0)
            memcpy(larger, list->copies, list->count * sizeof *larger);
        dg__buffer_release(list->copies);
        list->copies = larger;
    }
    list->copies[list->count++] = evaluated->index;
}

/* Each of these gives the rest of the path if it starts with what is sought, and otherwise NULL. */

static const char *skip_word(const char *path, const char *word)
{
    size_t length = strlen(word);
    return strncmp(path, word, length) == 0 ? path + length : NULL;
}

static const char *skip_name(const char *path, const char *name)
{
    if (name == NULL || path[0] != '[' || (path[1] != '\'' && path[1] != '"'))
        return NULL;
    char quote = path[1];
    for (path += 2; *path != quote; path++, name++) {
        path += *path == '\\';
        if (*name == '\0' || *path != *name)
            return NULL;
    }
    return *name == '\0' ? skip_word(path + 1, "]") : NULL;
}

static const char *skip_index(const char *path, uint32_t *index)
{
    enum { MAX_DIGITS = 9 };
    size_t digits = path[0] == '[' ? strspn(path + 1, "0123456789") : 0;
    if (digits == 0 || digits > MAX_DIGITS)
        return NULL;
    *index = 0;
    for (size_t i = 1; i <= digits; i++)
        *index = *index * 10 + (uint32_t)(path[i] - '0');
    return skip_word(path + 1 + digits, "]");
}

/* The path from its bracket on, if it goes into the list that `child` is in. */
static const char *skip_list(const char *path, const dg__evaluated *child)
{
    const dg__list *list = child->entry.list;
    /* A clip that moved a player could wait for itself. */
    if (list == &dg__players_list || (list->info.flags & DG_LIST_CHANNELS))
        return NULL;
    const char *rest = skip_word(path, list->info.path);
    return rest != NULL && rest[0] == '[' ? rest : NULL;
}

/* Takes one step down, and moves `*path` past it. NULL if there is no such child. */
static dg__evaluated *enter(dg__track_resolver *resolver, const dg__evaluated *owner, const char **path)
{
    uint32_t position = 0, index;
    DG__EACH_EVALUATED (child, resolver->eval, owner, NULL) {
        const char *key = skip_list(*path, child), *rest = key != NULL ? skip_name(key, child->entry.name) : NULL;
        if (key != NULL && rest == NULL && (rest = skip_index(key, &index)) != NULL && index != position++)
            continue;
        if (rest != NULL) {
            *path = rest + (rest[0] == '.');
            return child;
        }
    }
    /* An owner does not always hear that a child was renamed. */
    DG__EACH_EVALUATED (child, resolver->eval, owner, NULL)
        if (skip_list(*path, child) != NULL)
            pass(resolver, child);
    return NULL;
}

/* Fills `aim` if all that is left of the path is a property of `evaluated`. */
static bool end_at(dg__evaluated *evaluated, const char *path, dg__track_target *aim)
{
    const char *implied = evaluated->entry.list->info.value;
    for (uint32_t i = 0; i < evaluated->entry.type->visible_count; i++) {
        const dg_property_info *row = &evaluated->entry.type->properties[i];
        const char *rest = skip_word(path, row->name);
        uint32_t first = 0, width = row->width;
        if (rest == NULL && dg__compare_names(implied, row->name) == 0)
            rest = path;
        if (rest != NULL && rest[0] != '\0') {
            rest = skip_index(rest, &first);
            width = 1;
        }
        if (rest == NULL || rest[0] != '\0' || first >= row->width)
            continue;
        const dg_property_info *whole = dg__property_at(evaluated->entry.type, row->offset);
        if (row->type != DG_FLOAT || whole == NULL || whole->width > DG__MAX_TRACK_WIDTH ||
            (row->flags & (DG_PROPERTY_FIXED | DG_PROPERTY_READ_ONLY))) {
            *aim = (dg__track_target){.fault = "that property cannot be animated"};
            return true;
        }
        first += (uint32_t)((row->offset - whole->offset) / sizeof(float));
        *aim =
            (dg__track_target){evaluated, whole, (uint8_t)first, (uint8_t)DG__MIN(width, whole->width - first), NULL};
        return true;
    }
    return false;
}

dg__track_target dg__find_track_target(dg__track_resolver *resolver, const dg__track_settings *track)
{
    dg__evaluated *evaluated = resolver->object;
    if (track->role != NULL) {
        const dg__evaluated *role = dg__evaluated_at(resolver->eval, *place_of_role(resolver, track->role));
        if (role == NULL)
            return (dg__track_target){.fault = "the object has no such role"};
        if ((evaluated = dg__evaluated_of(resolver->eval, dg__reference_at(role->settings, 0))) == NULL)
            return (dg__track_target){0};
    }
    dg__track_target aim = {.fault = "the path leads to nothing that a clip can move"};
    for (const char *path = track->path != NULL ? track->path : ""; evaluated != NULL;
         evaluated = enter(resolver, evaluated, &path)) {
        bool is_found = end_at(evaluated, path, &aim);
        /* An object's properties are fixed, and the role's owner hears if the object goes. */
        if (!is_found || evaluated->entry.object == 0)
            pass(resolver, evaluated);
        if (is_found)
            break;
    }
    return aim;
}
