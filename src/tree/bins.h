/* The training rows as a byte for each cell. Numbers fall into bins of about equally many rows, and
 * each of a category's commonest levels has its own. */
#ifndef ML_TREE_BINS_H
#define ML_TREE_BINS_H
#include "core/pool.h"
#include "tree/examples.h"

enum { ML_MOST_BINS = 255, ML_WIDEST_BAND = 10 };

typedef struct {
    uint32_t count;    /* of its bins. One more has the missing values, and the rarest levels. */
    bool has_missing;  /* whether that one has a row */
    size_t first_cell; /* in a histogram */
    /* The least and the greatest value in each bin, ascending. For a category, both are its level.
     */
    double *least, *most;
    uint8_t *of_row;
} ml_binned_column;

/* Some neighbouring columns again, a row at a time. Their histograms fit the fastest cache. */
typedef struct {
    size_t first_column, width;
    uint8_t *bytes; /* [rows][width] */
} ml_band;

/* Start from zeroes, and set the fields down to `pool`. End with ml_bins_free. */
typedef struct {
    ml_alloc *alloc;
    const ml_tree_shape *shape;
    const ml_tree_examples *examples; /* every row has a target */
    size_t most_bins;                 /* of a number: from 2 to ML_MOST_BINS */
    ml_pool *pool;

    ml_binned_column *columns;
    ml_band *bands;
    size_t column_count, band_count;
    size_t cells; /* of a histogram */
    size_t binned;
    _Atomic ml_status status;
} ml_bins;

/* As ml_grower_step. */
ml_status ml_bins_step(ml_bins *bins, int64_t *work);

void ml_bins_free(ml_bins *bins);

#endif
