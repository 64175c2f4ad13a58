#include "neural/classic/perceptron.h"

#include <math.h>
#include <string.h>

static const double ROUNDING = 1e-12;

/* A value that rounding alone could have made of 0 is 0. */
static inline double without_rounding(double value, double size_of_terms)
{
    return fabs(value) < ROUNDING * size_of_terms ? 0 : value;
}

ML_VECTORISED double ml_unit_margin(const double *weights, const double *inputs, size_t width)
{
    double sum = -weights[width], size = fabs(sum);
#pragma omp simd reduction(+ : sum, size)
    for (size_t i = 0; i < width; i++) {
        sum += weights[i] * inputs[i];
        size += fabs(weights[i] * inputs[i]);
    }
    return without_rounding(sum, size);
}

ML_VECTORISED static void update(double *restrict weights, const double *restrict inputs,
                                 size_t width, double step)
{
    for (size_t i = 0; i < width; i++)
        weights[i] = without_rounding(weights[i] + step * inputs[i], fabs(weights[i]));
    weights[width] = without_rounding(weights[width] - step, fabs(step));
}

/* Hebb's rule learns nothing from an input of 0, so there an input that is off counts as -1. */
static const double *bipolar(const double *inputs, size_t width, double *out)
{
    for (size_t i = 0; i < width; i++)
        out[i] = 2 * inputs[i] - 1;
    return out;
}

static ml_status show_row(ml_perceptron *p, size_t row)
{
    size_t width = p->points->width;
    const double *inputs = ml_point(p->points, row, p->scratch);
    if (p->bipolar)
        inputs = bipolar(inputs, width, p->scratch);
    double margin = ml_unit_margin(p->weights, inputs, width), threshold = p->weights[width];
    bool fires = ml_unit_fires(margin, p->strict), wanted = p->wanted[row];
    bool changes = p->hebb || fires != wanted;
    if (changes) {
        update(p->weights, inputs, width, wanted ? p->rate : -p->rate);
        p->updates++;
    }
    if (!isfinite(margin) || (changes && !isfinite(ml_unit_margin(p->weights, inputs, width))))
        return ML_LIMIT;
    p->mistakes[p->epochs] += fires != wanted;
    return ML_TRACE(p->trace, changes ? "update" : "keep", ML_INTEGER("epoch", p->epochs + 1),
                    ML_INTEGER("row", row + 1), ML_NUMBERS("inputs", inputs, width),
                    ML_INTEGER("target", wanted),
                    ML_NUMBER("sum", without_rounding(margin + threshold, fabs(threshold))),
                    ML_INTEGER("output", fires), ML_NUMBERS("weights", p->weights, width),
                    ML_NUMBER("threshold", p->weights[width]));
}

static bool same(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i] && without_rounding(a[i] - b[i], fabs(a[i])) != 0)
            return false;
    return true;
}

/* With the rows in a fixed order, weights that come back will come back for ever. A look at the
 * last epoch's weights finds the commonest cycle at once. Brent's method finds any other: it
 * compares with a landmark, which moves on whenever the epochs have doubled. */
static void watch_for_cycle(ml_perceptron *p)
{
    size_t count = p->points->width + 1;
    double *last = p->scratch + count, *landmark = last + count;
    if (p->epochs > 0 && same(p->weights, last, count))
        p->period = 1;
    else if (p->epochs > 0 && same(p->weights, landmark, count))
        p->period = p->epochs - p->landmark;
    memcpy(last, p->weights, count * sizeof *last);
    if (p->epochs >= 2 * p->landmark) {
        memcpy(landmark, p->weights, count * sizeof *last);
        p->landmark = p->epochs;
    }
}

ml_status ml_perceptron_step(ml_perceptron *p, size_t budget)
{
    for (; budget > 0; budget--) {
        if (p->converged || p->period || p->epochs >= p->most_epochs)
            return ML_OK;
        if (p->next == 0 && p->shuffle)
            ml_random_shuffle(&p->random, p->order, p->points->rows);
        else if (p->next == 0 && p->epochs == 0)
            watch_for_cycle(p);
        ML_TRY(show_row(p, p->order[p->next]));
        if (++p->next == p->points->rows) {
            p->next = 0;
            p->converged = p->mistakes[p->epochs++] == 0;
            if (!p->converged && !p->shuffle)
                watch_for_cycle(p);
        }
    }
    return ML_PAUSED;
}
