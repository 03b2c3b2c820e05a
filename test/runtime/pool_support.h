/* What the tests of pools share: a car of ten objects, with a constraint, a modifier and a driver. */
#ifndef DG_TEST_POOL_SUPPORT_H
#define DG_TEST_POOL_SUPPORT_H

#include "support.h"

enum { CAR_OBJECTS = 10 };

/* The car is hidden. The scene also has the objects Road and Camera, and the collection Traffic. */
stage open_garage(const dg_scene_options *options);
/* `options` need not have its size set. */
dg_pool pool_of_cars(const stage *s, dg_pool_options options);
dg_object spawn_at(const stage *s, dg_pool pool, float x);
dg_object copy_of(const stage *s, dg_object root, const char *name);
void expect_counts(const stage *s, dg_pool pool, uint32_t made, uint32_t live, uint32_t idle);
/* Asserts that the snapshot has an untouched car at `x`. */
void expect_car(const stage *s, dg_object root, float x);
/* Changes one thing of every sort in an instance, and ties the rest of the scene to it. */
void wreck(const stage *s, dg_object root);
uint32_t count_items(const stage *s, dg_item owner, const char *list);

#endif
