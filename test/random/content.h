/* All that was written to a scene, read back through the public calls. */
#ifndef DG_TEST_RANDOM_CONTENT_H
#define DG_TEST_RANDOM_CONTENT_H

#include "random/random.h"

enum { MOST_PROPERTIES = 96 };

typedef struct authored {
    dg_item item, owner;
    dg_item parent, next_sibling; /* of an object */
    uint64_t list, label;         /* hashes */
    uint64_t values[MOST_PROPERTIES];
} authored;

/* Owners come before their items, and each list is in order. The caller frees `items`. */
typedef struct content {
    authored *items;
    uint32_t count;
} content;

content read_content(dg_scene *scene);
/* It covers handles, ids and every order too. */
uint64_t digest_content(dg_scene *scene);

/* Polls the feed, asserts that it lists just what leads from `known` to the scene, and brings `known` up to date. */
void follow_feed(content *known, dg_scene *scene, dg_feed feed, const char *context);

#endif
