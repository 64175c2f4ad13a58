/* Eight floats at a time, in GCC's portable vectors. For use inside ML_VECTORISED functions.
 *
 * A file whose lanes never meet can be compiled a second time for AVX-512, with ML_SIXTEEN_LANES
 * defined. Both copies then give the same results, bit for bit. */
#ifndef ML_LANES_H
#define ML_LANES_H
#include <string.h>

#include "core/wide.h"

/* These are always inlined, so no vector ever crosses a call. */
#pragma GCC diagnostic ignored "-Wpsabi"

/* In a file that is compiled twice, ML_KERNEL stands for ML_VECTORISED. Each public function begins
 * with ML_BOTH_WIDTHS(name, (parameters), (arguments)), and then runs the copy that suits the
 * processor. */
#ifdef ML_SIXTEEN_LANES
enum { ML_LANES = 16 };
#define ML_LANE_NUMBERS ((ml_mask){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#define ML_INLINE ML_WIDE static inline __attribute__((always_inline))
#define ML_KERNEL ML_WIDE
#define ML_BOTH_WIDTHS(name, parameters, arguments) ML_WIDE void name##_wide parameters
#else
enum { ML_LANES = 8 };
#define ML_LANE_NUMBERS ((ml_mask){0, 1, 2, 3, 4, 5, 6, 7})
#define ML_INLINE static inline __attribute__((always_inline))
#define ML_KERNEL ML_VECTORISED
#define ML_BOTH_WIDTHS(name, parameters, arguments)                                                \
    void name##_wide parameters;                                                                   \
    ML_VECTORISED static void name##_narrow parameters;                                            \
    void name parameters                                                                           \
    {                                                                                              \
        ML_WIDEST(name##_narrow, name##_wide) arguments; /* NOLINT(*-parentheses) */               \
    }                                                                                              \
    ML_VECTORISED static void name##_narrow parameters
#endif

/* Goes before a loop of at most ten turns, whose count is a constant once it is inlined. Given a
 * number, clang would unroll the loop before it knows the count, and keep the sums in memory. */
#ifdef __clang__
#define ML_UNROLLED _Pragma("clang loop unroll(full)")
#else
#define ML_UNROLLED _Pragma("GCC unroll 10")
#endif

typedef float ml_lanes __attribute__((vector_size(4 * ML_LANES)));
typedef int32_t ml_mask __attribute__((vector_size(4 * ML_LANES)));
typedef float ml_loose_lanes __attribute__((vector_size(4 * ML_LANES), aligned(4), may_alias));

#define ML_ALL(value) ((value) - (ml_lanes){0})
#define ML_CHOOSE(mask, yes, no) ((ml_lanes)(((mask) & (ml_mask)(yes)) | (~(mask) & (ml_mask)(no))))
#define ML_WHERE(mask, value) ((ml_lanes)((mask) & (ml_mask)(value)))
#define ML_LOAD(at) (*(const ml_loose_lanes *)(at))
#define ML_STORE(at, value) (*(ml_loose_lanes *)(at) = (value))

/* Picks eight lanes by number from the sixteen of `a` and `b`. GCC 11 lacks the usual builtin. */
#if __has_builtin(__builtin_shufflevector)
#define ML_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define ML_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (ml_mask){__VA_ARGS__})
#endif

/* A running sum of lanes. GCC keeps a vector that is wider than the machine's in memory, so on
 * arm64 it is two halves. */
#if defined(__aarch64__) && __has_builtin(__builtin_shufflevector)
typedef float ml_half __attribute__((vector_size(16), aligned(4), may_alias));
typedef struct {
    ml_half low, high;
} ml_sum;
#define ML_SUM_AT(at) ((ml_sum){*(const ml_half *)(at), *(const ml_half *)((at) + 4)})
#define ML_SUM_ADD(sum, more, factor)                                                              \
    ((sum).low += (more).low * (factor), (sum).high += (more).high * (factor))
#define ML_SUM_LANES(sum) __builtin_shufflevector((sum).low, (sum).high, 0, 1, 2, 3, 4, 5, 6, 7)
#else
typedef ml_lanes ml_sum;
#define ML_SUM_AT(at) ML_LOAD(at)
#define ML_SUM_ADD(sum, more, factor) ((sum) += (more) * (factor))
#define ML_SUM_LANES(sum) (sum)
#endif

#ifdef ML_SIXTEEN_LANES
/* The first `count` lanes; the others are 0. */
ML_INLINE ml_lanes ml_load(const float *at, size_t count)
{
    if (__builtin_constant_p(count) && count == ML_LANES)
        return ML_LOAD(at);
    return __builtin_ia32_loadups512_mask(at, (ml_lanes){0}, (uint16_t)((1U << count) - 1));
}

#define ML_STORE_FIRST(at, count, value)                                                           \
    __builtin_ia32_storeups512_mask(at, value, (uint16_t)((1U << (count)) - 1))
#else
ML_INLINE float ml_lanes_total(const ml_lanes *sums)
{
    ml_lanes total = *sums + ML_SHUFFLE(*sums, *sums, 4, 5, 6, 7, 0, 1, 2, 3);
    total += ML_SHUFFLE(total, total, 2, 3, 0, 1, 6, 7, 4, 5);
    return total[0] + total[1];
}

/* Copies up to eight floats with no call and no loop. */
ML_INLINE void ml_copy_few(float *to, const float *from, size_t count)
{
    if (count >= 4) {
        memcpy(to, from, 4 * sizeof *to);
        memcpy(to + count - 4, from + count - 4, 4 * sizeof *to);
    } else if (count > 0) {
        to[0] = from[0];
        to[count / 2] = from[count / 2];
        to[count - 1] = from[count - 1];
    }
}

/* The first `count` lanes; the others are 0. */
ML_INLINE ml_lanes ml_load(const float *at, size_t count)
{
    if (count == ML_LANES)
        return ML_LOAD(at);
    return (ml_lanes){at[0],
                      count > 1 ? at[1] : 0,
                      count > 2 ? at[2] : 0,
                      count > 3 ? at[3] : 0,
                      count > 4 ? at[4] : 0,
                      count > 5 ? at[5] : 0,
                      count > 6 ? at[6] : 0};
}

#define ML_STORE_FIRST(at, count, value)                                                           \
    do {                                                                                           \
        ml_lanes ml_stored = (value);                                                              \
        if ((count) == ML_LANES)                                                                   \
            ML_STORE(at, ml_stored);                                                               \
        else                                                                                       \
            ml_copy_few(at, (const float *)&ml_stored, count);                                     \
    } while (0)
#endif

/* Runs the statement for each group of lanes in `total` items, with `at` its first item and `count`
 * its size. In the copy for whole groups, `count` is a constant. */
#define ML_EACH_GROUP(at, count, total, ...)                                                       \
    do {                                                                                           \
        size_t at = 0, ml_total = (total);                                                         \
        for (; (at) + ML_LANES <= ml_total; (at) += ML_LANES) {                                    \
            const size_t count = ML_LANES;                                                         \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        if ((at) < ml_total) {                                                                     \
            const size_t count = (ml_total - (at)) % ML_LANES;                                     \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while (0)

/* e^x = power * (1 + rest), to float precision, with x held to what a float can hold. NaN stays.
 * Unlike a call to libmvec, this fuses into the loops of the gates, and arm64 has it too. */
ML_INLINE void ml_exp_parts(const ml_lanes *exponent, ml_lanes *power, ml_lanes *rest)
{
    const float rounder = 0x1.8p23F + 127; /* leaves the biased exponent in the low bits */
    typedef uint32_t bits __attribute__((vector_size(4 * ML_LANES)));
    ml_lanes x = *exponent;
    x = ML_CHOOSE(x < -88.0F, ML_ALL(-88.0F), x);
    x = ML_CHOOSE(x > 87.0F, ML_ALL(87.0F), x);
    ml_lanes shifted = x * 1.44269504F + rounder, twos = shifted - rounder;
    ml_lanes r = x - twos * 0.693359375F + twos * 2.12194440e-4F, square = r * r;
    ml_lanes high = r * (1.0F / 120) + 1.0F / 24 + square * (1.0F / 720);
    *power = (ml_lanes)((bits)shifted << 23);
    *rest = r + square * (r * (1.0F / 6) + 0.5F + square * high);
}

/* To float precision, by the series of 2 artanh((m - 1) / (m + 1)) for a mantissa m near 1. Unlike
 * logf, it is vectorised. The value must be a normal float above 0. */
ML_INLINE float ml_logarithm(float value)
{
    const int32_t root_of_half = 0x3F3504F3, fraction_bits = 23;
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    int32_t twos = (bits - root_of_half) >> fraction_bits;
    bits -= twos * (1 << fraction_bits);
    memcpy(&value, &bits, sizeof value);
    float s = (value - 1) / (value + 1), square = s * s;
    float series = 2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7)));
    return s * series + (float)twos * 0.693147181F;
}

#define ML_WITH_EXP(x, result)                                                                     \
    __extension__({                                                                                \
        ml_lanes ml_exponent = (x), power, rest;                                                   \
        ml_exp_parts(&ml_exponent, &power, &rest);                                                 \
        result;                                                                                    \
    })
#define ML_EXP_OF(x) ML_WITH_EXP(x, power *rest + power)
#define ML_SIGMOID_OF(x) ML_WITH_EXP(-(x), 1.0F / (power * rest + (power + 1.0F)))
#define ML_TANH_OF(x)                                                                              \
    ML_WITH_EXP((x)*2.0F, (power * rest + (power - 1.0F)) / (power * rest + (power + 1.0F)))

#endif
