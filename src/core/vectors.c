#include "core/vectors.h"

enum { BETWEEN_LOOKS = 256, SHORT = 8, LANES = 16 };

#define SQUARED_DIFFERENCE(a, b) (((a) - (b)) * ((a) - (b)))
#define PRODUCT(a, b) ((a) * (b))

/* Adds TERM of each pair from `first` to `end` to `total`, in four sums of four at once, since each
 * addition must wait for the one before it. */
#define ADD_TERMS(TERM, total, a, b, first, end)                                                   \
    do {                                                                                           \
        ml_four s0 = {0}, s1 = {0}, s2 = {0}, s3 = {0};                                            \
        size_t at = (first);                                                                       \
        for (; at + LANES <= (end); at += LANES) {                                                 \
            const ml_four *x = (const ml_four *)((a) + at), *y = (const ml_four *)((b) + at);      \
            s0 += TERM(x[0], y[0]);                                                                \
            s1 += TERM(x[1], y[1]);                                                                \
            s2 += TERM(x[2], y[2]);                                                                \
            s3 += TERM(x[3], y[3]);                                                                \
        }                                                                                          \
        for (; at + 4 <= (end); at += 4)                                                           \
            s0 += TERM(*(const ml_four *)((a) + at), *(const ml_four *)((b) + at));                \
        s0 = (s0 + s1) + (s2 + s3);                                                                \
        (total) += (s0[0] + s0[2]) + (s0[1] + s0[3]);                                              \
        for (; at < (end); at++)                                                                   \
            (total) += TERM((a)[at], (b)[at]);                                                     \
    } while (0)

ML_VECTORISED static double long_distance(const double *a, const double *b, size_t width,
                                          double enough)
{
    double total = 0;
    for (size_t first = 0; first < width && total <= enough; first += BETWEEN_LOOKS)
        ADD_TERMS(SQUARED_DIFFERENCE, total, a, b, first, ML_MIN(width, first + BETWEEN_LOOKS));
    return total;
}

double ml_squared_distance(const double *a, const double *b, size_t width, double enough)
{
    if (width >= SHORT)
        return long_distance(a, b, width, enough);
    double total = 0;
    for (size_t i = 0; i < width; i++)
        total += (a[i] - b[i]) * (a[i] - b[i]);
    return total;
}

ML_VECTORISED void ml_add_scaled(double *restrict to, const double *restrict from, double factor,
                                 size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += factor * from[i];
}

ML_VECTORISED double ml_dot(const double *a, const double *b, size_t count)
{
    double total = 0;
    ADD_TERMS(PRODUCT, total, a, b, 0, count);
    return total;
}
