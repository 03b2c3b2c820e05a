/* The modifiers that make new faces. */
#ifndef DG_TYPES_MODIFIERS_GENERATORS_H
#define DG_TYPES_MODIFIERS_GENERATORS_H

#include "geometry/layout.h"
#include "geometry/scratch.h"
#include "types/modifiers/modifier.h"

/* One run of a generator, whose input has at least one vertex. */
typedef struct dg__generation {
    dg_call *call;
    const dg__context *context;
    dg__scratch *scratch; /* released after the run */
    dg__layout **cache;
    const dg__mesh *input;
    dg__mesh *made; /* if left NULL, the input passes through */
} dg__generation;

typedef struct dg__generator {
    dg_type_info info; /* without `user` */
    dg_status (*generate)(dg__generation *run, const void *settings);
} dg__generator;

extern const dg__generator dg__array_generator, dg__mirror_generator, dg__solidify_generator, dg__subsurf_generator,
    dg__triangulate_generator, dg__weld_generator;

#endif
