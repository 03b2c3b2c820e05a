/*
 * Nested instances: the fourth component of a shape. It is a point cloud, so its attributes are on DG_DOMAIN_POINT.
 * Each point is the origin of an instance. Hidden attributes hold its three axes, and which of the component's
 * `references` it shows.
 */
#ifndef DG_GEOMETRY_NESTING_H
#define DG_GEOMETRY_NESTING_H

#include "geometry/shape.h"

enum { DG__MAX_NESTING = 32, DG__MAX_REFERENCES = 1 << 22 };

/* What instances show. Set it with dg__reference_set. */
typedef struct dg__reference {
    dg__shape shape;     /* settled */
    dg_object source;    /* none for geometry that is instanced by value */
    uint64_t flat_count; /* of the instances that it makes in a flat list */
    uint32_t depth;      /* the levels of instances below it */
    uint32_t inner;      /* the references on all those levels */
} dg__reference;

/* A buffer of empty references, or NULL. */
dg__reference *dg__references_new(const dg__context *context, size_t count);
/* Retains the shape. DG_ELIMIT: its instances nest too deeply, or have too many references. */
dg_status dg__reference_set(dg__reference *reference, dg__shape shape, dg_object source);

/* Only arrays that one of the calls below has just made may be written. */
typedef struct dg__instance_arrays {
    dg_vec3 *columns[4]; /* the axes, and the origins */
    int32_t *shown;      /* indices of references */
} dg__instance_arrays;

dg__instance_arrays dg__instance_arrays_of(const dg__mesh *instances);

/* Besides the four hidden ones. */
static inline bool dg__has_instance_attributes(const dg__mesh *instances)
{
    return instances->attributes->count > 4;
}

static inline dg_matrix dg__instance_matrix(const dg__instance_arrays *arrays, size_t i)
{
    return dg__matrix_of_columns(arrays->columns[0][i], arrays->columns[1][i], arrays->columns[2][i],
                                 arrays->columns[3][i]);
}

static inline void dg__set_instance_matrix(const dg__instance_arrays *arrays, size_t i, const dg_matrix *matrix)
{
    for (int k = 0; k < 4; k++)
        arrays->columns[k][i] = dg__column(matrix, k);
}

/* Gives the shape `count` new instances, whose arrays are yet to be written. It retains `references`.
 * `attributes`, which may be NULL, has a value on DG_DOMAIN_POINT for each. */
dg_status dg__shape_build_instances(const dg__context *context, dg__shape *shape, uint64_t count,
                                    const dg__reference *references, const dg_attributes *attributes,
                                    dg__instance_arrays *arrays);
/* Gives its instances new `columns` to write. Retain the old component first if nothing else holds it. */
dg_status dg__shape_move_instances(const dg__context *context, dg__shape *shape, dg__instance_arrays *arrays);
/*
 * Gives a component that is not shared new axes to write, and unless `shown` is NULL, that buffer as the indices of its
 * references.
 */
dg_status dg__instances_renew(const dg__context *context, dg__mesh *instances, const int32_t *shown,
                              dg__instance_arrays *arrays);
/* Replaces the shape with one instance of it. */
dg_status dg__shape_wrap(const dg__context *context, dg__shape *shape, dg_object source, const dg_matrix *matrix);

/* For a component from a file: whether it has the hidden attributes, and shows only references that it has. */
bool dg__instances_are_whole(const dg__mesh *instances);
/* How many instances they make in a flat list. */
uint64_t dg__flat_count(const dg__mesh *instances);

/* flattening.c */

/*
 * Gives a new flat list, or NULL if it would be empty. The list remembers `instances`. `old` is NULL or an earlier
 * list, whose attributes keep their versions.
 */
dg_status dg__instances_flatten(const dg__context *context, const dg__mesh *instances, const dg__instance *old,
                                const dg__instance **flat);
/* Replaces `shape`. Instances that did not come from dg__instances_flatten make one level. */
dg_status dg__shape_of_geometry(const dg__context *context, const dg__geometry *geometry, dg__shape *shape);

#endif
