#include "core/random.h"

#include <math.h>

static uint64_t split_mix(uint64_t *counter)
{
    uint64_t bits = *counter += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

ml_random ml_random_seeded(uint64_t seed, uint64_t stream)
{
    uint64_t counter = split_mix(&seed) ^ stream;
    counter = split_mix(&counter);
    ml_random random;
    for (int i = 0; i < 4; i++)
        random.word[i] = split_mix(&counter);
    return random;
}

/* Marsaglia's polar method turns each point of the unit circle into two normal numbers. All points
 * are drawn first, with no branch for those that miss, so that the logarithms can overlap. */
static void draw_normal_pairs(ml_random *random, double *out, size_t pairs)
{
    for (size_t done = 0; done < pairs;) {
        double x = out[2 * done] = 2 * ml_random_unit(random) - 1;
        double y = out[2 * done + 1] = 2 * ml_random_unit(random) - 1;
        double square = x * x + y * y;
        done += (square > 0) & (square < 1);
    }
    for (double *point = out; point < out + 2 * pairs; point += 2) {
        double square = point[0] * point[0] + point[1] * point[1];
        double scale = sqrt(-2 * log(square) / square);
        point[0] *= scale;
        point[1] *= scale;
    }
}

void ml_random_normals(ml_random *random, double *out, size_t count)
{
    draw_normal_pairs(random, out, count / 2);
    if (count % 2) {
        double pair[2];
        draw_normal_pairs(random, pair, 1);
        out[count - 1] = pair[0];
    }
}

double ml_random_normal(ml_random *random)
{
    double drawn;
    ml_random_normals(random, &drawn, 1);
    return drawn;
}

void ml_random_shuffle(ml_random *random, uint32_t *items, size_t count)
{
    for (size_t left = count; left > 1; left--) {
        size_t chosen = ml_random_below(random, left);
        uint32_t item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}
