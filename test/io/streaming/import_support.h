/* What the tests of imports share. */
#ifndef DG_TEST_IMPORT_SUPPORT_H
#define DG_TEST_IMPORT_SUPPORT_H

#include "random/random.h"

#include <depsgraph/import.h>

/* A scene file from members as open_stage takes them. The caller frees it. */
char *scene_text(const char *members);
/* Starts an import, and waits until the text is read. `options` may be NULL. */
dg_import *read_text(dg_scene *scene, const char *text, const dg_import_options *options);
/* The same from members. */
dg_import *read_members(dg_scene *scene, const char *members, const dg_import_options *options);
void wait_until_read(dg_import *import);

dg_import_progress progress_of(const dg_import *import);
bool is_at_rest(const dg_import *import);
/* Makes a step and a frame in turn until it rests, with no error. Gives the number of steps. */
uint32_t run_import(stage *s, dg_import *import, uint32_t work);
/* Unloads and destroys it. */
void unload_import(stage *s, dg_import *import, uint32_t work);
/* All of them, at any depth. */
uint32_t count_all_items(dg_scene *scene, dg_item owner);

#endif
