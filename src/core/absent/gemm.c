/* Stands in for gemm.c in a build without BLIS. */
#include "core/gemm.h"

#include "platform/absent.h"

bool ml_gemm_start(void)
{
    return false;
}

void ml_gemm_floats(size_t rows, size_t columns, size_t depth, float scale, ml_matrix left,
                    ml_matrix right, float keep, float *out, size_t out_step)
{
    ML_NEVER_CALLED();
}
