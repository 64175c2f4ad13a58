/* Dot products and distances between a row and a vector of the features, at a cost that does not
 * grow with the levels of its categories. */
#ifndef ML_LEARN_SPARSE_H
#define ML_LEARN_SPARSE_H
#include "data/encoder.h"

/* What all the features of one input add up to, for one vector. */
typedef struct {
    double when_zero, when_missing;
} ml_input_sums;

/* Each adds to `sums`, which has zeroes for each input. */
void ml_sparse_prepare_dot(const ml_encoder *encoder, const double *vector, ml_input_sums *sums);
void ml_sparse_prepare_distance(const ml_encoder *encoder, const double *vector,
                                ml_input_sums *sums);

typedef struct {
    const ml_encoder *encoder;
    const ml_active_features *inputs;
    size_t count;
} ml_sparse_row;

/* The result borrows `room`, which has a place for each of the `count` values. */
ml_sparse_row ml_sparse_encode(const ml_encoder *encoder, const double *values, size_t count,
                               ml_active_features *room);

double ml_sparse_dot(ml_sparse_row row, const double *vector, const ml_input_sums *sums);
double ml_sparse_squared_distance(ml_sparse_row row, const double *vector,
                                  const ml_input_sums *sums);

#endif
