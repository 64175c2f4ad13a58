/* A threshold unit, and the two rules that train one. */
#ifndef ML_PERCEPTRON_H
#define ML_PERCEPTRON_H
#include "core/trace.h"
#include "learn/points.h"

/* The weighted sum less the threshold, which follows the `width` weights. What differs from 0 by
 * rounding alone is 0, so that 0.1 + 0.7 reaches 0.8 as it does on paper. */
double ml_unit_margin(const double *weights, const double *inputs, size_t width);

static inline bool ml_unit_fires(double margin, bool strict)
{
    return strict ? margin > 0 : margin >= 0;
}

/* The caller lends every array, and zeroes the fields from `epochs` on before the first step. */
typedef struct {
    const ml_points *points;
    const bool *wanted; /* for each row, whether the unit should fire */
    double rate;
    bool strict, shuffle, hebb;
    bool bipolar; /* inputs of 0 and 1 are read as -1 and 1 */
    size_t most_epochs;
    ml_random random;
    const ml_trace *trace;
    double *weights;    /* width + 1: the threshold is a weight on a constant -1 */
    double *scratch;    /* 3 × (width + 1) */
    uint32_t *order;    /* the rows' numbers */
    uint32_t *mistakes; /* zeroed, one for each epoch */

    size_t epochs, next, updates;
    size_t landmark; /* the epoch whose weights are watched for */
    size_t period;   /* of the cycle that the weights are caught in, or 0 */
    bool converged;
} ml_perceptron;

/* Shows `budget` rows. ML_OK once it has converged, is caught in a cycle, or has had its epochs:
 * raise those to go on. ML_LIMIT when a sum overflows. */
ml_status ml_perceptron_step(ml_perceptron *perceptron, size_t budget);

#endif
