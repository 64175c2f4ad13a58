/* Edge recombination: a tour that is made, as far as it can be, of its parents' edges. */
#ifndef ML_EDGES_H
#define ML_EDGES_H
#include "core/core.h"

/* The child starts where `own` does. `room` holds 3 * (length + 1) items. */
void ml_recombine_edges(const int64_t *own, const int64_t *other, int64_t *child, size_t length,
                        int64_t *room, ml_random *random);

#endif
