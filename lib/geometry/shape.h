/*
 * A *shape* is a geometry set whose instances keep their nesting, which is what nodes work on. Its instances are a
 * fourth component (nesting.h), so all that works on points and their attributes works on them too.
 */
#ifndef DG_GEOMETRY_SHAPE_H
#define DG_GEOMETRY_SHAPE_H

#include "geometry/named.h"

enum { DG__COMPONENT_INSTANCES = DG__COMPONENTS, DG__SHAPE_COMPONENTS };

/* It holds a reference to each component. In a settled shape, each is NULL or has vertices. */
typedef union dg__shape {
    struct {
        const dg__mesh *mesh, *curves, *points, *instances;
    };
    const dg__mesh *components[DG__SHAPE_COMPONENTS];
} dg__shape;

/* Retains the new and releases the old. Says whether they differ. */
bool dg__shape_assign(dg__shape *holder, dg__shape value);

static inline void dg__shape_clear(dg__shape *shape)
{
    (void)dg__shape_assign(shape, (dg__shape){0});
}

/* Replaces a component with `made`, which may be NULL, and takes over that reference. */
static inline void dg__shape_take(dg__shape *shape, uint32_t component, const dg__mesh *made)
{
    dg__buffer_release(shape->components[component]);
    shape->components[component] = made;
}

/* These put a record that is not shared in the shape, which owns it, and give it to be filled in. */

/* A copy of the component that is there, which shares its arrays. */
dg_status dg__shape_edit(const dg__context *context, dg__shape *shape, uint32_t component, dg__mesh **mesh);
/* The same, with new positions that are yet to be written. Retain the old ones first if nothing else holds them. */
dg_status dg__shape_deform(const dg__context *context, dg__shape *shape, uint32_t component, dg_vec3 **positions);
/* A dg__blank_mesh as that component. Curves still need their `curve_starts`. */
dg_status dg__shape_build(const dg__context *context, dg__shape *shape, uint32_t component, dg__mesh_size size,
                          dg__mesh **mesh);

/* dg__attributes_drop on each component. One that loses none stays as it is. */
dg_status dg__shape_drop_attributes(const dg__context *context, dg__shape *shape, dg__attribute_test is_dropped,
                                    const void *user);

/* Moves the positions of all components, and the axes of instances. */
dg_status dg__shape_transform(const dg__context *context, dg__shape *shape, const dg_matrix *matrix);

/* An id for the meshes of one place in a tree. Other mesh ids end in an item's index, so they cannot collide. */
static inline uint64_t dg__shape_id(uint64_t serial)
{
    return serial << 32 | 0x80000000U;
}

/*
 * Finishes a shape that an operation made. A component that is not shared counts as new: it gets `id` and versions,
 * and keeps the buffers of `old` where it has the same content. DG_ELIMIT: its instances are too many once listed flat.
 */
dg_status dg__shape_settle(const dg__context *context, dg__shape *shape, const dg__shape *old, uint64_t id);

typedef struct dg__shape_change {
    /* Changes a shape in place. Unless `only_attributes`, that comes without instances, but may be given some. */
    dg_status (*apply)(void *user, dg__shape *shape);
    void *user;
    /* It changes only attributes. So it also gets each level's instances, and objects stay the sources. */
    bool only_attributes;
} dg__shape_change;

/* Changes all that a shape instances, once for each reference, and then the shape itself; and settles them. */
dg_status dg__shape_change_all(const dg__context *context, dg__shape *shape, const dg__shape *old, uint64_t id,
                               const dg__shape_change *change);

#endif
