/* What the nodes that evaluate a field on other elements share. */
#ifndef DG_TYPES_NODES_SAMPLE_SAMPLE_H
#define DG_TYPES_NODES_SAMPLE_SAMPLE_H

#include "types/nodes/sample/groups.h"
#include "types/nodes/shader/shader.h"

typedef struct dg__sampling {
    int32_t data_type, domain;
    bool clamp;
} dg__sampling;

#define DG__TYPE_PROPERTY(names) DG__PROPERTY(dg__sampling, data_type, DG_ENUM, .options = (names))
#define DG__DOMAIN_PROPERTY DG__PROPERTY(dg__sampling, domain, DG_ENUM, .options = dg__domain_names)
/* The `info` of a node with those settings. The rest of the arguments are its properties. */
#define DG__SAMPLING_NODE(type, ...)                                                                                   \
    .trees = DG__GEOMETRY_GROUP,                                                                                       \
    .info = {.name = "GeometryNode" type,                                                                              \
             DG__NODE_SETTINGS(dg__sampling, ((const dg_property_info[]){__VA_ARGS__, {0}}), 0)}

#define DG__SAMPLED_IN(label, sort) DG__IN(label, sort, .flags = DG__SOCKET_SAMPLED)

/*
 * In a source: the domain that its settings name, on the component that it is evaluated on. If that has no elements,
 * the result is set. As in Blender it is all zeros, even for a rotation or a matrix.
 */
static inline dg_status dg__own_domain(dg__field_request *request, dg__domain *domain)
{
    void *values;
    DG__TRY(dg__domain_of(request->call, request->domain.mesh,
                          (uint32_t)((const dg__sampling *)request->settings)->domain, domain));
    if (domain->count != 0)
        return DG_OK;
    DG__TRY(dg__field_result(request, request->domain.domain, &values));
    memset(values, 0, request->domain.count * dg__attribute_bytes(request->type));
    return DG_OK;
}

/* The domain on the first of a mesh, a point cloud, curves and instances that has elements there. */
static inline dg_status dg__first_domain(dg_call *call, const dg__shape *shape, int32_t domain, dg__domain *elements)
{
    const dg__mesh *components[] = {shape->mesh, shape->points, shape->curves, shape->instances};
    *elements = (dg__domain){0};
    for (uint32_t i = 0; i < DG__LENGTH(components) && elements->count == 0; i++)
        DG__TRY(dg__domain_of(call, components[i], (uint32_t)domain, elements));
    return DG_OK;
}

/* In a function: what its kernel prepared. */
static inline const void *dg__cache_in(const void *user)
{
    return ((const dg__function_data *)user)->cache;
}

/*
 * In a function: writes an attribute's element to place `i` of an output of that type. As in Blender, an attribute
 * without elements gives the type's default, and otherwise an element that is out of range gives zeros.
 */
static inline void dg__put_sample(void *output, size_t i, const dg__attribute *from, uint32_t element)
{
    uint32_t type = from->kind.type;
    size_t width = dg__attribute_width(type);
    if (type == DG_ATTRIBUTE_BOOLEAN)
        ((int32_t *)output)[i] = element < from->count && ((const bool *)from->values)[element];
    else if (from->count == 0)
        dg__fill_defaults((float *)output + i * width, type, 1);
    else if (element >= from->count)
        memset((float *)output + i * width, 0, width * sizeof(float));
    else
        for (size_t k = 0; k < width; k++)
            memcpy((float *)output + i * width + k, (const float *)from->values + element * width + k, sizeof(float));
}

#endif
