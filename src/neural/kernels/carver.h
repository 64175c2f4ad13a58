#ifndef ML_NEURAL_CARVER_H
#define ML_NEURAL_CARVER_H
#include "core/core.h"

/* Hands out parts of a block of scratch, each on a cache line. */
typedef struct {
    float *block;
    bool counting; /* there is no block yet */
    size_t used;
} ml_carver;

static inline void *ml_carve(ml_carver *carver, size_t floats)
{
    float *part = carver->counting ? NULL : carver->block + carver->used;
    /* A total that is too large stays so, where a size has only 32 bits too. */
    size_t room = SIZE_MAX / 2 - carver->used;
    carver->used += floats < room ? ML_MIN((floats + 15) / 16 * 16, room) : room;
    return part;
}

#endif
