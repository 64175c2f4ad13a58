/* The neighbours of a candidate, in order: each other value of each gene, or for a permutation each
 * swap of two genes. Reals have none. */
#ifndef ML_GA_NEIGHBOURS_H
#define ML_GA_NEIGHBOURS_H
#include "ga/genome.h"

typedef struct {
    size_t place;
    int64_t to; /* the gene's new value, or the later place that it swaps with */
} ml_neighbour;

/* Each returns false when there is no such neighbour. */
bool ml_neighbour_first(const ml_genome *genome, const void *genes, ml_neighbour *out);
bool ml_neighbour_next(const ml_genome *genome, const void *genes, ml_neighbour *neighbour);

/* Changes the genes into that neighbour of theirs. */
void ml_neighbour_apply(const ml_genome *genome, ml_neighbour neighbour, void *genes);

#endif
