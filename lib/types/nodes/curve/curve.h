/* What the nodes on curves share. */
#ifndef DG_TYPES_NODES_CURVE_H
#define DG_TYPES_NODES_CURVE_H

#include "geometry/evaluated_curves.h"
#include "types/nodes/node.h"

/* The start of a spec for a kernel that also works on the curves that its geometry instances. */
#define DG__CURVE_KERNEL(function) .kernel = (function), .trees = DG__GEOMETRY_GROUP, .enters_instances = true

/* Settings that are one enum, "mode". */
#define DG__CURVE_MODE(initial, ...)                                                                                   \
    DG__NODE_SETTINGS(                                                                                                 \
        int32_t,                                                                                                       \
        ((const dg_property_info[]){{.name = "mode", .type = DG_ENUM, .options = DG__OPTIONS(__VA_ARGS__)}, {0}}),     \
        initial)

/* The curves of a component as a domain. */
static inline dg__domain dg__splines_of(const dg__mesh *curves)
{
    return (dg__domain){curves, DG_DOMAIN_CURVE, curves != NULL ? dg__curve_count(curves->topology) : 0};
}

/* dg__curves_evaluate, with a result that the call holds. */
static inline dg_status dg__node_evaluate(dg_call *call, const dg__mesh *curves, const bool *selected, uint32_t wanted,
                                          const dg__evaluated_curves **evaluated)
{
    DG__TRY(dg__curves_evaluate(dg__modifier_context(call), curves, selected, wanted, evaluated));
    return dg__node_hold(call, *evaluated);
}

/* Evaluates a field on the control points, and gives an attribute of the evaluated points that the call holds. */
static inline dg_status dg__field_along(dg_call *call, const dg__evaluated_curves *evaluated, const dg__value *value,
                                        const dg__attribute **made)
{
    DG__TRY(dg__field_attribute(call, dg__points_of(evaluated->controls.mesh), value, made));
    *made = dg__curve_attribute_blend(dg__modifier_context(call), *made, evaluated->origins, evaluated->count);
    return dg__node_hold(call, *made);
}

/* A key for dg__sort_keys that orders by the weight, and then by the index. */
static inline uint64_t dg__weighted_key(float weight, uint32_t index)
{
    uint32_t bits;
    weight += 0; /* -0 becomes 0 */
    memcpy(&bits, &weight, sizeof bits);
    return (uint64_t)(bits >> 31 != 0 ? ~bits : bits | 1U << 31) << 32 | index;
}

/* curve_input_nodes.c. For a source on curves: makes their normals the result. */
dg_status dg__read_curve_normals(dg__field_request *request);

#endif
