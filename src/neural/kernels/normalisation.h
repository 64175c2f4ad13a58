/* Layer normalisation: each row is moved to a mean of 0 and scaled to a variance of 1. Each column
 * is then multiplied by its gain, and gets its bias. */
#ifndef ML_NEURAL_NORMALISATION_H
#define ML_NEURAL_NORMALISATION_H
#include "core/core.h"

typedef struct {
    size_t rows, width;
    const float *in;             /* [rows][width] */
    const float *gains, *biases; /* [width]; NULL for ones, and for zeroes */
    float *moments;              /* [rows][2], which the way forward leaves for the way back */
} ml_normalisation;

/* 1e-5 is added to each variance. */
void ml_normalise(const ml_normalisation *job, float *out);

/* Any of the three results may be NULL. */
void ml_normalise_backward(const ml_normalisation *job, const float *out_delta, float *in_delta,
                           float *gain_gradient, float *bias_gradient);

#endif
