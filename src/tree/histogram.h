/* The sums of the loss's derivatives in each bin, and the split that lowers the loss the most. */
#ifndef ML_TREE_HISTOGRAM_H
#define ML_TREE_HISTOGRAM_H
#include "tree/bins.h"

/* Of one row or of many: [0] is the gradient, and [1] the Hessian, above a count of the rows. They
 * are fixed-point, so that sums are exact in any order, and one vector addition adds all three. */
typedef int64_t ml_sums __attribute__((vector_size(16)));

typedef struct {
    int count_bits;
    double gradient_unit, hessian_unit;
    double penalty; /* on the square of a leaf's value */
    int64_t min_leaf;
} ml_sums_format;

static inline int64_t ml_sums_rows(const ml_sums_format *format, ml_sums sums)
{
    return sums[1] & (((int64_t)1 << format->count_bits) - 1);
}

static inline double ml_sums_hessian(const ml_sums_format *format, ml_sums sums)
{
    return (double)(sums[1] >> format->count_bits) * format->hessian_unit;
}

/* Adds the given rows to the histograms of a band. NULL `rows` are the first `count`. */
void ml_histogram_add(const ml_bins *bins, const ml_band *band, const ml_sums *of_row,
                      const uint32_t *rows, size_t count, ml_sums *histogram);

typedef struct {
    ml_sums left;
    double gain; /* twice the fall in the loss, by its second-order estimate; 0 for no split */
    uint32_t column;
    uint32_t taken; /* how many bins go left: a number's lowest, or the first of ml_order_levels */
    bool missing_left; /* of a number */
} ml_bin_split;

ml_bin_split ml_histogram_split(const ml_bins *bins, size_t column, const ml_sums_format *format,
                                const ml_sums *histogram, ml_sums total);

/* Lists those of a category's bins that have rows, the one of missing values too, by the step that
 * each would take. Gives their count. */
size_t ml_order_levels(const ml_binned_column *column, const ml_sums_format *format,
                       const ml_sums *histogram, uint8_t order[ML_MOST_BINS + 1]);

#endif
