/* Sequential minimal optimisation, for one support vector machine of two classes.
 *
 * Each row has a coefficient, which is its Lagrange multiplier times its sign of 1 or -1. They add
 * up to 0, and lie between 0 and the row's bound. A round picks the rows that are most out of
 * place, has their kernel rows made in one product, and moves pairs of just those coefficients. It
 * picks each pair by the second-order rule of Fan, Chen and Lin (2005). */
#ifndef ML_LEARN_SMO_H
#define ML_LEARN_SMO_H
#include "learn/kernel.h"

typedef struct {
    ml_kernel_cache *cache; /* the rows are its members */
    size_t negatives;       /* the first so many have the sign -1 */
    double *bounds;         /* the caller fills them; a row with 0 takes no part */
    double *coefficients;
    double *errors; /* the sign, less the kernel sum without the bias */
    size_t moves;

    uint32_t working[ML_MOST_FETCHED];
    size_t working_count;
    bool *is_working;
    double *matrix; /* between the working rows */
} ml_smo;

/* On failure, free it all the same. */
ml_status ml_smo_init(ml_smo *smo, ml_kernel_cache *cache);
/* Starts from coefficients of 0. */
void ml_smo_begin(ml_smo *smo, size_t negatives);
/* Works on up to `size` rows, an even number from 4 to ML_MOST_FETCHED, until `moves` is
 * `most_moves`. True, with nothing done, when no two errors are out of order by the tolerance. */
bool ml_smo_round(ml_smo *smo, size_t size, double tolerance, size_t most_moves);
double ml_smo_bias(const ml_smo *smo);
void ml_smo_free(ml_smo *smo);

static inline double ml_smo_sign(const ml_smo *smo, size_t row)
{
    return row < smo->negatives ? -1 : 1;
}

#endif
