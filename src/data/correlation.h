/* The correlation of each pair of columns, over the rows that have both. */
#ifndef ML_CORRELATION_H
#define ML_CORRELATION_H
#include "data/groups.h"

/* Start from zeroes, and set the fields down to `by_rank`. End with ml_correlations_free. */
typedef struct {
    ml_alloc *alloc;
    const ml_dataset *data; /* each of its columns is numeric: see ml_is_numeric */
    bool by_rank;           /* Spearman's, and not Pearson's */
    double *matrix;         /* columns × columns; NaN where one does not vary */

    struct ml_correlated *columns;
    double *pair;      /* [2 * rows]: two columns without their incomplete rows */
    uint32_t *tallies; /* [rows + 2], for ranking those */
    size_t count, first, second;
} ml_correlations;

/* A unit of the budget is one pair. */
ml_status ml_correlations_step(ml_correlations *self, size_t budget);

void ml_correlations_free(ml_correlations *self);

#endif
