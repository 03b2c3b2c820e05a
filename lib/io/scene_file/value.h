/* Sets properties from JSON, by what their rows in the property table say. */
#ifndef DG_IO_SCENE_FILE_VALUE_H
#define DG_IO_SCENE_FILE_VALUE_H

#include "io/json/json.h"

#include <depsgraph/item.h>

/* Values in one element. */
static inline uint32_t dg__io_width(const dg_property_info *property)
{
    return property->type == DG_MATRIX ? sizeof(dg_matrix) / sizeof(float) : DG__MAX(property->width, 1U);
}

static inline size_t dg__io_scalar_bytes(const dg_property_info *property)
{
    return property->type == DG_BOOL ? sizeof(bool) : sizeof(float);
}

/* Sets numbers or records with the call for their `type`. Bools are given as int32_t. */
dg_status dg__io_store(dg_scene *scene, dg_item item, const char *path, uint32_t type, const void *values,
                       uint32_t count, uint32_t stride);

/* Sets what `path` leads to from `item`: all of `property`, or the element that its `indices` pick (see dg_place). */
dg_status dg__io_set_value(dg__io *io, const dg__io_at *at, dg_item item, const char *path,
                           const dg_property_info *property, uint32_t indices, const dg__json *json);

/* Gives a mesh the "positions" and "faces" of `json`. They go together, since each is checked against the other. */
dg_status dg__io_set_geometry(dg__io *io, const dg__io_at *at, dg_item mesh, const dg__json *json);

/* Marks a vertex group or a shape key that was made for another number of vertices than its mesh now has. */
#define DG__STALE_KEY "stale"

/* The property of `item` that has an element for each vertex, if `owner` is a mesh; or NULL. */
const dg_property_info *dg__io_vertex_array(dg_scene *scene, dg_item owner, dg_item item);

/* Gives a mesh that many vertices, and nothing else. */
dg_status dg__io_set_blank_geometry(dg__io *io, const dg__io_at *at, dg_item mesh, size_t vertex_count);

/* Joins names with `separator`, as far as they fit. */
const char *dg__io_list_names(const char *const *names, const char *separator, char *text, size_t size);

#endif
