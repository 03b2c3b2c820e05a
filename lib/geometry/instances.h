/* Lists of instances. Nested instances are listed flat, and each has the attributes of all the levels above it. */
#ifndef DG_GEOMETRY_INSTANCES_H
#define DG_GEOMETRY_INSTANCES_H

#include "geometry/join.h"

/* What a list's buffer ends with. It is smaller than an instance. */
typedef struct dg__instances_tail {
    const dg_attributes *attributes;
    const dg__mesh *nesting; /* the nested instances that the list was made of (nesting.h), or NULL */
    bool borrows;            /* only `nesting` holds the meshes */
    bool is_uniform;         /* all instances are known to have one mesh and one source */
    bool has_bounds;
    dg_bounds bounds; /* around all of them */
} dg__instances_tail;

/* With one reference; or NULL for want of memory. Unless it `borrows`, it is zero-filled. */
dg__instance *dg__instances_new(const dg__context *context, uint32_t count, bool borrows);

static inline dg__instances_tail *dg__instances_tail_of(const dg__instance *instances)
{
    return (dg__instances_tail *)(instances + DG__BUFFER_COUNT(instances));
}

static inline const dg_attributes **dg__instance_attributes_holder(const dg__instance *instances)
{
    return &dg__instances_tail_of(instances)->attributes;
}

/* How many of the first instances a search for the meshes and sources has to look at. */
static inline uint32_t dg__telling_instances(const dg__instance *instances)
{
    return instances != NULL && dg__instances_tail_of(instances)->is_uniform ? 1 : DG__BUFFER_COUNT(instances);
}

static inline const dg_attributes *dg__instance_attributes(const dg__instance *instances)
{
    return instances != NULL ? *dg__instance_attributes_holder(instances) : NULL;
}

/*
 * Replaces the list at `holder` with `old` if they are the same. If they are not, and the list is not shared yet, its
 * unchanged attributes still keep their versions.
 */
void dg__instances_adopt(const dg__instance **holder, const dg__instance *old);

/* Fills a list of instances in order. Call dg__placer_end at the end. */
typedef struct dg__placer {
    const dg__context *context;
    dg__instance *instances;
    uint32_t count;
    dg__join_span *spans; /* a buffer that grows: where the attributes come from */
    size_t span_count;
    bool failed;
} dg__placer;

/*
 * Says that the next `count` instances take the attributes of points or instances from `first` on, or with `repeats`
 * all from `first`. An outer level says so before an inner one, whose values win. The set must outlive the placer.
 */
void dg__place_attributes(dg__placer *placer, const dg_attributes *set, uint32_t first, uint32_t count, bool repeats);

dg_status dg__placer_end(dg__placer *placer);

static inline void dg__place_one(dg__placer *placer, const dg_matrix *matrix, dg_object source, const dg__mesh *mesh)
{
    placer->instances[placer->count++] = (dg__instance){*matrix, source, dg__buffer_retain(mesh)};
}

/* Adds those from `begin` up to `end`, transformed by `matrix` unless that is NULL. */
static inline void dg__place_range(dg__placer *placer, const dg_matrix *matrix, const dg__instance *instances,
                                   uint32_t begin, uint32_t end)
{
    if (dg__instance_attributes(instances) != NULL)
        dg__place_attributes(placer, dg__instance_attributes(instances), begin, end - begin, false);
    for (uint32_t i = begin; i < end; i++) {
        dg_matrix placed = matrix != NULL ? dg__matrix_multiply(matrix, &instances[i].matrix) : instances[i].matrix;
        dg__place_one(placer, &placed, instances[i].source, instances[i].mesh);
    }
}

/* An object's geometry has an instance for each component that is there; geometry by value, for each with vertices. */
static inline bool dg__is_placed(const dg__mesh *component, dg_object source)
{
    return source.index != 0 ? component != NULL : dg__has_vertices(component);
}

/* How many instances dg__place_geometry adds. */
static inline uint64_t dg__placed_count(const dg__geometry *geometry, dg_object source)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        count += dg__is_placed(*dg__component_in(geometry, i), source);
    return DG__MAX(count, (uint64_t)(source.index != 0)) + DG__BUFFER_COUNT(geometry->instances);
}

/* Adds the components and the instances of a geometry. An object without components is an instance of nothing. */
static inline void dg__place_geometry(dg__placer *placer, const dg_matrix *matrix, dg_object source,
                                      const dg__geometry *geometry)
{
    uint32_t first = placer->count;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        if (dg__is_placed(*dg__component_in(geometry, i), source))
            dg__place_one(placer, matrix, source, *dg__component_in(geometry, i));
    if (source.index != 0 && placer->count == first)
        dg__place_one(placer, matrix, source, NULL);
    dg__place_range(placer, matrix, geometry->instances, 0, DG__BUFFER_COUNT(geometry->instances));
}

#endif
