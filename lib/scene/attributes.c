/* Attributes and vertex groups as the caller writes them. */
#include "eval/attributes.h"
#include "eval/mesh.h"
#include "scene/objects.h"

static const char *const elements[] = {"point", "edge", "face", "corner", "curve", "instance"};

/* UINT32_MAX if the owner lacks the domain. */
static uint32_t domain_size(const dg_scene *scene, uint32_t owner, uint32_t domain)
{
    const dg__mesh_settings *mesh = dg__settings_of(scene, owner);
    const dg__class *class_ = dg__class_of(scene, owner);
    /* The only other owner is a modifier whose settings start with a matrix for each instance. */
    if (class_->edited != dg__fit_attributes) {
        size_t bytes = dg__buffer_bytes(dg__buffer_at(mesh, dg__entry_of(scene, owner)->type->own_offset));
        return domain == DG_DOMAIN_INSTANCE ? (uint32_t)(bytes / sizeof(dg_matrix)) : UINT32_MAX;
    }
    if (domain == DG_DOMAIN_POINT)
        return DG__BUFFER_COUNT(mesh->positions);
    if (domain == DG_DOMAIN_CURVE)
        return class_ == &dg__curves_class ? dg__authored_curve_count(mesh) : UINT32_MAX;
    if (class_ != &dg__mesh_class || domain > DG_DOMAIN_CURVE)
        return UINT32_MAX;
    return domain == DG_DOMAIN_EDGE   ? DG__BUFFER_COUNT(mesh->edges) / 2
           : domain == DG_DOMAIN_FACE ? dg__authored_face_count(mesh)
                                      : DG__BUFFER_COUNT(mesh->corners);
}

static uint32_t value_count(const dg__type *type, const void *settings)
{
    return (uint32_t)(dg__buffer_bytes(dg__buffer_at(settings, type->own_offset)) /
                      dg__attribute_bytes(dg__type_of_attribute(type)));
}

dg_status dg__check_attribute_domain(dg_scene *scene, uint32_t item, const void *settings)
{
    uint32_t owner = dg__entry_of(scene, item)->owner,
             domain = (uint32_t)((const dg__attribute_settings *)settings)->domain;
    if (domain_size(scene, owner, domain) != UINT32_MAX)
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), "domain", "a %s has no %ss to hold it",
                    dg__class_of(scene, owner)->noun, elements[domain]);
}

dg_status dg__check_attribute_values(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    uint32_t domain = (uint32_t)((const dg__attribute_settings *)settings)->domain;
    return dg__check_length(scene, item, "values", value_count(entry->type, settings),
                            domain_size(scene, entry->owner, domain), elements[domain]);
}

dg_status dg__fit_attributes(dg_scene *scene, uint32_t owner, const void *before)
{
    const dg__mesh_settings *old = before, *mesh = dg__settings_of(scene, owner);
    if (dg__class_of(scene, owner)->edited == dg__fit_attributes &&
        dg__buffer_bytes(old->positions) == dg__buffer_bytes(mesh->positions) && old->corners == mesh->corners &&
        old->face_starts == mesh->face_starts && old->edges == mesh->edges && mesh->component != DG_COMPONENT_CURVES)
        return DG_OK;
    DG__EACH_CHILD (child, scene, owner, NULL) {
        if (dg__class_of(scene, child) != &dg__attribute_class)
            continue;
        const dg__type *type = dg__entry_of(scene, child)->type;
        const dg__attribute_settings *settings = dg__settings_of(scene, child);
        uint32_t count = value_count(type, settings);
        if (count != 0 && count != domain_size(scene, owner, (uint32_t)settings->domain))
            DG__TRY(dg__store_text(scene, child, type->own_offset, NULL));
    }
    return DG_OK;
}

dg_status dg__check_group_indices(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__group_settings *group = settings;
    uint32_t members = DG__BUFFER_COUNT(group->indices);
    size_t start, end;
    dg__changed_bytes(scene, item, settings, offsetof(dg__group_settings, indices), &start, &end);
    for (size_t i = DG__MAX(start / sizeof(uint32_t), 1U); i < members && i <= end / sizeof(uint32_t); i++)
        if (group->indices[i] <= group->indices[i - 1])
            return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), "indices", "must rise, and %u follows %u",
                            group->indices[i], group->indices[i - 1]);
    return DG_OK;
}

dg_status dg__check_group_weights(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__group_settings *group = settings;
    uint32_t members = DG__BUFFER_COUNT(group->indices);
    return dg__check_length(scene, item, "weights", DG__BUFFER_COUNT(group->weights),
                            members != 0 ? members
                                         : domain_size(scene, dg__entry_of(scene, item)->owner, DG_DOMAIN_POINT),
                            members != 0 ? "index" : "vertex");
}

const dg__list dg__vertex_groups_list = DG__VERTEX_GROUP_LIST(dg__mesh_class);

#define TYPE(name, scalar, count)                                                                                      \
    [DG_ATTRIBUTE_##name] = {#name, DG_ATTRIBUTE_##name, {{"values", scalar, 0, count, .flags = DG_PROPERTY_ARRAY}}}

static const struct {
    const char *name;
    uint8_t type;
    dg_property_info properties[2];
} types[] = {TYPE(BOOLEAN, DG_BOOL, 1),       TYPE(INT, DG_INT, 1),
             TYPE(FLOAT, DG_FLOAT, 1),        TYPE(FLOAT2, DG_FLOAT, 2),
             TYPE(FLOAT_VECTOR, DG_FLOAT, 3), TYPE(FLOAT4, DG_FLOAT, 4),
             TYPE(FLOAT_COLOR, DG_FLOAT, 4),  TYPE(QUATERNION, DG_FLOAT, 4),
             TYPE(FLOAT4X4, DG_FLOAT, 16)};

dg_status dg__add_attributes(dg_scene *scene)
{
    static const dg__list lists[] = {DG__ATTRIBUTE_LIST(dg__mesh_class, NULL),
                                     DG__ATTRIBUTE_LIST(dg__curves_class, NULL),
                                     DG__ATTRIBUTE_LIST(dg__points_class, NULL)};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, &lists[i]));
    for (uint32_t i = DG_ATTRIBUTE_BOOLEAN; i < DG__LENGTH(types); i++) {
        dg_type_info info = {.name = types[i].name, .settings_size = sizeof(void *), .properties = types[i].properties};
        DG__TRY(dg__scene_add_type(
            scene, &(dg__type_spec){.class_ = &dg__attribute_class, .info = &info, .extra = &types[i].type}));
    }
    return DG_OK;
}

/* Finds or adds the item. One of another type is replaced, in its place, since the first UV map is the main one. */
static dg_status provide_item(dg_scene *scene, uint32_t owner, const dg__list *list, const char *type, const char *name,
                              uint32_t *item)
{
    uint32_t old = *item = dg__item_find(scene, owner, list, name);
    if (old != 0 && (type == NULL || strcmp(dg__entry_of(scene, old)->type->info.name, type) == 0))
        return DG_OK;
    if (old == 0)
        return dg__item_create(scene, owner, list, type, name, item);
    DG__TRY(dg__item_create(scene, owner, list, type, NULL, item));
    DG__TRY(dg__store_move(scene, *item, old));
    DG__TRY(dg__item_destroy(scene, old));
    return dg__item_rename(scene, *item, name);
}

static dg_status set_group(dg_scene *scene, dg_item group, const dg_attribute *given)
{
    if (DG__BUFFER_COUNT(((const dg__group_settings *)dg__settings_of(scene, group.index))->indices) !=
        (given->indices != NULL ? given->count : 0))
        DG__TRY(dg_item_set_floats(scene, group, "weights", NULL, 0));
    DG__TRY(dg_item_set_ints(scene, group, "indices", (const int32_t *)given->indices,
                             given->indices != NULL ? given->count : 0));
    return dg_item_set_floats(scene, group, "weights", given->values, given->count);
}

static dg_status set_values(dg_scene *scene, uint32_t item, const dg_attribute *given)
{
    size_t numbers = (size_t)given->count * dg__attribute_width(given->type);
    if (given->type >= DG_ATTRIBUTE_FLOAT && !dg__all_finite(given->values, numbers))
        return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), "values", "a value is NaN or infinite");
    dg__attribute_settings *draft = dg__item_draft(scene, item);
    if (draft == NULL)
        return DG_ENOMEM;
    draft->domain = (int32_t)given->domain;
    if (dg__buffer_replace(scene->heap, (char *)draft + dg__entry_of(scene, item)->type->own_offset, given->values,
                           given->count * dg__attribute_bytes(given->type)) != DG_OK)
        dg__buffer_assign(&draft, NULL);
    return dg__item_write(scene, item, draft);
}

static dg_status set_attribute(dg_scene *scene, uint32_t owner, const dg__list *list, const dg_attribute *given)
{
    bool is_group = list->items == &dg__group_class;
    uint32_t item;
    DG__TRY(provide_item(scene, owner, list, is_group ? NULL : types[given->type].name, given->name, &item));
    return is_group ? set_group(scene, dg__handle_of(scene, item), given) : set_values(scene, item, given);
}

dg_status dg_attribute_set(dg_scene *scene, dg_item owner, const dg_attribute *attribute)
{
    dg_attribute given;
    DG__REQUIRE(scene, attribute);
    DG__TRY(dg__check_item(scene, owner));
    DG__TRY(dg__explain(scene, dg__read_sized(&given, sizeof given, attribute, DG__FIRST_SIZE(dg_attribute, count))));
    DG__REQUIRE(scene, given.name);
    if (given.count != 0)
        DG__REQUIRE(scene, given.values);
    bool is_group = (given.flags & DG_ATTRIBUTE_VERTEX_GROUP) != 0;
    const dg__list *list = dg__find_list(dg__type_of(scene, owner), is_group ? "vertex_groups" : "attributes");
    if (list == NULL || (list->items != &dg__attribute_class && list->items != &dg__group_class))
        return DG__FAIL(scene, DG_EINVAL, owner, NULL, "cannot have %s", is_group ? "vertex groups" : "attributes");
    if (given.type < DG_ATTRIBUTE_BOOLEAN || given.type >= DG__LENGTH(types) ||
        (given.flags & ~(uint32_t)(DG_ATTRIBUTE_VERTEX_GROUP | DG_ATTRIBUTE_TOP_LEFT)))
        return DG__FAIL(scene, DG_EUNSUPPORTED, owner, NULL, "'%s' has a type or a flag that this release lacks",
                        given.name);
    if (is_group ? given.type != DG_ATTRIBUTE_FLOAT || given.domain != DG_DOMAIN_POINT : given.indices != NULL)
        return DG__FAIL(scene, DG_EINVAL, owner, NULL,
                        "'%s': a vertex group is a FLOAT on points, and nothing else has indices", given.name);
    if (given.domain >= DG__LENGTH(elements))
        return DG__FAIL(scene, DG_EINVAL, owner, NULL, "'%s' has an unknown domain", given.name);
    uint32_t size = domain_size(scene, owner.index, given.domain);
    if (given.count > size)
        return DG__FAIL(scene, DG_EINVAL, owner, NULL, "'%s' has %u values for %u %ss", given.name, given.count, size,
                        elements[given.domain]);
    DG__RETURN_ATOMICALLY(scene, set_attribute(scene, owner.index, list, &given));
}
