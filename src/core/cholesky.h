/* Symmetric positive definite systems. A matrix is side × side, and only its lower half is used. */
#ifndef ML_CHOLESKY_H
#define ML_CHOLESKY_H
#include "core/core.h"

/* Replaces the matrix by L, where L Lᵀ is the matrix. A pivot that is lost in rounding is raised to
 * the size of that rounding, so a singular matrix has a factor too. */
void ml_cholesky(double *matrix, size_t side);

/* Replaces `vector` by the x for which L Lᵀ x is that vector. */
void ml_cholesky_solve(const double *factor, size_t side, double *vector);

/* Sets `inverse` to that of L, with zeroes in its upper half. */
void ml_cholesky_invert(const double *factor, size_t side, double *inverse);

#endif
