#include "geometry/origins.h"

#include "geometry/edge_set.h"
#include "geometry/edges.h"

/* A counting sort by target. */
dg_status dg__origins_of_pairs(dg__scratch *scratch, const uint32_t *targets, const uint32_t *sources, size_t count,
                               uint32_t size, dg__origins *origins)
{
    uint32_t *starts = dg__scratch_filled(scratch, size + (size_t)2, sizeof *starts, 0);
    uint32_t *sorted = dg__scratch_take(scratch, count, sizeof *sorted);
    if (starts == NULL || sorted == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < count; i++)
        if (targets[i] != DG__NO_INDEX && (sources == NULL || sources[i] != DG__NO_INDEX))
            starts[targets[i] + (size_t)2]++;
    for (size_t i = 0; i < size; i++)
        starts[i + 2] += starts[i + 1];
    for (size_t i = 0; i < count; i++)
        if (targets[i] != DG__NO_INDEX && (sources == NULL || sources[i] != DG__NO_INDEX))
            sorted[starts[targets[i] + (size_t)1]++] = sources != NULL ? sources[i] : (uint32_t)i;
    *origins = (dg__origins){.sources = sorted, .starts = starts};
    return DG_OK;
}

/* Gives the edges of `listed`, and a set in which to look up those of `searched`, with the same numbers. */
static dg_status index_edges(dg__scratch *scratch, const dg__topology *listed, const dg__edges **edges,
                             const dg__topology *searched, dg__edge_set *set)
{
    const dg__edges *others;
    DG__TRY(dg__edges_of(scratch->heap, listed, edges));
    DG__TRY(dg__edges_of(scratch->heap, searched, &others));
    return dg__edge_set_build(set, scratch, &(dg__topology){.loose_edges = others->ends}, others->count);
}

dg_status dg__edge_origins_of_sources(dg__scratch *scratch, const dg__topology *from, const dg__topology *to,
                                      const uint32_t *sources, dg__origins *origins)
{
    const dg__edges *edges;
    dg__edge_set old;
    DG__TRY(index_edges(scratch, to, &edges, from, &old));
    uint32_t *found = dg__scratch_take(scratch, edges->count, sizeof *found);
    if (found == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < edges->count; i++) {
        uint32_t a = edges->ends[2 * i], b = edges->ends[2 * i + 1];
        found[i] = sources != NULL ? dg__edge_set_find(&old, sources[a], sources[b]) : dg__edge_set_find(&old, a, b);
    }
    *origins = (dg__origins){.sources = found};
    return DG_OK;
}

dg_status dg__edge_origins_of_targets(dg__scratch *scratch, const dg__topology *from, const dg__topology *to,
                                      const uint32_t *targets, bool blends, dg__origins *origins)
{
    const dg__edges *old;
    dg__edge_set made;
    DG__TRY(index_edges(scratch, from, &old, to, &made));
    size_t count = (size_t)old->count * (DG__BUFFER_COUNT(targets) / DG__MAX(from->vertex_count, 1U));
    uint32_t *places = dg__scratch_take(scratch, count, sizeof *places);
    uint32_t *sources = dg__no_indices(scratch, blends ? count : made.count);
    if (places == NULL || sources == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *copy = targets + i / old->count * from->vertex_count, *ends = old->ends + 2 * (i % old->count);
        places[i] = dg__edge_set_find(&made, copy[ends[0]], copy[ends[1]]);
        if (blends || (places[i] != DG__NO_INDEX && sources[places[i]] == DG__NO_INDEX))
            sources[blends ? i : places[i]] = (uint32_t)(i % old->count);
    }
    *origins = (dg__origins){.sources = sources};
    return blends ? dg__origins_of_pairs(scratch, places, sources, count, made.count, origins) : DG_OK;
}

/*
 * Lists one domain's element at each place where elements meet. Points and edges meet at both ends of each edge. All
 * others meet at corners, each of which is listed twice if edges take part, once for either edge that it lies between.
 */
static const uint32_t *list_meetings(dg__scratch *scratch, const dg__topology *topology, const dg__edges *edges,
                                     uint32_t domain, bool at_corners)
{
    size_t times = edges != NULL ? 2 : 1;
    uint32_t *list =
        dg__scratch_take(scratch, times * (at_corners ? topology->corner_count : edges->count), sizeof *list);
    for (size_t i = 0; list != NULL && !at_corners && i < 2 * (size_t)edges->count; i++)
        list[i] = domain == DG_DOMAIN_EDGE ? (uint32_t)(i / 2) : edges->ends[i];
    for (uint32_t face = 0; list != NULL && at_corners && face < topology->face_count; face++) {
        uint32_t end = topology->face_starts[face + 1];
        for (uint32_t corner = topology->face_starts[face], before = end - 1; corner < end; before = corner++)
            for (size_t side = 0; side < times; side++)
                list[times * corner + side] = domain == DG_DOMAIN_CORNER ? corner
                                              : domain == DG_DOMAIN_FACE ? face
                                              : edges == NULL || domain == DG_DOMAIN_POINT
                                                  ? topology->corners[corner]
                                                  : edges->of_corners[side == 0 ? corner : before];
    }
    return list;
}

static dg_status origins_in_curves(dg__scratch *scratch, const dg__topology *topology, uint32_t to,
                                   dg__origins *origins)
{
    uint32_t *curves = dg__scratch_take(scratch, topology->vertex_count, sizeof *curves);
    if (curves == NULL)
        return DG_ENOMEM;
    for (uint32_t curve = 0, point = 0; curve < dg__curve_count(topology); curve++)
        while (point < topology->curve_starts[curve + 1])
            curves[point++] = curve;
    *origins = (dg__origins){.sources = curves};
    if (to == DG_DOMAIN_POINT)
        return DG_OK;
    DG__TRY(dg__origins_of_pairs(scratch, curves, NULL, topology->vertex_count, dg__curve_count(topology), origins));
    origins->needs_all = true;
    return DG_OK;
}

dg_status dg__origins_of_domain(dg__scratch *scratch, const dg__topology *topology, uint32_t from, uint32_t to,
                                dg__origins *origins)
{
    const dg__edges *edges = NULL;
    uint32_t size;
    *origins = (dg__origins){.sources = from == to ? NULL : topology->corners};
    if (from == to || (from == DG_DOMAIN_POINT && to == DG_DOMAIN_CORNER))
        return DG_OK;
    if (topology->component == DG_COMPONENT_CURVES)
        return origins_in_curves(scratch, topology, to, origins);
    if (from == DG_DOMAIN_EDGE || to == DG_DOMAIN_EDGE)
        DG__TRY(dg__edges_of(scratch->heap, topology, &edges));
    DG__TRY(dg__domain_size(scratch->heap, topology, to, &size));
    bool at_corners = edges == NULL || DG__MAX(from, to) > DG_DOMAIN_EDGE;
    const uint32_t *targets = list_meetings(scratch, topology, edges, to, at_corners);
    const uint32_t *sources = list_meetings(scratch, topology, edges, from, at_corners);
    if (targets == NULL || sources == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__origins_of_pairs(scratch, targets, sources, DG__BUFFER_COUNT(targets), size, origins));
    origins->needs_all = from != DG_DOMAIN_FACE && (from != DG_DOMAIN_EDGE || to != DG_DOMAIN_POINT);
    return DG_OK;
}
