/* The posterior of every variable, for the price of one elimination and a pass back through it.
 *
 * Eliminating X multiplies some factors and sums X out, which leaves a product over other variables
 * S. The ratio of those factors to that product is P(X | S, evidence). Going back from the last
 * product, P(S | evidence) is already known, so each step has the joint posterior of X and S. That
 * sums to the posterior of X, and to the posterior of each earlier product's variables. */
#ifndef ML_PROB_MARGINALS_H
#define ML_PROB_MARGINALS_H
#include "prob/elimination.h"

typedef struct {
    ml_bn_elimination *elimination;
    double **posteriors; /* for each variable without evidence, by its value */

    double **of_products; /* for each bucket, laid out as its product is */
    int32_t *state;
    uint32_t buckets_left;
    size_t entry; /* of the product that is being gone through */
} ml_bn_marginals;

/* `elimination` has just begun, on a query that has every table and no targets. */
void ml_bn_marginals_begin(ml_bn_marginals *self, ml_bn_elimination *elimination);

/* ML_LIMIT, before any arithmetic, when a query for each variable would be cheaper. With impossible
 * evidence there are no posteriors. */
ml_status ml_bn_marginals_step(ml_bn_marginals *self, size_t budget);

#endif
