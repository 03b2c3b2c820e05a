/*
 * A hash of all that a scene last published. It is a sum over objects and materials, so an update costs only what
 * changed, and it depends neither on earlier frames nor on the indices of items.
 */
#ifndef DG_RECORDING_RESULTS_HASH_H
#define DG_RECORDING_RESULTS_HASH_H

#include "snapshot/reader.h"

enum { DG__KNOWN_MESHES = 256 };

typedef struct dg__results_hash {
    dg_reader *reader;
    uint64_t sum;
    struct dg__hashed_object {
        uint64_t content, whole; /* without its matrix, and with it */
    } * objects;
    uint64_t *materials;
    /* By version, so that a mesh that many objects share is read once. */
    struct dg__known_hash {
        uint64_t version, hash;
    } positions[DG__KNOWN_MESHES], topologies[DG__KNOWN_MESHES];
} dg__results_hash;

/* Start from zero, with a new reader. Any one thread at a time. Running out of memory spoils it. */
dg_status dg__results_hash_update(dg__results_hash *self);
void dg__results_hash_free(dg__results_hash *self);

#endif
