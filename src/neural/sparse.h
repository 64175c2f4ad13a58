/* Products whose left matrix is mostly zeroes, as dark pixels and the outputs of relu are. */
#ifndef ML_NEURAL_SPARSE_H
#define ML_NEURAL_SPARSE_H
#include "core/product.h"
#include "neural/examples.h"

enum { ML_MASK_BITS = 64, ML_SPARSE_PANEL = 64 };

/* The share of values that are not 0, judged from a sample. */
float ml_density(const float *values, size_t count);

/* Bit k of masks[j] says whether values[k * step + j] is not 0, for k below `depth`. */
void ml_mask_columns(const float *values, size_t step, size_t depth, size_t columns,
                     uint64_t *masks);

/* As ml_multiply, but skips the zeroes of `left` where that is faster.
 * `left` has no tables of offsets, and one of its steps is 1. */
void ml_multiply_sparse(const ml_product *product, float density);

/* The same for one row with a `start`, which is given in place of `left`. It adds in the same
 * order, so it rounds alike. */
void ml_multiply_sparse_row(const ml_product *product, const ml_sparse_inputs *row);

/* Private. Its columns are one panel, or two with AVX-512, and masks[row] picks the items of
 * `left`. It fetches `ahead` into the cache. */
void ml_multiply_square(const ml_product *square, const uint64_t *masks, const float *ahead,
                        size_t ahead_step);

#endif
