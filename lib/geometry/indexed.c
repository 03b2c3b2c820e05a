/*
 * Corners are sorted into classes in two steps: by their vertex and attributes, which seldom change, and then by their
 * normals and tangents, which change whenever the mesh deforms.
 */
#include "geometry/indexed.h"

#include "geometry/inherit.h"
#include "geometry/slots.h"

static void finish_indexed(void *data)
{
    const dg__indexed *indexed = data;
    const dg_indexed_mesh *view = &indexed->view;
    const void *held[] = {view->indices,       view->sources,      view->positions,  view->normals,
                          view->tangents,      view->attributes,   indexed->classes, indexed->places,
                          indexed->attributes, indexed->triangles, indexed->corners};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
}

/* Material ranges and the view's normals and tangents stand for the attributes that are left out. */
static bool is_listed(const dg_attributes *set, const dg__attribute *attribute)
{
    return attribute->kind.domain != DG_DOMAIN_EDGE && !dg__is_group(attribute) && !dg__is_direction(set, attribute) &&
           attribute != set->roles[DG__MATERIAL_INDEX] && attribute != set->roles[DG__SMOOTH];
}

/* The next listed attribute from `*cursor` on, or NULL. Those on points split no vertex. */
static const dg__attribute *next_listed(const dg_attributes *set, uint32_t *cursor, bool only_splitting)
{
    while (*cursor < dg__attribute_count(set)) {
        const dg__attribute *attribute = set->items[(*cursor)++];
        if (is_listed(set, attribute) && (!only_splitting || attribute->kind.domain != DG_DOMAIN_POINT))
            return attribute;
    }
    return NULL;
}

static bool have_same_listed(const dg_attributes *a, const dg_attributes *b, bool only_splitting)
{
    for (uint32_t i = 0, k = 0; a != b;) {
        const dg__attribute *one = next_listed(a, &i, only_splitting), *other = next_listed(b, &k, only_splitting);
        if (one != other || one == NULL)
            return one == other;
    }
    return true;
}

/* An array with `bytes` for each corner. */
typedef struct column {
    const char *values;
    size_t bytes;
    bool is_float; /* then -0 equals 0 */
} column;

static uint32_t word_at(column of, size_t corner, size_t offset)
{
    uint32_t word = 0;
    if (of.bytes == 1)
        return (unsigned char)of.values[corner];
    memcpy(&word, of.values + corner * of.bytes + offset, sizeof word);
    return of.is_float && word << 1 == 0 ? 0 : word;
}

static bool agree(column of, uint32_t a, uint32_t b)
{
    for (size_t offset = 0; offset < of.bytes; offset += sizeof(uint32_t))
        if (word_at(of, a, offset) != word_at(of, b, offset))
            return false;
    return true;
}

/* Splits each class where its corners differ in a column. Only those unlike the first of their class are hashed. */
static void refine(const uint32_t *classes, uint32_t *refined, uint32_t count, column of, const dg__slots *slots)
{
    bool is_cleared = false;
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t first = refined[corner] = classes[corner];
        if (first == corner || agree(of, first, corner))
            continue;
        if (!is_cleared)
            dg__slots_clear(slots);
        is_cleared = true;
        uint64_t place = first;
        for (size_t offset = 0; offset < of.bytes; offset += sizeof(uint32_t))
            place = dg__scramble(place << 32 ^ place >> 32 ^ word_at(of, corner, offset));
        uint32_t *slot = dg__slot_at(slots, place);
        while (*slot != DG__NO_INDEX && (classes[*slot] != first || !agree(of, *slot, corner)))
            slot = dg__slot_at(slots, ++place);
        refined[corner] = *slot = DG__MIN(*slot, corner);
    }
}

static dg_status split_by_attributes(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                     const dg__slots *slots, dg__indexed *made)
{
    const dg__topology *topology = mesh->topology;
    const dg_attributes *set = mesh->attributes;
    uint32_t count = topology->corner_count, *firsts = dg__no_indices(scratch, topology->vertex_count);
    uint32_t *classes = dg__scratch_take(scratch, count, sizeof *classes);
    uint32_t *spare = dg__scratch_take(scratch, count, sizeof *spare);
    if (firsts == NULL || classes == NULL || spare == NULL)
        return DG_ENOMEM;
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t *first = &firsts[topology->corners[corner]];
        classes[corner] = *first = DG__MIN(*first, corner);
    }
    for (uint32_t i = 0; i < dg__attribute_count(set); i++) {
        if (!is_listed(set, set->items[i]) || set->items[i]->kind.domain == DG_DOMAIN_POINT)
            continue;
        const dg__attribute *spread = dg__attribute_on_domain(context, topology, set->items[i], DG_DOMAIN_CORNER);
        if (spread == NULL)
            return DG_ENOMEM;
        uint32_t type = spread->kind.type, *refined = spare;
        refine(classes, refined, count, (column){spread->values, dg__attribute_bytes(type), type >= DG_ATTRIBUTE_FLOAT},
               slots);
        dg__buffer_release(spread);
        spare = classes;
        classes = refined;
    }
    made->classes = dg__buffer_retain(classes);
    return DG_OK;
}

/* Numbers the classes in the order of their first corners, which keeps the mesh's locality. */
static dg_status lay_out(const dg__context *context, dg__scratch *scratch, dg__indexed_source source,
                         const dg__indexed *before, dg__indexed *made)
{
    uint32_t count = source.mesh->topology->corner_count, vertices = 0;
    dg__slots slots = dg__slots_unset(scratch, count);
    uint32_t *places = dg__scratch_take(scratch, count, sizeof *places);
    uint32_t *spare = dg__scratch_take(scratch, count, sizeof *spare);
    if (slots.indices == NULL || places == NULL || spare == NULL)
        return DG_ENOMEM;
    if (before != NULL && have_same_listed(before->attributes, made->attributes, true))
        made->classes = dg__buffer_retain(before->classes);
    else
        DG__TRY(split_by_attributes(context, scratch, source.mesh, &slots, made));
    refine(made->classes, source.tangents != NULL ? spare : places, count,
           (column){(const char *)source.normals, sizeof(dg_vec3), true}, &slots);
    if (source.tangents != NULL)
        refine(spare, places, count, (column){(const char *)source.tangents, 4 * sizeof(float), true}, &slots);
    for (uint32_t corner = 0; corner < count; corner++) {
        if (places[corner] == corner)
            spare[vertices] = corner;
        places[corner] = places[corner] == corner ? vertices++ : places[places[corner]];
    }
    made->view.vertex_count = vertices;
    if (before != NULL && dg__buffer_equal(before->places, places)) {
        made->view.layout_version = before->view.layout_version;
        made->view.sources = dg__buffer_retain(before->view.sources);
        made->places = dg__buffer_retain(before->places);
        made->corners = dg__buffer_retain(before->corners);
        return DG_OK;
    }
    made->view.layout_version = dg__next_version(context);
    made->places = dg__buffer_retain(places);
    DG__TRY(dg__buffer_replace(context->heap, &made->corners, spare, vertices * sizeof *spare));
    for (uint32_t i = 0; i < vertices; i++)
        spare[i] = source.mesh->topology->corners[spare[i]];
    return dg__buffer_replace(context->heap, &made->view.sources, spare, vertices * sizeof *spare);
}

/* Sets the pointer at `holder` to a new buffer with one element of `from`, a buffer or NULL, for each index. */
static dg_status pick(dg__heap *heap, void *holder, const void *from, size_t bytes, const uint32_t *indices)
{
    uint32_t count = DG__BUFFER_COUNT(indices);
    void *picked = from != NULL && count != 0 ? dg__buffer_new(heap, count * bytes) : NULL;
    if (picked != NULL)
        dg__pick_values(picked, from, dg__buffer_bytes(from) / bytes, bytes, indices, count);
    memcpy(holder, &picked, sizeof picked);
    return picked != NULL || from == NULL || count == 0 ? DG_OK : DG_ENOMEM;
}

static const dg__attribute *on_vertices(const dg__context *context, const dg__topology *topology,
                                        const dg__attribute *from, const dg__indexed *made)
{
    static const uint32_t none = 0;
    bool is_on_points = from->kind.domain == DG_DOMAIN_POINT;
    const uint32_t *sources = is_on_points ? made->view.sources : made->corners;
    const dg__attribute *spread =
        dg__attribute_on_domain(context, topology, from, is_on_points ? DG_DOMAIN_POINT : DG_DOMAIN_CORNER);
    const dg__attribute *picked =
        spread != NULL
            ? dg__attribute_gather(context, spread, (dg__origins){.sources = sources != NULL ? sources : &none},
                                   DG_DOMAIN_POINT, made->view.vertex_count)
            : NULL;
    dg__buffer_release(spread);
    return picked;
}

/* Here and below, `before` is NULL or has the same layout. */
static dg_status list_attributes(const dg__context *context, const dg__mesh *mesh, const dg__indexed *before,
                                 dg__indexed *made)
{
    const dg_attributes *from = mesh->attributes;
    if (before != NULL && have_same_listed(before->attributes, from, false)) {
        made->view.attributes = dg__buffer_retain(before->view.attributes);
        return DG_OK;
    }
    dg_attributes *set = dg__attributes_new(context, dg__attribute_count(from));
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < dg__attribute_count(from); i++)
        if (is_listed(from, from->items[i]))
            status = dg__attributes_add(set, on_vertices(context, mesh->topology, from->items[i], made));
    DG__TRY(dg__attributes_end(set, &made->view.attributes, status));
    if (before != NULL)
        dg__attributes_adopt(&made->view.attributes, before->view.attributes);
    return DG_OK;
}

static dg_status list_vertices(const dg__context *context, dg__indexed_source source, const dg__indexed *before,
                               dg__indexed *made)
{
    dg_indexed_mesh *view = &made->view;
    DG__TRY(pick(context->heap, &view->positions, source.mesh->positions, sizeof(dg_vec3), view->sources));
    DG__TRY(pick(context->heap, &view->normals, source.normals, sizeof(dg_vec3), made->corners));
    DG__TRY(pick(context->heap, &view->tangents, source.tangents, 4 * sizeof(float), made->corners));
    bool is_same = before != NULL && dg__buffer_equal(view->positions, before->view.positions) &&
                   dg__buffer_equal(view->normals, before->view.normals) &&
                   dg__buffer_equal(view->tangents, before->view.tangents);
    view->vertices_version = is_same ? before->view.vertices_version : dg__next_version(context);
    view->index_count = DG__BUFFER_COUNT(source.triangles);
    if (before != NULL && before->triangles == source.triangles) {
        view->indices_version = before->view.indices_version;
        view->indices = dg__buffer_retain(before->view.indices);
        return DG_OK;
    }
    view->indices_version = dg__next_version(context);
    return pick(context->heap, &view->indices, made->places, sizeof(uint32_t), source.triangles);
}

dg_status dg__index_mesh(const dg__context *context, dg__indexed_source source, const dg__indexed *before,
                         const dg__indexed **made)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__indexed *indexed = dg__buffer_new_record(context->heap, sizeof *indexed, finish_indexed);
    if (indexed == NULL)
        return DG_ENOMEM;
    indexed->attributes = dg__buffer_retain(source.mesh->attributes);
    indexed->triangles = dg__buffer_retain(source.triangles);
    dg_status status = dg__scratch_end(&scratch, lay_out(context, &scratch, source, before, indexed));
    if (before != NULL && before->places != indexed->places)
        before = NULL;
    if (status == DG_OK)
        status = list_vertices(context, source, before, indexed);
    if (status == DG_OK)
        status = list_attributes(context, source.mesh, before, indexed);
    if (status == DG_OK)
        *made = dg__buffer_retain(indexed);
    dg__buffer_release(indexed);
    return status;
}
