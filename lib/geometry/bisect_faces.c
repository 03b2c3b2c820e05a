/*
 * Weiler-Atherton clipping against one plane. A face's outline enters the front and leaves it again, perhaps many
 * times. Sorted along the line of the cut, those places pair up into chords. A piece follows the outline from an entry
 * to the next exit, then that exit's chord to another entry, and so on until it closes.
 */
#include "geometry/bisect_faces.h"

#include "geometry/normals.h"
#include "geometry/sort_keys.h"

enum { ENTRY, EXIT, TOUCH /* a corner on the plane that has no neighbour in front */ };

/* A place where the outline meets the plane. They are listed in the outline's order. */
typedef struct dg__contact {
    uint32_t stop, kind;
    uint32_t rank;    /* along the cut */
    uint32_t partner; /* at the other end of its chord */
    bool is_traced;
} contact;

typedef struct outline {
    const dg__face_cutter *cutter;
    const uint32_t *vertices;
    uint32_t size, contact_count;
} outline;

dg_status dg__face_cutter_reserve(dg__face_cutter *cutter, dg__scratch *scratch, uint32_t size)
{
    cutter->contacts = dg__scratch_take(scratch, 2 * (size_t)size, sizeof *cutter->contacts);
    cutter->order = dg__scratch_take(scratch, 2 * (size_t)size, sizeof *cutter->order);
    cutter->open = dg__scratch_take(scratch, 2 * (size_t)size, sizeof *cutter->open);
    return scratch->failed ? DG_ENOMEM : DG_OK;
}

static uint32_t side_at(const outline *face, uint32_t corner)
{
    return face->cutter->sides[face->vertices[corner % face->size]];
}

static void add_contact(outline *face, uint32_t stop, uint32_t kind)
{
    face->cutter->contacts[face->contact_count++] = (contact){.stop = stop, .kind = kind};
}

static void list_contacts(outline *face)
{
    for (uint32_t i = 0; i < face->size; i++) {
        uint32_t before = side_at(face, i + face->size - 1), side = side_at(face, i), after = side_at(face, i + 1);
        if ((side | after) == DG__BOTH_SIDES)
            add_contact(face, 2 * i + 1, side == DG__IN_FRONT ? EXIT : ENTRY);
        if (side != DG__ON_PLANE)
            continue;
        if (before == DG__IN_FRONT)
            add_contact(face, 2 * i, EXIT);
        if (after == DG__IN_FRONT)
            add_contact(face, 2 * i, ENTRY);
        if (before != DG__IN_FRONT && after != DG__IN_FRONT)
            add_contact(face, 2 * i, TOUCH);
    }
}

/* From the front vertex, so that an edge which the outline follows twice gives the same bits both times. */
static dg_vec3 place_of(const outline *face, uint32_t stop)
{
    const dg__face_cutter *cutter = face->cutter;
    uint32_t a = face->vertices[stop / 2], b = face->vertices[(stop / 2 + 1) % face->size];
    if (stop % 2 == 0)
        return cutter->mesh->positions[a];
    uint32_t front = cutter->sides[a] == DG__IN_FRONT ? a : b, back = a ^ b ^ front;
    return dg__mix(cutter->mesh->positions[front], cutter->mesh->positions[back],
                   cutter->distances[front] / (cutter->distances[front] - cutter->distances[back]));
}

/* A number that sorts as the float does. */
static uint32_t sortable(float value)
{
    uint32_t bits;
    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

/* Two contacts can only pair with each other, so they are left in the outline's order, which no deformation changes. */
static void sort_contacts(const outline *face, uint32_t index)
{
    const dg__face_cutter *cutter = face->cutter;
    for (uint32_t i = 0; i < face->contact_count; i++)
        cutter->order[i] = i;
    if (face->contact_count == 2)
        return;
    dg_vec3 along = dg__cross(dg__face_normal(cutter->mesh, index), cutter->normal);
    for (uint32_t i = 0; i < face->contact_count; i++)
        cutter->order[i] |= (uint64_t)sortable(dg__dot(along, place_of(face, cutter->contacts[i].stop))) << 32;
    dg__sort_keys(cutter->order, face->contact_count);
}

static contact *ranked(const outline *face, uint32_t rank)
{
    return &face->cutter->contacts[(uint32_t)face->cutter->order[rank]];
}

/*
 * Entries and exits alternate along the cut unless the face crosses itself. Matching them as brackets pairs them all
 * even then. Of two at the same place, the one that closes a chord goes first.
 */
static void pair_contacts(const outline *face)
{
    contact *contacts = face->cutter->contacts;
    uint64_t *order = face->cutter->order;
    uint32_t *open = face->cutter->open, depth = 0;
    for (uint32_t rank = 0; rank < face->contact_count; rank++) {
        if (depth != 0 && ranked(face, rank)->kind == contacts[open[depth - 1]].kind &&
            rank + 1 < face->contact_count && order[rank] >> 32 == order[rank + 1] >> 32) {
            uint64_t later = order[rank];
            order[rank] = order[rank + 1];
            order[rank + 1] = later;
        }
        uint32_t at = (uint32_t)order[rank];
        contacts[at].rank = rank;
        if (contacts[at].kind == TOUCH)
            continue;
        if (depth == 0 || contacts[open[depth - 1]].kind == contacts[at].kind) {
            open[depth++] = at;
        } else {
            contacts[at].partner = open[--depth];
            contacts[open[depth]].partner = at;
        }
    }
}

/* Writes the corners that touch a chord between its ends. One with other chords inside it gets none. */
static uint32_t *follow_chord(const outline *face, uint32_t from, uint32_t to, uint32_t *stops)
{
    uint32_t step = from < to ? 1 : UINT32_MAX, *end = stops;
    for (uint32_t rank = from + step; rank != to; rank += step) {
        if (ranked(face, rank)->kind != TOUCH)
            return stops;
        *end++ = ranked(face, rank)->stop;
    }
    return end;
}

static uint32_t *trace_piece(const outline *face, contact *entry, uint32_t *stops)
{
    contact *contacts = face->cutter->contacts;
    while (!entry->is_traced) {
        const contact *leaving = &contacts[(size_t)(entry - contacts + 1) % face->contact_count];
        entry->is_traced = true;
        *stops++ = entry->stop;
        for (uint32_t corner = entry->stop / 2 + 1; side_at(face, corner) == DG__IN_FRONT; corner++)
            *stops++ = 2 * (corner % face->size);
        entry = &contacts[leaving->partner];
        if (leaving->stop != entry->stop)
            *stops++ = leaving->stop;
        stops = follow_chord(face, leaving->rank, entry->rank, stops);
    }
    *stops++ = DG__PIECE_END;
    return stops;
}

uint32_t *dg__cut_face(const dg__face_cutter *cutter, uint32_t face, uint32_t *stops)
{
    const dg__topology *topology = cutter->mesh->topology;
    uint32_t first = topology->face_starts[face];
    outline whole = {cutter, topology->corners + first, topology->face_starts[face + 1] - first, 0};
    list_contacts(&whole);
    sort_contacts(&whole, face);
    pair_contacts(&whole);
    for (uint32_t i = 0; i < whole.contact_count; i++)
        if (cutter->contacts[i].kind == ENTRY && !cutter->contacts[i].is_traced)
            stops = trace_piece(&whole, &cutter->contacts[i], stops);
    *stops++ = DG__FACE_END;
    return stops;
}
