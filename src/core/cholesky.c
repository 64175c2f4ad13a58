#include "core/cholesky.h"

#include <math.h>
#include <string.h>

#include "core/vectors.h"

static const double ROUNDING = 1e-14, LEAST_PIVOT = 1e-100;

void ml_cholesky(double *matrix, size_t side)
{
    for (size_t i = 0; i < side; i++) {
        double *row = matrix + i * side;
        for (size_t j = 0; j < i; j++)
            row[j] = (row[j] - ml_dot(row, matrix + j * side, j)) / matrix[j * side + j];
        row[i] = sqrt(fmax(row[i] - ml_dot(row, row, i), fmax(ROUNDING * row[i], LEAST_PIVOT)));
    }
}

void ml_cholesky_solve(const double *factor, size_t side, double *vector)
{
    for (size_t i = 0; i < side; i++)
        vector[i] = (vector[i] - ml_dot(factor + i * side, vector, i)) / factor[i * side + i];
    for (size_t i = side; i-- > 0;) {
        vector[i] /= factor[i * side + i];
        ml_add_scaled(vector, factor + i * side, -vector[i], i);
    }
}

void ml_cholesky_invert(const double *factor, size_t side, double *inverse)
{
    memset(inverse, 0, side * side * sizeof *inverse);
    for (size_t i = 0; i < side; i++) {
        const double *row = factor + i * side;
        for (size_t j = 0; j < i; j++)
            ml_add_scaled(inverse + i * side, inverse + j * side, -row[j] / row[i], j + 1);
        inverse[i * side + i] = 1 / row[i];
    }
}
