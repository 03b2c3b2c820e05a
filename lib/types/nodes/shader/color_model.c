/* Colours as hue, saturation, and value or lightness. */
#include "types/nodes/shader/shader.h"

const dg_property_info dg__color_model_properties[] = {
    {.name = "mode", .type = DG_ENUM, .options = DG__OPTIONS("RGB", "HSV", "HSL")}, {0}};

static float hue_of(dg_vec3 c, float high, float chroma)
{
    float sixths = high == c.x   ? (c.y - c.z) / chroma
                   : high == c.y ? 2 + (c.z - c.x) / chroma
                                 : 4 + (c.x - c.y) / chroma;
    return (sixths < 0 ? sixths + 6 : sixths) / 6;
}

dg_vec3 dg__color_from_rgb(int32_t model, dg_vec3 rgb)
{
    if (model == DG__RGB)
        return rgb;
    float high = DG__MAX(DG__MAX(rgb.x, rgb.y), rgb.z), low = DG__MIN(DG__MIN(rgb.x, rgb.y), rgb.z);
    float chroma = high - low, hue = chroma != 0 ? hue_of(rgb, high, chroma) : 0;
    if (model == DG__HSV)
        return (dg_vec3){hue, dg__ratio(chroma, high), high};
    float sum = high + low;
    return (dg_vec3){hue, dg__ratio(chroma, sum > 1 ? 2 - sum : sum), DG__MIN(sum / 2, 1)};
}

dg_vec3 dg__color_to_rgb(int32_t model, dg_vec3 channels)
{
    if (model == DG__RGB)
        return channels;
    float sixths = 6 * channels.x;
    dg_vec3 pure = {dg__saturate(fabsf(sixths - 3) - 1), dg__saturate(2 - fabsf(sixths - 2)),
                    dg__saturate(2 - fabsf(sixths - 4))};
    float chroma = channels.y * (model == DG__HSV ? channels.z : 1 - fabsf(2 * channels.z - 1));
    float low = channels.z - (model == DG__HSV ? chroma : chroma / 2);
    return dg__add(dg__scale(pure, chroma), (dg_vec3){low, low, low});
}
