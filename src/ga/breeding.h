/* Two children from two members, by crossover and then mutation. */
#ifndef ML_GA_BREEDING_H
#define ML_GA_BREEDING_H
#include "ga/crossover.h"
#include "ga/generations.h"

typedef struct {
    ml_crossover crossover;
    double crossover_rate;
    bool forbids_copies; /* a child that is still its first parent is mutated once */
} ml_breeding;

/* Makes the next `wanted` children, one or two, but never more than the generation has room for.
 * The children need a place to spare. */
ml_status ml_breed(ml_generations *run, const ml_breeding *breeding, const uint32_t pair[2],
                   size_t wanted);

/* Makes the next member of the first population. */
void ml_make_first_member(ml_generations *run);

#endif
