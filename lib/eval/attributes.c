#include "eval/attributes.h"

#include "eval/mesh.h"
#include "geometry/directions.h"
#include "geometry/edges.h"

static const dg_property_info attribute_properties[] = {
    DG__PROPERTY(dg__attribute_settings, domain, DG_ENUM,
                 .options = DG__OPTIONS("POINT", "EDGE", "FACE", "CORNER", "CURVE", "INSTANCE")),
    {0}};

const dg__class dg__attribute_class = {
    .noun = "attribute", .settings_size = sizeof(dg__attribute_settings), .properties = attribute_properties};

static const dg_property_info group_properties[] = {
    DG__PROPERTY(dg__group_settings, indices, DG_INT, .flags = DG_PROPERTY_ARRAY, .max = (float)INT32_MAX),
    DG__PROPERTY(dg__group_settings, weights, DG_FLOAT, .flags = DG_PROPERTY_ARRAY, .max = 1),
    {0}};

const dg__class dg__group_class = {
    .noun = "vertex group", .settings_size = sizeof(dg__group_settings), .properties = group_properties};

typedef struct gathering {
    dg_call *call;
    const dg__context *context;
    const dg__topology *topology;
    dg_attributes *set;
} gathering;

/* Takes over an attribute that is not shared yet, which may be NULL. */
static dg_status add(const gathering *g, dg__attribute *attribute)
{
    const dg__mesh_settings *settings = g->call->evaluated->settings;
    if (attribute != NULL && settings->uv_origin == DG__TOP_LEFT && dg__role_takes(DG__UV, attribute->kind))
        attribute->kind.flags |= DG_ATTRIBUTE_TOP_LEFT;
    return dg__attributes_add(g->set, attribute);
}

/* The edges' values are by the mesh's "edges", which may repeat one, and need not have them all. */
static dg_status fill_edge_values(const gathering *g, const dg__attribute *made, const char *values)
{
    const uint32_t *listed = g->topology->listed_edges;
    size_t bytes = dg__attribute_bytes(made->kind.type);
    const dg__edges *edges;
    DG__TRY(dg__edges_of(g->context->heap, g->topology, &edges));
    size_t given = DG__MIN(DG__BUFFER_COUNT(listed) / 2, dg__buffer_bytes(values) / bytes);
    for (size_t i = 0, next = 0; i < given && next < edges->count; i++)
        if (dg__same_bits(listed + 2 * i, edges->ends + 2 * next, 2 * sizeof *listed))
            memcpy((char *)made->values + next++ * bytes, values + i * bytes, bytes);
    return DG_OK;
}

dg__attribute *dg__authored_attribute(const dg__context *context, const dg__evaluated *item, uint32_t domain,
                                      uint32_t count)
{
    const void *values = dg__buffer_at(item->settings, item->entry.type->own_offset);
    dg__attribute_kind kind = {item->entry.name, (uint8_t)domain, dg__type_of_attribute(item->entry.type), 0};
    bool fits = values != NULL && domain != DG_DOMAIN_EDGE &&
                dg__buffer_bytes(values) == count * dg__attribute_bytes(kind.type);
    dg__attribute *made = dg__attribute_new(context, kind, count, fits ? values : NULL);
    if (made != NULL && !fits)
        memset((void *)made->values, 0, dg__buffer_bytes(made->values));
    return made;
}

static dg_status add_attribute(const gathering *g, const dg__evaluated *item)
{
    uint32_t domain = (uint32_t)((const dg__attribute_settings *)item->settings)->domain, count;
    const char *name = item->entry.name;
    if (dg__attribute_named(g->set, name, false) != NULL) {
        dg__call_report(g->call, "the attribute '%s' is ignored, since a property of the mesh gives it", name);
        return DG_OK;
    }
    DG__TRY(dg__domain_size(g->context->heap, g->topology, domain, &count));
    dg__attribute *made = dg__authored_attribute(g->context, item, domain, count);
    DG__TRY(add(g, made));
    int role = dg__role_named(name);
    if (role != DG__ROLES && !dg__role_takes(role, made->kind))
        dg__call_report(g->call, "the attribute '%s' lacks the type or the domain that gives its name a meaning", name);
    return domain == DG_DOMAIN_EDGE
               ? fill_edge_values(g, made, dg__buffer_at(item->settings, item->entry.type->own_offset))
               : DG_OK;
}

/* Blender stores which faces are flat, and 1.0's views give which are smooth. */
static dg_status add_smooth_of_sharp(const gathering *g)
{
    const dg__attribute *sharp = dg__attribute_named(g->set, "sharp_face", false);
    if (sharp == NULL || !dg__role_takes(DG__SMOOTH, sharp->kind) || g->set->roles[DG__SMOOTH] != NULL)
        return DG_OK;
    dg__attribute *smooth = dg__attribute_of_role(g->context, DG__SMOOTH, sharp->count, NULL);
    for (uint32_t i = 0; smooth != NULL && i < sharp->count; i++)
        ((bool *)smooth->values)[i] = !((const bool *)sharp->values)[i];
    return add(g, smooth);
}

static dg_status add_all(const gathering *g)
{
    const dg__mesh_settings *settings = g->call->evaluated->settings;
    const void *own[] = {
        [DG__UV] = settings->uvs, [DG__MATERIAL_INDEX] = settings->material_indices, [DG__SMOOTH] = settings->smooth};
    for (int role = 0; role < (int)DG__LENGTH(own); role++)
        if (own[role] != NULL)
            DG__TRY(add(g, dg__attribute_of_role(g->context, role,
                                                 role == DG__UV ? g->topology->corner_count : g->topology->face_count,
                                                 own[role])));
    DG__EACH_EVALUATED (child, g->call->eval, g->call->evaluated, NULL)
        if (dg__evaluated_class(child) == &dg__attribute_class)
            DG__TRY(add_attribute(g, child));
    DG__TRY(add_smooth_of_sharp(g));
    DG__EACH_EVALUATED (child, g->call->eval, g->call->evaluated, NULL) {
        const dg__group_settings *group = child->settings;
        if (dg__evaluated_class(child) == &dg__group_class)
            DG__TRY(add(g, dg__group_new(g->context, child->entry.name, g->topology->vertex_count, group->weights,
                                         group->indices)));
    }
    return DG_OK;
}

dg_status dg__gather_attributes(dg_call *call, const dg__context *context, dg__mesh *mesh)
{
    uint32_t most = DG__ROLES + dg__count_children(call->eval, call->evaluated, &dg__attribute_class) +
                    dg__count_children(call->eval, call->evaluated, &dg__group_class);
    gathering g = {call, context, mesh->topology, dg__attributes_new(context, most)};
    DG__TRY(dg__attributes_end(g.set, &mesh->attributes, g.set != NULL ? add_all(&g) : DG_ENOMEM));
    dg__directions_anchor(mesh);
    return DG_OK;
}
