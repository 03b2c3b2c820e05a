/* Sets properties from JSON, by what their rows in the property table say. */
#ifndef DG_IO_VALUE_H
#define DG_IO_VALUE_H

#include "io/json.h"

#include <depsgraph/item.h>

/* Sets what `path` leads to from `item`: all of `property`, or the part that `indices` of them pick (see dg_place). */
dg_status dg__io_set_value(dg__io *io, const dg__io_at *at, dg_item item, const char *path,
                           const dg_property_info *property, uint32_t indices, const json_t *json);

/* Gives a mesh the "positions" and "faces" of `json`. They go together, since each is checked against the other. */
dg_status dg__io_set_geometry(dg__io *io, const dg__io_at *at, dg_item mesh, const json_t *json);

#endif
