#include "ga/neighbours.h"

typedef struct {
    int64_t low, high, own;
} choices;

/* What `to` can be at a place. It is never `own`, which would change nothing. */
static choices choices_at(const ml_genome *genome, const void *genes, size_t place)
{
    if (genome->kind == ML_GENOME_BITS)
        return (choices){0, 1, ((const uint8_t *)genes)[place]};
    if (genome->kind == ML_GENOME_PERMUTATION)
        return (choices){(int64_t)place, (int64_t)genome->length - 1, (int64_t)place};
    return (choices){genome->low[place].integer, genome->high[place].integer,
                     ((const ml_gene *)genes)[place].integer};
}

/* The first neighbour at this place or a later one. */
static bool first_from(const ml_genome *genome, const void *genes, size_t place, ml_neighbour *out)
{
    for (; place < genome->length; place++) {
        choices range = choices_at(genome, genes, place);
        if (range.low < range.high) {
            *out = (ml_neighbour){place, range.low == range.own ? range.low + 1 : range.low};
            return true;
        }
    }
    return false;
}

bool ml_neighbour_first(const ml_genome *genome, const void *genes, ml_neighbour *out)
{
    return genome->kind != ML_GENOME_REALS && first_from(genome, genes, 0, out);
}

bool ml_neighbour_next(const ml_genome *genome, const void *genes, ml_neighbour *neighbour)
{
    choices range = choices_at(genome, genes, neighbour->place);
    while (neighbour->to < range.high)
        if (++neighbour->to != range.own)
            return true;
    return first_from(genome, genes, neighbour->place + 1, neighbour);
}

void ml_neighbour_apply(const ml_genome *genome, ml_neighbour neighbour, void *genes)
{
    ml_gene *list = genes;
    if (genome->kind == ML_GENOME_BITS) {
        ((uint8_t *)genes)[neighbour.place] = (uint8_t)neighbour.to;
    } else if (genome->kind == ML_GENOME_PERMUTATION) {
        ml_gene first = list[neighbour.place];
        list[neighbour.place] = list[neighbour.to];
        list[neighbour.to] = first;
    } else {
        list[neighbour.place].integer = neighbour.to;
    }
}
