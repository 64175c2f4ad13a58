#include "ga/cube.h"

#include <math.h>

#include "core/sort.h"

static double half_width(const ml_genome *genome, size_t place)
{
    return (genome->high[place].real - genome->low[place].real) / 2;
}

/* How many values a gene has, less one. */
static uint64_t span_of(const ml_genome *genome, size_t place)
{
    return (uint64_t)genome->high[place].integer - (uint64_t)genome->low[place].integer;
}

ML_VECTORISED static void to_reals(const ml_genome *genome, const double *restrict point,
                                   double *restrict genes)
{
    for (size_t i = 0; i < genome->length; i++) {
        double half = half_width(genome, i);
        genes[i] = ml_genome_clamp(genome, i, genome->low[i].real + half + point[i] * half);
    }
}

static void to_order(const double *point, size_t length, int64_t *genes, uint64_t *room)
{
    for (uint32_t i = 0; i < length; i++)
        room[i] = ml_number_item(point[i], i);
    const uint64_t *sorted = ml_sort_numbers(point, room, room + length, length);
    for (size_t i = 0; i < length; i++)
        genes[i] = (int64_t)(uint32_t)sorted[i] + 1;
}

static int64_t to_integer(const ml_genome *genome, size_t place, double coordinate)
{
    uint64_t span = span_of(genome, place);
    double part = floor((coordinate + 1) / 2 * ((double)span + 1));
    uint64_t steps = part < (double)span ? (uint64_t)part : span;
    return (int64_t)((uint64_t)genome->low[place].integer + steps);
}

void ml_cube_to_genes(const ml_genome *genome, const double *point, void *genes, int64_t *room)
{
    if (genome->kind == ML_GENOME_REALS)
        to_reals(genome, point, genes);
    else if (genome->kind == ML_GENOME_PERMUTATION)
        to_order(point, genome->length, genes, (uint64_t *)room);
    else
        for (size_t i = 0; i < genome->length; i++)
            ml_set_whole_gene(genome, genes, i, to_integer(genome, i, point[i]));
}

void ml_cube_from_genes(const ml_genome *genome, const void *genes, double *point)
{
    for (size_t i = 0; i < genome->length; i++) {
        if (genome->kind == ML_GENOME_REALS) {
            double half = half_width(genome, i), middle = genome->low[i].real + half;
            point[i] = half > 0 ? (((const double *)genes)[i] - middle) / half : 0;
        } else if (genome->kind == ML_GENOME_PERMUTATION) {
            point[ml_whole_gene(genome, genes, i) - 1] =
                (2 * (double)i + 1) / (double)genome->length - 1;
        } else {
            uint64_t steps =
                (uint64_t)ml_whole_gene(genome, genes, i) - (uint64_t)genome->low[i].integer;
            point[i] = (2 * (double)steps + 1) / ((double)span_of(genome, i) + 1) - 1;
        }
    }
}
