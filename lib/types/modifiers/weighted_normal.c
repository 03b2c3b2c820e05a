/* WEIGHTED_NORMAL: sets custom normals, in which large faces or wide corners count for more. */
#include "geometry/directions.h"
#include "geometry/sort_keys.h"
#include "types/modifiers/deform.h"

enum { FACE_AREA, CORNER_ANGLE, FACE_AREA_WITH_ANGLE };
enum { NEUTRAL_WEIGHT = 50, GRAIN = 2048 };

/* An INT on faces, as Blender's Set Face Strength writes it. */
#define STRENGTH_ATTRIBUTE "__mod_weightednormals_faceweight"

typedef struct settings {
    int32_t mode, weight;
    float thresh;
    bool keep_sharp, use_face_influence;
} settings;

static const settings defaults = {.weight = NEUTRAL_WEIGHT, .thresh = 0.01F};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, mode, DG_ENUM, .options = DG__OPTIONS("FACE_AREA", "CORNER_ANGLE", "FACE_AREA_WITH_ANGLE")),
    DG__PROPERTY(settings, weight, DG_INT, .min = 1, .max = 100),
    DG__PROPERTY(settings, thresh, DG_FLOAT, .max = 10),
    DG__PROPERTY(settings, keep_sharp, DG_BOOL),
    DG__PROPERTY(settings, use_face_influence, DG_BOOL),
    {0},
};

/* The modifier's cache: the corners that share a normal, which are those of a vertex or of a smooth fan. */
typedef struct groups {
    const dg__topology *topology;
    const dg_attributes *attributes; /* which shape the fans */
    bool are_fans;
    uint32_t count;
    const uint32_t *starts, *corners;
} groups;

static void finish_groups(void *data)
{
    const groups *held = data;
    const void *buffers[] = {held->topology, held->attributes, held->starts, held->corners};
    for (uint32_t i = 0; i < DG__LENGTH(buffers); i++)
        dg__buffer_release(buffers[i]);
}

static dg_status update_groups(dg__modifier_run *run, bool are_fans)
{
    const dg__mesh *input = run->input.mesh;
    const dg_attributes *attributes = are_fans ? input->attributes : NULL;
    groups *held = *run->cache;
    if (held != NULL && held->topology == input->topology && held->attributes == attributes &&
        held->are_fans == are_fans)
        return DG_OK;
    uint32_t count = run->view.vertex_count, *numbers = NULL;
    if (are_fans) {
        const dg__fans *fans = NULL;
        if ((numbers = dg__scratch_take(&run->scratch, run->view.corner_count, sizeof *numbers)) == NULL)
            return DG_ENOMEM;
        DG__TRY(dg__fans_provide(&run->context, input, &fans));
        count = dg__fans_number(fans, numbers);
        dg__buffer_release(fans);
    }
    dg__origins lists;
    DG__TRY(dg__origins_of_pairs(&run->scratch, are_fans ? numbers : run->view.corners, NULL, run->view.corner_count,
                                 count, &lists));
    dg__buffer_release(held);
    if ((*run->cache = held = dg__buffer_new_record(run->context.heap, sizeof *held, finish_groups)) == NULL)
        return DG_ENOMEM;
    *held = (groups){dg__buffer_retain(input->topology), dg__buffer_retain(attributes),   are_fans, count,
                     dg__buffer_retain(lists.starts),    dg__buffer_retain(lists.sources)};
    return DG_OK;
}

typedef struct share {
    float size; /* the face's area, the corner's angle, or their product */
    uint32_t face;
} share;

typedef struct job {
    const settings *self;
    const dg__mesh *mesh;
    const groups *groups;
    const float *group; /* the vertex group, or NULL */
    bool takes_outsiders;
    const int32_t *strengths; /* or NULL */
    double fading;            /* what each smaller size is multiplied by, once more than the one before */
    dg_vec3 *face_normals, *normals;
    share *shares; /* by corner */
    uint64_t *keys;
} job;

static double fading_of(int32_t weight)
{
    /* Blender's slider gets steeper above its middle, and its ends are all but absolute. */
    double ratio = (double)weight / NEUTRAL_WEIGHT;
    if (weight == 1 || weight == 100)
        return weight == 1 ? INT16_MAX : 1.0 / INT16_MAX;
    return 1 / ((ratio - 1) * 25 > 1 ? (ratio - 1) * 25 : ratio);
}

static void measure_faces(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    const dg__topology *topology = work->mesh->topology;
    const dg_vec3 *points = work->mesh->positions;
    for (uint32_t face = begin; face < end; face++) {
        uint32_t first = topology->face_starts[face], size = topology->face_starts[face + 1] - first;
        const uint32_t *vertices = topology->corners + first;
        float area = work->self->mode == CORNER_ANGLE ? 1 : dg__length(dg__face_area(work->mesh, face));
        work->face_normals[face] = dg__face_normal(work->mesh, face);
        for (uint32_t i = 0; i < size; i++) {
            work->shares[first + i] = (share){area, face};
            if (work->self->mode == FACE_AREA)
                continue;
            dg_vec3 back = dg__direction_of(dg__subtract(points[vertices[(i + size - 1) % size]], points[vertices[i]]));
            dg_vec3 ahead = dg__direction_of(dg__subtract(points[vertices[(i + 1) % size]], points[vertices[i]]));
            work->shares[first + i].size *= acosf(dg__clamp(dg__dot(back, ahead), -1, 1));
        }
    }
}

/* Of the strongest faces among `count` corners. The keys hold the corners, from the largest share down. */
static dg_vec3 blend_normals(const job *work, const uint64_t *keys, uint32_t count)
{
    int32_t strongest = INT32_MIN;
    for (uint32_t i = 0; work->strengths != NULL && i < count; i++)
        strongest = DG__MAX(strongest, work->strengths[work->shares[(uint32_t)keys[i]].face]);
    dg_vec3 sum = {0, 0, 0};
    double factor = 1;
    float level = 0;
    for (uint32_t i = 0; i < count; i++) {
        share each = work->shares[(uint32_t)keys[i]];
        if (work->strengths != NULL && work->strengths[each.face] != strongest)
            continue;
        if (level == 0)
            level = each.size;
        if (level - each.size > work->self->thresh) {
            level = each.size;
            /* Scaling the sum down in place of the factor up keeps both within a float's range. */
            if (work->fading > 1)
                sum = dg__scale(sum, (float)(1 / work->fading));
            else
                factor *= work->fading;
        }
        sum = dg__add(sum, dg__scale(work->face_normals[each.face], (float)(each.size * factor)));
    }
    return dg__direction_of(sum);
}

static void weigh_groups(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    for (uint32_t group = begin; group < end; group++) {
        uint32_t first = work->groups->starts[group], count = work->groups->starts[group + 1] - first, bits;
        const uint32_t *corners = work->groups->corners + first;
        if (count == 0 ||
            (work->group != NULL &&
             dg__is_member(work->group[work->mesh->topology->corners[corners[0]]]) == work->takes_outsiders))
            continue;
        for (uint32_t i = 0; i < count; i++) {
            memcpy(&bits, &work->shares[corners[i]].size, sizeof bits);
            work->keys[first + i] = (uint64_t)~bits << 32 | corners[i];
        }
        dg__sort_keys(work->keys + first, count);
        dg_vec3 normal = blend_normals(work, work->keys + first, count);
        for (uint32_t i = 0; i < count && dg__dot(normal, normal) > 0; i++)
            work->normals[corners[i]] = normal;
    }
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *self = data;
    const dg__modifier_settings *shared = call->evaluated->settings;
    dg__modifier_run *at = dg__modifier_run_of(call);
    if (at->view.face_count == 0)
        return DG_OK;
    DG__TRY(update_groups(at, self->keep_sharp));
    job work = {self, at->input.mesh, *at->cache, .takes_outsiders = shared->invert_vertex_group,
                .fading = fading_of(self->weight)};
    const dg__attribute *strengths = dg__attribute_named(work.mesh->attributes, STRENGTH_ATTRIBUTE, false);
    if (self->use_face_influence && strengths != NULL && strengths->kind.type == DG_ATTRIBUTE_INT &&
        strengths->kind.domain == DG_DOMAIN_FACE)
        work.strengths = strengths->values;
    work.face_normals = dg__scratch_take(&at->scratch, at->view.face_count, sizeof *work.face_normals);
    work.shares = dg__scratch_take(&at->scratch, at->view.corner_count, sizeof *work.shares);
    work.keys = dg__scratch_take(&at->scratch, at->view.corner_count, sizeof *work.keys);
    if (at->scratch.failed)
        return DG_ENOMEM;
    DG__TRY(dg__mesh_weights(at->context.heap, work.mesh, shared->vertex_group, &work.group));
    void *normals;
    DG__TRY(dg_call_add_attribute(call, "custom_normal", DG_DOMAIN_CORNER, DG_ATTRIBUTE_FLOAT_VECTOR, &normals));
    work.normals = normals;
    /* A corner that gets no new normal keeps the input's. */
    if (work.group != NULL || dg__role(work.mesh, DG__CUSTOM_NORMAL) != NULL)
        DG__TRY(dg__corner_normals(&at->context, work.mesh, work.normals));
    dg_call_parallel(call, at->view.face_count, GRAIN, measure_faces, &work);
    dg_call_parallel(call, work.groups->count, GRAIN, weigh_groups, &work);
    return DG_OK;
}

const dg__deformer dg__weighted_normal_modifier = DG__DEFORMER("WEIGHTED_NORMAL", NULL);
