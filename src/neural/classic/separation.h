/* Whether a plane parts two sets of points. None does exactly when their convex hulls meet, which
 * Lawson and Hanson's non-negative least squares finds out. What it leaves over is the plane. */
#ifndef ML_SEPARATION_H
#define ML_SEPARATION_H
#include "learn/points.h"

enum { ML_WIDEST_SEPARATION = 256 };

typedef enum { ML_UNDECIDED, ML_SEPARABLE, ML_INSEPARABLE } ml_verdict;

/* The caller lends every array, and zeroes the rest before the first step. */
typedef struct {
    const ml_points *points; /* no wider than ML_WIDEST_SEPARATION */
    const bool *wanted;
    double *room;  /* ml_separation_room(width) */
    double *plane; /* width + 1; once separable, the weights and the threshold */

    ml_verdict verdict; /* stays undecided when rounding hides the answer */
    size_t rounds, chosen, factored;
} ml_separation;

size_t ml_separation_room(size_t width);
/* One unit of the budget is a pass over the points. */
ml_status ml_separation_step(ml_separation *separation, size_t budget);

#endif
