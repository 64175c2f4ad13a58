/* The limited-memory BFGS method, for the lowest point of a smooth convex function. The caller
 * finds the value and the gradient at `trial`, and hands them to ml_lbfgs_advance. */
#ifndef ML_LEARN_LBFGS_H
#define ML_LEARN_LBFGS_H
#include "core/core.h"

enum { ML_LBFGS_MEMORY = 12 };

/* The caller sets the fields up to `user`. */
typedef struct {
    size_t size;
    /* Multiplies a vector by the inverse of a rough guess at the second derivatives. */
    void (*precondition)(void *user, double *vector);
    void *user;

    double *trial;            /* zeroes at first */
    double *point, *gradient; /* the best so far */
    double value;
    size_t steps; /* trials that were accepted, the first too */
    bool stuck;   /* rounding hides any further descent */

    double *direction, *moves, *changes; /* the last moves, and the gradient's change in each */
    double curvatures[ML_LBFGS_MEMORY];
    size_t remembered;
    double length, slope, scale;
} ml_lbfgs;

ml_status ml_lbfgs_init(ml_alloc *alloc, ml_lbfgs *search);
/* Sets the next `trial`. True when the last one has become `point`. */
bool ml_lbfgs_advance(ml_lbfgs *search, double value, const double *gradient);
void ml_lbfgs_free(ml_alloc *alloc, ml_lbfgs *search);

#endif
