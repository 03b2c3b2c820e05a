/* What the tests of saving share. */
#ifndef DG_TEST_SAVE_SUPPORT_H
#define DG_TEST_SAVE_SUPPORT_H

#include "support.h"

#include <depsgraph/save.h>

/* The scene as a file's text, which the caller frees. */
char *saved_text(dg_scene *scene);

/* Loads into `copy`, which is empty, what `s` saves. Asserts the same content, results and saved bytes. */
void expect_survival(stage *s, stage *copy, const char *context);

/* The same with a new scene, which the caller closes. */
stage reloaded(stage *s);

/* Whether the saved text holds `words`, in which ` stands for a double quote. Spaces and line ends do not count. */
bool is_saved_with(dg_scene *scene, const char *words);

#endif
