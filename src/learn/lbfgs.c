#include "learn/lbfgs.h"

#include <math.h>
#include <string.h>

#include "core/vectors.h"

static const double SUFFICIENT_DECREASE = 1e-4, VALUE_NOISE = 1e-6, SHORTEST = 1e-12;

ml_status ml_lbfgs_init(ml_alloc *alloc, ml_lbfgs *search)
{
    size_t size = search->size;
    search->trial = ml_calloc(alloc, size, (4 + 2 * ML_LBFGS_MEMORY) * sizeof(double));
    if (!search->trial)
        return ML_NO_MEMORY;
    search->point = search->trial + size;
    search->gradient = search->point + size;
    search->direction = search->gradient + size;
    search->moves = search->direction + size;
    search->changes = search->moves + ML_LBFGS_MEMORY * size;
    search->scale = 1;
    return ML_OK;
}

/* Near the bottom, the fall in value is lost in rounding, and the slope must decide. */
static bool is_acceptable(const ml_lbfgs *search, double value, double slope)
{
    return value <= search->value + SUFFICIENT_DECREASE * search->length * search->slope ||
           (value <= search->value + VALUE_NOISE && slope <= -0.9 * search->slope);
}

static void remember(ml_lbfgs *search, const double *gradient, double slope)
{
    size_t size = search->size, slot = search->remembered % ML_LBFGS_MEMORY;
    double *move = search->moves + slot * size, *change = search->changes + slot * size;
    double curvature = search->length * (slope - search->slope), *scaled = search->direction;
    if (!(curvature > 0))
        return;
    for (size_t i = 0; i < size; i++) {
        move[i] = search->length * search->direction[i];
        scaled[i] = change[i] = gradient[i] - search->gradient[i];
    }
    search->precondition(search->user, scaled);
    search->scale = curvature / ml_dot(change, scaled, size);
    search->curvatures[slot] = curvature;
    search->remembered++;
}

/* Nocedal's two loops. */
static void choose_direction(ml_lbfgs *search)
{
    size_t size = search->size, newest = search->remembered;
    size_t oldest = newest - ML_MIN(newest, ML_LBFGS_MEMORY);
    double shares[ML_LBFGS_MEMORY] = {0}, *direction = search->direction;
    for (size_t i = 0; i < size; i++)
        direction[i] = -search->gradient[i];
    for (size_t age = newest; age-- > oldest;) {
        size_t slot = age % ML_LBFGS_MEMORY;
        shares[slot] =
            ml_dot(search->moves + slot * size, direction, size) / search->curvatures[slot];
        ml_add_scaled(direction, search->changes + slot * size, -shares[slot], size);
    }
    search->precondition(search->user, direction);
    for (size_t i = 0; i < size; i++)
        direction[i] *= search->scale;
    for (size_t age = oldest; age < newest; age++) {
        size_t slot = age % ML_LBFGS_MEMORY;
        double back =
            ml_dot(search->changes + slot * size, direction, size) / search->curvatures[slot];
        ml_add_scaled(direction, search->moves + slot * size, shares[slot] - back, size);
    }
    search->slope = ml_dot(search->gradient, direction, size);
    search->length = 1;
}

bool ml_lbfgs_advance(ml_lbfgs *search, double value, const double *gradient)
{
    size_t size = search->size;
    double slope = ml_dot(gradient, search->direction, size);
    bool accepted = search->steps == 0 || is_acceptable(search, value, slope);
    if (accepted) {
        remember(search, gradient, slope);
        memcpy(search->point, search->trial, size * sizeof(double));
        memcpy(search->gradient, gradient, size * sizeof(double));
        search->value = value;
        search->steps++;
        choose_direction(search);
    } else {
        double to_level = search->slope / (search->slope - slope);
        search->length *= fmin(0.5, fmax(0.1, to_level));
    }
    search->stuck = !(search->slope < 0) || search->length < SHORTEST;
    for (size_t i = 0; i < size; i++)
        search->trial[i] = search->point[i] + search->length * search->direction[i];
    return accepted;
}

void ml_lbfgs_free(ml_alloc *alloc, ml_lbfgs *search)
{
    ml_free(alloc, search->trial);
}
