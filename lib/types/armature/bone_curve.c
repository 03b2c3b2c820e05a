/* Cuts a bendy bone's curve, a cubic Bezier, into segments. The constants were measured in Blender. */
#include "types/armature/bend.h"

/* The curve's length is taken to be that of this many chords. */
enum { CHORDS = 32 };
/* A handle shorter than this share of the bend behind it gives way to that bend. */
static const float short_handle = 0.1F;

/* In powers of its parameter. It starts at the origin. */
typedef struct cubic {
    dg_vec3 first, second, third;
} cubic;

static dg_vec3 place_at(const cubic *c, float t)
{
    return dg__scale(dg__add(dg__scale(dg__add(dg__scale(c->third, t), c->second), t), c->first), t);
}

static dg_vec3 velocity_at(const cubic *c, float t)
{
    return dg__add(dg__scale(dg__add(dg__scale(c->third, 3 * t), dg__scale(c->second, 2)), t), c->first);
}

dg_matrix dg__curve_frame(dg_vec3 tangent, float roll)
{
    /* The shortest turn from +Y. Toward -Y, where 1 + y has no digits left, it is had from x and z. */
    float x = tangent.x, y = tangent.y, z = tangent.z, across = x * x + z * z;
    dg_vec3 side = {-1, 0, 0}, up = {0, 0, 1};
    if (y >= 0 || across > 6e-8F) {
        float fall = y >= 0 ? 1 / (1 + y) : (1 - y) / across;
        side = (dg_vec3){1 - x * x * fall, -x, -x * z * fall};
        up = (dg_vec3){side.z, -z, 1 - z * z * fall};
    }
    if (roll == 0)
        return dg__matrix_of_columns(side, tangent, up, (dg_vec3){0});
    float cosine = cosf(roll), sine = sinf(roll);
    return dg__matrix_of_columns(dg__subtract(dg__scale(side, cosine), dg__scale(up, sine)), tangent,
                                 dg__add(dg__scale(side, sine), dg__scale(up, cosine)), (dg_vec3){0});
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
    float reached[CHORDS + 1] = {0}, whole = 0, size = 1;
    dg_vec3 last = {0};
    for (uint32_t i = 1; i <= CHORDS; i++) {
        dg_vec3 next = place_at(c, (float)i / CHORDS);
        reached[i] = reached[i - 1] + dg__length(dg__subtract(next, last));
        last = next;
    }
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

void dg__bone_curve_frames(const dg__bone_curve *curve, dg_matrix *frames)
{
    const struct dg__bend_end *in = &curve->bend.ends[DG__START], *out = &curve->bend.ends[DG__END];
    dg_vec3 legs[3];
    float starts[DG__MAX_SEGMENTS + 1] = {0};
    find_legs(curve, legs);
    cubic c = {dg__scale(legs[0], 3), dg__scale(dg__subtract(legs[1], legs[0]), 3),
               dg__subtract(dg__add(legs[0], legs[2]), dg__scale(legs[1], 2))};
    space_segments(curve, &c, starts);
    for (uint32_t i = 0; i <= curve->segments; i++) {
        bool is_last = i == curve->segments;
        float share = (float)i / (float)curve->segments;
        dg_vec3 tangent = dg__normalize(i == 0 || is_last ? end_direction(legs[is_last ? 2 : 0], legs[1])
                                                          : velocity_at(&c, starts[i]));
        dg_vec3 scale = dg__mix(dg__vec3(in->scale), dg__vec3(out->scale), share);
        dg_matrix axes = dg__curve_frame(dg__dot(tangent, tangent) > 0 ? tangent : (dg_vec3){0, 1, 0},
                                         in->roll + (out->roll - in->roll) * share);
        frames[i] = dg__matrix_of_columns(dg__scale(dg__column(&axes, 0), scale.x), dg__column(&axes, 1),
                                          dg__scale(dg__column(&axes, 2), scale.z),
                                          is_last ? (dg_vec3){0, curve->length, 0} : place_at(&c, starts[i]));
    }
}
