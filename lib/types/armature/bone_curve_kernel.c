/* Cuts a bendy bone's curve into segments, a joint to a lane. The constants were measured in Blender. */
#include "types/armature/bone_curve.h"

#include "base/lanes_matrix.h"

/* The curve's length is taken to be that of this many chords. */
enum { CHORDS = 32 };
/* A handle shorter than this share of the bend behind it gives way to that bend. */
static const float short_handle = 0.1F;

/* In powers of its parameter. It starts at the origin. */
typedef struct cubic {
    dg__lanes3 first, second, third;
} cubic;

DG__INLINE dg__lanes3 place_at(const cubic *c, dg__lanes t)
{
    return dg__lanes3_scale(dg__lanes3_add_scaled(c->first, dg__lanes3_add_scaled(c->second, c->third, t), t), t);
}

DG__INLINE dg__lanes3 velocity_at(const cubic *c, dg__lanes t)
{
    return dg__lanes3_add_scaled(c->first, dg__lanes3_add_scaled(dg__lanes3_add(c->second, c->second), c->third, 3 * t),
                                 t);
}

DG__INLINE dg__lanes counting_from(uint32_t first)
{
    static const float steps[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return dg__lanes_load(steps) + (float)first;
}

/* The three legs of the control polygon. At an ease of 1, handles are as long as a circle's arc needs. */
static void find_legs(const dg__bone_curve *curve, dg_vec3 legs[3])
{
    float half_turn_cosine = dg__length(dg__add(curve->tangents[DG__START], curve->tangents[DG__END])) / 2;
    float reach = curve->length * 2 / (3 * (1 + half_turn_cosine));
    const struct dg__bend_end *in = &curve->bend.ends[DG__START], *out = &curve->bend.ends[DG__END];
    legs[0] = dg__add(dg__scale(curve->tangents[DG__START], reach * in->ease), (dg_vec3){in->curve_x, 0, in->curve_z});
    legs[2] =
        dg__subtract(dg__scale(curve->tangents[DG__END], reach * out->ease), (dg_vec3){out->curve_x, 0, out->curve_z});
    legs[1] = dg__subtract((dg_vec3){0, curve->length, 0}, dg__add(legs[0], legs[2]));
}

static dg_vec3 end_direction(dg_vec3 leg, dg_vec3 middle_leg)
{
    dg_vec3 bend = dg__subtract(middle_leg, leg);
    float size = dg__length(bend), lack = size > 0 ? short_handle - dg__length(leg) / size : 0;
    return lack > 0 ? dg__add(leg, dg__scale(bend, lack)) : leg;
}

/* The parameter at which each segment starts. Their lengths grow evenly, from one end's Y scale to the other's. */
static void space_segments(const dg__bone_curve *curve, const cubic *c, float *starts)
{
    float chords[CHORDS], reached[CHORDS + 1], whole = 0, size = 1;
    for (uint32_t i = 0; i < CHORDS; i += DG__LANES) {
        dg__lanes t = counting_from(i) * (1.0F / CHORDS);
        dg__lanes_store(chords + i,
                        dg__lanes3_length(dg__lanes3_subtract(place_at(c, t + 1.0F / CHORDS), place_at(c, t))));
    }
    reached[0] = 0;
#pragma GCC unroll 32
    for (uint32_t i = 0; i < CHORDS; i++)
        reached[i + 1] = reached[i] + chords[i];
    float in = dg__clamp(curve->bend.ends[DG__START].scale[1], 1e-4F, 1e12F);
    float out = dg__clamp(curve->bend.ends[DG__END].scale[1], 1e-4F, 1e12F);
    float growth = in == out ? 1 : powf(out / in, 1 / (float)(curve->segments - 1));
    for (uint32_t i = 0; i < curve->segments; i++) {
        starts[i] = whole;
        whole += size;
        size *= growth;
    }
    for (uint32_t i = 1, chord = 0; i < curve->segments; i++) {
        float wanted = starts[i] / whole * reached[CHORDS];
        while (chord + 1 < CHORDS && reached[chord + 1] <= wanted)
            chord++;
        float span = reached[chord + 1] - reached[chord];
        starts[i] = ((float)chord + (span > 0 ? (wanted - reached[chord]) / span : 0)) / CHORDS;
    }
}

/* Puts the bone's scale back on the axes and the place. Gives a bit for each lane that is not finite. */
DG__INLINE uint32_t store_joints(const dg__bone_curve *curve, dg__lanes3 columns[4], dg_matrix *frames,
                                 dg_matrix *placed)
{
    dg__lanes zeros = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        columns[i] =
            dg__lanes3_multiply(columns[i], dg__scale(curve->shrink, i < 3 ? dg__component(curve->scale, i) : 1));
    dg__lanes_store_row(frames, 0, (dg__lanes4){columns[0].x, columns[1].x, columns[2].x, columns[3].x});
    dg__lanes_store_row(frames, 1, (dg__lanes4){columns[0].y, columns[1].y, columns[2].y, columns[3].y});
    dg__lanes_store_row(frames, 2, (dg__lanes4){columns[0].z, columns[1].z, columns[2].z, columns[3].z});
#pragma GCC unroll 3
    for (size_t row = 0; row < 3; row++) {
        const float *left = curve->matrix->rows[row];
        dg__lanes3 factors = dg__lanes3_all(dg__vec3(left));
        dg__lanes4 product = {dg__lanes3_dot(factors, columns[0]), dg__lanes3_dot(factors, columns[1]),
                              dg__lanes3_dot(factors, columns[2]), dg__lanes3_dot(factors, columns[3]) + left[3]};
        zeros += (product.x * 0 + product.y * 0) + (product.z * 0 + product.w * 0);
        dg__lanes_store_row(placed, row, product);
    }
    return dg__lanes_mask(zeros != 0);
}

bool DG__KERNEL(dg__cut_bone_curve)(const dg__bone_curve *curve, dg__curve_joints *joints)
{
    const struct dg__bend_end *in = &curve->bend.ends[DG__START], *out = &curve->bend.ends[DG__END];
    dg_vec3 legs[3];
    float starts[DG__LENGTH(joints->frames)] = {0}, last = (float)curve->segments;
    uint32_t spoiled = 0;
    find_legs(curve, legs);
    cubic c = {dg__lanes3_all(dg__scale(legs[0], 3)), dg__lanes3_all(dg__scale(dg__subtract(legs[1], legs[0]), 3)),
               dg__lanes3_all(dg__subtract(dg__add(legs[0], legs[2]), dg__scale(legs[1], 2)))};
    dg_vec3 first_tangent = end_direction(legs[0], legs[1]), last_tangent = end_direction(legs[2], legs[1]);
    space_segments(curve, &c, starts);
    for (uint32_t first = 0; first <= curve->segments; first += DG__LANES) {
        /* Lanes past the last joint repeat it. */
        dg__lanes joint = dg__lanes_min(counting_from(first), dg__lanes_all(last)), share = joint / last;
        dg__lanes t = dg__lanes_load(starts + first), sine, cosine;
        dg__lanes3 tangent = dg__lanes3_select(joint == last, dg__lanes3_all(last_tangent), velocity_at(&c, t)), side,
                   up;
        tangent = dg__lanes3_select(joint == 0, dg__lanes3_all(first_tangent), tangent);
        dg__lanes squared = dg__lanes3_dot(tangent, tangent);
        tangent = dg__lanes3_scale(tangent, 1 / dg__lanes_sqrt(dg__lanes_max(squared, dg__lanes_all(1e-35F))));
        tangent =
            dg__lanes3_select((squared > 1e-35F) & (squared < INFINITY), tangent, dg__lanes3_all((dg_vec3){0, 1, 0}));
        dg__curve_axes(tangent, &side, &up);
        dg__lanes_sin_cos(in->roll + (out->roll - in->roll) * share, &sine, &cosine);
        dg__lanes width = in->scale[0] * (1 - share) + out->scale[0] * share;
        dg__lanes depth = in->scale[2] * (1 - share) + out->scale[2] * share;
        dg__lanes3 columns[4] = {
            dg__lanes3_scale(dg__lanes3_add_scaled(dg__lanes3_scale(side, cosine), up, -sine), width), tangent,
            dg__lanes3_scale(dg__lanes3_add_scaled(dg__lanes3_scale(side, sine), up, cosine), depth),
            dg__lanes3_select(joint == last, dg__lanes3_all((dg_vec3){0, curve->length, 0}), place_at(&c, t))};
        spoiled |= store_joints(curve, columns, joints->frames + first, joints->placed + first);
    }
    return spoiled == 0;
}
