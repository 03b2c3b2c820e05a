/*
 * Finds items by name and by position, and spells their paths. The editing side and the evaluating side each have a
 * directory of their own, so the same code serves both.
 */
#ifndef DG_EVAL_DIRECTORY_H
#define DG_EVAL_DIRECTORY_H

#include "base/table.h"
#include "eval/settings.h"

/* An object's name and id. */
typedef struct dg__label {
    const char *name;
    uint64_t id; /* 0: the default */
} dg__label;

typedef struct dg__directory {
    void *side;
    const dg__entry *(*entry)(const void *side, uint32_t item);
    dg__label *const *labels; /* the side's array by object, which may move or be NULL */
    dg__heap *heap;
    dg__table names;                     /* of items, by their owner and their name */
    struct dg__position_node *positions; /* by item: see positions.c */
} dg__directory;

static inline const dg__entry *dg__entry_in(const dg__directory *directory, uint32_t item)
{
    return directory->entry(directory->side, item);
}

/* directory.c */

/* Adds the item's name to `names`, which has room, or removes it. */
void dg__directory_list_name(dg__directory *directory, uint32_t item, bool is_listed);
/* 0 if `name` is NULL or not there. */
uint32_t dg__child_named(const dg__directory *directory, uint32_t owner, const dg__list *list, const char *name);
/* `directory` is a buffer, or NULL. */
void dg__directory_free(dg__directory *directory);

void dg__add_object_path(dg__text *text, const dg__directory *directory, uint32_t object);
/* Adds nothing for the scene itself. */
void dg__add_item_path(dg__text *text, dg__directory *directory, uint32_t item);
/* The path of the float at `offset` of the item's settings. */
void dg__add_float_path(dg__text *text, dg__directory *directory, uint32_t item, uint32_t offset);
/* Adds `rest`, a path from an item, to that item's path, which began at `start` of the text. */
void dg__add_path_tail(dg__text *text, size_t start, const char *rest);

/* positions.c. Positions count from 0 in each list. These take logarithmic time, and are not for kernels. */

/* 0 past the end. */
uint32_t dg__child_at(dg__directory *directory, uint32_t owner, const dg__list *list, uint32_t position);
/* How many items of the list come before `item`; all of them if that is 0. */
uint32_t dg__children_before(dg__directory *directory, uint32_t owner, const dg__list *list, uint32_t item);

/* Whether the owner's children are indexed. The side must then report each that comes or goes, or drop the index. */
bool dg__positions_are_indexed(const dg__directory *directory, uint32_t owner);
void dg__positions_drop(dg__directory *directory, uint32_t owner);
/* A `position` past the end of its list appends. */
void dg__positions_insert(dg__directory *directory, uint32_t item, uint32_t position);
void dg__positions_remove(dg__directory *directory, uint32_t item);

#endif
