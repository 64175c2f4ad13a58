/* Making two children from two parents. */
#ifndef ML_CROSSOVER_H
#define ML_CROSSOVER_H
#include "ga/genome.h"

typedef enum {
    ML_ONE_POINT,
    ML_TWO_POINT,
    ML_UNIFORM,
    ML_BLEND,
    ML_ARITHMETIC,
    ML_LINE,
    ML_MIXED, /* two-point or line, by the toss of a coin */
    ML_ORDER,
    ML_PMX,
    ML_EDGE,
    ML_INVER_OVER,
    ML_SIMULATED_BINARY,
    ML_SWAP_SUBTREES,
} ml_crossover;

/* A cut at k falls after the first k genes. Cuts ascend, and none is past the length. */
typedef struct {
    int64_t at[2];
    size_t count;
} ml_cuts;

bool ml_crossover_suits(ml_crossover crossover, ml_genome_kind kind);

/* How many cuts it makes in a genome that is long enough. */
size_t ml_crossover_cut_count(ml_crossover crossover);

ml_cuts ml_crossover_draw_cuts(ml_crossover crossover, size_t length, ml_random *random);

/* Makes at least `wanted` of the children. No child overlaps a parent. `room` holds ml_genome_room
 * items. */
void ml_cross(ml_crossover crossover, const ml_genome *genome, ml_cuts cuts,
              const void *const parents[2], void *const children[2], size_t wanted, int64_t *room,
              ml_random *random);

#endif
