/* EDGE_SPLIT: takes faces apart where they meet at a steep angle, or at an edge that is marked sharp. */
#include "geometry/attributes.h"
#include "geometry/edges.h"
#include "geometry/normals.h"
#include "geometry/slots.h"
#include "geometry/split_edges.h"
#include "types/modifiers/generators.h"

#include <float.h>

typedef struct edge_split {
    float split_angle;
    bool use_edge_angle, use_edge_sharp;
} edge_split;

static const dg_property_info properties[] = {
    DG__PROPERTY(edge_split, split_angle, DG_FLOAT, .min = 0, .max = DG__PI),
    DG__PROPERTY(edge_split, use_edge_angle, DG_BOOL),
    DG__PROPERTY(edge_split, use_edge_sharp, DG_BOOL),
    {0},
};

/* In radians. It keeps faces that meet at exactly the angle, as a cube's do at 90 degrees, together. */
#define SLACK 1.75e-7F
/* Stands for the first face of an edge once a second one has been met. */
#define PAIRED (DG__NO_INDEX - 1)

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const edge_split *self = settings;
    const dg__mesh *input = run->input.mesh;
    const dg__topology *topology = input->topology;
    const bool *sharp = self->use_edge_sharp ? dg__role_values(input, DG__SHARP_EDGE) : NULL;
    bool by_angle = self->use_edge_angle && self->split_angle < DG__PI;
    const dg__edges *edges;
    if (!by_angle && sharp == NULL)
        return DG_OK;
    DG__TRY(dg__edges_of(run->context.heap, topology, &edges));
    const dg_vec3 *normals = by_angle ? dg__face_normals(&run->context, &run->scratch, input) : NULL;
    uint32_t *first_faces = dg__no_indices(&run->scratch, edges->count);
    bool *splits = dg__scratch_filled(&run->scratch, edges->count, sizeof *splits, 0);
    if (run->scratch.failed)
        return DG_ENOMEM;
    float least_cosine = self->split_angle < FLT_EPSILON ? INFINITY : cosf(self->split_angle + SLACK);
    for (uint32_t face = 0; face < topology->face_count; face++)
        for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++) {
            uint32_t edge = edges->of_corners[corner];
            if (edge == DG__NO_INDEX)
                continue;
            uint32_t first = first_faces[edge];
            first_faces[edge] = first == DG__NO_INDEX ? face : PAIRED;
            splits[edge] |= sharp != NULL && sharp[edge];
            if (normals != NULL && first != DG__NO_INDEX)
                splits[edge] |= first == PAIRED || dg__dot(normals[first], normals[face]) < least_cosine;
        }
    return dg__split_edges(&run->context, run->cache, input, splits, true, &run->made);
}

static const edge_split defaults = {DG__PI / 6, true, true};

const dg__generator dg__edge_split_generator = {
    {.name = "EDGE_SPLIT", .settings_size = sizeof defaults, .defaults = &defaults, .properties = properties},
    generate};
