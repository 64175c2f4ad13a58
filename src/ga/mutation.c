#include "ga/mutation.h"

#include <math.h>
#include <string.h>

/* A real creeps by up to half of its range, halved fewer than so many times. */
enum { LONG_HALVINGS = 3, MOST_HALVINGS = 16 };

bool ml_mutation_suits(ml_mutation_kind mutation, ml_genome_kind kind)
{
    switch (mutation) {
    case ML_FLIP:
        return kind == ML_GENOME_BITS;
    case ML_RESET:
        return kind != ML_GENOME_BITS && kind != ML_GENOME_PERMUTATION;
    case ML_CREEP:
        return kind == ML_GENOME_INTEGERS || kind == ML_GENOME_REALS;
    case ML_GAUSSIAN:
        return kind == ML_GENOME_REALS;
    default:
        return kind == ML_GENOME_PERMUTATION;
    }
}

static double change_real(const ml_mutation *mutation, const ml_genome *genome, size_t place,
                          double value, ml_random *random)
{
    double range = genome->high[place].real - genome->low[place].real, share;
    if (mutation->kind == ML_RESET)
        return ml_genome_draw_gene(genome, place, random).real;
    if (mutation->kind == ML_GAUSSIAN) {
        share = mutation->sigma * ml_random_normal(random);
    } else {
        /* Half of the steps are long, to explore; the others are of any scale, to refine. */
        bool is_long = ml_random_bits(random) & 1;
        uint64_t halvings = ml_random_below(random, is_long ? LONG_HALVINGS : MOST_HALVINGS);
        share = (ml_random_unit(random) - 0.5) / (double)(1U << halvings);
    }
    return ml_genome_clamp(genome, place, value + share * range);
}

/* Gives another value, when there is one. Counts from the low bound, so that nothing overflows. */
static int64_t change_integer(const ml_mutation *mutation, const ml_genome *genome, size_t place,
                              int64_t value, ml_random *random)
{
    uint64_t low = (uint64_t)genome->low[place].integer, now = (uint64_t)value - low;
    uint64_t first = 0, last = (uint64_t)genome->high[place].integer - low;
    if (last == 0)
        return value;
    if (mutation->kind == ML_CREEP) {
        uint64_t reach = last >> ml_random_below(random, 64 - (uint64_t)__builtin_clzll(last));
        first = now - ML_MIN(now, reach);
        last = now + ML_MIN(last - now, reach);
    }
    uint64_t drawn = first + ml_random_below(random, last - first);
    return (int64_t)(low + drawn + (drawn >= now));
}

static void swap(ml_gene *genes, size_t one, size_t other)
{
    ml_gene held = genes[one];
    genes[one] = genes[other];
    genes[other] = held;
}

static void reorder(ml_mutation_kind kind, ml_gene *genes, size_t place, size_t other)
{
    size_t first = ML_MIN(place, other), last = ML_MAX(place, other);
    if (kind == ML_SWAP) {
        swap(genes, place, other);
    } else if (kind == ML_INVERSION) {
        while (first < last)
            swap(genes, first++, last--);
    } else {
        ml_gene moved = genes[place];
        memmove(genes + first + (other < place), genes + first + (place < other),
                (last - first) * sizeof *genes);
        genes[other] = moved;
    }
}

void ml_mutate_at(const ml_mutation *mutation, const ml_genome *genome, void *genes, size_t place,
                  ml_random *random)
{
    ml_gene *wide = genes;
    if (genome->kind == ML_GENOME_BITS) {
        ((uint8_t *)genes)[place] ^= 1;
    } else if (genome->kind == ML_GENOME_REALS) {
        wide[place].real = change_real(mutation, genome, place, wide[place].real, random);
    } else if (genome->kind != ML_GENOME_PERMUTATION) {
        wide[place].integer = change_integer(mutation, genome, place, wide[place].integer, random);
    } else if (genome->length > 1) {
        size_t other = ml_random_below(random, genome->length - 1);
        reorder(mutation->kind, wide, place, other + (other >= place));
    }
}

size_t ml_mutate(const ml_mutation *mutation, const ml_genome *genome, void *genes, int64_t *places,
                 ml_random *random)
{
    if (mutation->rate == 0)
        return 0;
    /* The gaps between chosen genes are geometric: one draw for each, and none for the others. */
    double log_spared = log1p(-mutation->rate);
    size_t count = 0;
    for (size_t place = 0;; place++) {
        double gap = log(1 - ml_random_unit(random)) / log_spared;
        if (!(gap < (double)(genome->length - place)))
            return count;
        place += (size_t)gap;
        ml_mutate_at(mutation, genome, genes, place, random);
        places[count++] = (int64_t)place + 1;
    }
}
