#include "neural/classic/competition.h"

#include <math.h>

static const double LAST_RADIUS = 0.5, SHRINKING_SHARE = 0.7, FAINTEST_PULL = 1e-3;

size_t ml_competition_winner(const ml_competition *c, const double *point, double *squared)
{
    size_t width = c->points->width, winner = 0;
    double least = INFINITY;
    for (size_t unit = 0; unit < c->across * c->down; unit++) {
        double distance = ml_squared_distance(point, c->centres + unit * width, width, least);
        if (distance < least)
            least = distance, winner = unit;
    }
    *squared = least;
    return winner;
}

/* A Gaussian around `at`. Each value follows from the one before, which saves an exp for each. */
static void fill_pulls(double *pulls, size_t count, size_t at, double at_one)
{
    double pull = 1, factor = at_one;
    for (size_t away = 0; away < count; away++) {
        if (at + away < count)
            pulls[at + away] = pull;
        if (away <= at)
            pulls[at - away] = pull;
        pull = pull < FAINTEST_PULL ? 0 : pull * factor;
        factor = pull > 0 ? factor * at_one * at_one : 0;
    }
}

ML_VECTORISED static void pull_units(const ml_competition *c, const double *restrict point,
                                     double rate, const double *across, const double *down)
{
    size_t width = c->points->width;
    for (size_t y = 0; y < c->down; y++) {
        for (size_t x = 0; down[y] >= FAINTEST_PULL && x < c->across; x++) {
            double *restrict centre = c->centres + (y * c->across + x) * width;
            double pull = down[y] * across[x];
            for (size_t i = 0; pull >= FAINTEST_PULL && i < width; i++)
                centre[i] += rate * pull * (point[i] - centre[i]);
        }
    }
}

ml_status ml_competition_step(ml_competition *c, size_t budget)
{
    size_t rows = c->points->rows, width = c->points->width, total = c->epochs * rows;
    double *across = c->scratch + width, *down = across + c->across;
    for (; budget > 0 && c->shown < total; budget--, c->shown++) {
        size_t epoch = c->shown / rows, next = c->shown % rows;
        if (next == 0 && c->shuffle)
            ml_random_shuffle(&c->random, c->order, rows);
        double done = c->decay ? (double)c->shown / (double)total : 0, squared;
        double rate = c->rate * (1 - done), radius = c->radius;
        if (radius > LAST_RADIUS)
            radius *= pow(LAST_RADIUS / radius, fmin(done / SHRINKING_SHARE, 1));
        const double *point = ml_point(c->points, c->order[next], c->scratch);
        size_t winner = ml_competition_winner(c, point, &squared);
        double at_one = radius > 0 ? exp(-0.5 / (radius * radius)) : 0;
        size_t line = winner / ML_MAX(c->across, 1);
        fill_pulls(across, c->across, winner - line * c->across, at_one);
        fill_pulls(down, c->down, line, at_one);
        pull_units(c, point, rate, across, down);
        c->errors[epoch] += sqrt(squared) / (double)rows;
        ML_TRY(ML_TRACE(c->trace, "move", ML_INTEGER("epoch", epoch + 1),
                        ML_INTEGER("row", c->order[next] + 1), ML_NUMBERS("inputs", point, width),
                        ML_INTEGER("winner", winner + 1), ML_NUMBER("distance", sqrt(squared)),
                        ML_NUMBER("rate", rate),
                        ML_NUMBERS("weights", c->centres + winner * width, width)));
    }
    return c->shown < total ? ML_PAUSED : ML_OK;
}
