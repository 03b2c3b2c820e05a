/* The modifiers that make new faces. */
#ifndef DG_TYPES_MODIFIERS_GENERATORS_H
#define DG_TYPES_MODIFIERS_GENERATORS_H

#include "geometry/layout.h"
#include "types/modifiers/modifier.h"

typedef struct dg__generator {
    dg_type_info info; /* without `user` */
    /* The input has a vertex, and the cache is a dg__layout. If `run->made` is left NULL, the input passes through. */
    dg_status (*generate)(dg__modifier_run *run, const void *settings);
} dg__generator;

extern const dg__generator dg__array_generator, dg__mirror_generator, dg__solidify_generator, dg__subsurf_generator,
    dg__triangulate_generator, dg__weld_generator, dg__edge_split_generator, dg__mask_generator, dg__screw_generator;

/* dg__directions_refit for the result of a generator whose cache is its layout. */
dg_status dg__generator_refit(dg__modifier_run *run, const uint32_t *face_ranks);

/* Lets `edit` change a copy of each UV map of such a result. `up` is 1 if the map's V runs up the image, or else -1. */
dg_status dg__generator_edit_uvs(dg__modifier_run *run, void (*edit)(const void *user, float *uvs, float up),
                                 const void *user);

#endif
