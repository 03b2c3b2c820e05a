#include "geometry/packing.h"

#include "base/text.h"
#include "geometry/convert.h"
#include "geometry/directions.h"
#include "geometry/edge_set.h"
#include "geometry/edges.h"
#include "geometry/named.h"
#include "geometry/nesting.h"

/* Most counts are followed by that many words. Bytes are written four to a word, lowest first. */

typedef struct attribute_head {
    uint32_t domain, type, flags;
} attribute_head;

#define WORDS_OF(object) (sizeof(object) / sizeof(uint32_t))

void dg__pack_words(dg__packer *packer, const void *words, size_t count)
{
    if (packer->words != NULL && count != 0)
        memcpy(packer->words + packer->count, words, count * sizeof(uint32_t));
    packer->count += count;
}

static void put_array(dg__packer *packer, const void *words, size_t count)
{
    dg__pack_word(packer, (uint32_t)count);
    dg__pack_words(packer, words, count);
}

static void put_bytes(dg__packer *packer, const uint8_t *bytes, size_t count)
{
    dg__pack_word(packer, (uint32_t)count);
    for (size_t i = 0; packer->words != NULL && i < count; i++) {
        uint32_t *word = &packer->words[packer->count + i / 4];
        *word = (i % 4 != 0 ? *word : 0) | (uint32_t)bytes[i] << i % 4 * 8;
    }
    packer->count += (count + 3) / 4;
}

void dg__pack_text(dg__packer *packer, const char *text)
{
    put_bytes(packer, (const uint8_t *)text, text != NULL ? strlen(text) + 1 : 0);
}

static void put_attribute(dg__packer *packer, const dg__attribute *attribute)
{
    const attribute_head head = {attribute->kind.domain, attribute->kind.type, attribute->kind.flags};
    dg__pack_words(packer, &head, WORDS_OF(head));
    dg__pack_text(packer, attribute->kind.name);
    if (head.type == DG_ATTRIBUTE_BOOLEAN)
        put_bytes(packer, attribute->values, attribute->stored);
    else
        put_array(packer, attribute->values, (size_t)attribute->stored * dg__attribute_width(head.type));
    put_array(packer, attribute->indices, attribute->indices != NULL ? attribute->stored : 0);
}

static void put_component(dg__packer *packer, const dg__mesh *mesh)
{
    const dg__topology *topology = mesh->topology;
    put_array(packer, mesh->positions, 3 * (size_t)topology->vertex_count);
    put_array(packer, topology->face_starts, topology->face_count + (size_t)1);
    put_array(packer, topology->corners, topology->corner_count);
    const uint32_t *const lists[] = {topology->loose_edges, topology->listed_edges, topology->curve_starts};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        put_array(packer, lists[i], DG__BUFFER_COUNT(lists[i]));
    dg__pack_word(packer, dg__attribute_count(mesh->attributes));
    for (uint32_t i = 0; i < dg__attribute_count(mesh->attributes); i++)
        put_attribute(packer, mesh->attributes->items[i]);
    dg__pack_word(packer, DG__BUFFER_COUNT(mesh->materials));
    for (uint32_t i = 0; packer->put_material != NULL && i < DG__BUFFER_COUNT(mesh->materials); i++)
        packer->put_material(packer, mesh->materials[i]);
    if (topology->component != DG__COMPONENT_INSTANCES)
        return;
    dg__pack_word(packer, DG__BUFFER_COUNT(mesh->references));
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(mesh->references); i++)
        dg__pack_shape(packer, &mesh->references[i].shape);
}

void dg__pack_shape(dg__packer *packer, const dg__shape *shape)
{
    uint32_t present = 0;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++)
        present |= (uint32_t)(shape->components[i] != NULL) << i;
    dg__pack_word(packer, present);
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++)
        if (shape->components[i] != NULL)
            put_component(packer, shape->components[i]);
}

static dg_status expect_words(dg__unpacker *in, size_t count)
{
    return dg__unpack_expect(in, count <= (size_t)(in->end - in->at), "it ends too soon");
}

dg_status dg__unpack_words(dg__unpacker *unpacker, void *words, size_t count)
{
    DG__TRY(expect_words(unpacker, count));
    if (count != 0)
        memcpy(words, unpacker->at, count * sizeof(uint32_t));
    unpacker->at += count;
    return DG_OK;
}

dg_status dg__unpack_count(dg__unpacker *unpacker, uint32_t *count)
{
    DG__TRY(dg__unpack_words(unpacker, count, 1));
    return expect_words(unpacker, *count);
}

/* These two make the pointer at `holder` a buffer, or NULL for an empty array. */

static dg_status take_array(dg__unpacker *in, void *holder)
{
    uint32_t count;
    DG__TRY(dg__unpack_count(in, &count));
    in->at += count;
    return dg__buffer_replace(in->context->heap, holder, in->at - count, count * sizeof(uint32_t));
}

static dg_status take_bytes(dg__unpacker *in, uint8_t **holder)
{
    uint32_t count;
    DG__TRY(dg__unpack_words(in, &count, 1));
    size_t words = count / 4 + (count % 4 != 0);
    DG__TRY(expect_words(in, words));
    DG__TRY(dg__buffer_replace(in->context->heap, holder, NULL, count));
    for (uint32_t i = 0; i < count; i++)
        (*holder)[i] = (uint8_t)(in->at[i / 4] >> i % 4 * 8);
    in->at += words;
    return DG_OK;
}

dg_status dg__unpack_text(dg__unpacker *unpacker, const char **text)
{
    DG__TRY(take_bytes(unpacker, (uint8_t **)text));
    size_t bytes = dg__buffer_bytes(*text);
    bool is_sound = bytes == 0 || (memchr(*text, 0, bytes) == *text + bytes - 1 &&
                                   dg__is_utf8(*text + (dg__is_hidden_name(*text) || dg__is_anonymous_name(*text))));
    return dg__unpack_expect(unpacker, is_sound, "a text is not UTF-8");
}

static bool are_below(const uint32_t *indices, uint32_t end)
{
    bool are_all = true;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(indices); i++)
        are_all &= indices[i] < end;
    return are_all;
}

static bool rise_by(const uint32_t *numbers, uint32_t least)
{
    bool do_all = true;
    for (uint32_t i = 1; i < DG__BUFFER_COUNT(numbers); i++)
        do_all &= (uint64_t)numbers[i - 1] + least <= numbers[i];
    return do_all;
}

/* Whether `starts` splits `total` elements into runs of at least `least`. */
static bool splits(const uint32_t *starts, uint32_t total, uint32_t least)
{
    return starts != NULL && starts[0] == 0 && starts[DG__BUFFER_COUNT(starts) - 1] == total && rise_by(starts, least);
}

static dg_status check_listed_edges(dg__unpacker *in, const dg__topology *topology)
{
    const uint32_t *listed = topology->listed_edges;
    dg__scratch scratch = {.heap = in->context->heap};
    dg__edge_set set;
    dg_status status = dg__edge_set_build(&set, &scratch, topology, dg__loose_edge_count(topology));
    for (uint32_t i = 0; status == DG_OK && i < DG__BUFFER_COUNT(listed); i += 2)
        status = dg__unpack_expect(
            in, listed[i] == listed[i + 1] || dg__edge_set_find(&set, listed[i], listed[i + 1]) != DG__NO_INDEX,
            "it lists an edge that the mesh lacks");
    return dg__scratch_end(&scratch, status);
}

static dg_status take_topology(dg__unpacker *in, dg__topology *made)
{
    const uint32_t **const arrays[] = {&made->face_starts, &made->corners, &made->loose_edges, &made->listed_edges,
                                       &made->curve_starts};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        DG__TRY(take_array(in, arrays[i]));
    made->corner_count = DG__BUFFER_COUNT(made->corners);
    DG__TRY(dg__unpack_expect(in, splits(made->face_starts, made->corner_count, 3), "corners are not split in faces"));
    made->face_count = DG__BUFFER_COUNT(made->face_starts) - 1;
    uint32_t loose = DG__BUFFER_COUNT(made->loose_edges), listed = DG__BUFFER_COUNT(made->listed_edges);
    if (!dg__fits_limit(in->context, made->vertex_count, made->face_count, DG__MAX(made->corner_count, loose / 2)))
        return DG_ELIMIT;
    DG__TRY(dg__unpack_expect(in,
                              (loose | listed) % 2 == 0 && are_below(made->corners, made->vertex_count) &&
                                  are_below(made->loose_edges, made->vertex_count) &&
                                  are_below(made->listed_edges, made->vertex_count),
                              "a face or an edge lacks a vertex"));
    DG__TRY(dg__unpack_expect(in, made->component == DG_COMPONENT_MESH || (made->face_count | loose | listed) == 0,
                              "only a mesh can have faces or edges"));
    DG__TRY(dg__unpack_expect(in,
                              made->component == DG_COMPONENT_CURVES ? splits(made->curve_starts, made->vertex_count, 1)
                                                                     : made->curve_starts == NULL,
                              "points are not split in curves"));
    return listed != 0 ? check_listed_edges(in, made) : DG_OK;
}

/* Its three buffers. */
typedef struct attribute_parts {
    const char *name;
    uint8_t *values;
    const uint32_t *indices;
} attribute_parts;

static bool has_its_values(attribute_head head, const attribute_parts *parts, uint32_t count)
{
    size_t each = dg__attribute_bytes(head.type), bytes = dg__buffer_bytes(parts->values);
    if (!(head.flags & DG_ATTRIBUTE_VERTEX_GROUP))
        return parts->indices == NULL && bytes == count * each;
    if (head.type != DG_ATTRIBUTE_FLOAT || head.domain != DG_DOMAIN_POINT)
        return false;
    if (parts->indices == NULL)
        return bytes <= count * each;
    return bytes == dg__buffer_bytes(parts->indices) && are_below(parts->indices, count) && rise_by(parts->indices, 1);
}

static dg_status take_attribute(dg__unpacker *in, const dg__mesh *mesh, attribute_parts *parts)
{
    attribute_head head;
    uint32_t count;
    DG__TRY(dg__unpack_words(in, &head, WORDS_OF(head)));
    DG__TRY(dg__unpack_expect(in,
                              head.domain < DG_DOMAIN_INSTANCE && head.type >= DG_ATTRIBUTE_BOOLEAN &&
                                  head.type <= DG_ATTRIBUTE_FLOAT4X4 &&
                                  !(head.flags & ~(uint32_t)(DG_ATTRIBUTE_VERTEX_GROUP | DG_ATTRIBUTE_TOP_LEFT)),
                              "an attribute has an unknown domain, type or flag"));
    DG__TRY(dg__unpack_text(in, &parts->name));
    DG__TRY(head.type == DG_ATTRIBUTE_BOOLEAN ? take_bytes(in, &parts->values) : take_array(in, &parts->values));
    DG__TRY(take_array(in, &parts->indices));
    DG__TRY(dg__domain_size(in->context->heap, mesh->topology, head.domain, &count));
    bool is_group = (head.flags & DG_ATTRIBUTE_VERTEX_GROUP) != 0;
    DG__TRY(dg__unpack_expect(in, has_its_values(head, parts, count), "an attribute does not fit its domain"));
    DG__TRY(dg__unpack_expect(in, dg__attribute_named(mesh->attributes, parts->name, is_group) == NULL,
                              "two attributes have one name"));
    for (uint32_t i = 0; head.type == DG_ATTRIBUTE_BOOLEAN && i < count; i++)
        parts->values[i] = parts->values[i] != 0;
    const dg__attribute_kind kind = {parts->name, (uint8_t)head.domain, (uint8_t)head.type, (uint8_t)head.flags};
    return dg__attributes_add(
        (dg_attributes *)mesh->attributes,
        is_group ? dg__group_new(in->context, kind.name, count, (const float *)parts->values, parts->indices)
                 : dg__attribute_new(in->context, kind, count, parts->values));
}

static dg_status take_attributes(dg__unpacker *in, dg__mesh *mesh)
{
    /* Each name is compared with all before it. */
    enum { MOST = 1 << 14 };
    uint32_t count;
    DG__TRY(dg__unpack_count(in, &count));
    DG__TRY(dg__unpack_expect(in, count <= MOST, "a component has too many attributes"));
    if (count != 0 && (mesh->attributes = dg__attributes_new(in->context, count)) == NULL)
        return DG_ENOMEM;
    dg_status status = DG_OK;
    for (uint32_t i = 0; status == DG_OK && i < count; i++) {
        attribute_parts parts = {0};
        status = take_attribute(in, mesh, &parts);
        dg__buffer_release(parts.name);
        dg__buffer_release(parts.values);
        dg__buffer_release(parts.indices);
    }
    return status;
}

static dg_status take_shape(dg__unpacker *in, dg__shape *shape, uint32_t depth);

static dg_status take_references(dg__unpacker *in, dg__mesh *instances, uint32_t depth)
{
    uint32_t count;
    DG__TRY(dg__unpack_count(in, &count));
    DG__TRY(dg__unpack_expect(in, depth <= DG__MAX_NESTING, "instances nest too deeply"));
    dg__reference *references = dg__references_new(in->context, count);
    if ((instances->references = references) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++) {
        DG__TRY(take_shape(in, &references[i].shape, depth + 1));
        DG__TRY(dg__reference_set(&references[i], references[i].shape, (dg_object){0}));
    }
    DG__TRY(dg__unpack_expect(in, dg__instances_are_whole(instances), "an instance lacks its axes or what it shows"));
    return dg__flat_count(instances) <= in->context->limit ? DG_OK : DG_ELIMIT;
}

static dg_status take_component(dg__unpacker *in, dg__mesh *mesh, uint32_t component, uint32_t depth)
{
    const dg__context *context = in->context;
    uint32_t slots;
    DG__TRY(take_array(in, &mesh->positions));
    uint32_t count = DG__BUFFER_COUNT(mesh->positions);
    DG__TRY(dg__unpack_expect(in, count != 0 && dg__buffer_bytes(mesh->positions) == count * sizeof(dg_vec3),
                              "a component lacks its positions"));
    dg__make_finite((float *)mesh->positions, 3 * (size_t)count);
    dg__topology *topology = dg__topology_new(context, count, 0, 0);
    if ((mesh->topology = topology) == NULL)
        return DG_ENOMEM;
    topology->component = component;
    mesh->id = dg__shape_id(topology->version);
    mesh->positions_version = mesh->topology_version = topology->version;
    DG__TRY(take_topology(in, topology));
    DG__TRY(take_attributes(in, mesh));
    dg__directions_anchor(mesh);
    DG__TRY(dg__unpack_count(in, &slots));
    DG__TRY(dg__buffer_replace(context->heap, &mesh->materials, NULL, slots * sizeof(dg_material)));
    for (uint32_t i = 0; i < slots; i++)
        DG__TRY(in->take_material(in, (dg_material *)&mesh->materials[i]));
    return component == DG__COMPONENT_INSTANCES ? take_references(in, mesh, depth) : DG_OK;
}

static dg_status take_shape(dg__unpacker *in, dg__shape *shape, uint32_t depth)
{
    uint32_t present;
    DG__TRY(dg__unpack_words(in, &present, 1));
    DG__TRY(dg__unpack_expect(in, present >> DG__SHAPE_COMPONENTS == 0, "a geometry has an unknown component"));
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        if (!(present >> i & 1))
            continue;
        dg__mesh *mesh = dg__mesh_new(in->context, NULL);
        if ((shape->components[i] = mesh) == NULL)
            return DG_ENOMEM;
        DG__TRY(take_component(in, mesh, i, depth));
    }
    return DG_OK;
}

dg_status dg__unpack_shape(dg__unpacker *unpacker, dg__shape *shape)
{
    return take_shape(unpacker, shape, 0);
}
