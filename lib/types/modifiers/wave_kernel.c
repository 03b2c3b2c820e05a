#include "types/modifiers/deform_lanes.h"

/* Signed if the wave runs along one axis. */
DG__INLINE dg__lanes distance_from_start(const dg__wave_job *wave, dg__lanes3 points)
{
    dg__lanes x = points.x - wave->start_x, y = points.y - wave->start_y;
    if (wave->use_x && wave->use_y)
        return dg__lanes_sqrt(x * x + y * y);
    return wave->use_x ? x : wave->use_y ? y : dg__lanes_all(0);
}

DG__INLINE dg__lanes3 ripple(const void *job, dg__lanes3 points, const dg_vec3 *normals)
{
    const dg__wave_job *wave = job;
    dg__lanes distance = distance_from_start(wave, points), from_crest = distance - wave->last_crest;
    /* Crests repeat behind the first one, and never ahead of it. */
    if (wave->is_cyclic) {
        dg__lanes crests = from_crest * (0.5F / wave->width);
        from_crest -= (dg__lanes_trunc(2 * crests) - dg__lanes_trunc(crests)) * (2 * wave->width); /* the nearest */
    }
    dg__int_lanes is_within = dg__lanes_abs(from_crest) < wave->width;
    if (wave->is_cyclic)
        is_within &= distance - wave->travelled < wave->width;
    dg__lanes narrowed = from_crest * wave->narrowness;
    dg__lanes lift = dg__lanes_exp(-narrowed * narrowed) - wave->rim;
    if (wave->fading != 0)
        lift *= dg__lanes_clamp(1 - dg__lanes_abs(distance) * wave->fading, 0, 1);
    return dg__lanes3_add_scaled(points, dg__deform_direction(wave->crest, normals), dg__lanes_where(is_within, lift));
}

DG__DEFINE_DEFORM_KERNEL(dg__wave_vertices, dg__wave_job, ripple)
