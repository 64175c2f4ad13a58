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
    /* Each factor is at most 2, so one logarithm serves for this many without an overflow. */
    enum { FACTORS = 512 };
    double loss = 0, product = 1;
    for (size_t i = 0; i < count; i++) {
        float sum = sums[i], target = targets[i], small = expf(-fabsf(sum));
        /* The signs are random, so a branch on them would often be mispredicted. */
        const float numerators[] = {small, 1}, positive_parts[] = {0, sum};
        loss += positive_parts[sum > 0] - target * sum;
        product *= 1.0 + small;
        if ((i + 1) % FACTORS == 0) {
            loss += log(product);
            product = 1;
        }
        sums[i] = numerators[sum >= 0] / (1 + small);
        deltas[i] = (sums[i] - target) * scale;
    }
    return loss + log(product);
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
