/* Small random changes to a candidate. */
#ifndef ML_MUTATION_H
#define ML_MUTATION_H
#include "ga/genome.h"

typedef enum {
    ML_FLIP,
    ML_RESET,
    ML_CREEP,
    ML_GAUSSIAN,
    ML_SWAP,
    ML_INVERSION,
    ML_INSERTION,
    ML_POLYNOMIAL,
    ML_SUBTREE,
    ML_POINT,
    ML_HOIST,
    ML_VARIED, /* one of several that suit a permutation or a program */
} ml_mutation_kind;

typedef struct {
    ml_mutation_kind kind;
    double rate;  /* for each gene, or for a program as a whole */
    double sigma; /* of a Gaussian step, as a share of the gene's range */
} ml_mutation;

bool ml_mutation_suits(ml_mutation_kind mutation, ml_genome_kind kind);

/* One change, which starts at the gene or the node at `place`. */
void ml_mutate_at(const ml_mutation *mutation, const ml_genome *genome, void *genes, size_t place,
                  ml_random *random);

/* One change at a random place, which it returns. */
size_t ml_mutate_anywhere(const ml_mutation *mutation, const ml_genome *genome, void *genes,
                          ml_random *random);

/* Changes each gene with the mutation's rate. Returns how many it chose, and lists them in
 * `places`, counting from 1. That holds `length` items. */
size_t ml_mutate(const ml_mutation *mutation, const ml_genome *genome, void *genes, int64_t *places,
                 ml_random *random);

#endif
