/* What every engine needs. */
#ifndef ML_CORE_H
#define ML_CORE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/memory.h"
#include "core/random.h"
#include "core/status.h"

#define ML_COUNT(array) (sizeof(array) / sizeof(__typeof__(*(array))))
/* These evaluate an argument twice. */
#define ML_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ML_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Marks a hot loop to be built for AVX2 with FMA too, and chosen at start-up.
 * The chooser runs before ThreadSanitizer is ready, and crashes it. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && __GNUC__ >= 12
#define ML_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define ML_VECTORISED
#endif

#endif
