/* The part of bisecting that finds the pieces into which a face falls. */
#ifndef DG_GEOMETRY_BISECT_FACES_H
#define DG_GEOMETRY_BISECT_FACES_H

#include "geometry/mesh.h"
#include "geometry/slots.h"

/* Where a vertex lies. Or-ed together, the sides of an edge or a face are DG__BOTH_SIDES if the plane cuts it. */
enum { DG__ON_PLANE, DG__IN_FRONT, DG__BEHIND, DG__BOTH_SIDES };

static inline uint32_t dg__face_sides(const dg__topology *topology, const uint8_t *sides, uint32_t face)
{
    uint32_t found = 0;
    for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++)
        found |= sides[topology->corners[corner]];
    return found;
}

/*
 * A piece is written as a list of stops on its face's outline, and then DG__PIECE_END. Stop 2i is the face's corner i,
 * and stop 2i + 1 is where the plane cuts the edge after it. DG__FACE_END follows the last piece of a face.
 */
#define DG__PIECE_END (UINT32_MAX - 1)
#define DG__FACE_END UINT32_MAX

/* No face takes more numbers than this for each of its corners. */
enum { DG__STOPS_PER_CORNER = 3 };

typedef struct dg__face_cutter {
    const dg__mesh *mesh;
    dg_vec3 normal; /* of the plane */
    const float *distances;
    const uint8_t *sides;
    /* Working memory: see bisect_faces.c. */
    struct dg__contact *contacts;
    uint64_t *order;
    uint32_t *open;
} dg__face_cutter;

/* Allocates the working memory for faces of up to `size` corners. */
dg_status dg__face_cutter_reserve(dg__face_cutter *cutter, dg__scratch *scratch, uint32_t size);

/* Writes the pieces in front of the plane, of a face that has corners on both sides. Gives the end of what it wrote. */
uint32_t *dg__cut_face(const dg__face_cutter *cutter, uint32_t face, uint32_t *stops);

#endif
