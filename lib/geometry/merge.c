/* Repairs faces and edges after some of their vertices have been merged. */
#include "geometry/draft.h"
#include "geometry/edge_set.h"

typedef struct merger {
    const dg__draft *whole;
    dg__draft *merged;
    const uint32_t *targets;
    uint32_t *members; /* how many old vertices each new one has */
    uint32_t *path;    /* corners of `whole`: the walk round the current face, with no vertex twice */
    uint32_t *depths;  /* where each new vertex is on the path, or DG__NO_INDEX */
    dg__slots faces;   /* the new faces that touch a merged vertex, to find duplicates */
} merger;

static uint32_t vertex_at(const merger *m, uint32_t corner)
{
    return m->targets[m->whole->corners[corner]];
}

/* Whether a finished face goes round `size` different vertices in their order, or against it. */
static bool is_same_cycle(const dg__draft *draft, uint32_t face, const uint32_t *vertices, uint32_t size)
{
    const uint32_t *others = draft->corners + draft->face_starts[face];
    if (draft->face_starts[face + 1] - draft->face_starts[face] != size)
        return false;
    uint32_t start = 0;
    while (start < size && others[start] != vertices[0])
        start++;
    bool forwards = true, backwards = true;
    for (uint32_t i = 0; i < size; i++) {
        forwards &= others[(start + i) % size] == vertices[i];
        backwards &= others[(start + size - i) % size] == vertices[i];
    }
    return forwards || backwards;
}

static void add_face_once(merger *m, uint32_t source, const uint32_t *corners, uint32_t size)
{
    dg__draft *merged = m->merged;
    uint32_t first = merged->corner_count;
    uint64_t place = 0;
    for (uint32_t i = 0; i < size; i++) {
        dg__draft_corner(merged, vertex_at(m, corners[i]), corners[i]);
        place += dg__scramble(vertex_at(m, corners[i]));
    }
    for (; *dg__slot_at(&m->faces, place) != DG__NO_INDEX; place++)
        if (is_same_cycle(merged, *dg__slot_at(&m->faces, place), merged->corners + first, size)) {
            merged->corner_count = first;
            return;
        }
    *dg__slot_at(&m->faces, place) = merged->face_count;
    dg__draft_face(merged, source);
}

/* The path from `first` to `end` is a closed loop. Emits it as a face, or as a loose edge if it has two vertices. */
static void close_loop(merger *m, uint32_t source, uint32_t first, uint32_t end)
{
    if (end - first == 2)
        dg__draft_loose_edge(m->merged, vertex_at(m, m->path[first]), vertex_at(m, m->path[first + 1]));
    else if (end - first > 2)
        add_face_once(m, source, m->path + first, end - first);
    for (uint32_t i = first; i < end; i++)
        m->depths[vertex_at(m, m->path[i])] = DG__NO_INDEX;
}

static void merge_face(merger *m, uint32_t face)
{
    const dg__draft *whole = m->whole;
    uint32_t first = whole->face_starts[face], end = whole->face_starts[face + 1], depth = 0;
    bool is_touched = false;
    for (uint32_t corner = first; corner < end; corner++)
        is_touched |= m->members[vertex_at(m, corner)] > 1;
    if (!is_touched) {
        for (uint32_t corner = first; corner < end; corner++)
            dg__draft_corner(m->merged, vertex_at(m, corner), corner);
        dg__draft_face(m->merged, face);
        return;
    }
    for (uint32_t corner = first; corner < end; corner++) {
        uint32_t vertex = vertex_at(m, corner), met = m->depths[vertex];
        if (met != DG__NO_INDEX) {
            close_loop(m, face, met, depth);
            depth = met;
        } else
            m->path[depth] = corner;
        m->depths[vertex] = depth++;
    }
    close_loop(m, face, 0, depth);
}

/* Drops loose edges that are duplicates, have collapsed to a point, or now belong to a face. */
static dg_status sift_loose_edges(dg__draft *draft, dg__scratch *scratch)
{
    const dg__topology topology = {.face_count = draft->face_count,
                                   .corner_count = draft->corner_count,
                                   .face_starts = draft->face_starts,
                                   .corners = draft->corners,
                                   .loose_edges = draft->loose_edges};
    dg__edge_set set;
    DG__TRY(dg__edge_set_build(&set, scratch, &topology, draft->loose_count));
    draft->loose_count = 0;
    for (uint32_t i = 0; i < set.count; i++)
        if (set.edges[i].face_count == 0)
            dg__draft_loose_edge(draft, set.edges[i].ends[0], set.edges[i].ends[1]);
    return DG_OK;
}

dg_status dg__draft_merge(dg__draft *merged, dg__scratch *scratch, const dg__draft *whole, const uint32_t *targets,
                          uint32_t vertex_count)
{
    merger m = {.whole = whole, .merged = merged, .targets = targets};
    m.members = dg__scratch_filled(scratch, vertex_count, sizeof *m.members, 0);
    m.path = dg__scratch_take(scratch, vertex_count, sizeof *m.path);
    m.depths = dg__no_indices(scratch, vertex_count);
    m.faces = dg__slots_new(scratch, whole->corner_count / 3);
    DG__TRY(dg__draft_begin(merged, scratch, whole->from, whole->corner_count / 3, whole->corner_count,
                            whole->loose_count + whole->corner_count / 2));
    for (uint32_t i = 0; i < vertex_count; i++)
        m.members[targets[i]]++;
    for (size_t i = 0; i < whole->loose_count; i++)
        dg__draft_loose_edge(merged, targets[whole->loose_edges[2 * i]], targets[whole->loose_edges[2 * i + 1]]);
    for (uint32_t face = 0; face < whole->face_count; face++)
        merge_face(&m, face);
    return merged->loose_count == 0 ? DG_OK : sift_loose_edges(merged, scratch);
}
