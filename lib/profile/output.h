/* What the writers share: escaping, and handing text to the caller. */
#ifndef DG_PROFILE_OUTPUT_H
#define DG_PROFILE_OUTPUT_H

#include "scene/scene.h"

#include <depsgraph/profile.h>

typedef enum dg__syntax {
    DG__PLAIN, /* for a terminal */
    DG__JSON,  /* inside quotes; safe in a script element too */
    DG__DOT    /* inside the quotes of a label */
} dg__syntax;

/* `before` and `after` are added as they are. The second function escapes the node's path. */
void dg__add_escaped(dg__text *text, dg__syntax syntax, const char *before, const char *string, const char *after);
void dg__add_escaped_node(dg__text *text, dg__syntax syntax, const char *before, const dg__eval *eval, uint32_t node,
                          const char *after);
/* Its path and, in brackets, its kind. */
void dg__print_node(dg__text *text, const dg__eval *eval, uint32_t node);
/* Never NULL. */
const char *dg__kind_name(const dg_graph *graph, uint32_t kind);

/* Hands the text over unless `status` is a failure, frees it, and explains what went wrong. */
dg_status dg__deliver_text(dg_scene *scene, dg__text *text, dg_status status, dg_text_function write, void *user);

static inline double dg__milliseconds(uint64_t ns)
{
    return (double)ns / 1e6;
}

#endif
