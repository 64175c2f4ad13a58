#include "learn/points.h"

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

/* Several sums at once, since each addition must wait for the one before it. */
ML_VECTORISED static double long_distance(const double *a, const double *b, size_t width,
                                          double enough)
{
    double total = 0;
    size_t i = 0;
    while (i + LANES <= width && total <= enough) {
        double sums[LANES] = {0};
        for (size_t end = ML_MIN(width, i + 2 * BETWEEN_LOOKS); i + LANES <= end; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                sums[lane] += (a[i + lane] - b[i + lane]) * (a[i + lane] - b[i + lane]);
#pragma omp simd reduction(+ : total)
        for (size_t lane = 0; lane < LANES; lane++)
            total += sums[lane];
    }
    if (total > enough)
        return total;
#pragma omp simd reduction(+ : total)
    for (size_t rest = i; rest < width; rest++)
        total += (a[rest] - b[rest]) * (a[rest] - b[rest]);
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
            int16_t gap = (int16_t)(a[i] - b[i]);
            sum += gap * gap;
        }
        total += sum;
    }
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
    double sums[LANES] = {0}, total = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        total += a[i] * b[i];
    for (size_t lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}
