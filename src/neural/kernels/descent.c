/* One update of the weights. It is bound by its roots and divisions, so it has both widths. */
#include <math.h>

#include "core/lanes.h"
#include "neural/kernels/optimizer.h"

ML_BOTH_WIDTHS(ml_descend,
               (const ml_descent *descent, const float *gradient, size_t count, size_t decaying,
                float *weights, float *means, float *squares),
               (descent, gradient, count, decaying, weights, means, squares))
{
    float scale = descent->scale, step = descent->step, epsilon = descent->epsilon;
    float momentum = descent->momentum, shrink = descent->shrink;
    if (shrink != 1) {
#pragma omp simd
        for (size_t i = 0; i < decaying; i++)
            weights[i] *= shrink;
    }
    if (descent->optimizer == ML_ADAM) {
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            float slope = gradient[i] * scale;
            float mean = means[i] + (slope - means[i]) * (float)(1 - ML_ADAM_BETA_1);
            float square = squares[i] + (slope * slope - squares[i]) * (float)(1 - ML_ADAM_BETA_2);
            means[i] = mean;
            squares[i] = square;
            weights[i] -= step * mean / (sqrtf(square) + epsilon);
        }
    } else {
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            means[i] = momentum * means[i] + gradient[i] * scale;
            weights[i] -= step * means[i];
        }
    }
}
