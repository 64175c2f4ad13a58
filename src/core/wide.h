/* The few loops that are bound by arithmetic alone have a second copy for AVX-512, which doubles
 * their speed. Sanitized builds go without, so that the first copy is tested on every machine. */
#ifndef ML_WIDE_H
#define ML_WIDE_H
#include "core/vectors.h"

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(ML_ADDRESS_SANITIZER) &&                 \
    !defined(ML_THREAD_SANITIZER)
#define ML_WIDE __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,fma")))
/* The copy of a function that suits this processor. The second exists only where ML_WIDE does. */
#define ML_WIDEST(plain, wide) (__builtin_cpu_supports("avx512vnni") ? (wide) : (plain))
/* Keeps a vector in a register. GCC would else read it from memory again for each of its uses. */
#define ML_HOLD(vector) __asm__("" : "+v"(vector))
typedef double ml_eight __attribute__((vector_size(64), aligned(8), may_alias));
#else
#define ML_WIDEST(plain, wide) plain
#endif

#endif
