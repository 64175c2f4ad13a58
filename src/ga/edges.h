/* Crossovers that see a permutation as a tour, and pass on which genes are neighbours. */
#ifndef ML_EDGES_H
#define ML_EDGES_H
#include "core/core.h"

/* Edge recombination: the child is made, as far as it can be, of its parents' edges.
 * It starts where `own` does. `room` holds 3 * (length + 1) items. */
void ml_recombine_edges(const int64_t *own, const int64_t *other, int64_t *child, size_t length,
                        int64_t *room, ml_random *random);

/* Inver-over (Tao and Michalewicz, 1998): the child is `own`, with a few edges in a row of `other`
 * brought in, each by reversing a stretch. `room` holds length + 1 items. */
void ml_adopt_edges(const int64_t *own, const int64_t *other, int64_t *child, size_t length,
                    int64_t *room, ml_random *random);

#endif
