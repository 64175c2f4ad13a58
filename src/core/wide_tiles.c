/* The tiles again, for AVX-512. */
#include "core/wide.h"

#ifdef ML_WIDE
#define ML_SIXTEEN_LANES
#include "core/tiles.c" /* NOLINT(bugprone-suspicious-include) */
#endif
