/* A benchmark workload. Each uses the public API alone, and follows the definition that the peers' drivers follow. */
#ifndef DG_BENCH_WORKLOAD_H
#define DG_BENCH_WORKLOAD_H

#include "cli/options.h"

#include <depsgraph/depsgraph.h>

typedef struct bench {
    const options *given;
    uint32_t size; /* N */
    dg_scene *scene;
    dg_graph *graph; /* if a workload makes one, it is evaluated in place of the scene */
    void *data;      /* the workload's, from malloc; freed after the run */
} bench;

typedef struct workload {
    const char *name;
    uint32_t default_size, smallest_size;
    uint32_t table_size; /* in the table of all; 0: the default */
    bool has_one_size;
    bool needs_file;   /* it builds from the third argument, and is left out of the table */
    bool is_json_only; /* its results are all in `print_fields`; it is left out of the table too */
    dg_status (*build)(bench *self);
    /* Makes the edits of a frame, counted from 1. The caller evaluates. */
    dg_status (*edit)(bench *self, int64_t frame);
    /* NULL: that of the objects' matrices. `snapshot` is of the third frame. */
    double (*checksum)(const bench *self, const dg_snapshot *snapshot);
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

/* bench.c */
void sort_times(uint64_t *times, uint32_t count);

/* city.c */
enum { GROUP_SIZE = 10 };
dg_status edit_nothing(bench *self, int64_t frame);
dg_vec3 root_location(uint32_t group, float height);
/* Fills `objects` with the group's GROUP_SIZE objects, its root first. */
dg_status make_group(dg_scene *scene, uint32_t group, dg_object *objects);

/* shapes.c */
/* Quads over `columns` x `rows` vertices, 0.01 apart from `corner`. Vertex (i, j) has the index j * columns + i. */
dg_status make_grid(dg_scene *scene, uint32_t columns, uint32_t rows, dg_vec3 corner, dg_mesh *mesh, dg_object *object);
dg_status make_cube(dg_scene *scene, const char *name, dg_mesh *mesh);
/* The checksum of a workload whose objects' meshes are its result. */
double vertex_checksum(const bench *self, const dg_snapshot *snapshot);
double matrix_checksum(const bench *self, const dg_snapshot *snapshot);

#endif
