#include "geometry/pieces.h"

#include "geometry/curves.h"
#include "geometry/directions.h"
#include "geometry/edges.h"
#include "geometry/join.h"
#include "geometry/nesting.h"
#include "geometry/slots.h"

typedef struct totals {
    dg__mesh_size size;
    uint64_t slots; /* an upper bound */
    bool has_materials, has_directions;
    bool lists_edges; /* a piece's edges have an order that matters */
} totals;

static totals add_up_pieces(const dg__piece *pieces, uint32_t count)
{
    totals found = {0};
    for (uint32_t i = 0; i < count; i++) {
        const dg__mesh *mesh = pieces[i].mesh;
        const dg__topology *topology = mesh->topology;
        found.size.vertices += topology->vertex_count;
        found.size.faces += topology->face_count;
        found.size.corners += topology->corner_count;
        found.size.loose_edges += dg__loose_edge_count(topology);
        if (i != 0 && mesh == pieces[i - 1].mesh)
            continue;
        found.has_materials |= mesh->materials != NULL;
        found.has_directions |= mesh->anchor != NULL;
        found.slots += DG__MAX(DG__BUFFER_COUNT(mesh->materials), 1U);
        found.lists_edges |= topology->listed_edges != NULL;
        for (uint32_t k = 0; k < dg__attribute_count(mesh->attributes); k++)
            found.lists_edges |= mesh->attributes->items[k]->kind.domain == DG_DOMAIN_EDGE;
    }
    return found;
}

static void copy_shifted(const uint32_t *to, size_t at, const uint32_t *from, size_t count, uint32_t shift)
{
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)to)[at + i] = from[i] + shift;
}

/* Two spans a piece: its instance's attributes, and then its own. One more at the end has the totals. */
static dg_status find_spans(dg__heap *heap, const dg__piece *pieces, uint32_t count, bool lists_edges,
                            dg__join_span *spans)
{
    dg__join_span next = {0};
    for (size_t i = 0; i < count; i++) {
        const dg__topology *from = pieces[i].mesh->topology;
        next.set = pieces[i].mesh->attributes;
        next.topology = from;
        spans[2 * i] = spans[2 * i + 1] = next;
        spans[2 * i].set = pieces[i].of_instances;
        spans[2 * i].first = pieces[i].instance;
        spans[2 * i].repeats = true;
        spans[2 * i].passing = pieces[i].passing;
        for (uint32_t domain = 0, size; domain < DG_DOMAIN_INSTANCE; domain++) {
            if (domain == DG_DOMAIN_EDGE && !lists_edges)
                continue;
            DG__TRY(dg__domain_size(heap, from, domain, &size));
            next.at[domain] += size;
        }
    }
    spans[2 * (size_t)count] = next;
    return DG_OK;
}

static dg_status join_topology(dg__heap *heap, const dg__join_span *spans, uint32_t count, dg__topology *to)
{
    const uint32_t *ends = spans[2 * (size_t)count].at;
    size_t loose_at = 0, curves = ends[DG_DOMAIN_CURVE];
    DG__TRY(dg__buffer_replace(heap, &to->listed_edges, NULL, ends[DG_DOMAIN_EDGE] * sizeof(uint32_t[2])));
    DG__TRY(dg__buffer_replace(heap, &to->curve_starts, NULL, curves != 0 ? (curves + 1) * sizeof(uint32_t) : 0));
    for (size_t i = 0; i < count; i++) {
        const dg__topology *from = spans[2 * i + 1].topology;
        const uint32_t *at = spans[2 * i + 1].at, shift = at[DG_DOMAIN_POINT];
        const dg__edges *edges;
        copy_shifted(to->face_starts, at[DG_DOMAIN_FACE], from->face_starts, from->face_count, at[DG_DOMAIN_CORNER]);
        copy_shifted(to->corners, at[DG_DOMAIN_CORNER], from->corners, from->corner_count, shift);
        copy_shifted(to->loose_edges, loose_at, from->loose_edges, DG__BUFFER_COUNT(from->loose_edges), shift);
        loose_at += DG__BUFFER_COUNT(from->loose_edges);
        copy_shifted(to->curve_starts, at[DG_DOMAIN_CURVE], from->curve_starts, DG__BUFFER_COUNT(from->curve_starts),
                     shift);
        if (to->listed_edges == NULL)
            continue;
        DG__TRY(dg__edges_of(heap, from, &edges));
        copy_shifted(to->listed_edges, 2 * (size_t)at[DG_DOMAIN_EDGE], edges->ends, 2 * (size_t)edges->count, shift);
    }
    return DG_OK;
}

/* Merges the pieces' slots, and renumbers the indices of faces or curves. A piece with no slots has one empty slot. */
static dg_status join_materials(const dg__context *context, dg__scratch *scratch, const dg__piece *pieces,
                                const dg__join_span *spans, uint32_t count, uint64_t most_slots, dg__mesh *mesh)
{
    uint32_t domain = mesh->topology->component == DG_COMPONENT_CURVES ? DG_DOMAIN_CURVE : DG_DOMAIN_FACE, used = 0;
    uint32_t total = spans[2 * (size_t)count].at[domain];
    dg_material *materials = dg__scratch_take(scratch, most_slots, sizeof *materials);
    int32_t *slots = dg__scratch_take(scratch, most_slots, sizeof *slots);
    int32_t *indices = dg__scratch_take(scratch, total, sizeof *indices);
    if (materials == NULL || slots == NULL || indices == NULL)
        return DG_ENOMEM;
    for (size_t i = 0, at = 0; i < count; i++) {
        const dg__mesh *piece = pieces[i].mesh;
        const int32_t *own = dg__role_values(piece, DG__MATERIAL_INDEX);
        int32_t last = (int32_t)DG__MAX(DG__BUFFER_COUNT(piece->materials), 1U) - 1;
        for (int32_t k = 0; k <= last; k++) {
            dg_material material = DG__BUFFER_COUNT(piece->materials) != 0 ? piece->materials[k] : (dg_material){0};
            uint32_t slot = 0;
            while (slot < used && !dg__same_bits(&materials[slot], &material, sizeof material))
                slot++;
            if (slot == used)
                materials[used++] = material;
            slots[k] = (int32_t)slot;
        }
        for (size_t k = 0, end = spans[DG__MIN(2 * i + 3, 2 * (size_t)count)].at[domain]; at < end; k++)
            indices[at++] = slots[own != NULL ? DG__MIN(DG__MAX(own[k], 0), last) : 0];
    }
    DG__TRY(dg__buffer_replace(context->heap, &mesh->materials, materials, used * sizeof *materials));
    if (total == 0)
        return DG_OK;
    dg__attribute *attribute = dg__attribute_of_role(context, DG__MATERIAL_INDEX, total, indices);
    if (attribute != NULL)
        attribute->kind.domain = (uint8_t)domain;
    return dg__attributes_put(context, &mesh->attributes, attribute);
}

/* No piece's matrix is applied to the anchor, so authored directions turn with their piece by following its surface. */
static dg_status join_anchors(dg__heap *heap, const dg__piece *pieces, uint32_t count, dg__mesh *mesh)
{
    DG__TRY(dg__buffer_replace(heap, &mesh->anchor, NULL, mesh->topology->vertex_count * sizeof(dg_vec3)));
    dg_vec3 *to = (dg_vec3 *)mesh->anchor;
    for (uint32_t i = 0; i < count; to += pieces[i++].mesh->topology->vertex_count)
        if (pieces[i].mesh->anchor != NULL)
            memcpy(to, pieces[i].mesh->anchor, dg__buffer_bytes(pieces[i].mesh->anchor));
    return DG_OK;
}

/* The place of a reference among `kept`, to which it is added if it is new. */
static uint32_t keep_reference(const dg__slots *slots, const dg__reference **kept, uint32_t *count,
                               const dg__reference *reference)
{
    uint64_t place = dg__hash_words(reference, sizeof *reference, 0);
    uint32_t *slot;
    while (*(slot = dg__slot_at(slots, place++)) != DG__NO_INDEX)
        if (dg__same_bits(kept[*slot], reference, sizeof *reference))
            return *slot;
    kept[*count] = reference;
    return *slot = (*count)++;
}

/* Keeps each reference that is used, once, so that a loop that joins and deletes instances does not gather them. */
static dg_status join_references(const dg__context *context, dg__scratch *scratch, const dg__piece *pieces,
                                 uint32_t count, dg__mesh *mesh)
{
    uint32_t total = mesh->topology->vertex_count, used = 0;
    const dg__reference **kept = dg__scratch_take(scratch, total, sizeof(void *));
    dg__slots slots = dg__slots_new(scratch, total);
    int32_t *shown = dg__instance_arrays_of(mesh).shown;
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < pieces[i].mesh->topology->vertex_count; k++, shown++)
            *shown = (int32_t)keep_reference(&slots, kept, &used, &pieces[i].mesh->references[*shown]);
    dg__reference *references = dg__references_new(context, used);
    if ((mesh->references = references) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < used; i++) {
        (void)dg__shape_assign(&references[i].shape, kept[i]->shape);
        references[i] = *kept[i];
    }
    return DG_OK;
}

/* Makes all of `*mesh` but its positions. The caller releases it, even if this fails. */
static dg_status build(const dg__context *context, dg__scratch *scratch, uint32_t component, const dg__piece *pieces,
                       uint32_t count, dg__mesh **mesh)
{
    totals found = add_up_pieces(pieces, count);
    DG__TRY(dg__blank_mesh(context, NULL, found.size, mesh));
    dg__topology *topology = (dg__topology *)(*mesh)->topology;
    dg__join_span *spans = dg__scratch_take(scratch, 2 * (size_t)count + 1, sizeof *spans);
    if (spans == NULL)
        return DG_ENOMEM;
    topology->component = component;
    dg__buffer_assign(&(*mesh)->positions, NULL);
    DG__TRY(find_spans(context->heap, pieces, count, found.lists_edges, spans));
    DG__TRY(join_topology(context->heap, spans, count, topology));
    DG__TRY(dg__attributes_join(context, spans, 2 * (size_t)count, topology, 0, &(*mesh)->attributes));
    if (component == DG__COMPONENT_INSTANCES)
        return join_references(context, scratch, pieces, count, *mesh);
    if (found.has_directions)
        DG__TRY(join_anchors(context->heap, pieces, count, *mesh));
    return found.has_materials ? join_materials(context, scratch, pieces, spans, count, found.slots, *mesh) : DG_OK;
}

/* An array, whose meshes and sets are held. The cache of one component has the merged mesh after the pieces. */
static void finish_pieces(void *data)
{
    const dg__piece *pieces = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(pieces); i++) {
        dg__buffer_release(pieces[i].mesh);
        dg__buffer_release(pieces[i].of_instances);
    }
}

static dg__piece *hold_pieces(dg__heap *heap, const dg__piece *pieces, uint32_t count)
{
    dg__piece *held = dg__buffer_new_record(heap, (count + (size_t)1) * sizeof *held, finish_pieces);
    for (uint32_t i = 0; held != NULL && i < count; i++)
        held[i] = (dg__piece){dg__buffer_retain(pieces[i].mesh), NULL, dg__buffer_retain(pieces[i].of_instances),
                              pieces[i].instance, pieces[i].passing};
    return held;
}

/* A join cannot hold a morph or a skin that is pending for authored directions, so those are applied first. */
static dg_status settle_pieces(const dg__context *context, dg__piece *pieces, const dg__piece *given, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (given[i].mesh->pending == NULL)
            continue;
        if (i != 0 && given[i].mesh == given[i - 1].mesh) {
            dg__buffer_assign(&pieces[i].mesh, pieces[i - 1].mesh);
            continue;
        }
        dg__mesh *settled = dg__mesh_new(context, given[i].mesh);
        dg__buffer_release(pieces[i].mesh);
        if ((pieces[i].mesh = settled) == NULL)
            return DG_ENOMEM;
        DG__TRY(dg__directions_settle(context, settled));
    }
    return DG_OK;
}

static bool fits(const dg__piece *cache, const dg__piece *pieces, uint32_t count)
{
    if (DG__BUFFER_COUNT(cache) != count + 1)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const dg__mesh *a = cache[i].mesh, *b = pieces[i].mesh;
        if (a != b && (a->topology != b->topology || a->attributes != b->attributes || a->anchor != b->anchor ||
                       a->pending != b->pending || a->references != b->references ||
                       !dg__buffer_equal(a->materials, b->materials)))
            return false;
        if (cache[i].of_instances != pieces[i].of_instances || cache[i].passing != pieces[i].passing ||
            (pieces[i].of_instances != NULL && cache[i].instance != pieces[i].instance))
            return false;
    }
    return true;
}

static dg_status renew_cache(const dg__context *context, uint32_t component, const dg__piece *pieces, uint32_t count,
                             const dg__piece **cache)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__piece *kept = hold_pieces(context->heap, pieces, count), *settled = hold_pieces(context->heap, pieces, count);
    dg_status status = kept != NULL && settled != NULL ? settle_pieces(context, settled, pieces, count) : DG_ENOMEM;
    if (status == DG_OK)
        status = build(context, &scratch, component, settled, count, (dg__mesh **)&kept[count].mesh);
    if (status == DG_OK)
        dg__buffer_assign(cache, kept);
    dg__buffer_release(kept);
    dg__buffer_release(settled);
    return dg__scratch_end(&scratch, status);
}

static void finish_caches(void *data)
{
    for (int i = 0; i < DG__SHAPE_COMPONENTS; i++)
        dg__buffer_release(((void **)data)[i]);
}

static dg_status join(const dg__context *context, void **caches, const dg__piece *pieces, uint32_t count,
                      dg__mesh **made)
{
    uint32_t component = pieces->mesh->topology->component;
    if (*caches == NULL &&
        (*caches = dg__buffer_new_record(context->heap, DG__SHAPE_COMPONENTS * sizeof(void *), finish_caches)) == NULL)
        return DG_ENOMEM;
    const dg__piece **cache = (const dg__piece **)*caches + component;
    if (!fits(*cache, pieces, count))
        DG__TRY(renew_cache(context, component, pieces, count, cache));
    const dg__mesh *whole = (*cache)[count].mesh;
    if ((*made = dg__mesh_with_positions(context, whole, whole->topology->vertex_count)) == NULL)
        return DG_ENOMEM;
    dg_vec3 *to = (dg_vec3 *)(*made)->positions;
    for (const dg__piece *piece = pieces; piece != pieces + count; piece++) {
        uint32_t vertex_count = piece->mesh->topology->vertex_count;
        if (piece->matrix == NULL)
            memcpy(to, piece->mesh->positions, vertex_count * sizeof *to);
        for (uint32_t i = 0; piece->matrix != NULL && i < vertex_count; i++)
            to[i] = dg__transform_point(piece->matrix, piece->mesh->positions[i]);
        to += vertex_count;
    }
    dg_status status =
        component == DG_COMPONENT_CURVES ? dg__curves_transform_handles(context, *made, pieces, count) : DG_OK;
    if (status != DG_OK)
        dg__buffer_assign(made, NULL);
    return status;
}

dg_status dg__pieces_join(const dg__context *context, void **cache, const dg__piece *pieces, uint32_t count,
                          dg__mesh **made)
{
    void *unkept = NULL;
    dg_status status = join(context, cache != NULL ? cache : &unkept, pieces, count, made);
    dg__buffer_release(unkept);
    return status;
}

dg_status dg__shapes_join(const dg__context *context, void **cache, const dg__shape *const *shapes, uint32_t count,
                          dg__shape *joined)
{
    dg__piece *pieces = dg__buffer_new(context->heap, count * sizeof *pieces);
    dg_status status = pieces != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t component = 0; status == DG_OK && component < DG__SHAPE_COMPONENTS; component++) {
        uint32_t used = 0;
        dg__mesh *made = NULL;
        for (uint32_t i = 0; i < count; i++)
            if (shapes[i]->components[component] != NULL)
                pieces[used++] = (dg__piece){.mesh = shapes[i]->components[component]};
        if (used > 1)
            status = dg__pieces_join(context, cache, pieces, used, &made);
        dg__shape_take(joined, component, used == 1 ? dg__buffer_retain(pieces->mesh) : made);
    }
    dg__buffer_release(pieces);
    return status;
}
