/* Least squares over terms, each an earlier term times a feature. Term 0 is the constant 1.
 *
 * The rows are folded into a triangle by Householder reflections, so memory does not grow with
 * them. The closed form solves that triangle: where the rows do not fix the
 * weights, it gives the smallest ones, the constant aside. Gradient descent on the triangle is
 * exactly full-batch descent on the rows. So is the lasso's coordinate descent. */
#ifndef ML_LINEAR_H
#define ML_LINEAR_H
#include "data/encoder.h"

enum { ML_MOST_TERMS = 2000 };

typedef struct {
    uint32_t parent, feature;
} ml_term;

/* Fills `count` values, one every `stride`. */
void ml_terms_expand(const ml_term *terms, size_t count, const double *features, double *out,
                     size_t stride);

typedef struct {
    const ml_term *terms;
    size_t count;
    double ridge;  /* the price of a squared weight, beside the sum of squared errors */
    size_t epochs; /* of gradient descent; 0 asks for the closed form */
    double rate;   /* 0 picks one that is safe */
    double lasso;  /* the price of a weight's size, beside half the mean squared error */
    const double *row_weights; /* or NULL */
} ml_linear_settings;

typedef struct {
    const double *weights;
    size_t rows;           /* that it learned from: all, unless it was hurried */
    size_t rank;           /* how many of the weights the rows fix */
    const double *history; /* the mean squared error after each epoch */
    size_t epochs;         /* or the lasso's sweeps, which have no history */
    double rate;
    bool converged, diverged;
} ml_linear_fit;

typedef struct ml_linear ml_linear;

/* The arguments must outlive it. On failure, free *out all the same. */
ml_status ml_linear_new(ml_alloc *alloc, const ml_encoder *encoder, const ml_match *training,
                        ml_linear_settings settings, ml_linear **out);
ml_status ml_linear_step(ml_linear *linear, size_t budget);
/* Makes it finish with the rows that it has folded in, and the epochs that it has done. */
void ml_linear_hurry(ml_linear *linear);
const ml_linear_fit *ml_linear_result(const ml_linear *linear);
void ml_linear_free(ml_linear *linear);

#endif
