/* Draws the batches: first what is opaque, and then what is blended, from back to front. */
#ifndef VIEWER_PAINTER_H
#define VIEWER_PAINTER_H

#include "shaders.h"
#include "stage.h"

/* One range of a mesh, for some members of a batch. */
typedef struct draw_call {
    const batch *batch;
    const dg_material_range *range;
    const gpu_material *material;
    uint32_t first_slot, slot_count;
    float depth;
} draw_call;

typedef struct painter {
    GLuint vertex_array;
    GLuint programs[FEATURE_SETS], program; /* each is built when it is first needed; and the one in use */
    bool has_failed;
    draw_call *blended;
    uint32_t blended_count, blended_capacity;
} painter;

void painter_open(painter *self);

/* Counts its draw calls. False, with a complaint, if a shader does not build. */
bool painter_draw(painter *self, const drawn_scene *scene, const stage *view, uint32_t *calls);

void painter_close(painter *self);

#endif
