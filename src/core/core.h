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

/* Clang tells of its sanitizers in its own way. */
#ifdef __has_feature
#define ML_HAS_FEATURE(feature) __has_feature(feature)
#else
#define ML_HAS_FEATURE(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || ML_HAS_FEATURE(address_sanitizer)
#define ML_ADDRESS_SANITIZER
#endif
#if defined(__SANITIZE_THREAD__) || ML_HAS_FEATURE(thread_sanitizer)
#define ML_THREAD_SANITIZER
#endif

/* Marks a hot loop to be built for AVX2 too. glibc's loader chooses between the two at start-up,
 * which is before ThreadSanitizer is ready. Older compilers can choose by only one feature, so they
 * go without FMA. For clang 14, define such a function before the file calls it, and give it a
 * name that no other has, even if it is static. */
#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(ML_THREAD_SANITIZER) ||                 \
    defined(__clang_analyzer__)
#define ML_VECTORISED
#elif __GNUC__ >= 12 || __clang_major__ >= 19
#define ML_VECTORISED __attribute__((target_clones("default", "arch=x86-64-v3")))
#elif !defined(__clang__) || __clang_major__ >= 14
#define ML_VECTORISED __attribute__((target_clones("default", "avx2")))
#else
#define ML_VECTORISED
#endif

#endif
