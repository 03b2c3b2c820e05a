/* SCREW: sweeps each edge round an axis, and along it. The input's faces only lend their attributes. */
#include "geometry/copies.h"
#include "geometry/directions.h"
#include "geometry/profile_order.h"
#include "geometry/slots.h"
#include "types/modifiers/deform.h"
#include "types/modifiers/generators.h"

typedef struct screw {
    dg_item object;
    int32_t axis, steps, iterations;
    float angle, screw_offset, merge_threshold;
    bool use_object_screw_offset, use_merge_vertices, use_normal_flip, use_normal_calculate, use_smooth_shade;
    bool use_stretch_u, use_stretch_v;
} screw;

static const dg_property_info properties[] = {
    DG__PROPERTY(screw, object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(screw, axis, DG_ENUM, .options = DG__OPTIONS("X", "Y", "Z")),
    DG__PROPERTY(screw, steps, DG_INT, .min = 1, .max = 10000),
    DG__PROPERTY(screw, iterations, DG_INT, .min = 1, .max = 10000),
    DG__PROPERTY(screw, angle, DG_FLOAT),
    DG__PROPERTY(screw, screw_offset, DG_FLOAT),
    DG__PROPERTY(screw, use_object_screw_offset, DG_BOOL),
    DG__PROPERTY(screw, use_merge_vertices, DG_BOOL),
    DG__PROPERTY(screw, merge_threshold, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(screw, use_normal_flip, DG_BOOL),
    DG__PROPERTY(screw, use_normal_calculate, DG_BOOL),
    DG__PROPERTY(screw, use_smooth_shade, DG_BOOL),
    DG__PROPERTY(screw, use_stretch_u, DG_BOOL),
    DG__PROPERTY(screw, use_stretch_v, DG_BOOL),
    {0},
};

/* How near to a full turn, and to no offset, the sweep must be for its ends to join. */
#define CLOSING_SLACK (100 * FLT_EPSILON)

typedef struct line {
    dg_vec3 centre, direction; /* the direction has unit length */
} line;

/* The point of the axis that is nearest to `point`. */
static inline dg_vec3 foot_on(line axis, dg_vec3 point)
{
    return dg__add(axis.centre, dg__scale(axis.direction, dg__dot(dg__subtract(point, axis.centre), axis.direction)));
}

/* The whole motion, over all iterations. A ring is one copy of the input's vertices. */
typedef struct sweep {
    line axis;
    dg_matrix control; /* the object's, in the mesh's space */
    float angle, offset;
    uint32_t steps, rings; /* as many rings as steps if the ends join, and otherwise one more */
    bool flips;
} sweep;

static sweep sweep_of(dg_call *call, const screw *self)
{
    sweep made = {.axis.direction = dg__column(&dg__identity, self->axis),
                  .angle = self->angle * (float)self->iterations,
                  .offset = self->screw_offset,
                  .steps = (uint32_t)(self->steps * self->iterations),
                  .control = DG__IDENTITY,
                  .flips = self->use_normal_flip};
    if (dg__matrix_from_object(call, self->object, &made.control)) {
        made.axis = (line){dg__column(&made.control, 3), dg__normalize(dg__column(&made.control, self->axis))};
        if (self->use_object_screw_offset)
            made.offset = dg__dot(made.axis.centre, made.axis.direction);
    }
    made.offset *= (float)self->iterations;
    bool closes =
        made.steps > 2 && fabsf(made.offset) <= CLOSING_SLACK && fabsf(fabsf(made.angle) - 2 * DG__PI) <= CLOSING_SLACK;
    made.rings = made.steps + !closes;
    return made;
}

/* Gives the last face of each edge, or DG__NO_INDEX, and points the edge the way that this face runs. */
static uint32_t *find_faces(dg__scratch *scratch, const dg__topology *from, const dg__edges *edges, bool *reversals)
{
    uint32_t *faces = dg__no_indices(scratch, edges->count);
    for (uint32_t face = 0; faces != NULL && face < from->face_count; face++)
        for (uint32_t corner = from->face_starts[face]; corner < from->face_starts[face + 1]; corner++) {
            size_t edge = edges->of_corners[corner];
            if (edge == DG__NO_INDEX)
                continue;
            reversals[edge] = from->corners[corner] != edges->ends[2 * edge];
            faces[edge] = face;
        }
    return faces;
}

/* A quad's corners lie at the first or the second end of its edge, and before or after its step. */
static uint32_t is_at_second_end(uint32_t corner)
{
    return corner % 4 == 1 || corner % 4 == 2;
}

static uint32_t is_after_step(const sweep *motion, uint32_t corner)
{
    return (corner % 4 >= 2) != motion->flips;
}

/* The quads of one edge lie together, step by step. A vertex that has no edge leaves a trail of loose ones. */
static dg_status lay_out(dg__modifier_run *run, const sweep *motion, const dg__edges *edges, const uint32_t *edge_faces)
{
    dg__layout *layout = *run->cache;
    const bool *reversals = layout->key.choices;
    uint32_t size = layout->key.from->vertex_count, total = size * motion->rings;
    size_t faces = (size_t)edges->count * motion->steps;
    uint32_t *sources = dg__scratch_take(&run->scratch, total, sizeof *sources);
    uint32_t *no_edges = dg__no_indices(&run->scratch, (size_t)edges->count * motion->rings + total);
    uint32_t *last_corners = dg__no_indices(&run->scratch, size);
    bool *has_edge = dg__scratch_filled(&run->scratch, size, sizeof *has_edge, 0);
    dg__draft draft;
    DG__TRY(dg__draft_begin(&draft, &run->scratch, layout->key.from, faces, 4 * faces, total));
    for (uint32_t corner = 0; corner < draft.from->corner_count; corner++)
        last_corners[draft.from->corners[corner]] = corner;
    for (size_t edge = 0; edge < edges->count; edge++)
        for (uint32_t step = 0; step < motion->steps; step++) {
            for (uint32_t corner = 0; corner < 4; corner++) {
                uint32_t end = is_at_second_end(corner) ^ reversals[edge], vertex = edges->ends[2 * edge + end];
                uint32_t ring = (step + is_after_step(motion, corner)) % motion->rings;
                dg__draft_corner(&draft, ring * size + vertex,
                                 edge_faces[edge] != DG__NO_INDEX ? last_corners[vertex] : DG__NO_INDEX);
                has_edge[vertex] = true;
            }
            dg__draft_face(&draft, edge_faces[edge]);
        }
    for (uint32_t i = 0; i < total; i++)
        if (!has_edge[sources[i] = i % size] && i / size < motion->steps)
            dg__draft_loose_edge(&draft, i, (i + size) % total);
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, sources);
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_EDGE].sources, no_edges);
    return dg__layout_finish(&run->context, layout, &draft, total);
}

/* By Rodrigues' formula. */
static void place_rings(const sweep *motion, const dg_vec3 *from, uint32_t size, dg_vec3 *positions)
{
    memcpy(positions, from, size * sizeof *from);
    for (size_t ring = 1; ring < motion->rings; ring++) {
        float share = (float)ring / (float)motion->steps;
        float cosine = cosf(motion->angle * share), sine = sinf(motion->angle * share);
        dg_vec3 shift = dg__scale(motion->axis.direction, motion->offset * share);
        for (uint32_t i = 0; i < size; i++) {
            dg_vec3 foot = foot_on(motion->axis, from[i]), spoke = dg__subtract(from[i], foot);
            dg_vec3 turned =
                dg__add(dg__scale(spoke, cosine), dg__scale(dg__cross(motion->axis.direction, spoke), sine));
            positions[ring * size + i] = dg__add(dg__add(foot, turned), shift);
        }
    }
}

typedef struct unwrapping {
    const dg__modifier_run *run;
    const screw *self;
    const sweep *motion;
} unwrapping;

/* U grows with the sweep. A loose edge has no UVs to start from, and takes its V from its height along the axis. */
static void unwrap(const void *user, float *uvs, float up)
{
    const dg__modifier_run *run = ((const unwrapping *)user)->run;
    const screw *self = ((const unwrapping *)user)->self;
    const sweep *motion = ((const unwrapping *)user)->motion;
    const dg__layout *layout = *run->cache;
    const dg_vec3 *points = run->input.mesh->positions;
    uint32_t size = run->view.vertex_count;
    float low = INFINITY, high = -INFINITY;
    float stride = (self->use_stretch_u ? 1 : self->angle / (2 * DG__PI)) / (float)self->steps;
    for (uint32_t i = 0; self->use_stretch_v && i < size; i++) {
        low = fminf(low, dg__dot(points[i], motion->axis.direction));
        high = fmaxf(high, dg__dot(points[i], motion->axis.direction));
    }
    for (uint32_t corner = 0; corner < layout->topology->corner_count; corner++, uvs += 2) {
        uint32_t ring = corner / 4 % motion->steps + is_after_step(motion, corner);
        uvs[0] += stride * (float)ring;
        if (layout->mapping.of[DG_DOMAIN_CORNER].sources[corner] != DG__NO_INDEX)
            continue;
        uint32_t source = layout->mapping.of[DG_DOMAIN_POINT].sources[layout->topology->corners[corner]];
        float height = dg__dot(points[source], motion->axis.direction);
        if (self->use_stretch_v)
            height = high > low ? (height - low) / (high - low) : 0;
        uvs[1] = up > 0 ? height : 1 - height;
    }
}

/* Faces from loose edges become smooth. The others stay as their sources were. */
static dg_status shade_smooth(dg__modifier_run *run)
{
    const uint32_t *sources = ((const dg__layout *)*run->cache)->mapping.of[DG_DOMAIN_FACE].sources;
    const bool *inherited = dg__role_values(run->made, DG__SMOOTH);
    dg__attribute *smooth = dg__attribute_of_role(&run->context, DG__SMOOTH, run->made->topology->face_count, NULL);
    for (uint32_t i = 0; smooth != NULL && i < smooth->count; i++)
        ((bool *)smooth->values)[i] = sources[i] == DG__NO_INDEX || (inherited != NULL && inherited[i]);
    return dg__attributes_put(&run->context, &run->made->attributes, smooth);
}

/* Flat and smooth faces may now meet, and only a mesh that has this attribute splits its normals there. */
static dg_status provide_sharp_edges(dg__modifier_run *run)
{
    uint32_t count;
    DG__TRY(dg__domain_size(run->context.heap, run->made->topology, DG_DOMAIN_EDGE, &count));
    dg__attribute *sharp = dg__attribute_of_role(&run->context, DG__SHARP_EDGE, count, NULL);
    if (sharp != NULL)
        memset((void *)sharp->values, false, count);
    return dg__attributes_put(&run->context, &run->made->attributes, sharp);
}

/* Moves each vertex that is near the axis onto it, and merges its copies. */
static dg_status merge_on_axis(dg__modifier_run *run, const sweep *motion, float threshold)
{
    dg__layout *layout = *run->cache;
    dg__mesh *swept = run->made;
    dg__copies whole;
    bool has_merged = false;
    DG__TRY(dg__copies_begin(&run->context, &run->scratch, swept, 1, true, &whole));
    whole.blends = true;
    for (uint32_t i = 0; i < swept->topology->vertex_count; i++) {
        uint32_t source = i % run->view.vertex_count;
        dg_vec3 point = swept->positions[source], foot = foot_on(motion->axis, point);
        bool is_near = dg__length(dg__subtract(point, foot)) <= threshold;
        whole.positions[i] = is_near ? foot : swept->positions[i];
        whole.merges[i] = is_near ? source : i;
        has_merged |= is_near;
    }
    if (!has_merged)
        return DG_OK;
    run->made = NULL;
    dg_status status = dg__copies_finish(&run->context, &layout->next, swept, &whole, &run->made);
    if (status == DG_OK)
        status = dg__directions_refit(&run->context, run->made, swept, &((dg__layout *)layout->next)->mapping, NULL);
    dg__buffer_release(swept);
    return status;
}

static dg_status update_layout(dg__modifier_run *run, const screw *self, const sweep *motion)
{
    const dg__topology *from = run->input.mesh->topology;
    const dg__edges *edges;
    DG__TRY(dg__edges_of(run->context.heap, from, &edges));
    uint64_t faces = (uint64_t)edges->count * motion->steps;
    if (!dg__fits_limit(&run->context, (uint64_t)from->vertex_count * motion->rings, faces, 4 * faces))
        return DG_ELIMIT;
    bool *reversals = dg__scratch_filled(&run->scratch, edges->count, sizeof *reversals, 0);
    const uint32_t *edge_faces = reversals != NULL ? find_faces(&run->scratch, from, edges, reversals) : NULL;
    if (edge_faces == NULL)
        return DG_ENOMEM;
    /* As in Blender, the profile is judged through the object's matrix, and not through its inverse. */
    if (self->use_normal_calculate)
        DG__TRY(dg__order_profile(run->context.heap, run->input.mesh, &motion->control, self->axis, motion->angle < 0,
                                  reversals));
    uint64_t key = (uint64_t)motion->steps << 2 | (motion->rings - motion->steps) << 1 | motion->flips;
    DG__TRY(dg__layout_find(run->context.heap, run->cache, (dg__layout_key){from, key, reversals}));
    return ((dg__layout *)*run->cache)->topology != NULL ? DG_OK : lay_out(run, motion, edges, edge_faces);
}

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const screw *self = settings;
    const dg__mesh *input = run->input.mesh;
    const sweep motion = sweep_of(run->call, self);
    DG__TRY(update_layout(run, self, &motion));
    dg__layout *layout = *run->cache;
    dg_vec3 *positions = dg__scratch_take(&run->scratch, layout->topology->vertex_count, sizeof *positions);
    if (positions == NULL)
        return DG_ENOMEM;
    place_rings(&motion, input->positions, run->view.vertex_count, positions);
    DG__TRY(dg__layout_mesh(&run->context, layout, input, positions, &run->made));
    DG__TRY(dg__generator_edit_uvs(run, unwrap, &(unwrapping){run, self, &motion}));
    if (self->use_smooth_shade && dg__loose_edge_count(input->topology) != 0)
        DG__TRY(shade_smooth(run));
    if (run->view.face_count != 0 && dg__loose_edge_count(input->topology) != 0)
        DG__TRY(provide_sharp_edges(run));
    dg__directions_transform(run->made, NULL, 0, layout->topology->corner_count);
    DG__TRY(dg__generator_refit(run, NULL));
    return self->use_merge_vertices && motion.offset == 0 ? merge_on_axis(run, &motion, self->merge_threshold) : DG_OK;
}

static const screw defaults = {
    .axis = 2, .steps = 16, .iterations = 1, .angle = 2 * DG__PI, .merge_threshold = 0.01F, .use_smooth_shade = true};

const dg__generator dg__screw_generator = {{.name = "SCREW",
                                            .settings_size = sizeof defaults,
                                            .defaults = &defaults,
                                            .properties = properties,
                                            .declare = dg__declare_control_objects},
                                           generate};
