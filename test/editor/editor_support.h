/* What the tests of an editor's calls share. */
#ifndef DG_TEST_EDITOR_SUPPORT_H
#define DG_TEST_EDITOR_SUPPORT_H

#include "support.h"

#include <depsgraph/editor.h>

/* For open_stage: a character that uses every way of referring to something by name. It has no diagnostics. */
extern const char character_scene[];

/* Calls `visit` on every item below `owner`, each before what it owns. */
void each_item(dg_scene *scene, dg_item owner, void (*visit)(dg_scene *scene, dg_item item, void *user), void *user);
/* A hash of the paths and properties of all items, in their order. */
uint64_t content_hash(dg_scene *scene);
const char *text_at(const stage *s, const char *path);

/*
 * Makes an edit of the character, and checks that a rollback and an undo take it back, and that a refusal of any one
 * allocation leaves nothing of it.
 */
void expect_atomic(dg_status (*change)(const stage *s));

#endif
