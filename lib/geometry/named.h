/*
 * Attributes under the names that Blender's nodes know. Some of those are stored otherwise, as "position",
 * "sharp_face" and "instance_transform" are, and built-in ones have a fixed domain, a fixed type and a default.
 */
#ifndef DG_GEOMETRY_NAMED_H
#define DG_GEOMETRY_NAMED_H

#include "geometry/attributes.h"

/* These first bytes are not UTF-8, so no caller can spell the names. An anonymous attribute is one that a node
 * captured. */
#define DG__HIDDEN_NAME(text) "\376" text
#define DG__ANONYMOUS_NAME(text) "\377" text

static inline bool dg__is_hidden_name(const char *name)
{
    return name != NULL && name[0] == DG__HIDDEN_NAME("")[0];
}

static inline bool dg__is_anonymous_name(const char *name)
{
    return name != NULL && name[0] == DG__ANONYMOUS_NAME("")[0];
}

/* As dg__attribute_new, with a copy of `name`, which may be NULL. */
dg__attribute *dg__attribute_make(const dg__context *context, const char *name, uint32_t domain, uint32_t type,
                                  uint32_t count, const void *values);

/* False if the name is that of a built-in attribute with another domain or type. */
bool dg__attribute_may_be(const dg__mesh *mesh, const char *name, uint32_t domain, uint32_t type);
/* Fills a new attribute of a component with its built-in default, or else with zeros or no rotation. */
void dg__attribute_reset(uint32_t component, const dg__attribute *attribute);

/* Gives a new reference to an attribute on its own domain and with its own type, or NULL if there is none. */
dg_status dg__attribute_find(const dg__context *context, const dg__mesh *mesh, const char *name,
                             const dg__attribute **found);
/* The same, but a built-in attribute that is missing has its default. */
dg_status dg__attribute_find_or_default(const dg__context *context, const dg__mesh *mesh, const char *name,
                                        const dg__attribute **found);
/* Gives a new reference to `from` on `domain` of the mesh and as `type`; or to defaults, if `from` is NULL. */
dg_status dg__attribute_fit(const dg__context *context, const dg__mesh *mesh, const dg__attribute *from,
                            uint32_t domain, uint32_t type, const dg__attribute **fitted);
/* Does both. */
dg_status dg__attribute_read(const dg__context *context, const dg__mesh *mesh, const char *name, uint32_t domain,
                             uint32_t type, const dg__attribute **read);

/* Whether it goes on to a `component` that is made of the mesh's elements. One that is built in stays behind, unless
 * that component has it too. */
bool dg__is_passed_on(const dg__mesh *mesh, const dg__attribute *attribute, uint32_t component);

/* Replaces the set at `holder` with what the elements of a domain pass on, as attributes of points. */
dg_status dg__attributes_as_points(const dg__context *context, const dg__mesh *mesh, uint32_t domain,
                                   uint32_t component, const dg_attributes **holder);

/* The rest are for a mesh that is not shared yet. */

/* Stores the values of `given` under `name`. A built-in attribute takes them on its own domain and as its own type. */
dg_status dg__attribute_write(const dg__context *context, dg__mesh *mesh, const char *name, const dg__attribute *given);
/* Adds or replaces an attribute that is stored as it is named, and gives its values to fill, which are defaults. */
dg_status dg__attribute_add(const dg__context *context, dg__mesh *mesh, const char *name, uint32_t domain,
                            uint32_t type, void *values);

typedef bool (*dg__attribute_test)(const void *user, const dg__attribute *attribute);
/* Replaces the set at `holder` with one that lacks those for which `is_dropped` holds, if there are any. */
dg_status dg__attributes_drop(const dg__context *context, const dg_attributes **holder, dg__attribute_test is_dropped,
                              const void *user);
dg_status dg__attribute_remove(const dg__context *context, dg__mesh *mesh, const char *name);

#endif
