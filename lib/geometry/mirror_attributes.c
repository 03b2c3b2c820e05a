#include "geometry/mirror_attributes.h"

#include "geometry/members.h"
#include "geometry/side_names.h"

typedef struct carrier {
    const dg__context *context;
    const dg__layout *layout;
    const dg_attributes *from;
    const dg__mirroring *mirroring;
    bool has_same_settings;                  /* as when the layout's attributes were carried */
    const uint32_t *partners, *old_partners; /* in `from`, and in the layout's `from_attributes` */
} carrier;

static uint32_t first_reflected_corner(const dg__layout *layout)
{
    const uint32_t *ends = layout->mapping.plan;
    return ends != NULL ? ends[0] : layout->key.from->corner_count;
}

static void add_members(dg__members *members, const dg__attribute *group)
{
    const float *weights = group->values;
    for (uint32_t i = 0; i < group->stored; i++)
        if (dg__is_member(weights[i]))
            dg__members_add(members, group->indices != NULL ? group->indices[i] : i, weights[i]);
}

/* As add_members for `own`, but a vertex that merges with its image gets the mean of its weights in both groups. */
static void add_merged_members(dg__members *members, const dg__attribute *own, const dg__attribute *other,
                               const uint32_t *images)
{
    for (uint32_t i = 0, k = 0; i < own->stored || k < other->stored;) {
        uint32_t in_own = dg__member_vertex(own, i), in_other = dg__member_vertex(other, k);
        uint32_t vertex = DG__MIN(in_own, in_other);
        double weight = in_own == vertex ? dg__member_weight(own, i++) : 0;
        double image = in_other == vertex ? dg__member_weight(other, k++) : 0;
        dg__members_add(members, vertex, (float)(images[vertex] == vertex ? (weight + image) / 2 : weight));
    }
}

/* The copy's weights are those of `other`. */
static dg_status mirror_group(const carrier *job, const dg__attribute *own, const dg__attribute *other,
                              const dg__attribute **made)
{
    uint32_t half = job->layout->key.from->vertex_count;
    const uint32_t *images = job->layout->mapping.targets != NULL ? job->layout->mapping.targets + half : NULL;
    const float *weights = other->values;
    dg__members members;
    DG__TRY(dg__members_begin(job->context->heap, (size_t)own->stored + other->stored, &members));
    if (images != NULL && own != other)
        add_merged_members(&members, own, other, images);
    else
        add_members(&members, own);
    for (uint32_t i = 0; i < other->stored; i++) {
        if (!dg__is_member(weights[i]))
            continue;
        uint32_t vertex = other->indices != NULL ? other->indices[i] : i;
        uint32_t image = images != NULL ? images[vertex] : half + vertex;
        if (image != vertex)
            dg__members_add(&members, image, weights[i]);
    }
    return dg__members_end(job->context, &members, own->kind.name, job->layout->topology->vertex_count, made);
}

static float mirror_coordinate(const dg__mirroring *mirroring, int axis, float value)
{
    if (mirroring->flips[axis])
        value =
            (mirroring->flips_in_tiles ? ceilf(value) - fmodf(value, 1) : 1 - value) + mirroring->flip_offsets[axis];
    return value + mirroring->offsets[axis];
}

static dg_status mirror_uvs(const carrier *job, const dg__attribute *map, const dg__attribute **made)
{
    const dg__mirroring *mirroring = job->mirroring;
    const dg__layout *layout = job->layout;
    dg__buffer_release(*made);
    *made = dg__attribute_gather(job->context, map, layout->mapping.of[DG_DOMAIN_CORNER], DG_DOMAIN_CORNER,
                                 layout->topology->corner_count);
    if (*made == NULL)
        return DG_ENOMEM;
    float *uvs = (float *)(*made)->values;
    for (int axis = 0; axis < 2; axis++) {
        if (!mirroring->flips[axis] && mirroring->offsets[axis] == 0)
            continue;
        /* The settings are for a V that runs up the image. */
        bool runs_down = axis == 1 && (map->kind.flags & DG_ATTRIBUTE_TOP_LEFT) != 0;
        for (size_t i = 2 * (size_t)first_reflected_corner(layout) + axis; i < 2 * (size_t)(*made)->count; i += 2)
            uvs[i] = runs_down ? 1 - mirror_coordinate(mirroring, axis, 1 - uvs[i])
                               : mirror_coordinate(mirroring, axis, uvs[i]);
    }
    return DG_OK;
}

static dg_status carry(const void *user, uint32_t index, const dg__attribute **made)
{
    const carrier *job = user;
    const dg__attribute *attribute = job->from->items[index];
    bool is_known = *made != NULL && job->has_same_settings;
    if (!dg__is_group(attribute))
        return is_known || !dg__role_takes(DG__UV, attribute->kind) ? DG_OK : mirror_uvs(job, attribute, made);
    if (!job->mirroring->swaps_groups)
        return is_known ? DG_OK : mirror_group(job, attribute, attribute, made);
    const dg__attribute *other = job->from->items[job->partners[index]];
    if (is_known && other == job->layout->from_attributes->items[job->old_partners[index]])
        return DG_OK;
    return mirror_group(job, attribute, other, made);
}

dg_status dg__mirror_attributes(const dg__context *context, dg__layout *layout, const dg_attributes *from,
                                const dg__mirroring *mirroring)
{
    bool is_same = layout->carried_with != NULL && dg__same_bits(layout->carried_with, mirroring, sizeof *mirroring);
    if (layout->from_attributes == from && (is_same || from == NULL))
        return DG_OK;
    dg__scratch scratch = {.heap = context->heap};
    carrier job = {context, layout, from, mirroring, is_same, NULL, NULL};
    job.partners = dg__pair_groups(&scratch, from);
    job.old_partners = dg__pair_groups(&scratch, layout->from_attributes);
    void *settings = dg__scratch_take(&scratch, 1, sizeof *mirroring);
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    dg__buffer_assign(&layout->carried_with, memcpy(settings, mirroring, sizeof *mirroring));
    return dg__scratch_end(&scratch, dg__layout_carry(context, layout, from, (dg__carry_rule){carry, &job}));
}

/* A tangent points along U, and its w says which way V runs from there. */
void dg__mirror_tangents(const dg__layout *layout, const dg__mesh *made, const dg__mirroring *mirroring)
{
    float *tangents = (float *)dg__role_values(made, DG__TANGENT);
    if (tangents == NULL || dg__role(made, DG__UV) == NULL || !(mirroring->flips[0] || mirroring->flips[1]))
        return;
    float along = mirroring->flips[0] ? -1.0F : 1.0F,
          across = mirroring->flips[0] != mirroring->flips[1] ? -1.0F : 1.0F;
    for (size_t i = 4 * (size_t)first_reflected_corner(layout); i < 4 * (size_t)made->topology->corner_count; i++)
        tangents[i] *= i % 4 == 3 ? across : along;
}
