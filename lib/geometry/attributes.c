#include "geometry/attributes.h"

#include "base/text.h"

#define ON(domain) (1U << DG_DOMAIN_##domain)

/* The first domain that a role takes is its usual one. */
static const struct {
    const char *name;
    uint8_t type, domain, more_domains;
} roles[DG__ROLES] = {
    [DG__UV] = {"UVMap", DG_ATTRIBUTE_FLOAT2, DG_DOMAIN_CORNER, 0},
    [DG__MATERIAL_INDEX] = {"material_index", DG_ATTRIBUTE_INT, DG_DOMAIN_FACE, ON(CURVE)},
    [DG__SMOOTH] = {"shade_smooth", DG_ATTRIBUTE_BOOLEAN, DG_DOMAIN_FACE, 0},
    [DG__SHARP_EDGE] = {"sharp_edge", DG_ATTRIBUTE_BOOLEAN, DG_DOMAIN_EDGE, 0},
    [DG__CREASE_EDGE] = {"crease_edge", DG_ATTRIBUTE_FLOAT, DG_DOMAIN_EDGE, 0},
    [DG__CREASE_VERTEX] = {"crease_vert", DG_ATTRIBUTE_FLOAT, DG_DOMAIN_POINT, 0},
    [DG__CUSTOM_NORMAL] = {"custom_normal", DG_ATTRIBUTE_FLOAT_VECTOR, DG_DOMAIN_CORNER, ON(POINT) | ON(FACE)},
    [DG__TANGENT] = {"tangent", DG_ATTRIBUTE_FLOAT4, DG_DOMAIN_CORNER, ON(POINT) | ON(FACE)},
};

int dg__role_named(const char *name)
{
    int role = name != NULL ? DG__UV + 1 : DG__ROLES;
    while (role < DG__ROLES && strcmp(name, roles[role].name) != 0)
        role++;
    return role;
}

bool dg__role_takes(int role, dg__attribute_kind kind)
{
    return kind.type == roles[role].type &&
           (kind.domain == roles[role].domain || (roles[role].more_domains >> kind.domain & 1));
}

static void finish_attribute(void *data)
{
    const dg__attribute *attribute = data;
    dg__buffer_release(attribute->kind.name);
    dg__buffer_release(attribute->values);
    dg__buffer_release(attribute->indices);
    dg__buffer_release(attribute->dense);
}

static dg__attribute *record_new(const dg__context *context, dg__attribute_kind kind, uint32_t count,
                                 const void *values)
{
    dg__attribute *made = dg__buffer_new_record(context->heap, sizeof *made, finish_attribute);
    if (made == NULL)
        return NULL;
    made->kind = kind;
    made->version = dg__next_version(context);
    made->count = made->stored = count;
    made->values = dg__buffer_retain(values);
    dg__buffer_retain(kind.name);
    return made;
}

dg__attribute *dg__attribute_new(const dg__context *context, dg__attribute_kind kind, uint32_t count,
                                 const void *values)
{
    dg__attribute *made = record_new(context, kind, count, values);
    if (made != NULL && values == NULL &&
        (made->values = dg__buffer_new(context->heap, count * dg__attribute_bytes(kind.type))) == NULL)
        dg__buffer_assign(&made, NULL);
    return made;
}

dg__attribute *dg__attribute_of_role(const dg__context *context, int role, uint32_t count, const void *values)
{
    dg__attribute_kind kind = {dg__buffer_copy(context->heap, roles[role].name, strlen(roles[role].name) + 1),
                               roles[role].domain, roles[role].type, 0};
    dg__attribute *made = kind.name != NULL ? dg__attribute_new(context, kind, count, values) : NULL;
    dg__buffer_release(kind.name);
    return made;
}

dg__attribute *dg__group_new(const dg__context *context, const char *name, uint32_t count, const float *weights,
                             const uint32_t *indices)
{
    dg__attribute_kind kind = {name, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, DG_ATTRIBUTE_VERTEX_GROUP};
    dg__attribute *made = record_new(context, kind, count, weights);
    if (made == NULL)
        return NULL;
    made->indices = dg__buffer_retain(indices);
    made->stored = DG__MIN(DG__BUFFER_COUNT(weights), indices != NULL ? DG__BUFFER_COUNT(indices) : count);
    while (indices != NULL && made->stored > 0 && indices[made->stored - 1] >= count)
        made->stored--;
    return made;
}

dg__attribute *dg__group_of_weights(const dg__context *context, const char *name, uint32_t count, const float *weights)
{
    uint32_t members = 0;
    for (uint32_t i = 0; i < count; i++)
        members += dg__is_member(weights[i]);
    bool is_sparse = members <= count / 2;
    float *kept = dg__buffer_new(context->heap, (is_sparse ? members : count) * sizeof *kept);
    uint32_t *indices = is_sparse ? dg__buffer_new(context->heap, members * sizeof *indices) : NULL;
    dg__attribute *made = NULL;
    if (kept != NULL && (indices != NULL || !is_sparse)) {
        for (uint32_t i = 0, next = 0; i < count; i++) {
            if (is_sparse && dg__is_member(weights[i]))
                indices[next] = i;
            if (!is_sparse || dg__is_member(weights[i]))
                kept[next++] = weights[i];
        }
        made = dg__group_new(context, name, count, kept, indices);
    }
    dg__buffer_release(kept);
    dg__buffer_release(indices);
    return made;
}

static void finish_set(void *data)
{
    const dg_attributes *set = data;
    for (uint32_t i = 0; i < set->count; i++)
        dg__buffer_release(set->items[i]);
}

dg_attributes *dg__attributes_new(const dg__context *context, uint32_t capacity)
{
    dg_attributes *set = dg__buffer_new_record(context->heap, sizeof *set + capacity * sizeof(void *), finish_set);
    if (set != NULL)
        set->version = dg__next_version(context);
    return set;
}

dg_status dg__attributes_add(dg_attributes *set, const dg__attribute *attribute)
{
    if (attribute == NULL)
        return DG_ENOMEM;
    set->items[set->count++] = attribute;
    int role = dg__is_group(attribute) ? DG__ROLES : dg__role_named(attribute->kind.name);
    if (role == DG__ROLES)
        role = DG__UV;
    if (set->roles[role] == NULL && dg__role_takes(role, attribute->kind))
        set->roles[role] = attribute;
    return DG_OK;
}

dg_status dg__attributes_end(dg_attributes *made, const dg_attributes **holder, dg_status status)
{
    if (status == DG_OK)
        dg__buffer_assign(holder, dg__attribute_count(made) != 0 ? made : NULL);
    dg__buffer_release(made);
    return status;
}

dg_status dg__attributes_put(const dg__context *context, const dg_attributes **holder, const dg__attribute *attribute)
{
    const dg_attributes *old = *holder;
    dg_attributes *made = attribute != NULL ? dg__attributes_new(context, dg__attribute_count(old) + 1) : NULL;
    if (made == NULL) {
        dg__buffer_release(attribute);
        return DG_ENOMEM;
    }
    const dg__attribute *namesake = dg__attribute_named(old, attribute->kind.name, dg__is_group(attribute));
    for (uint32_t i = 0; i < dg__attribute_count(old); i++)
        (void)dg__attributes_add(made, old->items[i] == namesake ? attribute : dg__buffer_retain(old->items[i]));
    return dg__attributes_end(made, holder, namesake == NULL ? dg__attributes_add(made, attribute) : DG_OK);
}

const dg__attribute *dg__attribute_named(const dg_attributes *set, const char *name, bool is_group)
{
    for (uint32_t i = 0; name != NULL && i < dg__attribute_count(set); i++)
        if (dg__is_group(set->items[i]) == is_group && dg__compare_names(set->items[i]->kind.name, name) == 0)
            return set->items[i];
    return NULL;
}

void dg__attribute_floats(const dg__attribute *attribute, float *floats)
{
    size_t width = dg__attribute_width(attribute->kind.type), stored = attribute->stored;
    const void *values = attribute->values;
    if (attribute->stored < attribute->count)
        memset(floats, 0, attribute->count * sizeof *floats);
    if (attribute->indices != NULL)
        for (size_t i = 0; i < stored; i++)
            floats[attribute->indices[i]] = ((const float *)values)[i];
    else if (attribute->kind.type < DG_ATTRIBUTE_FLOAT)
        for (size_t i = 0; i < stored; i++)
            floats[i] = attribute->kind.type == DG_ATTRIBUTE_INT ? (float)((const int32_t *)values)[i]
                                                                 : (float)((const bool *)values)[i];
    else if (stored != 0)
        memcpy(floats, values, stored * width * sizeof *floats);
}

dg_status dg__dense_values(dg__heap *heap, const dg__attribute *attribute, const void **values)
{
    if (attribute == NULL || attribute->stored == attribute->count) {
        *values = attribute != NULL ? attribute->values : NULL;
        return DG_OK;
    }
    if ((*values = atomic_load(&((dg__attribute *)attribute)->dense)) != NULL)
        return DG_OK;
    float *weights = dg__buffer_new(heap, attribute->count * sizeof *weights);
    if (weights == NULL)
        return DG_ENOMEM;
    dg__attribute_floats(attribute, weights);
    *values = dg__cache_once((const void *)&attribute->dense, weights);
    return DG_OK;
}

dg_status dg__mesh_weights(dg__heap *heap, const dg__mesh *mesh, const char *group, const float **weights)
{
    const void *values;
    DG__TRY(dg__dense_values(heap, dg__attribute_named(mesh->attributes, group, true), &values));
    *weights = values;
    return DG_OK;
}

bool dg__attributes_equal(const dg__attribute *a, const dg__attribute *b)
{
    return a == b || (a != NULL && b != NULL && a->count == b->count && a->kind.domain == b->kind.domain &&
                      a->kind.type == b->kind.type && a->kind.flags == b->kind.flags &&
                      dg__buffer_equal(a->kind.name, b->kind.name) && dg__buffer_equal(a->values, b->values) &&
                      dg__buffer_equal(a->indices, b->indices));
}

void dg__attributes_adopt(const dg_attributes **holder, const dg_attributes *old)
{
    dg_attributes *set = (dg_attributes *)*holder;
    if (set == old || set == NULL || old == NULL)
        return;
    bool is_own = !dg__buffer_is_shared(set), is_same = set->count == old->count;
    for (uint32_t i = 0; i < set->count && (is_own || is_same); i++) {
        const dg__attribute *item = set->items[i], *match = i < old->count ? old->items[i] : NULL;
        if (match == NULL || !dg__buffer_equal(match->kind.name, item->kind.name)) {
            match = dg__attribute_named(old, item->kind.name, dg__is_group(item));
            is_same = false;
        }
        if (!dg__attributes_equal(item, match)) {
            is_same = false;
        } else if (is_own) {
            for (int role = 0; role < DG__ROLES; role++)
                set->roles[role] = set->roles[role] == item ? match : set->roles[role];
            dg__buffer_assign(&set->items[i], match);
        }
    }
    if (is_same)
        dg__buffer_assign(holder, old);
}

static dg_status give(const dg__attribute *found, dg_attribute *attribute)
{
    const dg__attribute_kind kind = found->kind;
    dg_attribute whole = {.domain = kind.domain,
                          .type = kind.type,
                          .flags = kind.flags & (DG_ATTRIBUTE_VERTEX_GROUP | DG_ATTRIBUTE_TOP_LEFT),
                          .name = kind.name != NULL ? kind.name : "",
                          .version = found->version,
                          .values = found->values,
                          .indices = found->indices,
                          .count = found->stored};
    return dg__write_sized(attribute, &whole, sizeof whole, DG__FIRST_SIZE(dg_attribute, count));
}

dg_status dg_attributes_get(const dg_attributes *attributes, uint32_t index, dg_attribute *attribute)
{
    return index < dg__attribute_count(attributes) ? give(attributes->items[index], attribute) : DG_ERANGE;
}

dg_status dg_attributes_find(const dg_attributes *attributes, const char *name, dg_attribute *attribute)
{
    if (name == NULL)
        return DG_EINVAL;
    const dg__attribute *found = dg__attribute_named(attributes, name, false);
    if (found == NULL)
        found = dg__attribute_named(attributes, name, true);
    return found != NULL ? give(found, attribute) : DG_ENOTFOUND;
}
