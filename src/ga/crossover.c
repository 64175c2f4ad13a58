#include "ga/crossover.h"

#include <math.h>
#include <string.h>

#include "ga/edges.h"
#include "ga/subtrees.h"

/* How far past its parents a child may lie, as a share of the gap between them. */
static const double BLEND_REACH = 0.5, LINE_REACH = 1;

/* The larger this is, the nearer simulated binary crossover stays to the parents. */
static const double BINARY_INDEX = 15;

bool ml_crossover_suits(ml_crossover crossover, ml_genome_kind kind)
{
    if (crossover == ML_ORDER || crossover == ML_PMX || crossover == ML_EDGE ||
        crossover == ML_INVER_OVER)
        return kind == ML_GENOME_PERMUTATION;
    if (crossover == ML_BLEND || crossover == ML_ARITHMETIC || crossover == ML_LINE ||
        crossover == ML_MIXED || crossover == ML_SIMULATED_BINARY)
        return kind == ML_GENOME_REALS;
    if (crossover == ML_SWAP_SUBTREES)
        return kind == ML_GENOME_PROGRAMS;
    return kind != ML_GENOME_PERMUTATION && kind != ML_GENOME_PROGRAMS;
}

size_t ml_crossover_cut_count(ml_crossover crossover)
{
    if (crossover == ML_TWO_POINT || crossover == ML_ORDER || crossover == ML_PMX)
        return 2;
    return crossover == ML_ONE_POINT;
}

ml_cuts ml_crossover_draw_cuts(ml_crossover crossover, size_t length, ml_random *random)
{
    if (crossover == ML_MIXED && ml_random_bits(random) & 1)
        crossover = ML_TWO_POINT;
    /* A stretch of a permutation may reach either end; other cuts fall between two genes. */
    int64_t first = crossover != ML_ORDER && crossover != ML_PMX;
    size_t places = length + 1 - 2 * (size_t)first, wanted = ml_crossover_cut_count(crossover);
    ml_cuts cuts = {.count = ML_MIN(wanted, places)};
    if (cuts.count > 0)
        cuts.at[0] = first + (int64_t)ml_random_below(random, places);
    if (cuts.count > 1) {
        int64_t one = cuts.at[0], other = first + (int64_t)ml_random_below(random, places - 1);
        other += other >= one;
        cuts.at[0] = ML_MIN(one, other);
        cuts.at[1] = ML_MAX(one, other);
    }
    return cuts;
}

/* The child is `own`, but for the bytes from `from` up to `to`. */
static void splice(const uint8_t *own, const uint8_t *other, uint8_t *child, size_t from, size_t to,
                   size_t size)
{
    memcpy(child, own, from);
    memcpy(child + from, other + from, to - from);
    memcpy(child + to, own + to, size - to);
}

/* Works on eight bytes at a time: one wide gene, or eight bits. */
static void deal_genes(const ml_genome *genome, const void *const parents[2],
                       void *const children[2], ml_random *random)
{
    const uint8_t *a = parents[0], *b = parents[1];
    uint8_t *first = children[0], *second = children[1];
    size_t size = ml_genome_size(genome), at = 0;
    uint64_t coins = 0;
    for (; at + 8 <= size; at += 8, coins >>= 1) {
        if (at % 64 == 0)
            coins = ml_random_bits(random);
        uint64_t x, y;
        memcpy(&x, a + at, 8);
        memcpy(&y, b + at, 8);
        uint64_t swapped = (x ^ y) & (genome->kind == ML_GENOME_BITS ? coins : -(coins & 1));
        x ^= swapped;
        y ^= swapped;
        memcpy(first + at, &x, 8);
        memcpy(second + at, &y, 8);
    }
    for (coins = ml_random_bits(random); at < size; at++, coins >>= 1) {
        first[at] = coins & 1 ? b[at] : a[at];
        second[at] = coins & 1 ? a[at] : b[at];
    }
}

static double draw_weight(ml_crossover crossover, ml_random *random)
{
    if (crossover == ML_ARITHMETIC)
        return ml_random_unit(random);
    double reach = crossover == ML_BLEND ? BLEND_REACH : LINE_REACH;
    return ml_random_unit(random) * (1 + 2 * reach) - reach;
}

/* Each child moves toward the other parent by the same share of the gap. */
static void mix_reals(ml_crossover crossover, const ml_genome *genome, const void *const parents[2],
                      void *const children[2], ml_random *random)
{
    const double *a = parents[0], *b = parents[1];
    double *first = children[0], *second = children[1], weight = 0;
    for (size_t i = 0; i < genome->length; i++) {
        if (i == 0 || crossover == ML_BLEND)
            weight = draw_weight(crossover, random);
        double move = weight * (b[i] - a[i]);
        first[i] = ml_genome_clamp(genome, i, a[i] + move);
        second[i] = ml_genome_clamp(genome, i, b[i] - move);
    }
}

/* Deb and Agrawal (1995). Half of the genes are spread about the parents' middle, mostly to near
 * the parents, and those go to either child. */
static void simulate_binary(const ml_genome *genome, const void *const parents[2],
                            void *const children[2], ml_random *random)
{
    const double *a = parents[0], *b = parents[1];
    double *first = children[0], *second = children[1];
    for (size_t i = 0; i < genome->length; i++) {
        uint64_t coins = ml_random_bits(random);
        first[i] = a[i];
        second[i] = b[i];
        if (coins & 1)
            continue;
        double power = (coins & 2 ? 1 : -1) / (BINARY_INDEX + 1);
        double spread = exp(power * log(1 - ml_random_unit(random)));
        double half_gap = (b[i] - a[i]) / 2, move = (coins & 4 ? spread : -spread) * half_gap;
        first[i] = ml_genome_clamp(genome, i, a[i] + half_gap - move);
        second[i] = ml_genome_clamp(genome, i, a[i] + half_gap + move);
    }
}

/* Keeps the stretch of `own`. The rest follows the order of `other`, from the second cut round. */
static void keep_order(const int64_t *own, const int64_t *other, int64_t *child, size_t from,
                       size_t to, size_t length, int64_t *kept)
{
    memset(kept, 0, (length + 1) * sizeof *kept);
    for (size_t i = from; i < to; i++)
        kept[child[i] = own[i]] = true;
    size_t read = to, write = to;
    for (size_t left = length - (to - from); left > 0; read++) {
        read = read == length ? 0 : read;
        write = write == length ? 0 : write;
        child[write] = other[read]; /* overwritten by the next, when the stretch has it */
        size_t is_new = !kept[other[read]];
        write += is_new;
        left -= is_new;
    }
}

/* Takes the stretch of `other`, swapping each of its genes into place in a copy of `own`. */
static void map_partly(const int64_t *own, const int64_t *other, int64_t *child, size_t from,
                       size_t to, size_t length, int64_t *place_of)
{
    for (size_t i = 0; i < length; i++)
        place_of[child[i] = own[i]] = (int64_t)i;
    for (size_t i = from; i < to; i++) {
        int64_t displaced = child[i], place = place_of[other[i]];
        child[place] = displaced;
        place_of[displaced] = place;
        child[i] = other[i];
    }
}

void ml_cross(ml_crossover crossover, const ml_genome *genome, ml_cuts cuts,
              const void *const parents[2], void *const children[2], size_t wanted, int64_t *room,
              ml_random *random)
{
    size_t length = genome->length, width = ml_gene_size(ml_genome_type(genome));
    size_t from = cuts.count > 0 ? (size_t)cuts.at[0] : length;
    size_t to = cuts.count > 1 ? (size_t)cuts.at[1] : length;
    if (crossover == ML_MIXED)
        crossover = cuts.count ? ML_TWO_POINT : ML_LINE;
    if (crossover == ML_UNIFORM) {
        deal_genes(genome, parents, children, random);
    } else if (crossover == ML_SIMULATED_BINARY) {
        simulate_binary(genome, parents, children, random);
    } else if (crossover == ML_BLEND || crossover == ML_ARITHMETIC || crossover == ML_LINE) {
        mix_reals(crossover, genome, parents, children, random);
    } else {
        for (size_t i = 0; i < wanted; i++) {
            const void *own = parents[i], *other = parents[1 - i];
            if (crossover == ML_ORDER)
                keep_order(own, other, children[i], from, to, length, room);
            else if (crossover == ML_EDGE)
                ml_recombine_edges(own, other, children[i], length, room, random);
            else if (crossover == ML_INVER_OVER)
                ml_adopt_edges(own, other, children[i], length, room, random);
            else if (crossover == ML_SWAP_SUBTREES)
                ml_program_cross(genome->grammar, own, other, children[i], random);
            else if (crossover == ML_PMX)
                map_partly(own, other, children[i], from, to, length, room);
            else
                splice(own, other, children[i], from * width, to * width, length * width);
        }
    }
}
