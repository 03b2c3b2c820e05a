/* A benchmark workload. Each uses the public API alone, and follows the definition that the peers' drivers follow. */
#ifndef DG_BENCH_WORKLOAD_H
#define DG_BENCH_WORKLOAD_H

#include "cli/options.h"

#include <depsgraph/depsgraph.h>
#include <depsgraph/io.h>

typedef struct bench {
    const options *given;
    const struct workload *chosen; /* `build` may hand over to another, once it has seen the file */
    const char *file;
    uint32_t size;   /* N */
    uint64_t joints; /* in all characters together, for the time a joint */
    /* How many of the last frames' edits decide the scene's content; 0: all. A fresh scene gets only those. */
    uint32_t lasting_frames;
    /* Each frame replaces the passenger with a new object under one of the mounts, which move. */
    const dg_object *mounts;
    uint32_t mount_count;
    dg_object passenger;
    dg_scene *scene;
    dg_graph *graph; /* if a workload makes one, it is evaluated in place of the scene */
    void *data;      /* the workload's, from malloc; freed after the run */
} bench;

typedef struct workload {
    const char *name;
    uint32_t default_size, smallest_size;
    uint32_t table_size; /* in the table of all; 0: the default */
    bool has_one_size;
    bool has_no_passenger;
    bool is_simulated; /* its results rest on each frame having been evaluated */
    bool needs_file;   /* it is left out of the table */
    bool is_json_only; /* its results are all in `print_fields`; it is left out of the table too */
    dg_status (*build)(bench *self);
    /* Makes the edits of a frame, counted from 1. The caller evaluates. */
    dg_status (*edit)(bench *self, int64_t frame);
    /* The peers' checksum. NULL: that of the objects' matrices. */
    double (*checksum)(const bench *self, const dg_snapshot *snapshot);
    /* Optional. What that one cannot see, which is added to it after the timed frames. */
    double (*further_checksum)(const bench *self, const dg_snapshot *snapshot);
    /* Optional. Prints further fields of the JSON, each after a comma. */
    dg_status (*print_fields)(const bench *self);
} workload;

/* Ends with NULL. */
extern const workload *const workloads[];

/* The definitions' h. */
static inline float frame_value(int64_t frame)
{
    return (float)(1 + frame % 997) / 1000.0F;
}

/* A number from 0 to 2^31 - 1, from Knuth's linear congruential generator. */
static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33);
}

static inline float random_between(uint64_t *state, float low, float high)
{
    return low + (high - low) * (float)(next_random(state) % 4096) / 4096;
}

/* city.c */
enum { GROUP_SIZE = 10 };
dg_status edit_nothing(bench *self, int64_t frame);
dg_status next_frame(bench *self, int64_t frame);
dg_vec3 root_location(uint32_t group, float height);
/* Fills `objects` with the group's GROUP_SIZE objects, its root first. */
dg_status make_group(dg_scene *scene, uint32_t group, dg_mesh mesh, dg_object *objects);
/* Fills the pools and empties them in a shuffled order, so that objects made in a row do not lie together. */
dg_status churn(dg_scene *scene, uint32_t count);

/* model_crowd.c */
dg_status build_model_crowd(bench *self, const dg_model *model);

/* shapes.c */
enum { BOX_VERTICES = 8, BOX_FACES = 6, BOX_CORNERS = 24 };
/* Quads. Bits 0, 1 and 2 of a vertex's index say that it lies on the upper side in x, y and z. */
extern const uint32_t box_corners[BOX_CORNERS];
/* Quads over `columns` x `rows` vertices, 0.01 apart from `corner`. Vertex (i, j) has the index j * columns + i. */
dg_status make_grid(dg_scene *scene, uint32_t columns, uint32_t rows, dg_vec3 corner, dg_mesh *mesh, dg_object *object);
dg_status make_cube(dg_scene *scene, const char *name, dg_mesh *mesh);

/* checksums.c. They leave the passenger out. */
/* For a workload whose objects' meshes, point clouds, instances or matrices are its result. */
double vertex_checksum(const bench *self, const dg_snapshot *snapshot);
double point_checksum(const bench *self, const dg_snapshot *snapshot);
double instance_checksum(const bench *self, const dg_snapshot *snapshot);
double matrix_checksum(const bench *self, const dg_snapshot *snapshot);
/* Of the joint matrices of the objects that the renderer skins. */
double palette_checksum(const bench *self, const dg_snapshot *snapshot);

#endif
