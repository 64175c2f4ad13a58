/* A column of numbers as the rank of each among the distinct values. A split depends on the order
 * alone, and small whole ranks can be sorted by counting. */
#ifndef ML_TREE_RANKS_H
#define ML_TREE_RANKS_H
#include "tree/examples.h"

typedef struct {
    uint32_t distinct; /* also the rank of a missing value */
    uint32_t largest;  /* of the ranks in use */
    double *values;    /* [distinct], ascending */
    uint8_t *narrow;   /* [rows] when every rank fits a byte, and else */
    uint32_t *wide;
} ml_ranks;

static inline uint32_t ml_rank_at(const ml_ranks *ranks, size_t place)
{
    return ranks->narrow ? ranks->narrow[place] : ranks->wide[place];
}

/* `out` starts zeroed. A row without a target counts as a missing value. */
ml_status ml_ranks_make(ml_alloc *alloc, const ml_tree_examples *examples, size_t column,
                        ml_ranks *out);

/* Halfway, but always less than `above`. */
double ml_threshold_between(double below, double above);

/* A threshold that parts two ranks: halfway, or else the largest value that is not past halfway. */
double ml_ranks_threshold(const ml_ranks *ranks, uint32_t low, uint32_t high, bool halfway);

void ml_ranks_free(ml_alloc *alloc, ml_ranks *ranks);

#endif
