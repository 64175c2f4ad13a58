/* The kernels that are bound by arithmetic, again for AVX-512. */
#include "core/wide.h"

#ifdef ML_WIDE
#define ML_SIXTEEN_LANES
#include "neural/kernels/descent.c" /* NOLINT(bugprone-suspicious-include) */
#include "neural/kernels/gates.c"   /* NOLINT(bugprone-suspicious-include) */
#include "neural/kernels/gelu.c"    /* NOLINT(bugprone-suspicious-include) */
#include "neural/kernels/squares.c" /* NOLINT(bugprone-suspicious-include) */
#endif
