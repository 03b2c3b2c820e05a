/* The error bounds that lanes_math.h states. */
#include "base/lanes_math.h"
#include "support.h"

Test(lanes, sine_cosine_and_exp_keep_their_stated_bounds)
{
    double worst_turn = 0, worst_power = 0;
    for (int i = -100000; i <= 100000; i++) {
        float angle = (float)i * (i % 2 ? 0.1F : 7e-5F), power = (float)i * 0.00087F;
        dg__lanes sine, cosine, grown = dg__lanes_exp(dg__lanes_all(power));
        dg__lanes_sin_cos(dg__lanes_all(angle), &sine, &cosine);
        worst_turn = fmax(worst_turn, fmax(fabs(sine[0] - sin((double)angle)), fabs(cosine[3] - cos((double)angle))));
        worst_power = fmax(worst_power, fabs(grown[1] / exp((double)power) - 1));
    }
    cr_assert_leq(worst_turn, 2e-7, "%g", worst_turn);
    cr_assert_leq(worst_power, 4e-7, "%g", worst_power);
}

/* The first two are where rounding to a double and then to a float goes wrong, since the double is a tie. */
Test(lanes, a_fused_multiply_add_rounds_once)
{
    dg__lanes a = {0x1.001p0F, 0x1.001p0F, 3, 0x1p-100F}, b = {0x1.001p0F, 0x1.003p0F, -2, 0x1.8p-49F};
    dg__lanes found = dg__lanes_fma(a, b, (dg__lanes){0x1p-80F, -0x1p-80F, 6, -0x1p-149F});
    const float expected[] = {0x1.002002p0F, 0x1.004002p0F, 0, 0};
    for (size_t i = 0; i < LENGTH(expected); i++)
        cr_assert_eq(found[i], expected[i], "%a", (double)found[i]);
}
