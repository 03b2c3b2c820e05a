/*
 * The state of a NODES modifier's simulation zones. A run of the modifier reads only *finished* states, and leaves a
 * draft. Publishing the frame makes that the newest finished state. So the modifier may run any number of times between
 * two published frames, or fail, and its zones still take one step.
 */
#ifndef DG_TYPES_NODES_SIMULATION_H
#define DG_TYPES_NODES_SIMULATION_H

#include "scene/live_state.h"
#include "types/nodes/node.h"

enum {
    DG__MAX_SIMULATION_ZONES = 256, /* of one modifier */
    DG__MAX_CACHED_FRAMES = 10000,
    DG__MAX_STATE_VALUES = 1 << 16 /* of one zone, with those in its bundles */
};

typedef struct dg__zone_state {
    dg__zone_id id;
    double frame;
    bool is_first; /* it was made from the zone's inputs, and is made anew while the frame stays the same */
    /*
     * A value for each item, without names or fields. An item that is a field has an `output` of 1, and its values are
     * an attribute of a geometry item.
     */
    const dg__bundle *items;
} dg__zone_state;

/* All zones at one frame. A record that never changes once it is finished. */
typedef struct dg__state {
    double frame;
    uint64_t bytes; /* as the cache counts them: see dg__state_bytes */
    uint32_t count;
    dg__zone_state zones[];
} dg__state;

/* A record that never changes. The last state is the present one, and the others are the cache. Frames rise. */
typedef struct dg__timeline {
    uint32_t count;
    const dg__state *states[];
} dg__timeline;

/* What a modifier's handle leads to: see scene/live_state.h. */
typedef struct dg__simulation {
    dg__frame_hook hook;          /* first. It holds a reference while `is_hooked`. */
    const dg__timeline *timeline; /* NULL until a frame has finished */
    uint32_t checkpoint;          /* the editing side's: where the journal had its last step */
    /* The rest is the evaluating side's, and is about the last run. */
    uint32_t modifier, run;
    bool is_hooked;
    dg__state *draft;
    const dg__timeline *next; /* the timeline that ends with the draft */
} dg__simulation;

/* The own settings of a NODES modifier. */
typedef struct dg__nodes_settings {
    dg_item node_group; /* first, as in dg__group_use */
    float simulation_frame_start, simulation_frame_end;
    int32_t simulation_cache_frames, simulation_cache_megabytes;
    dg__simulation *const *simulation_state; /* the handle */
} dg__nodes_settings;

static inline const dg__nodes_settings *dg__nodes_settings_of(const dg__evaluated *modifier)
{
    return dg__own_settings(modifier->entry.type, modifier->settings);
}

/* simulation.c. The records are empty, with room for `capacity`; or NULL. */

dg__state *dg__state_new(dg__heap *heap, uint32_t capacity);
dg__timeline *dg__timeline_new(dg__heap *heap, uint32_t capacity);
/* Gives a handle of a new simulation, which retains `timeline`. */
dg_status dg__simulation_new(dg__heap *heap, const dg__timeline *timeline, const void **handle);
void dg__simulation_drop_draft(dg__simulation *simulation);

/* dg__program_run, for a modifier whose program may have simulation zones. */
dg_status dg__simulation_run(dg_call *call, dg__program *program, bool has_new_input);
/* For a zone's kernel: its latest finished state that is not after the present frame, or NULL. */
const dg__zone_state *dg__simulation_find(const dg_call *call, dg__zone_id id);
/* Puts a zone's state in the draft, which retains its items. */
dg_status dg__simulation_store(dg_call *call, const dg__zone_state *state);

/* simulation_zone.c. After dg__program_build_relations: gives the simulation zones their ids. */
void dg__relate_simulations(dg_reads *reads, dg__program *program);

/* Whether a state can hold values of this type. The others refer to the scene. */
static inline bool dg__can_be_state(uint32_t type)
{
    return dg__is_numeric(type) || type == DG_SOCKET_GEOMETRY || type == DG_SOCKET_STRING || type == DG__SOCKET_BUNDLE;
}

/* simulation_state.c */

extern const dg__live_state dg__simulation_state;
/* Gives a new modifier its handle. */
dg_status dg__simulation_added(dg_scene *scene, uint32_t modifier);
/* Its size when packed. That follows from content alone, so a replay's cache keeps the same frames. */
uint64_t dg__state_bytes(const dg__state *state);

#endif
