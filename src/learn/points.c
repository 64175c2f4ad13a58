#include "learn/points.h"

enum { BETWEEN_LOOKS = 128 };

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
