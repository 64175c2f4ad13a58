/* Inference by enumeration: a depth-first sum of the terms of the joint distribution.
 *
 * Events: "term" for each that is not 0, with the `values` of the relevant variables, the
 * `chances` that their tables give them, and the `product` of those. */
#ifndef ML_PROB_ENUMERATION_H
#define ML_PROB_ENUMERATION_H
#include "prob/network.h"

#define ML_BN_MOST_TERMS 1e11

typedef struct {
    const ml_bn_query *query;
    double cases;     /* of the unknown variables */
    uint64_t terms;   /* those added so far */
    ml_chance *joint; /* for each outcome */

    int32_t *state;
    uint32_t *rows;      /* at each depth, where its variable's row begins */
    double *chances;     /* and the entry of that row */
    ml_chance *products; /* of the entries above each depth */
    uint32_t depth;
    bool is_returning;
    int64_t *listed;
} ml_bn_enumeration;

/* ML_LIMIT when there are more than ML_BN_MOST_TERMS cases. */
ml_status ml_bn_enumeration_begin(ml_bn_enumeration *self, const ml_bn_query *query,
                                  ml_arena *arena);

ml_status ml_bn_enumeration_step(ml_bn_enumeration *self, size_t budget);

#endif
