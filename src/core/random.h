/* The random generator: xoshiro256**, seeded through SplitMix64. */
#ifndef ML_RANDOM_H
#define ML_RANDOM_H
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t word[4];
} ml_random;

/* Streams of one seed are independent: give each task its index, and threads change nothing. */
ml_random ml_random_seeded(uint64_t seed, uint64_t stream);

static inline uint64_t ml_rotate_left(uint64_t bits, int by)
{
    return bits << by | bits >> (64 - by);
}

static inline uint64_t ml_random_bits(ml_random *random)
{
    uint64_t *w = random->word, drawn = ml_rotate_left(w[1] * 5, 7) * 9, shifted = w[1] << 17;
    w[2] ^= w[0];
    w[3] ^= w[1];
    w[1] ^= w[2];
    w[0] ^= w[3];
    w[2] ^= shifted;
    w[3] = ml_rotate_left(w[3], 45);
    return drawn;
}

/* Uniform in [0, 1). */
static inline double ml_random_unit(ml_random *random)
{
    return (double)(ml_random_bits(random) >> 11) * 0x1p-53;
}

/* Uniform in [0, bound), without bias. A bound of 0 stands for 2^64. */
static inline uint64_t ml_random_below(ml_random *random, uint64_t bound)
{
    if (bound == 0)
        return ml_random_bits(random);
    __uint128_t product = (__uint128_t)ml_random_bits(random) * bound;
    if ((uint64_t)product < bound)
        for (uint64_t uneven = -bound % bound; (uint64_t)product < uneven;)
            product = (__uint128_t)ml_random_bits(random) * bound;
    return (uint64_t)(product >> 64);
}

/* Mean 0, deviation 1. */
double ml_random_normal(ml_random *random);

/* As many of those, in about half the time. */
void ml_random_normals(ml_random *random, double *out, size_t count);

void ml_random_shuffle(ml_random *random, uint32_t *items, size_t count);

#endif
