/* What the tests of attributes, components and indexed meshes share. */
#ifndef DG_TEST_ATTRIBUTE_SUPPORT_H
#define DG_TEST_ATTRIBUTE_SUPPORT_H

#include "support.h"

/* The object A shows two unit squares in the XY plane, which share the edge from vertex 1 to vertex 2. */
#define TWO_QUADS(more)                                                                                                \
    "`objects`: [{`name`: `A`, `data`: `M`}], `meshes`: [{`name`: `M`, `faces`: [[0, 1, 2, 3], [1, 4, 5, 2]],"         \
    "`positions`: [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [2, 0, 0], [2, 1, 0]]" more "}]"

/* As open_stage, with a reader that asks for `mesh_data`. */
static inline stage open_drawn(const char *json, uint32_t mesh_data)
{
    stage s = load_stage(json, NULL);
    dg_reader_destroy(s.reader);
    OK(dg_reader_create_with(s.scene, &(dg_reader_options){.size = sizeof(dg_reader_options), .mesh_data = mesh_data},
                             &s.reader));
    step(&s);
    return s;
}

static inline dg_mesh_view view_named(const stage *s, const char *object)
{
    return mesh_of(s, object_named(s, object));
}

static inline dg_attribute attribute_in(const dg_attributes *set, const char *name)
{
    dg_attribute found = {.size = sizeof found};
    OK(dg_attributes_find(set, name, &found));
    return found;
}

static inline dg_attribute attribute_of(const stage *s, const char *object, const char *name)
{
    return attribute_in(view_named(s, object).attributes, name);
}

#endif
