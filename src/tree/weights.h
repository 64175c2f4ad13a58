/* How much each row counts. */
#ifndef ML_TREE_WEIGHTS_H
#define ML_TREE_WEIGHTS_H
#include "tree/examples.h"

/* Weights are fixed-point, so that sums are exact in any order. */
enum { ML_WEIGHT_BITS = 30 };
#define ML_WHOLE_ROW ((int64_t)1 << ML_WEIGHT_BITS)

static inline double ml_weight_in_rows(int64_t weight)
{
    return (double)weight / (double)ML_WHOLE_ROW;
}

static inline double ml_weight_of_row(const ml_tree_examples *examples, size_t row)
{
    return examples->weights ? ml_weight_in_rows(examples->weights[row]) : 1;
}

/* Weights above 0 as fixed-point ones, of which none is 0. Whole numbers stand for so many copies
 * of a row, and stay as they are. Others are scaled to a mean of 1. */
void ml_weights_fix(const double *weights, size_t count, int64_t *fixed);

#endif
