#include "eval/path.h"

void dg__path_open(dg__path *path, dg__heap *heap, const char *text)
{
    memset(path, 0, offsetof(dg__path, short_name));
    path->start = path->at = text;
    path->heap = heap;
    path->place.element = path->place.component = DG__ALL;
}

static dg_status expect(dg__path *path, const char *expected)
{
    path->expected = expected;
    return DG_ESYNTAX;
}

static bool is_index(const char *at)
{
    return at[0] == '[' && at[1] >= '0' && at[1] <= '9';
}

static bool is_name(const char *at)
{
    return at[0] == '[' && (at[1] == '\'' || at[1] == '"');
}

static dg_status close_bracket(dg__path *path)
{
    if (*path->at != ']')
        return expect(path, "]");
    path->at++;
    return DG_OK;
}

static dg_status read_index(dg__path *path, uint32_t *index)
{
    if (!is_index(path->at))
        return expect(path, "an index in brackets");
    for (path->at++, path->index = 0; *path->at >= '0' && *path->at <= '9'; path->at++)
        path->index = (uint32_t)DG__MIN(path->index * UINT64_C(10) + (uint64_t)(*path->at - '0'), DG__ALL - 1);
    *index = path->index;
    return close_bracket(path);
}

static dg_status read_name(dg__path *path)
{
    char quote = path->at[1], *name = path->short_name;
    size_t length = 0;
    for (path->at += 2; *path->at != quote; path->at++) {
        path->at += *path->at == '\\';
        if (*path->at == '\0')
            return expect(path, "a closing quote");
        if (length == DG__MAX_NAME_BYTES) {
            DG__TRY(dg__buffer_replace(path->heap, &path->long_name, NULL, length + strlen(path->at)));
            name = memcpy(path->long_name, name, length);
        }
        name[length++] = *path->at;
    }
    name[length] = '\0';
    path->name = name;
    path->at++;
    return close_bracket(path);
}

/* The length of `name` if the path goes on with all of it, and otherwise 0. */
DG__INLINE size_t match(const char *at, const char *name)
{
    size_t length = 0;
    while (name[length] != '\0' && name[length] == at[length])
        length++;
    return name[length] == '\0' && (at[length] == '\0' || at[length] == '.' || at[length] == '[') ? length : 0;
}

/* Names may hold dots, so the longest match wins. */
static const dg_property_info *match_row(const char *at, const dg_property_info *rows, size_t *length)
{
    const dg_property_info *best = NULL;
    for (; rows->name != NULL && at[*length] != '\0'; rows++) {
        size_t matched = rows->flags & DG__PROPERTY_HIDDEN ? 0 : match(at, rows->name);
        if (matched > *length) {
            *length = matched;
            best = rows;
        }
    }
    return best;
}

/* The list that the path goes on with, if its spelling is longer than `*length`. */
static const dg__list *match_list(const char *at, const dg__type *type, size_t *length)
{
    const dg__list *best = NULL;
    for (uint32_t i = 0; i < type->list_count && at[*length] != '\0'; i++) {
        const dg_list_info *list = &type->lists[i]->info;
        if (list->path[0] == '\0' && is_name(at))
            return type->lists[i];
        size_t matched = match(at, list->path[0] == '\0' ? list->name : list->path);
        if (matched > *length) {
            *length = matched;
            best = type->lists[i];
        }
    }
    return best;
}

static dg_status refuse_word(dg__path *path)
{
    return strcspn(path->at, ".[") == 0 ? expect(path, "a name") : DG_ENOTFOUND;
}

/* Reads what follows a property's name, to the end of the path. */
static dg_status finish_property(dg__path *path, const dg_property_info *property)
{
    dg__place *place = &path->place;
    size_t length = 0;
    place->property = property;
    if ((property->flags & DG_PROPERTY_ARRAY) && *path->at == '[')
        DG__TRY(read_index(path, &place->element));
    if (property->type == DG_RECORD && place->element != DG__ALL && *path->at == '.') {
        if ((place->field = match_row(++path->at, property->fields, &length)) == NULL)
            return refuse_word(path);
        path->at += length;
    }
    uint32_t width = dg__property_width(place->field != NULL ? place->field : property);
    if ((width > 1 || path->is_lenient) && *path->at == '[') {
        DG__TRY(read_index(path, &place->component));
        if (place->component >= width)
            return DG_ERANGE;
    }
    return *path->at == '\0' ? DG_OK : expect(path, "the end");
}

const dg_property_info *dg__value_property(const dg__type *type, const dg__list *list)
{
    size_t length = 0;
    return list != NULL && list->info.value != NULL ? match_row(list->info.value, type->properties, &length) : NULL;
}

static dg_status read_step(dg__path *path, const dg__type *type, const dg__list *list)
{
    size_t length = 0;
    if (is_index(path->at) && dg__value_property(type, list) != NULL)
        return finish_property(path, dg__value_property(type, list));
    if (path->at != path->start && path->is_lenient)
        path->at += *path->at == '.';
    else if (path->at != path->start && *path->at != '[' && (*path->at++ != '.' || *path->at == '['))
        return expect(path, "a dot and a name, or a bracket");
    const dg_property_info *property = match_row(path->at, type->properties, &length);
    path->place.list = match_list(path->at, type, &length);
    path->at += length;
    if (path->place.list == NULL)
        return property != NULL ? finish_property(path, property) : refuse_word(path);
    if (*path->at == '\0')
        return DG_OK;
    path->key = path->at;
    if (is_index(path->at))
        return read_index(path, &path->index);
    return is_name(path->at) ? read_name(path) : expect(path, "a quoted name or an index in brackets");
}

bool dg__path_step(dg__path *path, const dg__type *type, const dg__list *list)
{
    path->key = path->name = NULL;
    path->place.list = NULL;
    path->status = *path->at != '\0' ? read_step(path, type, list) : DG_OK;
    return path->status == DG_OK && path->key != NULL;
}
