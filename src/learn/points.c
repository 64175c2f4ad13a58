#include "learn/points.h"

#include "learn/wide.h"

enum { BETWEEN_LOOKS = 128, SHORT = 8, LANES = 16 };

ML_VECTORISED static void widen(const uint8_t *restrict pixels, double *restrict out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = pixels[i] * (1.0 / 255);
}

const double *ml_point(const ml_points *points, size_t row, double *scratch)
{
    if (points->numbers)
        return points->numbers + row * points->width;
    widen(points->pixels + row * points->width, scratch, points->width);
    return scratch;
}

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
    size_t stride = 2 * BETWEEN_LOOKS;
    for (size_t first = 0; first < width && total <= enough; first += stride)
        ADD_TERMS(SQUARED_DIFFERENCE, total, a, b, first, ML_MIN(width, first + stride));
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

ML_VECTORISED double ml_squared_pixels(const uint8_t *a, const uint8_t *b, size_t width,
                                       double enough)
{
    double total = 0;
    for (size_t first = 0; first < width && total <= enough; first += BETWEEN_LOOKS) {
        int32_t sum = 0;
        for (size_t i = first, end = ML_MIN(width, first + BETWEEN_LOOKS); i < end; i++) {
            int16_t difference = (int16_t)(a[i] - b[i]);
            sum += difference * difference;
        }
        total += sum;
    }
    return total;
}

ML_VECTORISED double ml_squared_to_floats(const uint8_t *pixels, const float *point, size_t width)
{
    typedef float floats __attribute__((vector_size(32), aligned(4), may_alias));
    typedef int32_t integers __attribute__((vector_size(32)));
    floats sums[4] = {{0}};
    size_t i = 0;
    while (i + 32 <= width) {
#pragma GCC unroll 4
        for (int sum = 0; sum < 4; sum++, i += 8) {
            const uint8_t *p = pixels + i;
            integers wide = {p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]};
            sums[sum] += SQUARED_DIFFERENCE(__builtin_convertvector(wide, floats),
                                            *(const floats *)(point + i));
        }
    }
    floats all = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    float total = ((all[0] + all[4]) + (all[1] + all[5])) + ((all[2] + all[6]) + (all[3] + all[7]));
#pragma omp simd reduction(+ : total)
    for (size_t rest = i; rest < width; rest++)
        total += SQUARED_DIFFERENCE((float)pixels[rest], point[rest]);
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
