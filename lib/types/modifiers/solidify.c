/* SOLIDIFY: two shells, moved apart along the normals, and a rim that joins their open edges. */
#include "geometry/directions.h"
#include "geometry/edge_set.h"
#include "geometry/normals.h"
#include "types/modifiers/generators.h"

typedef struct solidify {
    float thickness, offset, thickness_vertex_group;
    int32_t material_offset, material_offset_rim, last_material_index;
    bool use_rim, use_even_offset, use_flip_normals;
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
    {0},
};

static void add_rim_face(dg__draft *draft, const dg__set_edge *edge)
{
    const dg__topology *from = draft->from;
    uint32_t face = edge->faces[0];
    uint32_t next = edge->corner + 1 < from->face_starts[face + 1] ? edge->corner + 1 : from->face_starts[face];
    dg__draft_corner(draft, edge->ends[1], next);
    dg__draft_corner(draft, edge->ends[0], edge->corner);
    dg__draft_corner(draft, edge->ends[0] + from->vertex_count, edge->corner);
    dg__draft_corner(draft, edge->ends[1] + from->vertex_count, next);
    dg__draft_face(draft, face);
}

static dg_status lay_out(dg__modifier_run *run, bool has_rim, dg__layout *layout)
{
    const dg__topology *from = run->input.mesh->topology;
    uint32_t size = from->vertex_count;
    size_t faces = 2 * (size_t)from->face_count, corners = 2 * (size_t)from->corner_count, open_edges = 0;
    dg__edge_set set = {0};
    dg__draft draft;
    if (has_rim)
        DG__TRY(dg__edge_set_build(&set, &run->scratch, from, 0));
    for (uint32_t i = 0; i < set.count; i++)
        open_edges += set.edges[i].face_count == 1;
    if (!dg__fits_limit(&run->context, 2 * (uint64_t)size, faces + open_edges, corners + 4 * open_edges))
        return DG_ELIMIT;
    uint32_t *sources = dg__scratch_take(&run->scratch, 2 * (size_t)size, sizeof *sources);
    DG__TRY(dg__draft_begin(&draft, &run->scratch, from, faces + open_edges, corners + 4 * open_edges,
                            2 * (size_t)dg__loose_edge_count(from)));
    for (uint32_t i = 0; i < size; i++)
        sources[i] = sources[size + i] = i;
    dg__draft_copy(&draft, 0, false);
    dg__draft_copy(&draft, size, true);
    for (uint32_t i = 0; i < set.count; i++)
        if (set.edges[i].face_count == 1)
            add_rim_face(&draft, &set.edges[i]);
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, sources);
    return dg__layout_finish(&run->context, layout, &draft, 2 * size);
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

static dg_status offset_shells(dg__modifier_run *run, const solidify *self)
{
    const dg__mesh *input = run->input.mesh;
    uint32_t size = input->topology->vertex_count;
    const float *mask;
    DG__TRY(dg_call_mask(run->call, &mask));
    const dg_vec3 *face_normals = dg__face_normals(&run->context, &run->scratch, input);
    const dg_vec3 *normals = dg__vertex_normals(&run->context, &run->scratch, input, face_normals);
    dg_vec3 *positions = dg__scratch_take(&run->scratch, 2 * (size_t)size, sizeof *positions);
    slant *slants = self->use_even_offset ? dg__scratch_filled(&run->scratch, size, sizeof *slants, 0) : NULL;
    if (run->scratch.failed)
        return DG_ENOMEM;
    if (slants != NULL)
        measure_slants(input, face_normals, normals, slants);
    /* The shell that keeps its winding goes on top, so that the solid faces outwards whatever the thickness's sign. */
    float middle = self->offset * self->thickness / 2;
    float half = fabsf(self->thickness) / (self->use_flip_normals ? -2.0F : 2.0F);
    for (uint32_t i = 0; i < size; i++) {
        float scale = mask != NULL ? mask[i] + (1 - mask[i]) * self->thickness_vertex_group : 1;
        if (slants != NULL)
            scale *= slants[i].angles > 0 ? slants[i].secants / slants[i].angles : 0;
        positions[i] = dg__add(input->positions[i], dg__scale(normals[i], scale * (middle + half)));
        positions[size + i] = dg__add(input->positions[i], dg__scale(normals[i], scale * (middle - half)));
    }
    DG__TRY(dg__layout_mesh(&run->context, *run->cache, input, positions, &run->made));
    uint32_t shell = input->topology->corner_count;
    dg__directions_reverse(run->made, shell, 2 * shell);
    dg__directions_transform(run->made, NULL, 2 * shell, run->made->topology->corner_count);
    return dg__generator_refit(run, NULL);
}

static dg_status offset_materials(dg__modifier_run *run, const solidify *self)
{
    const int32_t *inherited = dg__role_values(run->made, DG__MATERIAL_INDEX);
    uint32_t shell = run->view.face_count;
    dg__attribute *made =
        dg__attribute_of_role(&run->context, DG__MATERIAL_INDEX, run->made->topology->face_count, NULL);
    for (uint32_t face = 0; made != NULL && face < made->count; face++) {
        int64_t offset = face < shell ? 0 : face < 2 * shell ? self->material_offset : self->material_offset_rim;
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
    DG__TRY(dg__layout_find(run->context.heap, run->cache,
                            (dg__layout_key){run->input.mesh->topology, self->use_rim, NULL}));
    dg__layout *layout = *run->cache;
    if (layout->topology == NULL)
        DG__TRY(lay_out(run, self->use_rim, layout));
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
