/* Gibbs sampling. A sample is one sweep, which draws each unknown variable given all the others.
 *
 * A table with a chance at or near 0 is rigid: changing one variable at a time cannot reach every
 * state, and the answer would be wrong. Each sweep then also offers some jumps, each taken by the
 * Metropolis-Hastings rule. Some go to samples of likelihood weighting. Much evidence refuses
 * nearly all of those, so others change only the variables around one rigid table.
 *
 * One chain cannot tell that it is trapped, so each long run is a new chain with its own burn-in.
 *
 * Events, after the burn-in: "draw", with the `variable`, its `chances` and its new `value`; and
 * "sample", with the `values` of the relevant variables and whether it `jumped`. */
#ifndef ML_PROB_GIBBS_H
#define ML_PROB_GIBBS_H
#include "prob/batch.h"

enum { ML_BN_MOST_RUNS = 32 };

typedef struct {
    ml_bn_batch proposals;
    size_t proposed; /* of the batch */
    uint64_t wanted, burn_in, drawn;
    uint64_t burnt; /* of this chain's burn-in */
    uint64_t tries; /* at a first state that agrees with the evidence */
    bool has_started;
    int32_t *state;
    uint32_t *places; /* each variable's entry in its table, for this state */
    bool *is_relevant;
    uint32_t *rigid, rigid_count;
    /* A local jump gives some variables a role, lists them, and keeps their old values. */
    uint8_t *roles;
    uint32_t *touched;
    int32_t *before;
    ml_chance *chances;
    double *totals;
    /* Neighbouring samples are alike, so the error comes from the spread between long runs of them.
     * These count each outcome in each run. When all runs are full, they are joined in pairs. */
    double *counts;
    uint64_t run_length;
    int64_t *listed;
} ml_bn_gibbs;

/* The query's selection must hold all ancestors. */
ml_status ml_bn_gibbs_begin(ml_bn_gibbs *self, const ml_bn_query *query, uint64_t samples,
                            uint64_t burn_in, uint64_t seed, ml_arena *arena);

/* It ends with nothing drawn when it finds no state to start from. */
ml_status ml_bn_gibbs_step(ml_bn_gibbs *self, size_t budget);

/* Writes each outcome's share and its standard error. A sample must have been drawn. */
void ml_bn_gibbs_estimate(const ml_bn_gibbs *self, double *shares, double *errors);

#endif
