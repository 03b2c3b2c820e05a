/* Reads a path, whose grammar is in item.h, one list at a time. The caller finds each item that it names. */
#ifndef DG_EVAL_PATH_H
#define DG_EVAL_PATH_H

#include "eval/settings.h"

#define DG__ALL UINT32_MAX

/* Where a path leads. */
typedef struct dg__place {
    dg_item item; /* the caller's to fill */
    const dg__list *list;
    const dg_property_info *property;
    const dg_property_info *field; /* of one of the property's records */
    uint32_t element;              /* of an array, or DG__ALL. The caller checks it against the array's length. */
    uint32_t component;            /* of an element or a field, or DG__ALL */
} dg__place;

typedef struct dg__path {
    const char *start, *at;
    bool is_lenient; /* as tracks are: a dot after a bracket may be missing, and a lone float may have the index 0 */
    dg__place place;
    /* The last item's key: where its bracket opens, and its name, or NULL and its position. */
    const char *key, *name;
    uint32_t index;
    /* DG_ESYNTAX: `expected` was, at `at`. DG_ENOTFOUND: the word at `at` is unknown. DG_ERANGE: `index` is. */
    dg_status status;
    const char *expected;
    dg__heap *heap;
    char *long_name, short_name[DG__MAX_NAME_BYTES + 1];
} dg__path;

void dg__path_open(dg__path *path, dg__heap *heap, const char *text);
/*
 * Reads on from an item of `type`, which is in `list`. True if the path goes on into an item of `place.list`. Otherwise
 * it has failed, or has ended at a property, at a list, or at the item itself.
 */
bool dg__path_step(dg__path *path, const dg__type *type, const dg__list *list);
/* The property that an item of such a list stands for, or NULL. */
const dg_property_info *dg__value_property(const dg__type *type, const dg__list *list);

static inline void dg__path_close(dg__path *path)
{
    if (path->long_name != NULL)
        dg__buffer_release(path->long_name);
}

#endif
