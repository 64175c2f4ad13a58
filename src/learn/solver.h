/* The least-squares solution of a small dense system, with the smallest weights where many fit.
 *
 * It is the complete orthogonal decomposition: Householder QR with column pivoting finds the rank,
 * and QR of the rows that are left gives the shortest solution. Ridge regression is the shortest
 * solution too, once each row has an unknown of its own with the factor sqrt(ridge). */
#ifndef ML_SOLVER_H
#define ML_SOLVER_H
#include "core/core.h"

typedef struct {
    size_t count; /* of unknowns, and of equations */
    double ridge;
    double noise; /* a column whose squared length is no more than this counts as zero */
    double *
        columns; /* count + 1 columns of `count`; the last is the right side. The caller fills it */
    double *weights; /* the solution, once done */
    size_t rank;

    enum { ML_PIVOTING, ML_SHORTENING, ML_SOLVED } phase;
    size_t next, row_length;
    double *rows, *diagonal, *solution;
    size_t *order;
} ml_solver;

/* On failure, free it all the same. */
ml_status ml_solver_init(ml_alloc *alloc, ml_solver *solver, size_t count, double ridge);
/* Makes one reflection. True when it is done. */
bool ml_solver_step(ml_solver *solver);
void ml_solver_free(ml_alloc *alloc, ml_solver *solver);

#endif
