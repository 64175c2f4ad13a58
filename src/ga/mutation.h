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
} ml_mutation_kind;

typedef struct {
    ml_mutation_kind kind;
    double rate;  /* for each gene */
    double sigma; /* of a Gaussian step, as a share of the gene's range */
} ml_mutation;

bool ml_mutation_suits(ml_mutation_kind mutation, ml_genome_kind kind);

/* One change, which starts at the gene at `place`. */
void ml_mutate_at(const ml_mutation *mutation, const ml_genome *genome, void *genes, size_t place,
                  ml_random *random);

/* Changes each gene with the mutation's rate. Returns how many it chose, and lists them in
 * `places`, counting from 1. That holds `length` items. */
size_t ml_mutate(const ml_mutation *mutation, const ml_genome *genome, void *genes, int64_t *places,
                 ml_random *random);

#endif
