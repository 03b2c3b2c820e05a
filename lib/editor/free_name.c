/* Names for copies. */
#include "editor/editing.h"

#include <inttypes.h>
#include <stdio.h>

enum { LAST_SCANNED = 999, SUFFIX_BYTES = sizeof ".18446744073709551615" };

typedef struct search {
    const dg_scene *scene;
    const dg__list *list;
    char *name, *suffix;
} search;

/* The length of the name without a dot and digits at its end. */
static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    bool is_numbered = dot != NULL && dot[1] != '\0' && dot[1 + strspn(dot + 1, "0123456789")] == '\0';
    return is_numbered ? (size_t)(dot - name) : strlen(name);
}

static bool is_taken(const search *s, uint64_t number)
{
    (void)snprintf(s->suffix, SUFFIX_BYTES, ".%03" PRIu64, number);
    return s->list == &dg__objects_list ? dg__object_find(s->scene, s->name) != 0
                                        : dg__item_find(s->scene, DG__ROOT, s->list, s->name) != 0;
}

/* The lowest free number up to 999. Beyond that it uses an exponential search, so that many copies stay cheap. */
static uint64_t find_number(const search *s)
{
    uint64_t taken = 0, unused = 1;
    while (is_taken(s, unused)) {
        taken = unused;
        unused = unused <= LAST_SCANNED ? unused + 1 : unused * 2;
    }
    while (unused - taken > 1) {
        uint64_t middle = taken + (unused - taken) / 2;
        *(is_taken(s, middle) ? &taken : &unused) = middle;
    }
    return unused;
}

char *dg__free_name(const dg_scene *scene, const dg__list *list, const char *name)
{
    size_t length = stem_length(name);
    char *room = dg__buffer_new(scene->heap, length + SUFFIX_BYTES);
    if (room == NULL)
        return NULL;
    search s = {scene, list, memcpy(room, name, length), room + length};
    (void)is_taken(&s, find_number(&s));
    return room;
}
