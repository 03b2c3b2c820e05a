/* The materials in a component's slots, and the slot of each face. */
#include "types/nodes/elements/elements.h"

enum { GEOMETRY, SELECTION, VALUE };

static dg_material material_at(const void *const *inputs, uint32_t place)
{
    return dg_item_material(DG__INPUT(dg_item, place));
}

static bool is_same(dg_material a, dg_material b)
{
    return dg__same_bits(&a, &b, sizeof a);
}

/* Gives a component that is not shared slots of its own, and those to write. It gets empty ones up to `least`. */
static dg_status edit_slots(dg__heap *heap, dg__mesh *mesh, uint32_t least, dg_material **slots)
{
    *slots = dg__buffer_new_record(heap, DG__MAX(DG__BUFFER_COUNT(mesh->materials), least) * sizeof **slots, NULL);
    if (*slots == NULL)
        return DG_ENOMEM;
    if (mesh->materials != NULL)
        memcpy(*slots, mesh->materials, dg__buffer_bytes(mesh->materials));
    dg__buffer_release(mesh->materials);
    mesh->materials = *slots;
    return DG_OK;
}

/* The material takes the first slot that has it, or else a new one. */
static dg_status set_on_faces(dg_call *call, const void *const *inputs, dg__shape *shape)
{
    const dg__mesh *from = DG__INPUT(dg__shape, GEOMETRY).mesh;
    const dg__domain faces = {from, DG_DOMAIN_FACE, from->topology->face_count};
    const dg_material material = material_at(inputs, VALUE);
    const bool *selected;
    dg_material *slots;
    dg__mesh *edited;
    dg__value slot = {.type = DG_SOCKET_INT};
    DG__TRY(dg__field_values(call, faces, DG__VALUE(SELECTION), &selected));
    DG__TRY(dg__shape_edit(dg__modifier_context(call), shape, DG_COMPONENT_MESH, &edited));
    /* The faces that are left out keep having no material. */
    if (from->materials == NULL && memchr(selected, false, faces.count) != NULL)
        DG__TRY(edit_slots(call->eval->heap, edited, 1, &slots));
    while ((uint32_t)slot.as.integer < DG__BUFFER_COUNT(edited->materials) &&
           !is_same(edited->materials[slot.as.integer], material))
        slot.as.integer++;
    DG__TRY(edit_slots(call->eval->heap, edited, (uint32_t)slot.as.integer + 1, &slots));
    slots[slot.as.integer] = material;
    return dg__store_field(call, shape, faces, "material_index", DG__VALUE(SELECTION), &slot);
}

/* Curves and points take the material in their first slot, whatever is selected. */
DG__TREE_KERNEL(set_material)
{
    for (uint32_t i = DG_COMPONENT_CURVES; i <= DG_COMPONENT_POINTS; i++) {
        dg_material *slots;
        dg__mesh *edited;
        if (DG__INPUT(dg__shape, GEOMETRY).components[i] == NULL)
            continue;
        DG__TRY(dg__shape_edit(dg__modifier_context(call), outputs[GEOMETRY], i, &edited));
        DG__TRY(edit_slots(call->eval->heap, edited, 1, &slots));
        slots[0] = material_at(inputs, VALUE);
    }
    return DG__INPUT(dg__shape, GEOMETRY).mesh != NULL ? set_on_faces(call, inputs, outputs[GEOMETRY]) : DG_OK;
}

DG__TREE_KERNEL(replace_material)
{
    enum { OLD = 1, NEW };
    const dg__mesh *from = DG__INPUT(dg__shape, GEOMETRY).mesh;
    dg_material *slots;
    dg__mesh *edited;
    if (from == NULL || from->materials == NULL)
        return DG_OK;
    DG__TRY(dg__shape_edit(dg__modifier_context(call), outputs[GEOMETRY], DG_COMPONENT_MESH, &edited));
    DG__TRY(edit_slots(call->eval->heap, edited, 0, &slots));
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(slots); i++)
        if (is_same(slots[i], material_at(inputs, OLD)))
            slots[i] = material_at(inputs, NEW);
    return DG_OK;
}

DG__TREE_KERNEL(set_material_index)
{
    dg__domain faces;
    DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, GEOMETRY).mesh, DG_DOMAIN_FACE, &faces));
    return dg__store_field(call, outputs[GEOMETRY], faces, "material_index", DG__VALUE(SELECTION), DG__VALUE(VALUE));
}

DG__FIELD_SOURCE(select_by_material)
{
    const dg__mesh *mesh = request->domain.mesh;
    const int32_t *indices = dg__role_values(mesh, DG__MATERIAL_INDEX);
    bool *selected;
    if (dg__requested_mesh(request) == NULL)
        return DG_OK;
    DG__TRY(dg__field_result(request, DG_DOMAIN_FACE, &selected));
    for (uint32_t face = 0; face < mesh->topology->face_count; face++) {
        uint32_t slot = indices != NULL ? (uint32_t)indices[face] : 0;
        selected[face] =
            slot < DG__BUFFER_COUNT(mesh->materials) && is_same(mesh->materials[slot], material_at(inputs, 0));
    }
    return DG_OK;
}

const dg__node_spec dg__material_slot_nodes[] = {
    {.info.name = "GeometryNodeSetMaterial",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__IN("Material", MATERIAL),
                            DG__OUT("Geometry", GEOMETRY)),
     .kernel = set_material,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodeReplaceMaterial",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Old", MATERIAL), DG__IN("New", MATERIAL),
                            DG__OUT("Geometry", GEOMETRY)),
     .kernel = replace_material,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodeSetMaterialIndex",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Material Index", INT, 0),
                            DG__OUT("Geometry", GEOMETRY)),
     .kernel = set_material_index,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodeInputMaterialIndex",
     .sockets = DG__SOCKETS(DG__OUT("Material Index", INT)),
     .source = dg__read_built_in,
     .attribute = "material_index",
     .trees = DG__GEOMETRY_GROUP,
     .ignores = DG__READS_POSITIONS},
    {.info.name = "GeometryNodeMaterialSelection",
     .sockets = DG__SOCKETS(DG__IN("Material", MATERIAL), DG__OUT("Selection", BOOL)),
     .source = select_by_material,
     .trees = DG__GEOMETRY_GROUP,
     .ignores = DG__READS_POSITIONS},
    {.info.name = NULL},
};
