#include "ga/mutation.h"

#include <math.h>
#include <string.h>

#include "ga/subtrees.h"

/* A real creeps by up to half of its range, halved fewer than so many times. */
enum { LONG_HALVINGS = 3, MOST_HALVINGS = 16 };

enum { LONGEST_MOVED_STRETCH = 3 };

/* The larger this is, the shorter a polynomial step. The value is that of NSGA-II's paper. */
static const double POLYNOMIAL_INDEX = 20;

bool ml_mutation_suits(ml_mutation_kind mutation, ml_genome_kind kind)
{
    switch (mutation) {
    case ML_FLIP:
        return kind == ML_GENOME_BITS;
    case ML_RESET:
        return kind == ML_GENOME_INTEGERS || kind == ML_GENOME_REALS || kind == ML_GENOME_SYMBOLS;
    case ML_CREEP:
        return kind == ML_GENOME_INTEGERS || kind == ML_GENOME_REALS;
    case ML_GAUSSIAN:
    case ML_POLYNOMIAL:
        return kind == ML_GENOME_REALS;
    case ML_SUBTREE:
    case ML_POINT:
    case ML_HOIST:
        return kind == ML_GENOME_PROGRAMS;
    case ML_VARIED:
        return kind == ML_GENOME_PROGRAMS || kind == ML_GENOME_PERMUTATION;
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
    } else if (mutation->kind == ML_POLYNOMIAL) {
        double drawn = 2 * ml_random_unit(random) - 1;
        share = copysign(1 - pow(1 - fabs(drawn), 1 / (POLYNOMIAL_INDEX + 1)), drawn);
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

/* The `count` genes from `place` toward `other` move to that end, and the rest close up. */
static void move_stretch(ml_gene *genes, size_t place, size_t other, size_t count)
{
    ml_gene moved[LONGEST_MOVED_STRETCH];
    size_t first = ML_MIN(place, other), rest = ML_MAX(place, other) + 1 - first - count;
    bool forward = place < other;
    memcpy(moved, genes + first + (forward ? 0 : rest), count * sizeof *genes);
    memmove(genes + first + (forward ? 0 : count), genes + first + (forward ? count : 0),
            rest * sizeof *genes);
    memcpy(genes + first + (forward ? rest : 0), moved, count * sizeof *genes);
}

static void reorder(ml_mutation_kind kind, ml_gene *genes, size_t place, size_t other,
                    ml_random *random)
{
    size_t first = ML_MIN(place, other), last = ML_MAX(place, other), count = 1;
    if (kind == ML_VARIED) {
        /* A tour likes inversions, an order of jobs moves, and an assignment swaps. */
        static const ml_mutation_kind kinds[] = {ML_INVERSION, ML_INVERSION, ML_INSERTION, ML_SWAP};
        kind = kinds[ml_random_below(random, ML_COUNT(kinds))];
        count += ml_random_below(random, ML_MIN(last - first, LONGEST_MOVED_STRETCH));
    }
    if (kind == ML_SWAP) {
        swap(genes, place, other);
    } else if (kind == ML_INVERSION) {
        while (first < last)
            swap(genes, first++, last--);
    } else {
        move_stretch(genes, place, other, count);
    }
}

static void change_program(ml_mutation_kind kind, const ml_grammar *grammar, ml_node *program,
                           size_t place, ml_random *random)
{
    static const ml_mutation_kind kinds[] = {ML_SUBTREE, ML_SUBTREE, ML_POINT, ML_POINT, ML_HOIST};
    if (kind == ML_VARIED)
        kind = kinds[ml_random_below(random, ML_COUNT(kinds))];
    if (kind == ML_SUBTREE)
        ml_program_regrow(grammar, program, place, random);
    else if (kind == ML_POINT)
        ml_program_change_node(grammar, program, place, random);
    else
        ml_program_hoist(program, place, random);
}

void ml_mutate_at(const ml_mutation *mutation, const ml_genome *genome, void *genes, size_t place,
                  ml_random *random)
{
    ml_gene *wide = genes;
    if (genome->kind == ML_GENOME_BITS) {
        ((uint8_t *)genes)[place] ^= 1;
    } else if (genome->kind == ML_GENOME_REALS) {
        wide[place].real = change_real(mutation, genome, place, wide[place].real, random);
    } else if (genome->kind == ML_GENOME_PROGRAMS) {
        change_program(mutation->kind, genome->grammar, genes, place, random);
    } else if (genome->kind != ML_GENOME_PERMUTATION) {
        wide[place].integer = change_integer(mutation, genome, place, wide[place].integer, random);
    } else if (genome->length > 1) {
        size_t other = ml_random_below(random, genome->length - 1);
        reorder(mutation->kind, wide, place, other + (other >= place), random);
    }
}

size_t ml_mutate_anywhere(const ml_mutation *mutation, const ml_genome *genome, void *genes,
                          ml_random *random)
{
    size_t place = ml_random_below(random, ml_genome_places(genome, genes));
    ml_mutate_at(mutation, genome, genes, place, random);
    return place;
}

size_t ml_mutate(const ml_mutation *mutation, const ml_genome *genome, void *genes, int64_t *places,
                 ml_random *random)
{
    if (mutation->rate == 0)
        return 0;
    if (genome->kind == ML_GENOME_PROGRAMS) {
        bool changes = ml_random_unit(random) < mutation->rate;
        if (changes)
            places[0] = (int64_t)ml_mutate_anywhere(mutation, genome, genes, random) + 1;
        return changes;
    }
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
