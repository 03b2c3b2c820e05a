/* SOLIDIFY: two shells, moved apart along the normals, and a rim that joins their open edges. */
#include "geometry/directions.h"
#include "geometry/edge_set.h"
#include "geometry/edges.h"
#include "geometry/normals.h"
#include "types/modifiers/generators.h"

#include <float.h>

typedef struct solidify {
    float thickness, offset, thickness_vertex_group, thickness_clamp;
    int32_t material_offset, material_offset_rim, last_material_index;
    bool use_rim, use_rim_only, use_even_offset, use_flip_normals;
} solidify;

static const dg_property_info properties[] = {
    DG__PROPERTY(solidify, thickness, DG_FLOAT),
    DG__PROPERTY(solidify, offset, DG_FLOAT),
    DG__PROPERTY(solidify, use_rim, DG_BOOL),
    DG__PROPERTY(solidify, use_even_offset, DG_BOOL),
    DG__PROPERTY(solidify, use_flip_normals, DG_BOOL),
    DG__PROPERTY(solidify, thickness_vertex_group, DG_FLOAT, .max = 1),
    DG__PROPERTY(solidify, material_offset, DG_INT, .min = INT16_MIN, .max = INT16_MAX),
    DG__PROPERTY(solidify, material_offset_rim, DG_INT, .min = INT16_MIN, .max = INT16_MAX),
    DG__PROPERTY(solidify, last_material_index, DG_INT, .max = INT16_MAX),
    DG__PROPERTY(solidify, use_rim_only, DG_BOOL),
    DG__PROPERTY(solidify, thickness_clamp, DG_FLOAT, .max = 100),
    {0},
};

static bool has_second_shell(const solidify *self)
{
    return !self->use_rim || !self->use_rim_only;
}

/* `copies` has the vertex that each one has in the second shell. */
static void add_rim_face(dg__draft *draft, const dg__set_edge *edge, const uint32_t *copies)
{
    const dg__topology *from = draft->from;
    uint32_t face = edge->faces[0];
    uint32_t next = edge->corner + 1 < from->face_starts[face + 1] ? edge->corner + 1 : from->face_starts[face];
    dg__draft_corner(draft, edge->ends[1], next);
    dg__draft_corner(draft, edge->ends[0], edge->corner);
    dg__draft_corner(draft, copies[edge->ends[0]], edge->corner);
    dg__draft_corner(draft, copies[edge->ends[1]], next);
    dg__draft_face(draft, face);
}

static dg_status lay_out(dg__modifier_run *run, const solidify *self, dg__layout *layout)
{
    const dg__topology *from = run->input.mesh->topology;
    uint32_t size = from->vertex_count;
    size_t faces = 2 * (size_t)from->face_count, corners = 2 * (size_t)from->corner_count, open_edges = 0;
    dg__edge_set set = {0};
    dg__draft draft;
    if (self->use_rim)
        DG__TRY(dg__edge_set_build(&set, &run->scratch, from, 0));
    for (uint32_t i = 0; i < set.count; i++)
        open_edges += set.edges[i].face_count == 1;
    if (!dg__fits_limit(&run->context, 2 * (uint64_t)size, faces + open_edges, corners + 4 * open_edges))
        return DG_ELIMIT;
    uint32_t *sources = dg__scratch_take(&run->scratch, 2 * (size_t)size, sizeof *sources);
    uint32_t count = size,
             *copies = dg__scratch_filled(&run->scratch, size, sizeof *copies, has_second_shell(self) ? 0 : 0xFF);
    DG__TRY(dg__draft_begin(&draft, &run->scratch, from, faces + open_edges, corners + 4 * open_edges,
                            2 * (size_t)dg__loose_edge_count(from)));
    for (uint32_t i = 0; i < set.count; i++)
        if (set.edges[i].face_count == 1)
            copies[set.edges[i].ends[0]] = copies[set.edges[i].ends[1]] = 0;
    for (uint32_t i = 0; i < size; i++) {
        sources[i] = i;
        if (copies[i] != DG__NO_INDEX)
            sources[copies[i] = count++] = i;
    }
    dg__draft_copy(&draft, 0, false);
    if (has_second_shell(self))
        dg__draft_copy(&draft, size, true);
    for (uint32_t i = 0; i < set.count; i++)
        if (set.edges[i].face_count == 1)
            add_rim_face(&draft, &set.edges[i], copies);
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, sources);
    return dg__layout_finish(&run->context, layout, &draft, count);
}

/* Sums over the corners at a vertex, each weighted by the angle through which its face's outline turns there. */
typedef struct slant {
    float angles, secants;
} slant;

/* A vertex must move by the secant of the angle between its normal and a face's for that face to move by 1. */
static void measure_slants(const dg__mesh *mesh, const dg_vec3 *face_normals, const dg_vec3 *normals, slant *slants)
{
    const dg__topology *topology = mesh->topology;
    for (uint32_t face = 0; face < topology->face_count; face++) {
        const uint32_t *corners = topology->corners + topology->face_starts[face];
        uint32_t size = topology->face_starts[face + 1] - topology->face_starts[face];
        dg_vec3 back = dg__normalize(dg__subtract(mesh->positions[corners[size - 1]], mesh->positions[corners[0]]));
        for (uint32_t i = 0; i < size; i++) {
            uint32_t vertex = corners[i], next = corners[i + 1 < size ? i + 1 : 0];
            dg_vec3 ahead = dg__normalize(dg__subtract(mesh->positions[next], mesh->positions[vertex]));
            float angle = acosf(dg__clamp(-dg__dot(back, ahead), -1, 1));
            float cosine = fabsf(dg__dot(normals[vertex], face_normals[face]));
            slants[vertex].angles += angle;
            slants[vertex].secants += cosine > 1e-8F ? angle / cosine : angle;
            back = dg__scale(ahead, -1);
        }
    }
}

/* Gives how much of the thickness each vertex gets: by its weight, and less where an edge is too short for it. */
static dg_status find_shares(dg__modifier_run *run, const solidify *self, float **shares)
{
    const float *mask;
    const dg__edges *edges = &(dg__edges){0};
    float reach = fabsf(self->thickness) * self->thickness_clamp;
    DG__TRY(dg_call_mask(run->call, &mask));
    if (reach > FLT_EPSILON)
        DG__TRY(dg__edges_of(run->context.heap, run->input.mesh->topology, &edges));
    float *each = *shares = dg__scratch_take(&run->scratch, run->view.vertex_count, sizeof *each);
    if (each == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < run->view.vertex_count; i++)
        each[i] = 1;
    for (size_t i = 0; i < 2 * (size_t)edges->count; i++) {
        dg_vec3 edge = dg__subtract(run->view.positions[edges->ends[i]], run->view.positions[edges->ends[i ^ 1]]);
        each[edges->ends[i]] = fminf(each[edges->ends[i]], dg__length(edge) / reach);
    }
    for (uint32_t i = 0; mask != NULL && i < run->view.vertex_count; i++)
        each[i] *= mask[i] + (1 - mask[i]) * self->thickness_vertex_group;
    return DG_OK;
}

static dg_status offset_shells(dg__modifier_run *run, const solidify *self)
{
    const dg__mesh *input = run->input.mesh;
    uint32_t size = input->topology->vertex_count;
    const dg__layout *layout = *run->cache;
    const uint32_t *sources = layout->mapping.of[DG_DOMAIN_POINT].sources;
    float *shares;
    DG__TRY(find_shares(run, self, &shares));
    const dg_vec3 *face_normals = dg__face_normals(&run->context, &run->scratch, input);
    const dg_vec3 *normals = dg__vertex_normals(&run->context, &run->scratch, input, face_normals);
    dg_vec3 *positions = dg__scratch_take(&run->scratch, layout->topology->vertex_count, sizeof *positions);
    slant *slants = self->use_even_offset ? dg__scratch_filled(&run->scratch, size, sizeof *slants, 0) : NULL;
    if (run->scratch.failed)
        return DG_ENOMEM;
    if (slants != NULL)
        measure_slants(input, face_normals, normals, slants);
    /* The shell that keeps its winding goes on top, so that the solid faces outwards whatever the thickness's sign. */
    float middle = self->offset * self->thickness / 2;
    float half = fabsf(self->thickness) / (self->use_flip_normals ? -2.0F : 2.0F);
    for (uint32_t i = 0; slants != NULL && i < size; i++)
        shares[i] *= slants[i].angles > 0 ? slants[i].secants / slants[i].angles : 0;
    for (uint32_t i = 0; i < layout->topology->vertex_count; i++) {
        float distance = shares[sources[i]] * (i < size ? middle + half : middle - half);
        positions[i] = dg__add(input->positions[sources[i]], dg__scale(normals[sources[i]], distance));
    }
    DG__TRY(dg__layout_mesh(&run->context, *run->cache, input, positions, &run->made));
    uint32_t shell = input->topology->corner_count, rim = has_second_shell(self) ? 2 * shell : shell;
    dg__directions_reverse(run->made, shell, rim);
    dg__directions_transform(run->made, NULL, rim, run->made->topology->corner_count);
    return dg__generator_refit(run, NULL);
}

static dg_status offset_materials(dg__modifier_run *run, const solidify *self)
{
    const int32_t *inherited = dg__role_values(run->made, DG__MATERIAL_INDEX);
    uint32_t shell = run->view.face_count, rim = has_second_shell(self) ? 2 * shell : shell;
    dg__attribute *made =
        dg__attribute_of_role(&run->context, DG__MATERIAL_INDEX, run->made->topology->face_count, NULL);
    for (uint32_t face = 0; made != NULL && face < made->count; face++) {
        int64_t offset = face < shell ? 0 : face < rim ? self->material_offset : self->material_offset_rim;
        int64_t index = offset + (inherited != NULL ? inherited[face] : 0);
        ((int32_t *)made->values)[face] = (int32_t)(offset == 0 ? index
                                                    : index < 0 ? 0
                                                                : DG__MIN(index, (int64_t)self->last_material_index));
    }
    return dg__attributes_put(&run->context, &run->made->attributes, made);
}

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const solidify *self = settings;
    DG__TRY(dg__layout_find(
        run->context.heap, run->cache,
        (dg__layout_key){run->input.mesh->topology, self->use_rim << 1 | has_second_shell(self), NULL}));
    dg__layout *layout = *run->cache;
    if (layout->topology == NULL)
        DG__TRY(lay_out(run, self, layout));
    DG__TRY(offset_shells(run, self));
    return self->material_offset != 0 || self->material_offset_rim != 0 ? offset_materials(run, self) : DG_OK;
}

static const solidify defaults = {.thickness = 0.01F, .offset = -1, .last_material_index = INT16_MAX, .use_rim = true};

const dg__generator dg__solidify_generator = {{.flags = DG_MODIFIER_MASKED,
                                               .name = "SOLIDIFY",
                                               .settings_size = sizeof defaults,
                                               .defaults = &defaults,
                                               .properties = properties},
                                              generate};
