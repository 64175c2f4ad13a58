/* Arithmetic on vectors of doubles. */
#ifndef ML_VECTORS_H
#define ML_VECTORS_H
#include "core/core.h"

typedef double ml_four __attribute__((vector_size(32), aligned(8), may_alias));

/* to += factor * from */
void ml_add_scaled(double *restrict to, const double *restrict from, double factor, size_t count);
double ml_dot(const double *a, const double *b, size_t count);

/* The squared distance, or something above `enough` as soon as it is known to be that. */
double ml_squared_distance(const double *a, const double *b, size_t width, double enough);

#endif
