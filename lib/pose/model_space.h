/*
 * Where some objects are in the space of another, worked out from the local matrices between them and their common
 * ancestor. Nothing above that ancestor enters, so moving a whole character changes no bit, however far it is from the
 * origin. The objects' own nodes are not read, and stay swept.
 *
 * An object that constraints place, or that hangs on a bone or on vertices, has only a world matrix. That is read, and
 * taken into the ancestor's space.
 */
#ifndef DG_POSE_MODEL_SPACE_H
#define DG_POSE_MODEL_SPACE_H

#include "eval/call.h"
#include "pose/palette_kernel.h"

/* One object to place, and the matrix to apply before its own. */
typedef struct dg__model_joint {
    uint32_t object; /* 0 gives the identity */
    const dg_matrix *inverse_bind;
} dg__model_joint;

/* A buffer. */
typedef struct dg__model_space dg__model_space;

/*
 * For `build_relations`: makes `*space`, which may be NULL, anew, and adds what it needs to `reads`, whose `node` is
 * set. That node is tagged when one of the objects between is moved, and its copy's relations are rebuilt when they
 * change.
 */
void dg__model_space_bind(dg_reads *reads, uint32_t owner, const dg__model_joint *joints, uint32_t count,
                          const dg__model_space **space);

uint32_t dg__model_space_joint_count(const dg__model_space *space);

/* Prefetches for dg__model_space_palette: call it first for the rows' numbers, and later with `matrices` set. */
void dg__model_space_fetch(const dg__eval *eval, const dg__model_space *space, bool matrices);

typedef struct dg__palette_notes {
    bool is_whole;    /* no joint was left out to break a cycle, which makes it the identity */
    bool is_mirrored; /* the owner is, in the ancestor's space */
} dg__palette_notes;

/* For the kernel: a matrix for each joint. */
dg_status dg__model_space_palette(const dg_call *call, const dg__model_space *space, dg__joint_matrix *palette,
                                  dg__palette_notes *notes);

#endif
