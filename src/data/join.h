/* Pairs the rows of two datasets that have the same keys. */
#ifndef ML_JOIN_H
#define ML_JOIN_H
#include "data/dataset.h"

/* Start from {.alloc = alloc}, and end with ml_join_free, after a failure too. */
typedef struct {
    ml_alloc *alloc;
    size_t count;
    uint32_t *left, *right; /* the rows of each pair; ML_NO_ROW where one has no partner */
} ml_join;

/* `keys` has just the key columns: the left dataset's `left_rows`, and then the right's. A row with
 * a missing key has no partner. Pairs come in the order of the left rows, and of the right rows
 * among those. Right rows with no partner come last. */
ml_status ml_join_rows(ml_join *join, const ml_dataset *keys, size_t left_rows, bool keeps_left,
                       bool keeps_right, ml_error *error);

void ml_join_free(ml_join *join);

#endif
