/* The shape of a candidate: how many genes, of what kind, within which bounds. */
#ifndef ML_GENOME_H
#define ML_GENOME_H
#include <string.h>

#include "core/fitness.h"
#include "core/trace.h"
#include "ga/program.h"

typedef enum {
    ML_GENOME_BITS,
    ML_GENOME_INTEGERS,
    ML_GENOME_REALS,
    ML_GENOME_PERMUTATION, /* of 1 to length */
    ML_GENOME_SYMBOLS,
    ML_GENOME_PROGRAMS, /* its genes are the room for the largest program */
} ml_genome_kind;

typedef union {
    int64_t integer;
    double real;
} ml_gene;

/* Bounds are inclusive, one pair a gene. The width of a real range is finite. */
typedef struct {
    ml_genome_kind kind;
    size_t length; /* at least 1 */
    const ml_gene *low, *high;
    const ml_grammar *grammar; /* for programs, which have no bounds */
} ml_genome;

ml_gene_type ml_genome_type(const ml_genome *genome);

/* The bytes of one candidate. */
static inline size_t ml_genome_size(const ml_genome *genome)
{
    return genome->length * (genome->kind == ML_GENOME_BITS ? 1 : sizeof(ml_gene));
}

/* The bytes of that room that a candidate uses. */
static inline size_t ml_genome_used(const ml_genome *genome, const void *genes)
{
    return genome->kind == ML_GENOME_PROGRAMS ? ml_program_bytes(genes) : ml_genome_size(genome);
}

/* A candidate's genes, or its nodes. */
static inline size_t ml_genome_places(const ml_genome *genome, const void *genes)
{
    return genome->kind == ML_GENOME_PROGRAMS ? ml_program_size(genes) : genome->length;
}

static inline void *ml_genome_copy(const ml_genome *genome, void *to, const void *from)
{
    return memcpy(to, from, ml_genome_used(genome, from));
}

static inline bool ml_genome_same(const ml_genome *genome, const void *first, const void *second)
{
    size_t used = ml_genome_used(genome, first);
    return used == ml_genome_used(genome, second) && memcmp(first, second, used) == 0;
}

/* These two are for a gene of any genome but reals and programs. */
static inline int64_t ml_whole_gene(const ml_genome *genome, const void *genes, size_t place)
{
    return genome->kind == ML_GENOME_BITS ? ((const uint8_t *)genes)[place]
                                          : ((const int64_t *)genes)[place];
}

static inline void ml_set_whole_gene(const ml_genome *genome, void *genes, size_t place,
                                     int64_t value)
{
    if (genome->kind == ML_GENOME_BITS)
        ((uint8_t *)genes)[place] = (uint8_t)value;
    else
        ((int64_t *)genes)[place] = value;
}

/* The items of scratch that any operator needs, at least one for each gene. */
static inline size_t ml_genome_room(const ml_genome *genome)
{
    return genome->kind == ML_GENOME_PERMUTATION ? 3 * (genome->length + 1) : genome->length;
}

/* The nearest value that the real gene at `place` may have. */
static inline double ml_genome_clamp(const ml_genome *genome, size_t place, double value)
{
    value = ML_MAX(value, genome->low[place].real);
    return ML_MIN(value, genome->high[place].real);
}

/* Uniform within the bounds of the gene at `place`. */
ml_gene ml_genome_draw_gene(const ml_genome *genome, size_t place, ml_random *random);

/* Uniform over all candidates. */
void ml_genome_draw(const ml_genome *genome, ml_random *random, void *genes);

/* From 0 to 1: the share of genes that differ, or for reals the mean gap as a share of the range.
 */
double ml_genome_distance(const ml_genome *genome, const void *first, const void *second);

/* The field "genes" of an event. Bits are widened into `room`, which holds `length` items.
 * A program comes as its bytes, eight to a number. */
ml_field ml_genome_field(const ml_genome *genome, const void *genes, int64_t *room);

#endif
