/* Rejection sampling and likelihood weighting, which differ only in a sample's weight.
 *
 * Events: "sample", with the `values` of the relevant variables and its `weight`. */
#ifndef ML_PROB_WEIGHTING_H
#define ML_PROB_WEIGHTING_H
#include "prob/batch.h"

typedef struct {
    ml_bn_batch batch;
    uint64_t wanted, drawn;
    uint64_t kept; /* those whose weight is not 0 */
    /* For each outcome, the sum of its weights and of their squares. A weight counts in units of
     * the greatest so far, so that neither sum underflows. */
    double *sums, *squares;
    ml_chance unit;
    int64_t *listed;
} ml_bn_weighting;

/* The query's selection must hold all ancestors. */
ml_status ml_bn_weighting_begin(ml_bn_weighting *self, const ml_bn_query *query, bool rejects,
                                uint64_t samples, uint64_t seed, ml_arena *arena);

ml_status ml_bn_weighting_step(ml_bn_weighting *self, size_t budget);

/* Writes each outcome's share and its standard error, and gives the effective number of samples.
 * A sample must have been kept. */
double ml_bn_weighting_estimate(const ml_bn_weighting *self, double *shares, double *errors);

#endif
