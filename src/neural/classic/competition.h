/* Competitive learning: the unit nearest to a row moves towards it. On a Kohonen map, so do its
 * neighbours on the grid. */
#ifndef ML_COMPETITION_H
#define ML_COMPETITION_H
#include "core/trace.h"
#include "learn/points.h"

/* The caller lends every array, and zeroes `shown` before the first step. */
typedef struct {
    const ml_points *points;
    size_t across, down, epochs;
    double rate, radius; /* at the start; a radius of 0 lets the winner take all */
    bool decay, shuffle;
    ml_random random;
    const ml_trace *trace;
    double *centres; /* down × across × width */
    double *scratch; /* width + across + down */
    double *errors;  /* zeroed; for each epoch, the mean distance of a row from its winner */
    uint32_t *order; /* the rows' numbers */

    size_t shown;
} ml_competition;

/* Shows `budget` rows. */
ml_status ml_competition_step(ml_competition *competition, size_t budget);
/* The first of the nearest units. */
size_t ml_competition_winner(const ml_competition *competition, const double *point,
                             double *squared);

#endif
