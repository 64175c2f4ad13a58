/* One step of an LSTM for one row, apart from its products. */
#ifndef ML_NEURAL_GATES_H
#define ML_NEURAL_GATES_H
#include "core/core.h"

typedef struct {
    size_t units;
    float *gates; /* [4][units]: input, forget, candidate and output */
    const float *cell_before;
    float *cell;
} ml_gates;

/* Fills the gates, whose sums are `sums` plus `added`, and then the cell and hidden[units]. */
void ml_gates_forward(ml_gates row, const float *sums, const float *added, float *hidden);

/* Turns the gates into the deltas of their sums, and adds these to `totals` unless that is NULL.
 * `cell_delta` becomes that of the cell before. */
void ml_gates_backward(ml_gates row, const float *hidden_delta, float *cell_delta, float *totals);

#endif
