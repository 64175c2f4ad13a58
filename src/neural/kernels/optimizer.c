#include "neural/kernels/optimizer.h"

#include <math.h>

static const double EPSILON = 1e-8;

ml_descent ml_descent_of(ml_update_rule rule, double rate, uint64_t update, double square_length)
{
    double length = sqrt(square_length);
    ml_descent descent = {rule.optimizer, (float)rule.momentum,
                          .scale =
                              rule.clip > 0 && length > rule.clip ? (float)(rule.clip / length) : 1,
                          .shrink = (float)(1 - rate * rule.decay)};
    if (rule.optimizer == ML_ADAM) {
        /* The moments start at 0, and are too small by these factors. */
        double root = sqrt(-expm1((double)update * log(ML_ADAM_BETA_2)));
        rate *= root / -expm1((double)update * log(ML_ADAM_BETA_1));
        descent.epsilon = (float)(EPSILON * root);
    }
    descent.step = (float)rate;
    return descent;
}

ML_VECTORISED double ml_square_length(const float *values, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += (double)values[i] * values[i];
    return sum;
}
