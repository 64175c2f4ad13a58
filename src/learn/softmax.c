#include "learn/softmax.h"

#include <math.h>

double ml_softmax_doubles(double *scores, size_t count, size_t *best)
{
    size_t highest = 0;
    for (size_t i = 1; i < count; i++)
        highest = scores[i] > scores[highest] ? i : highest;
    double top = scores[highest], total = 0;
    for (size_t i = 0; i < count; i++)
        total += scores[i] = i == highest ? 1 : exp(fmax(scores[i] - top, -INFINITY));
    for (size_t i = 0; i < count; i++)
        scores[i] /= total;
    *best = highest;
    return top + log(total);
}
