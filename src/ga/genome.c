#include "ga/genome.h"

#include <float.h>
#include <math.h>

#include "ga/subtrees.h"

ml_gene_type ml_genome_type(const ml_genome *genome)
{
    static const ml_gene_type types[] = {ML_GENE_BIT,     ML_GENE_INTEGER, ML_GENE_REAL,
                                         ML_GENE_INTEGER, ML_GENE_SYMBOL,  ML_GENE_PROGRAM};
    return types[genome->kind];
}

ml_gene ml_genome_draw_gene(const ml_genome *genome, size_t place, ml_random *random)
{
    ml_gene low = genome->low[place], high = genome->high[place];
    if (genome->kind == ML_GENOME_REALS) {
        double value = low.real + ml_random_unit(random) * (high.real - low.real);
        return (ml_gene){.real = ml_genome_clamp(genome, place, value)};
    }
    uint64_t values = (uint64_t)high.integer - (uint64_t)low.integer + 1;
    return (ml_gene){(int64_t)((uint64_t)low.integer + ml_random_below(random, values))};
}

void ml_genome_draw(const ml_genome *genome, ml_random *random, void *genes)
{
    if (genome->kind == ML_GENOME_PROGRAMS) {
        ml_program_draw(genome->grammar, random, genes);
        return;
    }
    ml_gene *wide = genes;
    uint64_t bits = 0;
    for (size_t i = 0; i < genome->length; i++, bits >>= 1) {
        if (genome->kind == ML_GENOME_BITS) {
            if (i % 64 == 0)
                bits = ml_random_bits(random);
            ((uint8_t *)genes)[i] = bits & 1;
        } else if (genome->kind == ML_GENOME_PERMUTATION) {
            size_t place = ml_random_below(random, i + 1);
            if (place != i)
                wide[i] = wide[place];
            wide[place].integer = (int64_t)i + 1;
        } else {
            wide[i] = ml_genome_draw_gene(genome, i, random);
        }
    }
}

ML_VECTORISED static uint32_t bits_apart(const uint8_t *first, const uint8_t *second, size_t length)
{
    uint32_t apart = 0;
    for (size_t i = 0; i < length; i++)
        apart += first[i] ^ second[i];
    return apart;
}

ML_VECTORISED static double reals_apart(const ml_genome *genome, const double *first,
                                        const double *second)
{
    const ml_gene *low = genome->low, *high = genome->high;
    double apart = 0;
#pragma omp simd reduction(+ : apart)
    for (size_t i = 0; i < genome->length; i++)
        apart += fabs(first[i] - second[i]) / (high[i].real - low[i].real + DBL_MIN);
    return apart;
}

double ml_genome_distance(const ml_genome *genome, const void *first, const void *second)
{
    const ml_gene *a = first, *b = second;
    double apart = 0;
    if (genome->kind == ML_GENOME_PROGRAMS)
        return ml_program_distance(first, second);
    if (genome->kind == ML_GENOME_BITS) {
        apart = bits_apart(first, second, genome->length);
    } else if (genome->kind == ML_GENOME_REALS) {
        apart = reals_apart(genome, first, second);
    } else {
        size_t count = 0;
        for (size_t i = 0; i < genome->length; i++)
            count += a[i].integer != b[i].integer;
        apart = (double)count;
    }
    return apart / (double)genome->length;
}

ml_field ml_genome_field(const ml_genome *genome, const void *genes, int64_t *room)
{
    if (genome->kind == ML_GENOME_REALS)
        return ML_NUMBERS("genes", genes, genome->length);
    if (genome->kind == ML_GENOME_PROGRAMS) {
        size_t used = ml_program_bytes(genes);
        return ML_INTEGERS("genes", memcpy(room, genes, used), used / sizeof *room);
    }
    if (genome->kind != ML_GENOME_BITS)
        return ML_INTEGERS("genes", genes, genome->length);
    for (size_t i = 0; i < genome->length; i++)
        room[i] = ((const uint8_t *)genes)[i];
    return ML_INTEGERS("genes", room, genome->length);
}
