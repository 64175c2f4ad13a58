#include "neural/kernels/optimizer.h"

#include <math.h>

static const double FIRST_FADE = 0.9, SECOND_FADE = 0.999, EPSILON = 1e-8;

ml_descent ml_descent_of(ml_update_rule rule, double rate, uint64_t update, double square_length)
{
    double length = sqrt(square_length);
    ml_descent descent = {rule.optimizer, (float)rule.momentum,
                          .scale =
                              rule.clip > 0 && length > rule.clip ? (float)(rule.clip / length) : 1,
                          .shrink = (float)(1 - rate * rule.decay)};
    if (rule.optimizer == ML_ADAM) {
        /* The moments start at 0, and are too small by these factors. */
        double root = sqrt(-expm1((double)update * log(SECOND_FADE)));
        rate *= root / -expm1((double)update * log(FIRST_FADE));
        descent.epsilon = (float)(EPSILON * root);
    }
    descent.step = (float)rate;
    return descent;
}

ML_VECTORISED void ml_descend(const ml_descent *descent, const float *gradient, size_t count,
                              size_t decaying, float *weights, float *means, float *squares)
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
            float mean = means[i] + (slope - means[i]) * (float)(1 - FIRST_FADE);
            float square = squares[i] + (slope * slope - squares[i]) * (float)(1 - SECOND_FADE);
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

ML_VECTORISED double ml_square_length(const float *values, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += (double)values[i] * values[i];
    return sum;
}
