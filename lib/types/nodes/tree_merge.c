/* One mesh out of many, with their attributes. While only positions change, the rest is cached. */
#include "types/nodes/shape.h"

typedef struct totals {
    dg__mesh_size size;
    uint64_t slots, groups; /* upper bounds on the material slots and vertex groups */
    bool has_uvs, has_smooth, has_materials;
} totals;

/* A merge in progress. `at` is where the next piece goes. */
typedef struct merger {
    dg__heap *heap;
    dg__mesh *mesh;
    dg__mesh_size at;
    dg_material *materials;
    int32_t *slot_map; /* from the present piece's slots to `materials` */
    dg__group *groups;
    uint32_t material_count, group_count;
} merger;

static totals add_up_pieces(const dg__piece *pieces, uint32_t count)
{
    totals found = {0};
    for (uint32_t i = 0; i < count; i++) {
        const dg__mesh *mesh = pieces[i].mesh;
        if (!dg__has_vertices(mesh))
            continue;
        const dg__topology *topology = mesh->topology;
        found.size.vertices += topology->vertex_count;
        found.size.faces += topology->face_count;
        found.size.corners += topology->corner_count;
        found.size.loose_edges += dg__loose_edge_count(topology);
        found.has_uvs |= topology->uvs != NULL;
        found.has_smooth |= topology->smooth != NULL;
        found.has_materials |= mesh->materials != NULL;
        if (i == 0 || mesh != pieces[i - 1].mesh) {
            found.slots += DG__MAX(DG__BUFFER_COUNT(mesh->materials), 1U);
            found.groups += DG__BUFFER_COUNT(mesh->groups);
        }
    }
    return found;
}

/* Merges a piece's material slots, and renumbers its faces' indices. A piece with no slots has one empty slot. */
static void add_materials(merger *m, const dg__mesh *piece)
{
    const dg__topology *from = piece->topology;
    int32_t count = (int32_t)DG__MAX(DG__BUFFER_COUNT(piece->materials), 1U);
    for (int32_t i = 0; i < count; i++) {
        dg_material material = DG__BUFFER_COUNT(piece->materials) != 0 ? piece->materials[i] : (dg_material){0};
        uint32_t slot = 0;
        while (slot < m->material_count && !dg__same_bits(&m->materials[slot], &material, sizeof material))
            slot++;
        if (slot == m->material_count)
            m->materials[m->material_count++] = material;
        m->slot_map[i] = (int32_t)slot;
    }
    int32_t *indices = (int32_t *)m->mesh->topology->material_indices + m->at.faces;
    for (uint32_t face = 0; face < from->face_count; face++)
        indices[face] =
            m->slot_map[from->material_indices != NULL ? DG__MIN(from->material_indices[face], count - 1) : 0];
}

static dg_status add_groups(merger *m, const dg__mesh *piece)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(piece->groups); i++) {
        const dg__group *group = &piece->groups[i];
        dg__group *into = m->groups;
        while (into < m->groups + m->group_count && dg__compare_names(into->name, group->name) != 0)
            into++;
        if (into == m->groups + m->group_count) {
            m->group_count++;
            into->name = dg__buffer_retain(group->name);
            DG__TRY(dg__buffer_replace(m->heap, &into->weights, NULL, m->mesh->topology->vertex_count * sizeof(float)));
        }
        if (group->weights != NULL)
            memcpy((float *)into->weights + m->at.vertices, group->weights,
                   piece->topology->vertex_count * sizeof(float));
    }
    return DG_OK;
}

static void copy_shifted(const uint32_t *to, uint64_t at, const uint32_t *from, size_t count, uint64_t shift)
{
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)to)[at + i] = from[i] + (uint32_t)shift;
}

static dg_status add_piece(merger *m, const dg__mesh *piece)
{
    const dg__topology *from = piece->topology, *to = m->mesh->topology;
    uint32_t loose_count = dg__loose_edge_count(from);
    copy_shifted(to->face_starts, m->at.faces, from->face_starts, from->face_count, m->at.corners);
    copy_shifted(to->corners, m->at.corners, from->corners, from->corner_count, m->at.vertices);
    copy_shifted(to->loose_edges, 2 * m->at.loose_edges, from->loose_edges, 2 * (size_t)loose_count, m->at.vertices);
    if (from->uvs != NULL && to->uvs != NULL)
        memcpy((float *)to->uvs + 2 * m->at.corners, from->uvs, from->corner_count * sizeof(float[2]));
    if (from->smooth != NULL && to->smooth != NULL)
        memcpy((bool *)to->smooth + m->at.faces, from->smooth, from->face_count * sizeof(bool));
    if (m->materials != NULL && to->material_indices != NULL)
        add_materials(m, piece);
    DG__TRY(add_groups(m, piece));
    m->at = (dg__mesh_size){m->at.vertices + from->vertex_count, m->at.faces + from->face_count,
                            m->at.corners + from->corner_count, m->at.loose_edges + loose_count};
    return DG_OK;
}

static dg_status fill(const dg__context *context, merger *m, const totals *found, const dg__piece *pieces,
                      uint32_t count)
{
    dg__topology *to = (dg__topology *)m->mesh->topology;
    size_t faces = to->face_count;
    DG__TRY(dg__buffer_replace(m->heap, &to->uvs, NULL, found->has_uvs * sizeof(float[2]) * to->corner_count));
    DG__TRY(dg__buffer_replace(m->heap, &to->smooth, NULL, found->has_smooth * sizeof(bool) * faces));
    DG__TRY(dg__buffer_replace(m->heap, &to->material_indices, NULL, found->has_materials * sizeof(int32_t) * faces));
    for (uint32_t i = 0; i < count; i++)
        if (dg__has_vertices(pieces[i].mesh))
            DG__TRY(add_piece(m, pieces[i].mesh));
    DG__TRY(dg__buffer_replace(m->heap, &m->mesh->materials, m->materials, m->material_count * sizeof(dg_material)));
    dg__group *groups = m->group_count != 0 ? dg__groups_new(context, m->group_count) : NULL;
    if (m->group_count != 0 && (m->mesh->groups = groups) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < m->group_count; i++)
        groups[i] = (dg__group){dg__buffer_retain(m->groups[i].name), dg__buffer_retain(m->groups[i].weights)};
    return DG_OK;
}

/* Makes all of the mesh but its positions. */
static dg_status build(dg_call *call, const dg__piece *pieces, uint32_t count)
{
    const dg__context *context = dg__modifier_context(call);
    dg__scratch *scratch = dg__modifier_scratch(call);
    totals found = add_up_pieces(pieces, count);
    merger m = {.heap = context->heap};
    DG__TRY(dg__node_build(call, found.size, &m.mesh));
    if (found.has_materials) {
        m.materials = dg__scratch_take(scratch, found.slots, sizeof *m.materials);
        m.slot_map = dg__scratch_take(scratch, found.slots, sizeof *m.slot_map);
    }
    m.groups = dg__groups_new(context, (uint32_t)found.groups);
    dg_status status = scratch->failed || m.groups == NULL ? DG_ENOMEM : fill(context, &m, &found, pieces, count);
    dg__buffer_release(m.groups);
    return status;
}

/* The node's cache is an array: the mesh of each piece, and then the merged mesh without its positions. */
static void finish_cache(void *data)
{
    const dg__mesh **meshes = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(meshes); i++)
        dg__buffer_release(meshes[i]);
}

static bool fits(const dg__mesh *const *cache, const dg__piece *pieces, uint32_t count)
{
    if (DG__BUFFER_COUNT(cache) != count + 1)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const dg__mesh *a = cache[i], *b = pieces[i].mesh;
        if (a != b && (a == NULL || b == NULL || a->topology != b->topology || a->groups != b->groups ||
                       !dg__buffer_equal(a->materials, b->materials)))
            return false;
    }
    return true;
}

static dg_status renew_cache(dg_call *call, const dg__piece *pieces, uint32_t count)
{
    DG__TRY(build(call, pieces, count));
    const dg__mesh **cache = dg__buffer_new_record(call->eval->heap, (count + (size_t)1) * sizeof *cache, finish_cache);
    dg__mesh *merged = cache != NULL ? dg__mesh_new(dg__modifier_context(call), dg__modifier_run_of(call)->made) : NULL;
    if (merged != NULL) {
        dg__buffer_assign(&merged->positions, NULL);
        cache[count] = merged;
        for (uint32_t i = 0; i < count; i++)
            cache[i] = dg__buffer_retain(pieces[i].mesh);
        dg__buffer_assign(dg__modifier_cache(call), cache);
    }
    dg__buffer_release(cache);
    return merged != NULL ? DG_OK : DG_ENOMEM;
}

static dg_status reuse_cache(dg_call *call, const dg__mesh *merged)
{
    dg__mesh *mesh = dg__mesh_with_positions(dg__modifier_context(call), merged, merged->topology->vertex_count);
    dg__modifier_make(call, mesh);
    return mesh != NULL ? DG_OK : DG_ENOMEM;
}

dg_status dg__node_merge(dg_call *call, const dg__piece *pieces, uint32_t count)
{
    const dg__mesh *const *cache = *dg__modifier_cache(call);
    DG__TRY(fits(cache, pieces, count) ? reuse_cache(call, cache[count]) : renew_cache(call, pieces, count));
    dg_vec3 *to = (dg_vec3 *)dg__modifier_run_of(call)->made->positions;
    for (const dg__piece *piece = pieces; piece != pieces + count; piece++) {
        if (!dg__has_vertices(piece->mesh))
            continue;
        uint32_t vertex_count = piece->mesh->topology->vertex_count;
        if (piece->matrix == NULL)
            memcpy(to, piece->mesh->positions, vertex_count * sizeof *to);
        for (uint32_t i = 0; piece->matrix != NULL && i < vertex_count; i++)
            to[i] = dg__transform_point(piece->matrix, piece->mesh->positions[i]);
        to += vertex_count;
    }
    return DG_OK;
}
