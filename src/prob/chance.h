/* Probabilities that never underflow. One of 0 or more is itself, and one below 0 is the natural
 * logarithm of a very small probability. Ordinary sizes thus cost ordinary arithmetic. */
#ifndef ML_PROB_CHANCE_H
#define ML_PROB_CHANCE_H
#include <math.h>

#include "core/core.h"

typedef double ml_chance;

/* A product below this becomes a logarithm. */
#define ML_TINY 1e-100
#define ML_LOG_TINY (-230.25850929940458)

static inline double ml_chance_log(ml_chance chance)
{
    return chance < 0 ? chance : log(chance);
}

static inline ml_chance ml_chance_from_log(double logarithm)
{
    return logarithm < ML_LOG_TINY && logarithm > -INFINITY ? logarithm : exp(logarithm);
}

/* The nearest double, which may be 0. */
static inline double ml_chance_value(ml_chance chance)
{
    return chance < 0 ? exp(chance) : chance;
}

static inline ml_chance ml_chance_product(ml_chance a, ml_chance b)
{
    double product = a * b;
    if (product >= ML_TINY && a > 0)
        return product;
    if (a == 0 || b == 0)
        return 0;
    return ml_chance_from_log(ml_chance_log(a) + ml_chance_log(b));
}

static inline ml_chance ml_chance_sum(ml_chance a, ml_chance b)
{
    if ((a >= 0 && b >= 0) || a == 0 || b == 0)
        return a + b;
    double x = ml_chance_log(a), y = ml_chance_log(b);
    return ml_chance_from_log(fmax(x, y) + log1p(exp(-fabs(x - y))));
}

/* `whole` is not 0. */
static inline ml_chance ml_chance_ratio(ml_chance part, ml_chance whole)
{
    if (part >= 0 && whole > 0)
        return part / whole;
    return ml_chance_from_log(ml_chance_log(part) - ml_chance_log(whole));
}

static inline bool ml_chance_exceeds(ml_chance a, ml_chance b)
{
    return a >= 0 && b >= 0 ? a > b : ml_chance_log(a) > ml_chance_log(b);
}

/* Scales them to add up to 1, unless all are 0. Gives what they added up to. */
static inline ml_chance ml_chances_normalise(ml_chance *chances, size_t count)
{
    ml_chance total = 0;
    for (size_t i = 0; i < count; i++)
        total = ml_chance_sum(total, chances[i]);
    for (size_t i = 0; i < count && total != 0; i++)
        chances[i] = ml_chance_ratio(chances[i], total);
    return total;
}

/* The running totals of a distribution, for ml_pick. No rounding lets a chance of 0 be picked. */
static inline void ml_running_totals(const double *chances, size_t count, double *totals)
{
    double total = 0;
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        total += chances[i];
        totals[i] = total;
        last = chances[i] > 0 ? i : last;
    }
    for (size_t i = last; i < count; i++)
        totals[i] = INFINITY;
}

/* The first place whose running total exceeds `unit`. It halves the range without branching. */
static inline uint32_t ml_pick(const double *totals, uint32_t count, double unit)
{
    uint32_t first = 0;
    for (; count > 1; count -= count / 2)
        first += totals[first + count / 2 - 1] <= unit ? count / 2 : 0;
    return first;
}

#endif
