/* Large matrix products, by BLIS. Safe from many threads, and single-threaded itself: for results
 * that do not depend on the threads, cut the work by its size alone. A call costs about 0.4 µs. */
#ifndef ML_GEMM_H
#define ML_GEMM_H
#include "core/core.h"

/* Item (i, j) is at[i * row_step + j * column_step]. Swap the steps to transpose. */
typedef struct {
    const void *at;
    size_t row_step, column_step;
} ml_matrix;

/* Loads BLIS, which would add a tenth to every start. Call it before a product.
 * False where it cannot be opened, as in a confined process. */
bool ml_gemm_start(void);

/* out[rows][columns] = scale * left[rows][depth] * right[depth][columns] + keep * out.
 * The rows of `out` lie `out_step` apart. With a `keep` of 0 it need not be set. */
void ml_gemm_floats(size_t rows, size_t columns, size_t depth, float scale, ml_matrix left,
                    ml_matrix right, float keep, float *out, size_t out_step);

#endif
