#include "neural/kernels/losses.h"

#include <math.h>

#include "neural/kernels/activation.h"

double ml_squared_error(const float *outputs, const float *targets, size_t count, float scale,
                        float *deltas)
{
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        float error = outputs[i] - targets[i];
        loss += 0.5 * error * error;
        deltas[i] = error * scale;
    }
    return loss;
}

double ml_huber_error(const float *outputs, const float *targets, size_t count, float bend,
                      float scale, float *deltas)
{
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        float error = outputs[i] - targets[i];
        float slope = fabsf(error) > bend ? copysignf(bend, error) : error;
        loss += slope * (error - 0.5 * slope);
        deltas[i] = slope * scale;
    }
    return loss;
}

double ml_sigmoid_entropy(float *sums, const float *targets, size_t count, float scale,
                          float *deltas)
{
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        float sum = sums[i], target = targets[i], small = expf(-fabsf(sum));
        loss += ML_MAX(sum, 0) - target * sum + log(1.0 + small);
        sums[i] = (sum >= 0 ? 1 : small) / (1 + small);
        deltas[i] = (sums[i] - target) * scale;
    }
    return loss;
}

ML_VECTORISED double ml_softmax_entropy(float *sums, size_t width, const float *targets,
                                        size_t class, float scale, float *deltas)
{
    double share = targets ? 0 : 1, hit = targets ? 0 : sums[class];
    for (size_t i = 0; targets && i < width; i++) {
        share += targets[i];
        /* A class that is ruled out, with a sum of minus infinity, adds nothing. */
        hit += targets[i] != 0 ? (double)targets[i] * sums[i] : 0;
    }
    float greatest, total = ml_softmax(sums, width, &greatest);
#pragma omp simd
    for (size_t i = 0; i < width; i++)
        deltas[i] = sums[i] * (float)share * scale;
    if (!targets)
        deltas[class] -= scale;
    for (size_t i = 0; targets && i < width; i++)
        deltas[i] -= targets[i] * scale;
    return share * greatest - hit + share * logf(total);
}
