/* A Hopfield memory. Its weights are Hebb's sums over the patterns, so a unit's input follows from
 * the state's overlap with each pattern, and the units × units matrix is never built. */
#ifndef ML_HOPFIELD_H
#define ML_HOPFIELD_H
#include "core/core.h"
#include "core/trace.h"

/* The caller lends every array. A value is '#' for 1, and anything else for -1. */
typedef struct {
    size_t units, count;
    const char *patterns; /* count × units */
    char *state;          /* units */
    int64_t *overlaps;    /* count */
    uint32_t *order;      /* the units' numbers */
    bool shuffle;
    ml_random random;
    const ml_trace *trace;

    size_t sweeps, flips;
} ml_hopfield;

/* Fills the overlaps: call it first. */
void ml_hopfield_start(ml_hopfield *memory);
double ml_hopfield_energy(const ml_hopfield *memory);
/* Visits each unit once. ML_PAUSED when one flipped; each flip lowers the energy, so that ends. */
ml_status ml_hopfield_sweep(ml_hopfield *memory);

#endif
