#include "core/lanes.h"
#include "neural/kernels/activation.h"

/* The normal distribution's tail is formula 7.1.26 of Abramowitz and Stegun, which is within 1e-7.
 */
ML_BOTH_WIDTHS(ml_gelu, (float *values, float *slopes, size_t count), (values, slopes, count))
{
    ML_EACH_GROUP(i, n, count, {
        ml_lanes x = ml_load(values + i, n), bell = ML_EXP_OF(x * x * -0.5F);
        ml_lanes t = 1 / (1 + ML_CHOOSE(x < 0, -x, x) * 0.231641888F);
        ml_lanes series = (t * 0.5307027145F - 0.7265760135F) * t + 0.7107068705F;
        ml_lanes tail = ((series * t - 0.142248368F) * t + 0.127414796F) * t * bell;
        ml_lanes below = ML_CHOOSE(x < 0, tail, 1 - tail);
        ML_STORE_FIRST(values + i, n, x * below);
        if (slopes)
            ML_STORE_FIRST(slopes + i, n, below + x * bell * 0.39894228F);
    });
}
