/* The eigenvalues of a symmetric matrix, and the eigenvectors of the largest.
 *
 * Householder reflections make the matrix tridiagonal, and the implicit QL method makes that
 * diagonal. Its rotations are recorded, and then undone on just the vectors that are wanted. */
#ifndef ML_LEARN_EIGEN_H
#define ML_LEARN_EIGEN_H
#include "core/core.h"

typedef struct {
    double cosine, sine;
    size_t place; /* it turns this axis and the next */
} ml_rotation;

typedef struct {
    double value;
    size_t place;
} ml_eigenvalue;

/* The caller sets the fields up to `share`. */
typedef struct {
    ml_alloc *alloc;
    double *matrix; /* side × side and finite. Its lower half is read, and overwritten */
    size_t side;
    size_t count; /* the most vectors that are wanted; once it is done, how many there are */
    double share; /* when above 0, only as many as have more than this share of the trace */

    ml_eigenvalue *values; /* all of them, the largest first */
    double *vectors;       /* side × count: they are its columns */

    enum { ML_REFLECTING, ML_ROTATING, ML_UNROTATING, ML_UNREFLECTING, ML_DIAGONAL } phase;
    size_t next, sweeps;
    double unit, *diagonal, *off_diagonal, *image;
    size_t *exchanges; /* with which axis each changed places, in turn, at the start */
    ml_rotation *rotations;
    size_t rotation_count, rotation_capacity;
} ml_eigen;

/* On failure, free it all the same. */
ml_status ml_eigen_init(ml_eigen *eigen);
/* Does work of about side². ML_OK when it is done. */
ml_status ml_eigen_step(ml_eigen *eigen);
void ml_eigen_free(ml_eigen *eigen);

#endif
